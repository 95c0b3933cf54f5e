package mechanism

// foamRate gives a reaction the rate and the collider that a dictionary holds.
type foamRate func(f *foamReader, e *entry, r *Reaction)

// foamRates are the supported forms, by their part of a reaction's type. OpenFOAM's units are the model's.
var foamRates = map[string]foamRate{
	"Arrhenius": func(_ *foamReader, e *entry, r *Reaction) { r.Rate = foamArrhenius(e) },
	"thirdBodyArrhenius": func(f *foamReader, e *entry, r *Reaction) {
		r.Rate, r.Collider = foamArrhenius(e), f.readCollider(e, r.Equation)
	},
	"ArrheniusLindemannFallOff": foamFalloff(func(*entry) Broadening { return nil }),
	"ArrheniusTroeFallOff":      foamFalloff(foamTroe),
	"ArrheniusSRIFallOff":       foamFalloff(foamSRI),
}

func foamArrhenius(e *entry) Arrhenius {
	return Arrhenius{e.need("A").number(), e.need("beta").number(), e.need("Ta").number()}
}

func foamFalloff(broadening func(*entry) Broadening) foamRate {
	return func(f *foamReader, e *entry, r *Reaction) {
		r.Rate = Falloff{Low: foamArrhenius(e.need("k0")), High: foamArrhenius(e.need("kInf")), Broadening: broadening(e.need("F"))}
		r.Collider = f.readCollider(e.need("thirdBodyEfficiencies"), r.Equation)
	}
}

// foamTroe translates Tss. OpenFOAM always has the term exp(−Tss/T), which is 1 for a Tss
// of zero and is left out by a huge one. In the model it is zero that leaves the term out.
func foamTroe(e *entry) Broadening {
	const tiny, huge = 1e-30, 1e10
	t2 := e.need("Tss").number()
	if t2 == 0 {
		t2 = tiny
	} else if t2 >= huge {
		t2 = 0
	}
	return newTroe(e.need("alpha").number(), e.need("Tsss").number(), e.need("Ts").number(), t2)
}

func foamSRI(e *entry) Broadening {
	return SRI{e.need("a").number(), e.need("b").number(), e.need("c").number(), e.need("d").number(), e.need("e").number()}
}

// readCollider reads the efficiencies of all species. The commonest becomes the default, so that [M] is a short sum.
func (f *foamReader) readCollider(e *entry, equation string) *Collider {
	list, uniform := e.get("coeffs"), e.get("defaultEfficiency")
	if list == nil {
		if uniform == nil {
			e.fail(`%s needs "coeffs" or "defaultEfficiency"`, quote(equation))
		}
		return &Collider{Default: uniform.number()}
	}
	var terms []namedTerm
	var listed []Term
	if !f.attempt(func() { terms = list.pairs() }) || !f.attempt(func() { listed = f.speciesValues(terms, "efficiency", equation) }) {
		return nil
	}
	if len(listed) != len(f.m.Species) {
		list.fail(`the "coeffs" of %s must list all %d species, not %d`, quote(equation), len(f.m.Species), len(listed))
		return nil
	}
	efficiencies := make([]float64, len(listed))
	for _, t := range listed {
		efficiencies[t.Species] = t.Value
	}
	c, counts := &Collider{Default: 1}, map[float64]int{}
	for _, efficiency := range efficiencies {
		counts[efficiency]++
	}
	for _, efficiency := range efficiencies {
		if counts[efficiency] > counts[c.Default] {
			c.Default = efficiency
		}
	}
	for k, efficiency := range efficiencies {
		if efficiency != c.Default {
			c.Efficiencies = append(c.Efficiencies, Term{k, efficiency})
		}
	}
	return c
}
