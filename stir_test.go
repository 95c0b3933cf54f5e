package exp4

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

// feeds is a batch of one inlet, with each of some residence times.
func (r testRun) feeds(temperature, pressure float64, moles string, times ...float64) (b Batch) {
	gas, err := mixture.New(r.m, mixture.Spec{Moles: moles})
	r.must(err)
	for range max(len(times), 1) {
		join(&b, Batch{T: []float64{temperature}, P: []float64{pressure}, Y: gas.MassFractions(0)})
	}
	b.ResidenceTimes = times
	return b
}

// stir returns a copy of the batch at its steady states, whose statuses must be the wanted ones.
func (r testRun) stir(o Options, b Batch, want ...Status) Batch {
	r.Helper()
	o.Reactor = Stirred
	states := cloneBatch(b)
	results, err := r.solver(o).Stir(r.Context(), states)
	r.must(err)
	r.expectStatuses(b, states, results, want)
	return states
}

// extinction is stir for Extinction. The batch that it returns has the times.
func (r testRun) extinction(o Options, b Batch, want ...Status) Batch {
	r.Helper()
	o.Reactor = Stirred
	states := cloneBatch(b)
	times, results, err := r.solver(o).Extinction(r.Context(), states)
	r.must(err)
	r.expectStatuses(b, states, results, want)
	states.ResidenceTimes = times
	return states
}

// expectStatuses repeats the wanted ones as often as it needs.
func (r testRun) expectStatuses(before, after Batch, results Results, want []Status) {
	r.Helper()
	for i, o := range results.Outcomes {
		if o.Status != want[i%len(want)] {
			r.Fatalf("system %d ended as %+v, want %v", i+1, o, want[i%len(want)])
		} else if o.Status != OK {
			r.expectSameBits("a system without a result", after.Select(i), before.Select(i))
		}
	}
}

const hydrogenInAir = "H2:2,O2:1,N2:3.76"

// The values in this file that no formula gives are from Cantera 3.2.
func TestAStirredReactorBurnsUnlessItIsBlownOut(t *testing.T) {
	onEachLayout(t, func(r testRun) {
		// With a trace of heat loss, the emulator has the kernel from another test.
		got := r.stir(Options{HeatLoss: 1e-6}, r.feeds(300, 101325, hydrogenInAir, 1e-3, 3e-5, 1e-5), OK)
		for i, want := range []float64{2138.8942, 1500.6474, 300} {
			r.expectNear("T", got.T[i], want, 1e-7)
		}
	})
}

func TestAnIsothermalReactorOscillatesNearTheSecondLimit(t *testing.T) {
	hardware.run(t, func(r testRun) {
		b := r.feeds(800, 13000, "H2:0.11076,O2:0.06837,N2:0.82087", 3.86, 3.86, 3.86)
		b.T = []float64{783.6, 790, 814.7} // the first and the last are within a kelvin of oscillating
		got := r.stir(Options{Isothermal: true}, b, OK, Oscillating, OK)
		r.expectNear("H2 before", fractions(got, 0)[0], 0.008780544, 1e-5)
		r.expectNear("H2 after", fractions(got, 2)[0], 0.001348106, 1e-5)
	})
}

func TestALongInductionIsNoOscillation(t *testing.T) {
	cpuOnly.run(t, func(r testRun) {
		got := r.stir(Options{}, r.feeds(1100, 101325, "H2:0.040323,O2:0.20161,N2:0.75806", 1e-5), OK)
		r.expectNear("T", got.T[0], 1110.31, 1e-5)
	})
}

func TestAFlameIsFoundThatAStartFromEquilibriumMisses(t *testing.T) {
	r := onCPU(t)
	r.m = chemtest.Load(t, "gri30.yaml", "")
	// A rich flame is hotter than its equilibrium, which has no oxygen left and is washed out before it lights the feed.
	got := r.stir(Options{}, r.feeds(300, 101325, "CH4:3,O2:2", 0.65e-3), OK)
	r.expectNear("T", got.T[0], 1822.91138, 1e-7)

	// Without its hot wall, this one would be blown out.
	got = r.stir(Options{HeatLoss: 982000, WallTemperature: 1469}, r.feeds(470.1, 195000, "O2:0.16732,C2H4:0.20357,N2:0.62911", 4.852e-5), OK)
	r.expectNear("T beside a hot wall", got.T[0], 1334.79, 1e-4)
}

func TestExtinctionFindsASmallIslandOfFlames(t *testing.T) {
	r, o := onCPU(t), Options{HeatLoss: 3840}
	const moles = "H2:0.042955,O2:0.027152,N2:0.92989"
	tau := r.extinction(o, r.feeds(727.4, 24200, moles), OK).ResidenceTimes[0]
	if T := r.stir(o, r.feeds(727.4, 24200, moles, 0.99*tau, 1.01*tau, 0.015), OK).T; T[0] > 728 || T[1] < 850 || T[2] > 728 {
		t.Errorf("the temperatures about %g s are %g", tau, T)
	}
}

// Dilute methane oscillates at long residence times, and to prove it takes over 100,000 steps.
func TestAnOscillationOnTheWayIsNotFollowedToItsEnd(t *testing.T) {
	skipIfShort(t)
	r, o := onCPU(t), Options{MaxSteps: 50_000}
	r.m, r.method = chemtest.Load(t, "gri30.yaml", ""), engine.Methods[MethodRodas5P]
	const moles = "CH4:1,O2:2,N2:97"
	r.expectNear("T of the cold gas", r.stir(o, r.feeds(900, 101325, moles, 1e-4), OK).T[0], 900, 1e-9)
	r.expectNear("τ at the Hopf point", r.extinction(o, r.feeds(1025, 101325, moles), OK).ResidenceTimes[0], 3.043833, 1e-4)
}

// autocatalysis is Gray and Scott's A + 2 B → 3 B and B → C, with the rates a·b² and decay·b at 1000 K and its pressure.
func autocatalysis(t *testing.T, decay float64) (r testRun, pressure float64) {
	toy := chemtest.NewToy("A B C")
	toy.Add("A + 2 B => 3 B", mechanism.Arrhenius{A: 1})
	toy.Add("B => C", mechanism.Arrhenius{A: decay})
	r = onCPU(t)
	r.m = toy.Mechanism
	return r, 1000 * mechanism.GasConstant
}

func TestAnUnstableSteadyStateIsNeverTheAnswer(t *testing.T) {
	// Without B, nothing ever leaves the inlet's state, though a trace of B grows if kτ > 1.
	toy := chemtest.NewToy("A B")
	toy.Add("A + B => 2 B", mechanism.Arrhenius{A: 1})
	cpuOnly.with(toy.Mechanism).run(t, func(r testRun) {
		times := []float64{0.9, 1.1, 4, 1e4}
		got := r.stir(Options{Isothermal: true}, r.feeds(1000, 1000*mechanism.GasConstant, "A:1", times...), OK)
		for i, tau := range times {
			r.expectNear("A", fractions(got, i)[0], min(1/tau, 1), 1e-9)
		}
	})
}

func TestOscillationEndsAtTheHopfPoint(t *testing.T) {
	const decay, fed = 0.02, 0.2 // of B; with these there is one steady state
	r, pressure := autocatalysis(t, decay)
	// At a steady state, b follows from a, and a from a cubic. The trace of the Jacobian changes sign at a Hopf point.
	steady := func(tau float64) (a, trace float64) {
		b := func(a float64) float64 { return (1 - a) / (1 + decay*tau) }
		a = bisect(0, 1-fed, func(a float64) float64 { return a*b(a)*b(a) - (1-fed-a)/tau })
		return a, 2*a*b(a) - b(a)*b(a) - decay - 2/tau
	}
	trace := func(tau float64) float64 { _, trace := steady(tau); return trace }
	first, last := bisect(200, 600, trace), bisect(2000, 600, trace)
	times := []float64{0.99 * first, 1.05 * first, 0.9 * last, 1.01 * last}
	feed := r.feeds(1000, pressure, "A:0.8,B:0.2", times...)
	cpuOnly.with(r.m).run(t, func(r testRun) {
		skipIfShort(r.T)
		for _, rtol := range []float64{0, 1e-3} { // long steps damp a swing that ought to grow
			got := r.stir(Options{Isothermal: true, RTol: rtol}, feed, OK, Oscillating, Oscillating, OK)
			for _, i := range []int{0, 3} {
				a, _ := steady(times[i])
				r.expectNear("A", fractions(got, i)[0], a, 1e-9)
			}
		}
	})
}

// bisect finds where a function rises through zero.
func bisect(below, above float64, f func(float64) float64) float64 {
	for range 60 {
		if middle := (below + above) / 2; f(middle) < 0 {
			below = middle
		} else {
			above = middle
		}
	}
	return below
}

// oneStep is A → B, which heats the gas by rise at the rate k(T).
type oneStep struct{ rise, activation float64 }

func (o oneStep) k(temperature float64) float64 { return 1e9 * math.Exp(-o.activation/temperature) }

func (o oneStep) on(t *testing.T) testRun {
	toy := chemtest.NewToy("A B")
	toy.Species[0].Thermo[0].A[7] = 3.5 * o.rise
	toy.Add("A => B", mechanism.Arrhenius{A: 1e9, Ta: o.activation})
	r := onCPU(t)
	r.m = toy.Mechanism
	return r
}

func TestExtinctionIsTheTurningPoint(t *testing.T) {
	const inlet = 300
	model := oneStep{1500, 15000}
	r := model.on(t)
	// τ = (T − T0) / (k (T0 + rise − T)) is least where its logarithm is flat.
	turn := bisect(1000, inlet+model.rise, func(T float64) float64 { return 1/(T-inlet) + 1/(inlet+model.rise-T) - model.activation/T/T })
	tau := (turn - inlet) / model.k(turn) / (inlet + model.rise - turn)
	got := r.extinction(Options{}, r.feeds(inlet, 1e5, "A:1"), OK)
	r.expectNear("τ", got.ResidenceTimes[0], tau, 1e-8)
	r.expectNear("T", got.T[0], turn, 1e-5)

	// Just past it, the flame takes thousands of residence times to go out.
	near := r.stir(Options{}, r.feeds(inlet, 1e5, "A:1", tau*(1+1e-6), tau*(1-1e-6)), OK)
	r.expectNear("T before the turn", near.T[0], turn, 1e-3)
	r.expectNear("T past the turn", near.T[1], inlet, 1e-9)

	doubled := r.extinction(Options{Multipliers: []Multiplier{{Reaction: 0, Factor: 2}}}, r.feeds(inlet, 1e5, "A:1"), OK)
	r.expectNear("τ at twice the rate", doubled.ResidenceTimes[0], tau/2, 1e-8)
}

func TestSomeMixturesHaveNoExtinction(t *testing.T) {
	r := oneStep{1500, 15000}.on(t)
	b := r.feeds(3000, 1e5, "A:1")
	join(&b, r.feeds(300, 1e5, "B:1"))
	join(&b, r.feeds(300, 1e5, "A:1,B:30"))
	if got := r.extinction(Options{}, b, NoEvent, NoIgnition, NoIgnition); slices.ContainsFunc(got.ResidenceTimes, engine.Positive) {
		t.Errorf("times %g", got.ResidenceTimes)
	}
	r.extinction(Options{HeatLoss: 1e9}, r.feeds(300, 1e5, "A:1"), NoIgnition)
}

func TestWithHeatLossAFlameMayBecomeUnstableBeforeItTurns(t *testing.T) {
	const inlet, pressure = 300, 1e5
	model := oneStep{1500, 15000}
	r := model.on(t)
	for _, o := range []Options{{HeatLoss: 6e5, WallTemperature: 1400}, {HeatLoss: 2e5, WallTemperature: 700}} { // the second leaves a small island of flames
		loss, wall := o.HeatLoss, o.WallTemperature
		// At each T, the shorter τ that balances the energy is the root of a quadratic.
		tau := func(T float64) float64 {
			k, cooling := model.k(T), loss*T*(T-wall)/(3.5*pressure)
			b := k*(inlet+model.rise-T) - cooling
			return 2 * (T - inlet) / (b + math.Sqrt(b*b-4*cooling*k*(T-inlet)))
		}
		hopf := bisect(1450, 1800, func(T float64) float64 { // minus the trace of the Jacobian
			k, tau := model.k(T), tau(T)
			return 2/tau + k + loss*(2*T-wall)/(3.5*pressure) - model.rise*k/(1+k*tau)*model.activation/T/T
		})
		got := r.extinction(o, r.feeds(inlet, pressure, "A:1"), OK)
		r.expectNear("τ", got.ResidenceTimes[0], tau(hopf), 1e-6)
		r.expectNear("T", got.T[0], hopf, 1e-5)

		// Slower chemistry and cooling only stretch the times. At 1 s there is then a flame, but none with this wall.
		slow, scale := o, tau(hopf)/1.05
		slow.HeatLoss, slow.Multipliers = loss*scale, []Multiplier{{Reaction: 0, Factor: scale}}
		r.expectNear("τ of a slow flame", r.extinction(slow, r.feeds(inlet, pressure, "A:1"), OK).ResidenceTimes[0], 1.05, 1e-6)

		near := r.stir(o, r.feeds(inlet, pressure, "A:1", tau(hopf+1), tau(hopf-1)), OK)
		if r.expectNear("T of the stable flame", near.T[0], hopf+1, 1e-7); near.T[1] > 500 {
			t.Errorf("the unstable flame has not gone out: %g K", near.T[1])
		}
	}
}

func TestSteadyStatesDependOnNeitherBatchNorThreads(t *testing.T) {
	r := onCPU(t)
	few := r.feeds(300, 101325, hydrogenInAir, 1e-6, 2e-5, 1e-4, 1e-2, 10)
	few.T[1], few.P[2], few.Multipliers = 1100, 3e6, make([]Multiplier, 5)
	for i := range few.Multipliers {
		few.Multipliers[i] = Multiplier{Reaction: 10, Factor: 0.5 + float64(i)}
	}
	order, finished := chemtest.Cycle(83, few.Len()), 0
	many := r.stir(Options{HeatLoss: 1e4, Threads: 3, Progress: func(n int) { finished += n }}, few.Select(order...), OK)
	runtime.LockOSThread() // as a call from C is
	defer runtime.UnlockOSThread()
	var alone Batch
	for i := range few.Len() {
		join(&alone, r.stir(Options{HeatLoss: 1e4, Threads: 1}, few.Select(i), OK))
	}
	if r.expectSameBits("the batch", many, alone.Select(order...)); finished != len(order) {
		t.Errorf("%d systems are reported", finished)
	}

	// Each stays where it is.
	alone.ResidenceTimes, alone.Multipliers, alone.InletT, alone.InletY = few.ResidenceTimes, few.Multipliers, few.T, few.Y
	alone.Durations = few.ResidenceTimes
	later, _ := r.advance(r.solver(Options{Reactor: Stirred, HeatLoss: 1e4}), alone, 0)
	if worst := chemtest.WeightedError(later, alone); !(worst < 0.01) {
		t.Errorf("a steady state moves by %g tolerances", worst)
	}
}

func TestASearchEndsWithItsStepsOrItsContext(t *testing.T) {
	r := onCPU(t)
	b := r.feeds(1000, 101325, hydrogenInAir, 1, 2)
	r.stir(Options{Isothermal: true, MaxSteps: 20}, b, TooManySteps)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := r.solver(Options{Reactor: Stirred, Isothermal: true, Progress: func(int) { cancel() }})
	if _, err := s.Stir(ctx, b); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestSearchesThatMakeNoSenseAreRefused(t *testing.T) {
	r := onCPU(t)
	timed, bare := r.feeds(300, 1e5, hydrogenInAir, 1), r.feeds(300, 1e5, hydrogenInAir)
	fed, stirred := timed, r.solver(Options{Reactor: Stirred})
	fed.InletT = []float64{400}
	_, closed := r.solver(Options{}).Stir(t.Context(), timed)
	_, untimed := stirred.Stir(t.Context(), bare)
	_, twoInlets := stirred.Stir(t.Context(), fed)
	_, zero := stirred.Stir(t.Context(), r.feeds(300, 1e5, hydrogenInAir, 0))
	_, _, given := stirred.Extinction(t.Context(), timed)
	_, _, held := r.solver(Options{Reactor: Stirred, Isothermal: true}).Extinction(t.Context(), bare)
	for i, err := range []error{closed, untimed, twoInlets, zero, given, held} {
		if !errors.Is(err, ErrInput) {
			t.Errorf("call %d gives %v", i+1, err)
		}
	}
	_, err := stirred.Stir(t.Context(), Batch{})
	r.must(err)
	_, _, err = stirred.Extinction(t.Context(), Batch{})
	r.must(err)
}
