package exp4

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// The cells are advanced at the tolerances that weigh their error.
func TestCellsAgreeWithCantera(t *testing.T) {
	gri := chemtest.Load(t, "gri30.yaml", "")
	for _, c := range []struct {
		cells, reactor string
		on             suite
		most           float64
	}{
		{"h2o2", "pressure", everyBackend, 8}, {"h2o2", "volume", everyBackend, 8},
		{"h2o2", "isothermal-pressure", everyBackend, 8}, {"h2o2", "isothermal-volume", hardware, 8},
		{"gri30", "pressure", everyBackend.with(gri), 8}, {"gri30", "volume", hardware.with(gri), 8},
		{"gri30", "isothermal-pressure", hardware.with(gri), 8}, {"gri30", "isothermal-volume", hardware.with(gri), 8},
		// These cells are about to ignite, which amplifies the error of every step.
		{"growing", "pressure", everyBackend.only(engine.Exp4), 200},
	} {
		t.Run(c.cells+"/"+c.reactor, func(t *testing.T) {
			if c.on.m == gri {
				skipIfShort(t)
			}
			o, want := namedReactor(t, c.reactor), chemtest.Cells(t, c.cells+"-"+c.reactor)
			o.RTol, o.ATol = 1e-6, 1e-10
			c.on.run(t, func(r testRun) {
				got, _ := r.advance(r.solver(o), chemtest.Cells(r, c.cells), chemtest.CellStep)
				if err := chemtest.WeightedError(got, want); !(err <= c.most) {
					r.Errorf("the error is %.3g times the tolerance, want %g at most", err, c.most)
				}
				for i, pressure := range got.P {
					r.expectNear("P", pressure, want.P[i], 1e-6*c.most)
				}
			})
		})
	}
}

// conserved is what a reactor conserves per mass, and its heat capacity, worked out from the
// mechanism alone. The energy and the capacity are over R.
func (r testRun) conserved(reactor Reactor, system Batch) (elements []float64, energy, capacity float64) {
	elements, t, work := make([]float64, len(r.m.Elements)), system.T[0], 0.0
	if reactor == ConstantVolume {
		work = 1
	}
	for k, species := range r.m.Species {
		moles := system.Y[k] / species.Weight
		for e, atoms := range species.Atoms {
			elements[e] += moles * atoms * r.m.Elements[e].Weight
		}
		last := species.Thermo[len(species.Thermo)-1]
		a := species.Thermo[slices.IndexFunc(species.Thermo, func(f mechanism.ThermoFit) bool { return min(t, last.TMax) <= f.TMax })].A
		energy, capacity = energy+moles*(a[7]-work*t), capacity-moles*work
		for power, coefficient := range a[2:7] {
			term := moles * coefficient * math.Pow(t, float64(power))
			energy, capacity = energy+term*t/float64(power+1), capacity+term
		}
	}
	return elements, energy, capacity
}

// drift is the Diagnostics of one system, less what only its steps can show.
func (r testRun) drift(reactor Reactor, first, last Batch) Diagnostics {
	elements0, energy0, capacity := r.conserved(reactor, first)
	elements1, energy1, _ := r.conserved(reactor, last)
	return Diagnostics{
		ElementDrift: floats.Norm(floats.SubTo(elements1, elements1, elements0), math.Inf(1)),
		EnergyDrift:  math.Abs(energy1-energy0) / (capacity * first.T[0]),
	}
}

func TestElementsAndEnergyAreConserved(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		for _, reactor := range []Reactor{ConstantPressure, ConstantVolume} {
			cells, worst := r.cells.Select(0, 1, 4), Diagnostics{LowestY: 1}
			end, results := r.advance(r.solver(Options{Reactor: reactor, Diagnostics: true}), cells, chemtest.CellStep)
			for i, got := range results.Diagnostics {
				want := r.drift(reactor, cells.Select(i), end.Select(i))
				if !(math.Abs(got.ElementDrift-want.ElementDrift) <= 1e-11 && math.Abs(got.EnergyDrift-want.EnergyDrift) <= 1e-11) {
					r.Errorf("system %d has %+v, want the drifts of %+v", i+1, got, want)
				}
				worst = Diagnostics{ElementDrift: max(worst.ElementDrift, got.ElementDrift), EnergyDrift: max(worst.EnergyDrift, got.EnergyDrift), LowestY: min(worst.LowestY, got.LowestY)}
			}
			if len(results.Diagnostics) != cells.Len() || results.Worst != worst {
				r.Errorf("the worst of %d systems is %+v, want %+v", len(results.Diagnostics), results.Worst, worst)
			}
			if !(worst.ElementDrift <= 1e-13 && worst.EnergyDrift <= DefaultRTol) {
				r.Errorf("reactor %d drifts by %+v", reactor, worst)
			}
		}
	})
}

// A mechanism that does not balance gives the diagnostics more to report than rounding.
func TestDiagnosticsMeasureALeak(t *testing.T) {
	b := chemtest.DenseStates(len(book.Species))
	for i := range b.Len() {
		y := fractions(b, i)
		clear(y)
		y[book.Index("light")], y[book.Index("L1")] = 0.25*float64(i+1), 1-0.25*float64(i+1)
	}
	everyBackend.with(book.Mechanism).run(t, func(r testRun) {
		o := closedVessel(1e-6, 1e-14)
		o.Diagnostics = true
		_, results := r.advance(r.solver(o), b, 1e-5)
		for i, d := range results.Diagnostics {
			leak := 0.0007 * 1e-5 * 0.25 * float64(i+1)
			if !(math.Abs(d.ElementDrift/leak-1) <= 1e-3 && math.Abs(d.LowestY) <= 1e-14) || !math.IsNaN(d.EnergyDrift) {
				r.Errorf("system %d has %+v, want a drift of %g, no energy drift and a lowest Y of 0", i+1, d, leak)
			}
		}
		if w := results.Worst; w.ElementDrift != results.Diagnostics[2].ElementDrift || !math.IsNaN(w.EnergyDrift) {
			r.Errorf("the worst of %+v is not %+v", results.Diagnostics, w)
		}
	})
}

func TestNothingReacts(t *testing.T) {
	for _, m := range []*mechanism.Mechanism{hydrogen, chemtest.NewToy("N2").Mechanism} {
		everyBackend.with(m).run(t, func(r testRun) {
			b := r.state(2000, 1e5, "N2")
			end, results := r.advance(r.solver(Options{}), b, 10)
			if err := chemtest.WeightedError(end, b); !(err <= 1e-5) || results.Outcomes[0].Steps > 3 {
				r.Errorf("%+v became %+v, with %+v", b, end, results.Outcomes[0])
			}
		})
	}
}
