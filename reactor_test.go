package exp4

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// onEachLayout has every method on the hardware. The emulator, which builds a kernel for each reactor, gets one for each layout.
func onEachLayout(t *testing.T, test func(r testRun)) {
	hardware.run(t, test)
	suiteOf(emulatedThread).only(engine.Exp4).run(t, test)
	suiteOf(emulatedTeam).only(engine.Rodas5P).run(t, test)
}

// openReactor is a reactor with what it adds to a hydrogen cell, on the time scale of smoothSpan.
type openReactor struct {
	Options
	prepare func(*Batch)
}

var openReactors = map[string]openReactor{
	"sources": {Options{Reactor: ConstantVolume, Sources: true, HeatLoss: 2e6, WallTemperature: 500}, func(b *Batch) {
		b.Sources, b.EnergySources = make([]float64, len(b.Y)), []float64{1e10}
		b.Sources[0], b.Sources[3], b.Sources[len(b.Y)-1] = 1e3, 3e4, -2e4
	}},
	"stirred": {Options{Reactor: Stirred, HeatLoss: 2e6}, func(b *Batch) {
		b.ResidenceTimes, b.InletT, b.InletY = []float64{2 * smoothSpan}, []float64{2000}, make([]float64, len(b.Y))
		b.InletY[0], b.InletY[3], b.InletY[len(b.Y)-2] = 0.03, 0.2, 0.77
	}},
	"flow": {Options{Reactor: PlugFlow, HeatLoss: 2e6, WallTemperature: 500}, func(b *Batch) { b.Velocities = []float64{1.3} }},
	"profile": {
		Options{Reactor: PlugFlow, TemperatureProfile: []ProfilePoint{{0, 1500}, {smoothSpan / 2, 1900}, {2 * smoothSpan, 1100}}},
		func(b *Batch) { b.Velocities = []float64{1.3} },
	},
}

// end is the state at a time or a distance, with the time that it took.
func (r testRun) end(s *Solver, b Batch, at float64) (end Batch, time float64) {
	r.Helper()
	if s.options.Reactor != PlugFlow {
		end, _ = r.advance(s, b, at)
		return end, at
	}
	times, results, err := s.Flow(r.Context(), b, []float64{at}, &end)
	if r.must(err); results.Outcomes[0].Status != OK {
		r.Fatalf("the flow ended as %+v", results.Outcomes[0])
	}
	return end, times[0]
}

func TestEachMethodKeepsItsOrderWithEachTerm(t *testing.T) {
	for name, reactor := range openReactors {
		t.Run(name, func(t *testing.T) {
			onEachLayout(t, func(r testRun) {
				reactor.prepare(&r.cell)
				oracle, o := onCPU(r.T), reactor.Options
				oracle.method, o.RTol, o.ATol = engine.Rodas5P, 1e-12, 1e-16
				want, time := oracle.end(oracle.solver(o), r.cell, smoothSpan)
				longest := math.Ldexp(smoothSpan, r.method.Order-10) // a lower order shows only in shorter steps
				r.expectOrder(r.method.Order, []float64{longest, longest / 2, longest / 4}, func(h float64) float64 {
					got, _ := r.end(r.fixedStepSolver(tight(reactor.Options), h), r.cell, smoothSpan)
					return chemtest.WeightedError(got, want)
				})
				got, gotTime := r.end(r.solver(reactor.Options), r.cell, smoothSpan)
				if err := chemtest.WeightedError(got, want); !(err < 5) {
					r.Errorf("under control it ends %g tolerances off", err)
				}
				r.expectNear("the time", gotTime, time, 1e-6)
				r.expectNear("P", got.P[0], want.P[0], 1e-5)
			})
		})
	}
}

// Argon has a cp of 2.5 R at any T.
func TestOpenReactorsOfAnInertGasAreExact(t *testing.T) {
	const t0, tolerance = 900, 2e-5
	cpuOnly.run(t, func(r testRun) {
		argon, err := r.m.SpeciesIndex("AR")
		r.must(err)
		b, gasConstant := r.state(t0, 1e5, "AR"), mechanism.GasConstant/r.m.Species[argon].Weight
		density := 1e5 / (gasConstant * t0)
		end, _ := r.advance(r.solver(Options{Reactor: ConstantVolume, HeatLoss: 300, WallTemperature: 400}), b, 0.5)
		r.expectNear("T beside a wall", end.T[0], 400+(t0-400)*math.Exp(-0.5*300/(density*1.5*gasConstant)), tolerance)

		// The mass doubles. What comes in has the energy of the gas that is there, and enough to warm it all by 50 K.
		_, enthalpy, _ := r.m.Species[argon].Properties(t0)
		fed := b
		fed.Sources, fed.EnergySources = make([]float64, len(b.Y)), []float64{gasConstant * (t0*(enthalpy-1) + 2*1.5*50)}
		fed.Sources[argon] = 1
		end, _ = r.advance(r.solver(Options{Reactor: ConstantVolume, Sources: true}), fed, 1)
		r.expectNear("T with sources", end.T[0], t0+50, tolerance)
		r.expectNear("P with sources", end.P[0], 2e5*(t0+50)/t0, tolerance)

		stirred := b
		stirred.ResidenceTimes, stirred.InletT = []float64{2}, []float64{400}
		end, _ = r.advance(r.solver(Options{Reactor: Stirred}), stirred, 3)
		r.expectNear("T when stirred", end.T[0], 400+(t0-400)*math.Exp(-1.5), tolerance)
		stirred.InletY = r.state(t0, 1e5, "N2").Y
		end, _ = r.advance(r.solver(Options{Reactor: Stirred, Isothermal: true}), stirred, 3)
		r.expectNear("the argon that is left", end.Y[argon], math.Exp(-1.5), tolerance)

		// The velocity grows as T does, from that of the gas that enters.
		b.Velocities = []float64{4}
		end, time := r.end(r.solver(Options{Reactor: PlugFlow, TemperatureProfile: []ProfilePoint{{0, 600}, {2, 1800}}}), b, 3)
		r.expectNear("T along a profile", end.T[0], 1800, 1e-14)
		r.expectNear("the time of flight", time, t0/4.*(math.Log(3)/600+1./1800), tolerance)
	})
}

func TestFlowStepsEndWhereFlowDoes(t *testing.T) {
	onEachLayout(t, func(r testRun) {
		reactor := openReactors["profile"]
		reactor.prepare(&r.cell)
		s := r.solver(reactor.Options)
		want, wantTime := r.end(s, r.cell, smoothSpan)
		var last Batch
		var distances, times []float64
		_, err := s.FlowSteps(r.Context(), r.cell, smoothSpan, func(x, t, temperature float64, y []float64) error {
			distances, times, last = append(distances, x), append(times, t), Batch{T: []float64{temperature}, Y: slices.Clone(y)}
			return nil
		})
		r.must(err)
		if distances[0] != 0 || times[0] != 0 || !slices.Contains(distances, smoothSpan/2) || !(chemtest.WeightedError(last, want) < 5) {
			r.Errorf("the steps end at %v, on %v; want %v", distances, last, want)
		}
		r.expectNear("the time of flight", times[len(times)-1], wantTime, 1e-6)
	})
}

func TestASourceMayTakeAllOfASpeciesButNoMore(t *testing.T) {
	onEachLayout(t, func(r testRun) {
		o := openReactors["sources"].Options
		b, n := r.cell.Select(0, 0, 0), len(r.cell.Y)
		b.Sources = make([]float64, 3*n)
		for i, share := range []float64{1, 1 + 1e-4, 1.2} {
			b.Sources[i*n+n-1] = -share * r.cell.Y[n-1] / 1e-8
		}
		var samples Batch
		results, err := r.solver(o).Sample(r.Context(), b, []float64{0, 0.9e-8, 1e-8}, &samples)
		r.must(err)
		for i, want := range []Status{OK, Depleted, Depleted} {
			if results.Outcomes[i].Status != want || math.IsNaN(samples.T[3*i+2]) != (want == Depleted) {
				r.Errorf("system %d ended as %+v with the samples %v, want %v", i+1, results.Outcomes[i], samples.T, want)
			}
		}
		if y := fractions(samples, 2); !isPhysical(y) || y[n-1] > 1e-6*r.cell.Y[n-1] || !math.IsNaN(samples.T[7]) {
			r.Errorf("the first system ends on %v, and the last has the samples %v", y, samples.T[6:])
		}
	})
}

// Mixing with a neighbour drains every species, also radicals that the chemistry destroys at once.
func TestSourcesOfTransportNeverStallACell(t *testing.T) {
	const dt = 1e-5
	cpuOnly.run(t, func(r testRun) {
		random, n := rand.New(rand.NewPCG(3, 4)), len(r.cell.Y)
		b := r.cells.Select(chemtest.Cycle(64, r.cells.Len())...)
		for i := range b.Len() {
			neighbour, share := fractions(r.cells, random.IntN(r.cells.Len())), logUniform(random, 1e-9, 1)
			for k, y := range b.Y[i*n:][:n] {
				b.Sources = append(b.Sources, share*(neighbour[k]-y)/dt)
			}
		}
		results, err := r.solver(Options{Sources: true, MaxSteps: 3000}).Advance(r.Context(), b, dt)
		r.must(err)
		for i, o := range results.Outcomes {
			if o.Status != OK && o.Status != Depleted || !isPhysical(fractions(b, i)) {
				r.Errorf("system %d ended as %+v, on %v", i+1, o, fractions(b, i))
			}
		}
	})
}

// A radical that is overdrawn makes its products negative too.
func TestSinksOnRadicalsEndAtOnce(t *testing.T) {
	const dt = 1e-5
	everyBackend.run(t, func(r testRun) {
		var b Batch
		for _, name := range []string{"O", "H", "OH"} {
			k, err := r.m.SpeciesIndex(name)
			r.must(err)
			for _, taken := range []float64{DefaultATol, 1e3 * DefaultATol} {
				join(&b, r.state(600, 1e5, hydrogenAir))
				sources := make([]float64, len(r.m.Species))
				sources[k] = -taken / dt
				b.Sources = append(b.Sources, sources...)
			}
		}
		results, err := r.solver(Options{Sources: true, MaxSteps: 100}).Advance(r.Context(), b, dt)
		r.must(err)
		for i, o := range results.Outcomes {
			if want := []Status{OK, Depleted}[i%2]; o.Status != want || !isPhysical(fractions(b, i)) {
				r.Errorf("system %d ended as %+v, want %v", i+1, o, want)
			}
		}
	})
}

func TestReactorsThatMakeNoSenseAreRefused(t *testing.T) {
	r, one := onCPU(t), []float64{1}
	profile, draining := []ProfilePoint{{0, 900}, {1, 1000}}, slices.Repeat([]float64{-0.2}, len(r.cell.Y))
	for _, c := range []struct {
		want string
		o    Options
		more Batch
	}{
		{"heat loss -1", Options{HeatLoss: -1}, Batch{}},
		{"needs the energy equation", Options{HeatLoss: 1, Isothermal: true}, Batch{}},
		{"wall temperature", Options{HeatLoss: 1, WallTemperature: -1}, Batch{}},
		{"needs a plug flow", Options{TemperatureProfile: profile}, Batch{}},
		{"does not rise", Options{Reactor: PlugFlow, TemperatureProfile: append(profile, profile[0])}, Batch{}},
		{"neither a driven volume", Options{Reactor: Stirred, PressureRise: 1}, Batch{}},
		{"needs residence times", Options{Reactor: Stirred}, Batch{}},
		{"no other takes those", Options{}, Batch{ResidenceTimes: one}},
		{"residence time 0", Options{Reactor: Stirred}, Batch{ResidenceTimes: []float64{0}}},
		{"along its tube", Options{Reactor: PlugFlow}, Batch{Velocities: one}},
		{"the option of sources", Options{}, Batch{EnergySources: one}},
		{"source of energy", Options{Sources: true, Isothermal: true}, Batch{EnergySources: one}},
		{"a source is NaN", Options{Sources: true}, Batch{EnergySources: []float64{math.NaN()}}},
		{"empties it", Options{Sources: true}, Batch{Sources: draining}},
	} {
		c.o.Device, c.more.T, c.more.P, c.more.Y = "cpu", r.cell.T, r.cell.P, r.cell.Y
		s, err := NewSolver(r.m, c.o)
		if err == nil {
			_, err = s.Advance(t.Context(), c.more, 1)
		}
		if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want %q", err, c.want)
		}
	}
}

// A clock, or a T that a wall moves, must not hide the first radicals. The value is Cantera's.
func TestFaintTermsLeaveAnInductionAsItIs(t *testing.T) {
	for _, o := range []Options{{Reactor: ConstantVolume, HeatLoss: 1e-6, WallTemperature: 500}, {PressureRise: 1e-9}} {
		on := hardware
		if o.PressureRise > 0 {
			on = fastBackends
		}
		on.only(engine.Exp4).run(t, func(r testRun) {
			end, _ := r.advance(r.solver(o), r.state(1000, 101325, "H2:1,O2:1,AR:98"), 3e-3)
			water, err := r.m.SpeciesIndex("H2O")
			r.must(err)
			r.expectNear("the water", end.Y[water], 1.405637e-04, 1e-4)
		})
	}
}
