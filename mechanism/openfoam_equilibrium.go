package mechanism

import (
	"math"
	"slices"
)

// checkEquilibriumConstants warns if OpenFOAM's own reverse rates are not those of the thermo data. It adds up the
// fits of a reaction's species, and switches them all at the first product's Tcommon. A species with another
// Tcommon then has a fit far out of its range. The model takes each species' own fit, which is the consistent one.
func (f *foamReader) checkEquilibriumConstants() {
	const tolerance = 0.01 // in ln Kc
	count, worst, worstShift, worstT := 0, 0, 0.0, 0.0
	for i, r := range f.m.Reactions {
		if !r.Reversible || r.ReverseRate != nil {
			continue
		}
		shift, T := f.m.largestShift(r)
		if shift > tolerance {
			count++
		}
		if shift > worstShift {
			worst, worstShift, worstT = i, shift, T
		}
	}
	if count > 0 {
		f.warn(f.equations[worst].at, "%s: OpenFOAM's own Kc is off by a factor of %.3g at %.0f K, since it gives all the species one Tcommon; "+
			"here each keeps its own. This is the worst case, of %d over 1%%", quote(f.m.Reactions[worst].Equation), math.Exp(worstShift), worstT, count)
	}
}

// largestShift returns how far OpenFOAM's ln Kc is from the model's, beside the temperature at which it switches fits.
func (m *Mechanism) largestShift(r Reaction) (shift, at float64) {
	const coldest, hottest = 300, 3000
	first, terms := m.Species[r.Products[0].Species].Thermo, signedTerms(r)
	if slices.ContainsFunc(terms, func(t Term) bool { return len(m.Species[t.Species].Thermo) != 2 }) {
		return 0, 0
	}
	for _, T := range []float64{first[0].TMax, first[1].TMin} {
		T = min(max(T, coldest), hottest)
		fit, sum := 0, 0.0
		if T > first[0].TMax {
			fit = 1
		}
		for _, t := range terms {
			_, h, s := m.Species[t.Species].Properties(T)
			_, foamH, foamS := m.Species[t.Species].Thermo[fit].properties(T)
			sum += t.Value * (foamH - foamS - (h - s))
		}
		if math.Abs(sum) > shift {
			shift, at = math.Abs(sum), T
		}
	}
	return shift, at
}
