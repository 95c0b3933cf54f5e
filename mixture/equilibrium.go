package mixture

import (
	"errors"
	"fmt"
	"math"

	"github.com/exp4/exp4/mechanism"
)

// Hold names the two properties that a gas keeps on its way to equilibrium.
type Hold int

const (
	// HP holds the enthalpy and the pressure, and so gives the adiabatic flame temperature.
	HP Hold = iota
	// TP holds the temperature and the pressure.
	TP
	// UV holds the internal energy and the volume.
	UV
)

// Holds lists every Hold, the default first.
func Holds() []Hold { return []Hold{HP, TP, UV} }

// String is the name that the commands know it by.
func (h Hold) String() string {
	if h < HP || h > UV {
		return "unknown"
	}
	return [...]string{"HP", "TP", "UV"}[h]
}

// ErrNotConverged says that no equilibrium was found for a valid state.
var ErrNotConverged = errors.New("the equilibrium has not converged")

// Equilibrator finds chemical equilibria among all the species of a mechanism, whatever its reactions.
// It reuses its memory, so each goroutine needs its own. No result depends on an earlier call.
type Equilibrator struct {
	species []mechanism.Species
	empty   *components
	gas     isothermalGas
	given   []float64 // the moles at the start
	refusal error     // of the mechanism
}

// NewEquilibrator prepares for a valid mechanism, whose species must not change afterwards.
// If CheckEquilibrium refuses the mechanism, so does every call.
func NewEquilibrator(m *mechanism.Mechanism) *Equilibrator {
	if err := CheckEquilibrium(m); err != nil {
		return &Equilibrator{refusal: err}
	}
	return &Equilibrator{species: m.Species, empty: newComponents(m), gas: newIsothermalGas(m), given: make([]float64, len(m.Species))}
}

// Equilibrate takes a gas at a temperature in K and a pressure in Pa to equilibrium, and returns the new
// ones. It replaces the mass fractions y, which may have any sum; negative ones count as zero.
// After an error, y is as it was.
func (e *Equilibrator) Equilibrate(hold Hold, temperature, pressure float64, y []float64) (newTemperature, newPressure float64, err error) {
	if err := e.load(hold, temperature, pressure, y); err != nil {
		return 0, 0, err
	}
	g := &e.gas
	startMoles := g.totalMoles()
	g.setThermo(temperature)
	energy, _ := g.energy()
	g.start(e.empty)
	if !g.solve() || hold != TP && !e.findTemperature(energy) || !e.keepsElements() {
		return 0, 0, ErrNotConverged
	}
	if hold == UV {
		pressure *= g.totalMoles() / startMoles * (g.temperature / temperature)
	}
	mass := 0.0
	for k := range y {
		if y[k] = g.moles[k] * e.species[k].Weight; g.moles[k] < negligible {
			y[k] = 0
		}
		mass += y[k]
	}
	for k := range y {
		y[k] /= mass
	}
	return g.temperature, pressure, nil
}

// load checks a state, and gives the gas one kg of it.
func (e *Equilibrator) load(hold Hold, temperature, pressure float64, y []float64) error {
	mass := 0.0
	for _, fraction := range y {
		mass += max(fraction, 0)
	}
	switch {
	case e.refusal != nil:
		return e.refusal
	case hold < HP || hold > UV:
		return fmt.Errorf("the hold %d is none of HP, TP and UV", hold)
	case len(y) != len(e.species):
		return fmt.Errorf("there are %d mass fractions for %d species", len(y), len(e.species))
	case !(min(temperature, pressure, mass) > 0 && max(temperature, pressure, mass) <= math.MaxFloat64):
		return fmt.Errorf("the temperature %g K, the pressure %g Pa and the fractions' sum %g must be positive and finite", temperature, pressure, mass)
	}
	for k, fraction := range y {
		e.given[k] = max(fraction, 0) / mass / e.species[k].Weight
	}
	copy(e.gas.moles, e.given)
	e.gas.pressure, e.gas.rigid = pressure, hold == UV
	return nil
}

// keepsElements checks the result against the atoms themselves, and so the components too.
func (e *Equilibrator) keepsElements() bool {
	const tolerance, unseen = 1e-10, 1e6 * negligible
	for element := range e.species[0].Atoms {
		change, size := 0.0, 0.0
		for k, moles := range e.gas.moles {
			atoms := e.species[k].Atoms[element]
			change, size = change+atoms*(moles-e.given[k]), size+math.Abs(atoms)*(moles+e.given[k])
		}
		if !(math.Abs(change) <= tolerance*size+unseen) {
			return false
		}
	}
	return true
}

// findTemperature moves the gas along its equilibria until it has an energy. It takes Newton's steps, and
// bisects where they are slow. If the energy lies within a jump between two fits, it ends at the jump.
func (e *Equilibrator) findTemperature(wanted float64) bool {
	// Longer steps could pass the solution, and land where the fits are far out of their range.
	const maxSteps, maxRatio, tolerance = 200, 1.5, 1e-11
	g := &e.gas
	low, high := 0.0, math.Inf(1)
	lastStep := math.Inf(1)
	for range maxSteps {
		temperature := g.temperature
		energy, frozenCapacity := g.energy()
		if energy < wanted {
			low = temperature
		} else {
			high = temperature
		}
		step := (wanted - energy) / math.Abs(frozenCapacity+g.reactiveCapacity())
		if min(math.Abs(step), high-low) <= tolerance*temperature {
			return true
		}
		next := min(max(temperature+step, temperature/maxRatio), temperature*maxRatio)
		if bracketed := low > 0 && high < math.Inf(1); bracketed && !(low < next && next < high && math.Abs(step) < lastStep/2) {
			next = (low + high) / 2
		}
		lastStep = math.Abs(next - temperature)
		if !g.moveTo(next) {
			return false
		}
	}
	return false
}
