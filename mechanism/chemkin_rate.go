package mechanism

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/units"
)

// chemkinForm is a form of rate that a keyword asks for. Without one, a rate is an Arrhenius.
type chemkinForm struct {
	keyword   string
	read      func(c *chemkinReaction, order float64) Rate
	colliders colliderRule
}

var chemkinForms = []chemkinForm{
	{"LOW", (*chemkinReaction).falloff, enclosed},
	{"HIGH", (*chemkinReaction).falloff, enclosed},
	{"PLOG", (*chemkinReaction).plog, pressureOnly},
	{"CHEB", (*chemkinReaction).chebyshev, pressureOnly},
}

func (c *chemkinReaction) reject(cause string) {
	c.refuse(c.eq.at, "%s: %s", quote(c.eq.text), cause)
}

// complete gives a reaction its orders, collider and rates.
func (c *chemkinReaction) complete(r *Reaction) {
	forms := slices.DeleteFunc(slices.Clone(chemkinForms), func(f chemkinForm) bool { return !c.has(f.keyword) })
	if cause := c.conflict(forms); cause != "" {
		c.reject(cause)
		return
	}
	r.Orders = c.speciesValues(c.orders, "order", r.Equation)
	order := totalOrder(r.Reactants, r.Orders)
	switch efficiencies := c.speciesValues(c.efficiencies, "efficiency", r.Equation); {
	case c.eq.reactants.collider.name == anySpecies:
		r.Collider.Efficiencies = efficiencies
	case len(efficiencies) > 0 && (len(forms) == 0 || forms[0].colliders != pressureOnly):
		c.applyToNamedCollider(r, efficiencies)
	}
	if len(forms) == 0 {
		r.Rate = c.arrhenius(c.parameters, order+colliderOrder(r))
	} else {
		if forms[0].colliders == pressureOnly {
			c.dropCollider(r)
		}
		r.Rate = forms[0].read(c, order)
	}
	c.completeReverse(r)
}

// applyToNamedCollider takes the efficiencies of a reaction whose third body is one species,
// in brackets or on both sides. Any other species may only be listed with 0.
func (c *chemkinReaction) applyToNamedCollider(r *Reaction, efficiencies []Term) {
	for _, e := range efficiencies {
		spectator := indexOf(r.Reactants, e.Species) >= 0 && indexOf(r.Products, e.Species) >= 0
		switch name := quote(c.m.Species[e.Species].Name); {
		case r.Collider != nil && r.Collider.Efficiencies[0].Species == e.Species:
			r.Collider.Efficiencies[0].Value = e.Value
		case r.Collider == nil && spectator:
			if e.Value != 1 {
				c.reject("the efficiency of " + name + " may or may not be part of A already; multiply A by it, or remove it")
			}
		case e.Value != 0 || r.Collider == nil && !sharesSpecies(r):
			c.reject("efficiencies need +M or (+M) in the equation, and " + name + " is not its third body")
			return
		}
	}
	c.warn(c.efficiencies[0].at, "%s names its third body, and has efficiencies as well", quote(r.Equation))
}

// conflict returns the way in which the keywords and the third body contradict each other.
func (c *chemkinReaction) conflict(forms []chemkinForm) string {
	collider := c.eq.reactants.collider
	falloff := len(forms) > 0 && forms[0].colliders == enclosed
	switch {
	case len(forms) > 1:
		return forms[0].keyword + " and " + forms[1].keyword + " cannot be combined"
	case falloff && !collider.enclosed:
		return forms[0].keyword + " needs (+M) or (+species) in the equation"
	case collider.enclosed && len(forms) == 0:
		return "a third body in brackets needs LOW or HIGH"
	case !falloff && (c.has("TROE") || c.has("SRI")):
		return "TROE and SRI need LOW or HIGH"
	case c.has("TROE") && c.has("SRI"):
		return "TROE and SRI cannot be combined"
	case !c.has("CHEB") && (c.has("TCHEB") || c.has("PCHEB")):
		return "TCHEB and PCHEB need CHEB"
	case !falloff && collider.enclosed && collider.name != anySpecies:
		return forms[0].keyword + " cannot have a named third body"
	case c.has("HV") && !c.emits:
		return "HV needs a photon among the products"
	}
	return ""
}

// dropCollider is for the rates that depend on the pressure alone.
func (c *chemkinReaction) dropCollider(r *Reaction) {
	if len(c.efficiencies) > 0 || r.Collider != nil && !c.eq.reactants.collider.enclosed {
		c.warn(c.eq.at, "the third body of %s is ignored, as its rate depends on the pressure alone", quote(r.Equation))
	}
	r.Collider = nil
}

func (c *chemkinReaction) completeReverse(r *Reaction) {
	reverse := c.keywords["REV"]
	_, arrhenius := r.Rate.(Arrhenius)
	if c.emits && reverse == nil || reverse != nil && reverse[0] == 0 {
		r.Reversible = false
		return
	}
	r.ReverseOrders = c.speciesValues(c.reverseOrders, "order", r.Equation)
	order := totalOrder(r.Products, r.ReverseOrders)
	// Kc converts between the directions only if the orders differ as the coefficients do.
	excess := order - totalOrder(r.Products, nil) - totalOrder(r.Reactants, r.Orders) + totalOrder(r.Reactants, nil)
	switch {
	case (!r.Reversible || c.emits) && (reverse != nil || r.ReverseOrders != nil):
		c.reject("an irreversible reaction cannot have REV or RORD")
	case reverse != nil && !arrhenius:
		c.reject("REV is not supported with a pressure-dependent rate")
	case reverse != nil:
		r.ReverseRate = new(c.arrhenius(reverse, order+colliderOrder(r)))
	case r.Reversible && math.Abs(excess) > 1e-9:
		c.reject("with these FORD and RORD the reverse rate would depend on the units; give REV, or write =>")
	}
}

func (c *chemkinReaction) arrhenius(p []float64, order float64) Arrhenius {
	return Arrhenius{p[0] * c.units.Factor(units.RateCoefficient(order)), p[1], p[2] * c.units.Kelvins()}
}

func (c *chemkinReaction) falloff(order float64) Rate {
	f := Falloff{Activated: c.has("HIGH")}
	low, high := c.keywords["LOW"], c.parameters
	if f.Activated {
		low, high = c.parameters, c.keywords["HIGH"]
	}
	lowOrder, highOrder := falloffOrders(order, f.Activated)
	f.Low, f.High = c.arrhenius(low, lowOrder), c.arrhenius(high, highOrder)
	if p := c.keywords["TROE"]; p != nil {
		p = append(p, 0)
		f.Broadening = newTroe(p[0], p[1], p[2], p[3])
	}
	if p := c.keywords["SRI"]; p != nil {
		p = append(p, 1, 0)
		f.Broadening = SRI{p[0], p[1], p[2], p[3], p[4]}
	}
	return f
}

func (c *chemkinReaction) plog(order float64) Rate {
	var entries []PlogLevel
	for p := range slices.Chunk(c.keywords["PLOG"], 4) {
		entries = append(entries, PlogLevel{p[0] * c.units.Factor(units.Pressure), []Arrhenius{c.arrhenius(p[1:], order)}})
	}
	return newPlog(entries)
}

// chebyshev reads the numbers of rows and columns, then the matrix by rows.
func (c *chemkinReaction) chebyshev(order float64) Rate {
	p := c.keywords["CHEB"]
	whole := func(x float64) bool { return x >= 1 && x == math.Trunc(x) }
	if len(p) < 3 || !whole(p[0]) || !whole(p[1]) || p[0]*p[1] != float64(len(p)-2) {
		c.reject("CHEB must give two sizes, then as many coefficients as their product")
		return nil
	}
	c.enforce(c.eq.at, parameterLimit, len(p)-2)
	// The manual's default ranges follow any that are given.
	t := append(c.keywords["TCHEB"], 300, 2500)
	pressures := append(c.keywords["PCHEB"], 0.001, 100)
	atm := c.units.Factor(units.Pressure)
	rate := Chebyshev{t[0], t[1], pressures[0] * atm, pressures[1] * atm, slices.Collect(slices.Chunk(p[2:], int(p[1])))}
	rate.Coefficients[0][0] += math.Log10(c.units.Factor(units.RateCoefficient(order)))
	return rate
}
