package cpu

import "github.com/exp4/exp4/internal/engine"

// A term is one part of a reactor's equations. The reactor calls its terms in their order.
type term interface {
	// start gives a lane a system, whose Σ z the gas has.
	start(l int, j *engine.Job, system int)
	// follow sets what the path fixes of a lane's y, before each step from a time.
	follow(l int, time float64, y []vec)
	// setGas sets what the term fixes of the gas at y, such as its density, before the chemistry.
	setGas(y []vec, derivatives bool)
	// addRates adds the term's part to f, which is a change of that structure.
	addRates(f []vec, j *structure)
	// addJacobian adds its part to the Jacobian at the y and f of the last call with derivatives.
	addJacobian(a *linearisation, f []vec)
}

var newTerms = map[*engine.Term]func(emptyTerm) term{
	engine.ConstantPressure:   func(e emptyTerm) term { return &constantPressure{e} },
	engine.ConstantVolume:     func(e emptyTerm) term { return &constantVolume{e} },
	engine.DrivenVolume:       func(e emptyTerm) term { return &drivenVolume{constantVolume{e}} },
	engine.EnergyEquation:     func(e emptyTerm) term { return &energyEquation{e} },
	engine.Isothermal:         func(e emptyTerm) term { return &isothermal{e} },
	engine.Sources:            func(e emptyTerm) term { return &sources{newFeed(e)} },
	engine.Inflow:             func(e emptyTerm) term { return &inflow{newFeed(e)} },
	engine.Outflow:            func(e emptyTerm) term { return &outflow{emptyTerm: e} },
	engine.Wall:               func(e emptyTerm) term { return &wall{emptyTerm: e} },
	engine.PlugFlow:           func(e emptyTerm) term { return &plugFlow{emptyTerm: e} },
	engine.TemperatureProfile: func(e emptyTerm) term { return &temperatureProfile{e} },
}

// emptyTerm gives a term the methods that it has no use for.
type emptyTerm struct{ *reactor }

func (emptyTerm) start(int, *engine.Job, int)       {}
func (emptyTerm) follow(int, float64, []vec)        {}
func (emptyTerm) setGas([]vec, bool)                {}
func (emptyTerm) addRates([]vec, *structure)        {}
func (emptyTerm) addJacobian(*linearisation, []vec) {}
