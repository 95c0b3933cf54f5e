package exp4

import (
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

// closedReactors are named as in testdata/cells/.
var closedReactors = map[string]Options{
	"pressure":            {},
	"volume":              {Reactor: ConstantVolume},
	"isothermal-pressure": {Isothermal: true},
	"isothermal-volume":   {Reactor: ConstantVolume, Isothermal: true},
}

// expectCantera advances a table of cells at the tolerances that weigh its error.
func (r rig) expectCantera(file, cells, reactor string, most float64) {
	r.Helper()
	o := closedReactors[reactor]
	o.RTol, o.ATol = 1e-6, 1e-10
	got, _ := r.advance(r.solver(loadMechanism(r, file+".yaml", ""), o), loadCells(r, cells), chemtest.CellStep)
	want := loadCells(r, cells+"-"+reactor)
	err := chemtest.WeightedError(got.states(), want.states())
	r.Logf("the error is %.3g times the tolerance", err)
	if !(err <= most) {
		r.Errorf("want an error of %g at most", most)
	}
	for i, pressure := range got.P {
		if !(math.Abs(pressure/want.P[i]-1) <= 1e-6*most) {
			r.Errorf("system %d has P = %v, want %v", i+1, pressure, want.P[i])
		}
	}
}

func TestCellsAgreeWithCantera(t *testing.T) {
	for _, c := range []struct {
		name, reactor string
		on            func(*testing.T, func(rig))
	}{
		{"h2o2", "pressure", onEveryBackend}, {"h2o2", "volume", onEveryBackend},
		{"h2o2", "isothermal-pressure", onEveryBackend}, {"h2o2", "isothermal-volume", onHardware},
		{"gri30", "pressure", onEveryBackend}, {"gri30", "volume", onHardware},
		{"gri30", "isothermal-pressure", onHardware}, {"gri30", "isothermal-volume", onHardware},
	} {
		t.Run(c.name+"/"+c.reactor, func(t *testing.T) {
			if c.name == "gri30" {
				skipIfShort(t)
			}
			c.on(t, func(r rig) { r.expectCantera(c.name, c.name, c.reactor, 8) })
		})
	}
}

// These cells are about to ignite, which amplifies the error of every step.
func TestCellsWithGrowingModes(t *testing.T) {
	onEveryBackend(t, func(r rig) {
		if r.isExp4() {
			r.expectCantera("h2o2", "growing", "pressure", 200)
		}
	})
}

// ledger is what a reactor conserves, per mass, worked out from the mechanism alone.
type ledger struct {
	elements         []float64
	energy, capacity float64 // over R
}

func newLedger(m *mechanism.Mechanism, reactor Reactor, system Batch) ledger {
	l, t, work := ledger{elements: make([]float64, len(m.Elements))}, system.T[0], 0.0
	if reactor == ConstantVolume {
		work = 1
	}
	for k, species := range m.Species {
		moles := system.Y[k] / species.Weight
		for e, atoms := range species.Atoms {
			l.elements[e] += moles * atoms * m.Elements[e].Weight
		}
		last := species.Thermo[len(species.Thermo)-1]
		a := species.Thermo[slices.IndexFunc(species.Thermo, func(f mechanism.ThermoFit) bool { return min(t, last.TMax) <= f.TMax })].A
		l.energy, l.capacity = l.energy+moles*(a[7]-work*t), l.capacity-moles*work
		for power, coefficient := range a[2:7] {
			term := moles * coefficient * math.Pow(t, float64(power))
			l.energy, l.capacity = l.energy+term*t/float64(power+1), l.capacity+term
		}
	}
	return l
}

// drift is the Diagnostics of one system, less what only its steps can show.
func drift(m *mechanism.Mechanism, reactor Reactor, first, last Batch) (d Diagnostics) {
	before, after := newLedger(m, reactor, first), newLedger(m, reactor, last)
	for e := range m.Elements {
		d.ElementDrift = max(d.ElementDrift, math.Abs(after.elements[e]-before.elements[e]))
	}
	d.EnergyDrift = math.Abs(after.energy-before.energy) / (before.capacity * first.T[0])
	return d
}

func (r rig) expectDiagnostics(m *mechanism.Mechanism, reactor Reactor, first, last Batch, results Results) {
	r.Helper()
	worst := Diagnostics{LowestY: 1}
	for i, got := range results.Diagnostics {
		want := drift(m, reactor, pick(first, i), pick(last, i))
		if !(math.Abs(got.ElementDrift-want.ElementDrift) <= 1e-11 && math.Abs(got.EnergyDrift-want.EnergyDrift) <= 1e-11) {
			r.Errorf("system %d has %+v, want the drifts of %+v", i+1, got, want)
		}
		worst = Diagnostics{max(worst.ElementDrift, got.ElementDrift), max(worst.EnergyDrift, got.EnergyDrift), min(worst.LowestY, got.LowestY)}
	}
	if len(results.Diagnostics) != first.Len() || results.Worst != worst {
		r.Errorf("the worst of %d systems is %+v, want %+v", len(results.Diagnostics), results.Worst, worst)
	}
}

func TestElementsAndEnergyAreConserved(t *testing.T) {
	m, cells := loadMechanism(t, "h2o2.yaml", ""), pick(loadCells(t, "h2o2"), 0, 1, 4)
	onEveryBackend(t, func(r rig) {
		for _, reactor := range []Reactor{ConstantPressure, ConstantVolume} {
			end, results := r.advance(r.solver(m, Options{Reactor: reactor, Diagnostics: true}), cells, chemtest.CellStep)
			r.expectDiagnostics(m, reactor, cells, end, results)
			if !(results.Worst.ElementDrift <= 1e-13 && results.Worst.EnergyDrift <= DefaultRTol) {
				r.Errorf("reactor %d drifts by %+v", reactor, results.Worst)
			}
		}
	})
}

// A mechanism that does not balance gives the diagnostics more to report than rounding.
func TestDiagnosticsMeasureALeak(t *testing.T) {
	book := newTextbook()
	b := batchOf(chemtest.DenseStates(len(book.Species)))
	for i := range b.Len() {
		y := b.states().Slice(i, i+1).Y
		clear(y)
		y[book.Index("light")], y[book.Index("L1")] = 0.25*float64(i+1), 1-0.25*float64(i+1)
	}
	onEveryBackend(t, func(r rig) {
		o := closedFlask(1e-6, 1e-14)
		o.Diagnostics = true
		_, results := r.advance(r.solver(book.Mechanism, o), b, 1e-5)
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

func (r rig) expectNoChange(s *Solver, b Batch) {
	r.Helper()
	end, results := r.advance(s, b, 10)
	if err := chemtest.WeightedError(end.states(), b.states()); !(err <= 1e-5) || results.Outcomes[0].Steps > 3 {
		r.Errorf("%+v became %+v, with %+v", b, end, results.Outcomes[0])
	}
}

func TestNothingReacts(t *testing.T) {
	onEveryBackend(t, func(r rig) {
		nitrogen := Batch{T: []float64{2000}, P: []float64{1e5}, Y: append(make([]float64, 9), 1)}
		r.expectNoChange(r.solver(loadMechanism(r, "h2o2.yaml", ""), Options{}), nitrogen)
		nitrogen.Y = []float64{1}
		r.expectNoChange(r.solver(chemtest.NewToy("N2").Mechanism, Options{}), nitrogen)
	})
}
