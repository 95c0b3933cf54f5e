package mechanism

import "slices"

// Rate is a rate coefficient: an Arrhenius, Falloff, Plog, Chebyshev or
// LinearBurke value.
type Rate interface{ isRate() }

// Arrhenius is k = A Tᴮ exp(−Ta/T), with the activation temperature Ta = Ea/R.
// A may be zero or negative.
type Arrhenius struct{ A, B, Ta float64 }

// Falloff is k = High·F·Pr/(1+Pr), with the reduced pressure Pr = Low·[M]/High.
// A chemically activated reaction has k = Low·F/(1+Pr) instead.
type Falloff struct {
	Low, High Arrhenius
	Activated bool
	// Broadening gives F; nil is Lindemann's F = 1.
	Broadening Broadening
}

// Broadening is the factor F of a Falloff: a Troe, Tsang or SRI value.
type Broadening interface{ isBroadening() }

// Troe has Fcent = (1−A) exp(−T/T3) + A exp(−T/T1) + exp(−T2/T). A temperature
// of zero drops its term.
type Troe struct{ A, T3, T1, T2 float64 }

// Tsang is Troe's form with Fcent = A + B T.
type Tsang struct{ A, B float64 }

// SRI is F = D Tᴱ (A exp(−B/T) + exp(−T/C))ˣ, X = 1/(1 + log₁₀² Pr). A C of zero
// drops its term.
type SRI struct{ A, B, C, D, E float64 }

// Plog interpolates ln k linearly in ln P between its levels, whose pressures
// rise strictly. Outside them the nearest level applies. A negative one, which
// lessens a duplicate, interpolates ln |k|; see Magnitude.
type Plog []PlogLevel

// Magnitude returns |k| and the sign of k. That is −1 if, at 1,000 K, the sum of rates
// is negative at some level and positive at none.
func (p Plog) Magnitude() (_ Plog, sign float64) {
	someLevelHas := func(sign float64) bool {
		return slices.ContainsFunc(p, func(level PlogLevel) bool { return sign*netShare(level.Rates, 1000) > 0 })
	}
	if !someLevelHas(-1) || someLevelHas(1) {
		return p, 1
	}
	magnitude := make(Plog, len(p))
	for i, level := range p {
		magnitude[i] = PlogLevel{level.Pressure, slices.Clone(level.Rates)}
	}
	return multiplied(magnitude, -1).(Plog), -1
}

// PlogLevel is the sum of Rates at one pressure.
type PlogLevel struct {
	Pressure float64
	Rates    []Arrhenius
}

// Chebyshev is log₁₀ k = Σ Coefficients[i][j] Tᵢ(T̃) Tⱼ(P̃), where T̃ and P̃ map
// 1/T and log P from their ranges to [−1, 1]. It is extrapolated outside them.
type Chebyshev struct {
	TMin, TMax, PMin, PMax float64
	Coefficients           [][]float64
}

// LinearBurke is the reduced-pressure linear mixture rule of Burke and Song.
type LinearBurke struct {
	// Reference is the rate in the reference collider M, whose efficiency is 1:
	// a Falloff (with [M] = P/RT), a Plog or a Chebyshev.
	Reference Rate
	Colliders []BurkeCollider
}

// BurkeCollider is a species that differs from the reference collider.
type BurkeCollider struct {
	Species    int
	Efficiency Arrhenius
	// Rate has one of the forms of Reference, or is nil to use Reference.
	Rate Rate
}

func (Arrhenius) isRate()   {}
func (Falloff) isRate()     {}
func (Plog) isRate()        {}
func (Chebyshev) isRate()   {}
func (LinearBurke) isRate() {}

func (Troe) isBroadening()  {}
func (Tsang) isBroadening() {}
func (SRI) isBroadening()   {}
