package exp4

import (
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// In rich burnt gas, a trace of O2 burns on for minutes between fast reactions that balance.
// An error estimate is mostly noise there, and now and then small in a step that is far off.
func TestLongStepsKeepTheEnergy(t *testing.T) {
	fastBackends.with(chemtest.Load(t, globalFile, "")).run(t, func(r testRun) {
		var start Batch
		for i := range 24 {
			join(&start, r.state(1400+50*float64(i), 6e6, richMethane))
		}
		end, _ := r.advance(r.solver(Options{RTol: 1e-5, ATol: 1e-10}), start, 100)
		for i := range start.Len() {
			if d := r.drift(ConstantPressure, start.Select(i), end.Select(i)); !(d.EnergyDrift <= 1e-6) {
				r.Errorf("from %g K, the energy drifts by %g", start.T[i], d.EnergyDrift)
			}
		}
	})
}

// T follows from the heat capacity, as in Cantera, so a jump in a diluent's enthalpy changes nothing.
func TestAJumpInTheThermoFitsIsNoError(t *testing.T) {
	for _, jump := range []float64{-700, 0.01, 700} {
		toy := chemtest.NewToy("A B diluent")
		toy.Species[0].Thermo[0].A[7] = 3500 // heats the half that is A by 1000 K
		toy.Species[2].Thermo = []mechanism.ThermoFit{
			{TMin: 200, TMax: 1000, A: [9]float64{2: 3.5}}, {TMin: 1000, TMax: 6000, A: [9]float64{2: 3.5, 7: jump}},
		}
		toy.Add("A => B", mechanism.Arrhenius{A: 1})
		on := cpuOnly
		if jump > 1 {
			on = everyBackend.only(engine.Rodas5P)
		}
		on.with(toy.Mechanism).run(t, func(r testRun) {
			for _, temperature := range []float64{800, 1000} {
				end, _ := r.advance(r.solver(Options{}), r.state(temperature, 1e5, "A:1,diluent:1"), 100)
				r.expectNear("T", end.T[0], temperature+500, 1e-9)
			}
		})
	}
}
