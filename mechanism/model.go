// Package mechanism reads and verifies gas-phase reaction mechanisms.
//
// All quantities are in SI units with the kmol: K, Pa, s, m³, kg/kmol.
package mechanism

import "github.com/exp4/exp4/internal/units"

const (
	// GasConstant is R in J/(kmol K).
	GasConstant = units.GasConstant
	// ReferencePressure is the pressure of every ThermoFit, in Pa.
	ReferencePressure = 101325.0
	// UnknownElement is the symbol of what a species is made of if its file does not tell, as OpenFOAM's need not.
	// It conserves the mass of such species, and says nothing of how they burn.
	UnknownElement = "?"
)

// Mechanism is one ideal-gas phase with its reactions, in file order.
type Mechanism struct {
	Phase     string
	Elements  []Element
	Species   []Species
	Reactions []Reaction
	// Warnings are the oddities of the file that do not make it ambiguous.
	Warnings []Problem
	// OtherFiles are the paths of the files that were read because another file or a folder led to them.
	OtherFiles []string
}

// Problem is a fault or an oddity at a place in a file.
type Problem struct {
	File    string
	Line    int
	Message string
}

// Element is a chemical element, an isotope or the electron (E).
type Element struct {
	Symbol string // capitalised as in the periodic table
	Weight float64
}

// Species is one component of the gas.
type Species struct {
	Name   string
	Atoms  []float64 // one count for each of the mechanism's Elements
	Weight float64
	// Thermo is in order of temperature. The first fit with T ≤ TMax applies;
	// the first and the last are extrapolated.
	Thermo []ThermoFit
}

// ThermoFit is a NASA polynomial in nine-coefficient form:
//
//	cp/R = A0/T² + A1/T + A2 + A3 T + A4 T² + A5 T³ + A6 T⁴
//
// A7 and A8 are the integration constants of h/R and s/R. A seven-coefficient
// fit has A0 = A1 = 0.
type ThermoFit struct {
	TMin, TMax float64
	A          [9]float64
}

// Term is a number that belongs to a species: a stoichiometric coefficient, an
// order or an efficiency. A species appears at most once in a list of terms.
type Term struct {
	Species int
	Value   float64
}

// Reaction proceeds at k ∏ Cᵒʳᵈᵉʳ, less the like term of its reverse direction.
type Reaction struct {
	Equation            string
	Reactants, Products []Term
	// Orders and ReverseOrders replace the stoichiometric coefficient as the
	// order of the species they list, which need not take part in the reaction.
	Orders, ReverseOrders []Term
	Reversible            bool
	Rate                  Rate
	// ReverseRate, if set, replaces the one from the equilibrium constant. Rate
	// is then an Arrhenius too, and the Collider applies to both.
	ReverseRate *Arrhenius
	// Collider gives the [M] that multiplies an Arrhenius rate or enters a
	// Falloff. It is nil for every other form.
	Collider *Collider
}

// Collider is a third body, [M] = Σ efficiency·C.
type Collider struct {
	Default      float64 // the efficiency of a species that is not listed
	Efficiencies []Term
}
