package engine

// Kind is a function of the state, or a family of them with one for each species or reaction.
type Kind int

// Those from Enthalpy on need the thermo data, and those from ProductionRate on the rates too.
const (
	Temperature Kind = iota
	Pressure
	MassFraction
	Density
	MeanWeight
	MoleFraction
	Concentration
	Enthalpy
	InternalEnergy
	HeatCapacity
	ProductionRate
	HeatRelease
	RateOfProgress
	KindCount
)

// Quantity is a Coefficient times the member of a Kind that has the Index.
type Quantity struct {
	Kind        Kind
	Index       int
	Coefficient float64
}

// ProductionRates lists the net production rate of each of some species.
func ProductionRates(species int) []Quantity {
	rates := make([]Quantity, species)
	for k := range rates {
		rates[k] = Quantity{Kind: ProductionRate, Index: k, Coefficient: 1}
	}
	return rates
}
