// Package kinetics flattens a mechanism into the tables that both back ends read.
//
// The state of a system is z = Y/W in kmol/kg, then T, then a clock if the reactor
// depends on time. The structs here are laid out as their namesakes in tables.cuh.
package kinetics

import "github.com/exp4/exp4/mechanism"

// Tiny keeps logarithms and quotients finite where a rate underflows, as in Cantera.
const Tiny = 1e-300

// TraceCollider is the mole fraction of M below which the Jacobian leaves out how a chemically activated
// rate depends on M. That is through ln M, so the derivative is huge, and would keep M from being formed.
const TraceCollider = 1e-6

// MaxRoot bounds the fourth root of 1/Kc, so that a reverse rate stays finite.
const MaxRoot = 1e70

// Arrhenius is k = A Tᴮ exp(−Ta/T).
type Arrhenius = mechanism.Arrhenius

// Span is a run of entries in another table.
type Span struct{ First, End int32 }

// Len is the number of entries.
func (s Span) Len() int { return int(s.End - s.First) }

// Term is a number that belongs to an index, mostly of a species.
type Term struct {
	Value float64
	Index int32
	_     int32
}

// Fit is a nine-coefficient NASA polynomial that applies up to TMax.
type Fit struct {
	TMax float64
	A    [9]float64
}

// Joint is a temperature at which a species changes its fit. Its h/R rises by Jump there.
type Joint struct {
	T, Jump float64
	Species int
}

// Slots is the most molecules on one side of a Row.
const Slots = 3

// NoExtra marks a Row that is mass action at an Arrhenius rate, and no more.
const NoExtra = -1

// Row is a reaction, or one direction of a reaction whose reverse rate is given.
//
// Its partial derivatives ∂q/∂C are stored from FirstPartial on: one for each
// efficiency or Burke collider, then each reactant, then each product.
type Row struct {
	Rate Arrhenius
	// A slot holds Tables.Species if it is empty. Products are empty unless the
	// row is reversible, and both are if its Extra has PowerLaw set.
	Reactants, Products [Slots]uint16
	Reversible          int32
	Extra               int32
	FirstPartial        int32
}

// Source is the reaction of a Row.
type Source struct {
	Reaction int
	Reverse  bool // the Row is its reverse direction
	Negated  bool // the reaction's rate is negative, and the Row has its magnitude
}

// Form says how a rate coefficient depends on the collider concentration M.
type Form int32

// The table of a form, where it has one, is indexed by Rate.Index.
const (
	Elementary Form = iota // the Row's Rate
	ThreeBody              // the Row's Rate times M
	FalloffForm
	PlogForm
	ChebyshevForm
)

// Rate refers to a rate coefficient.
type Rate struct {
	Form  Form
	Index int32
}

// Extra is what a Row needs beyond mass action at an Arrhenius rate.
type Extra struct {
	// M is DefaultEfficiency times the total concentration plus the Efficiencies,
	// which are in excess of the default.
	DefaultEfficiency float64
	Rate              Rate
	Efficiencies      Span // of Terms
	Burke             Span // of BurkeColliders; Rate is then the reference's
	// With PowerLaw set, the orders are in these Spans of Terms.
	Forward, Reverse Span
	Net              Span // of Terms: the net coefficients, for the equilibrium constant
	PowerLaw         int32
	_                int32
}

// Broadening names the factor F of a Falloff.
type Broadening int32

// The comments give the meaning of Falloff.Parameters.
const (
	Lindemann Broadening = iota
	Troe                 // weight and 1/T of two terms, T2
	Tsang                // A, B
	SRI                  // A, B, 1/C
)

// Falloff is a falloff or chemically activated rate.
type Falloff struct {
	Low, High  Arrhenius
	Parameters [5]float64
	Broadening Broadening
	Activated  int32
}

// PlogLevel is the rate at one pressure: the sum of a Span of PlogRates or, if that is
// empty, one rate whose A is given by its logarithm.
type PlogLevel struct {
	LogPressure float64
	LogA, B, Ta float64
	Rates       Span
	_           float64
}

// Chebyshev gives ln k from its Coefficients, a row of Columns per degree in T,
// at T̃ = TScale/T + TShift and P̃ = PScale·ln P + PShift.
type Chebyshev struct {
	TScale, TShift, PScale, PShift float64
	Coefficients                   Span
	Columns                        int32
	_                              int32
}

// BurkeCollider is a collider of the linear mixture rule. With an Elementary
// Rate it has none of its own, and uses the reference's.
type BurkeCollider struct {
	Efficiency Arrhenius
	Rate       Rate
	Species    int32
	_          int32
}

// Sums is a sparse matrix: sum i adds up Value·x[Index] over its Terms.
type Sums struct {
	Start []int32
	Terms []Term
}

// Len is the number of sums.
func (s Sums) Len() int { return len(s.Start) - 1 }

// Of gives the terms of sum i.
func (s Sums) Of(i int) []Term { return s.Terms[s.Start[i]:s.Start[i+1]] }

// Tables is a mechanism in flat form.
type Tables struct {
	Species int
	Weights []float64
	// Fits has FitsPerSpecies entries for each species; unused ones repeat the last.
	Fits           []Fit
	FitsPerSpecies int
	Joints         []Joint
	// Thermo has the same fits, for work outside the steps.
	Thermo []mechanism.Species
	// ElementShares has, for each element, its share of each species' mass.
	ElementShares [][]float64
	// Balanced is false if some reaction leaks an element, as lumped ones with rounded coefficients do.
	Balanced bool
	// Sublinear marks the species that have an order below 1 in some rate law.
	Sublinear []bool
	// Valences is what each species can be oxidised by; an oxidiser's is negative.
	Valences []float64
	// PendingValences is −Valences for an oxidiser that holds fuel atoms, as H2O2 and OH do, and
	// otherwise 0. Oxygen in those has yet to burn, while that in NO may never.
	PendingValences []float64

	// Rows are sorted so that neighbours take the same path through the code.
	Rows []Row
	// Sources relates each Row to the ReactionCount reactions of the mechanism.
	Sources       []Source
	ReactionCount int
	// Net gives each species' production from the Rows' rates of progress.
	Net Sums
	// PartialSpecies is the species that each partial derivative is taken by.
	PartialSpecies []int32

	Extras         []Extra
	Terms          []Term
	Falloffs       []Falloff
	Plogs          []Span // of PlogLevels
	PlogLevels     []PlogLevel
	PlogRates      []Arrhenius
	Chebyshevs     []Chebyshev
	Coefficients   []float64
	BurkeColliders []BurkeCollider
}

// Select gives the entries of a table that a Span covers.
func Select[T any](table []T, s Span) []T { return table[s.First:s.End] }

// extend appends entries to a table and returns their Span.
func extend[T any](table *[]T, entries ...T) Span {
	first := len(*table)
	*table = append(*table, entries...)
	return Span{int32(first), int32(len(*table))}
}

func newSums(lists [][]Term) Sums {
	s := Sums{Start: make([]int32, 1, len(lists)+1)}
	for _, list := range lists {
		s.Start = append(s.Start, extend(&s.Terms, list...).End)
	}
	return s
}
