package exp4

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/engine"
)

// exact is a solver whose results are smooth enough for differences.
func (r testRun) exact(o Options) *Solver {
	r.method, o.RTol, o.ATol = engine.Rodas5P, 1e-10, 1e-18
	return r.solver(o)
}

// expectDifferences holds a system's gradient to central differences of its result: for some reactions,
// and for T, P and the first species if it has those. Each may be off by 0.2% of the largest, by ln k.
func (r testRun) expectDifferences(g Gradient, b Batch, reactions []int, results func(Batch) []float64) {
	r.Helper()
	if g.Missing != "" {
		r.Fatalf("there is no gradient, since %s", g.Missing)
	}
	var changes []func(b Batch, factor float64)
	var want []float64
	for _, reaction := range reactions {
		changes, want = append(changes, func(b Batch, f float64) { b.Multipliers[0] = Multiplier{Reaction: reaction, Factor: f} }), append(want, g.ByLnK[reaction])
	}
	if g.ByY != nil {
		changes = append(changes, func(b Batch, f float64) { b.T[0] *= math.Pow(f, 0.05) }, func(b Batch, f float64) { b.P[0] *= f }, func(b Batch, f float64) { b.Y[0] *= f })
		want = append(want, 0.05*b.T[0]*g.ByT, b.P[0]*g.ByP, b.Y[0]*g.ByY[0])
	}
	const step = 0.005
	b.Multipliers = []Multiplier{{Factor: 1}}
	changed := b.Select(make([]int, 2*len(changes))...)
	for i, change := range changes {
		change(changed.Slice(2*i, 2*i+1), math.Exp(-step))
		change(changed.Slice(2*i+1, 2*i+2), math.Exp(step))
	}
	values := results(changed)
	for i, got := range want {
		difference := (values[2*i+1] - values[2*i]) / (2 * step)
		if !(math.Abs(got-difference) <= 2e-3*max(floats.Norm(g.ByLnK, math.Inf(1)), math.Abs(got))) {
			r.Errorf("derivative %d of %d is %g, and differences give %g", i+1, len(want), got, difference)
		}
	}
}

// strongest lists the two reactions that a gradient is largest for.
func strongest(g Gradient) []int {
	order := chemtest.Cycle(len(g.ByLnK), max(len(g.ByLnK), 1))
	slices.SortFunc(order, func(a, b int) int { return int(math.Copysign(1, math.Abs(g.ByLnK[b])-math.Abs(g.ByLnK[a]))) })
	return order[:min(len(order), 2)]
}

func (r testRun) delayGradient(s *Solver, b Batch, definition Ignition, stage Stage) Gradient {
	r.Helper()
	gradients, _, err := s.DelayGradients(r.Context(), b, definition, 0.1, stage)
	r.must(err)
	return gradients[0][0]
}

func (r testRun) expectDelayGradient(o Options, b Batch, text string, stage Stage) {
	r.Helper()
	definition, err := ParseIgnition(r.m, text)
	r.must(err)
	g := r.delayGradient(r.solver(o), b, definition, stage)
	r.expectDifferences(g, b, strongest(g), func(changed Batch) (delays []float64) {
		results, err := r.exact(o).Ignite(r.Context(), changed, definition, 0.1)
		r.must(err)
		for _, d := range results.Delays {
			delays = append(delays, [...]float64{MainStage: d.Main, FirstStage: d.FirstStage}[stage])
		}
		return delays
	})
	if sum := floats.Sum(g.ByLnK) / g.Value; !o.reactor().Forced() && !(math.Abs(sum+1) <= 1e-3) {
		r.Errorf("the sensitivities add up to %g", sum)
	}
}

// The dilute mixture ignites gently, so the definitions differ in their gradients too.
func TestDelayGradientsOfEachDefinition(t *testing.T) {
	skipIfShort(t)
	for text := range strings.FieldsSeq(`max-slope:T max-slope:OH max-slope:P peak:OH peak:HO2 half-peak:OH 90%-peak:H2O 25ppm:OH peak:T half-peak:P
		extrapolated:OH extrapolated:P extrapolated-fall:O2 50%-start:H2 101%-start:P rise:100`) {
		t.Run(text, func(t *testing.T) {
			cpuOnly.run(t, func(r testRun) {
				r.expectDelayGradient(Options{Reactor: ConstantVolume}, r.state(1300, 3e5, "H2:2,O2:1.5,AR:60"), text, MainStage)
			})
		})
	}
}

func TestDelayGradientsInEachReactor(t *testing.T) {
	skipIfShort(t)
	machine := Options{VolumeHistory: []VolumePoint{{Time: 0, V: 520}, {Time: 0.03, V: 43.5}, {Time: 0.2, V: 47}}}
	for name, c := range map[string]struct {
		Options
		temperature float64
		definition  string
	}{
		"pressure":      {Options{}, 1000, "max-slope:T"},
		"isothermal":    {Options{Isothermal: true}, 1100, "max-slope:OH"},
		"wall":          {Options{HeatLoss: 2e6}, 1100, "peak:OH"},
		"pressure rise": {Options{PressureRise: 200}, 950, "extrapolated:P"},
		"machine":       {machine, 350, "min:P"},
		"compression":   {machine, 350, "rise:400"},
	} {
		t.Run(name, func(t *testing.T) {
			r := onCPU(t)
			r.expectDelayGradient(c.Options, r.state(c.temperature, 1e5, "H2:2,O2:1,AR:4,N2:8"), c.definition, MainStage)
		})
	}
}

func TestGradientOfAFirstStage(t *testing.T) {
	skipIfShort(t)
	r := onCPU(t)
	r.m = chemtest.Load(t, "ndodecane-reitz.yaml", "nDodecane_IG")
	r.expectDelayGradient(Options{Reactor: ConstantVolume}, r.state(800, 2e6, "c12h26:1,o2:18.5,n2:70"), "max-slope:T", FirstStage)
}

// expectStateGradient tests an objective of T, P and the fractions, at a time and before a later one.
func (r testRun) expectStateGradient(o Options, b Batch, at float64, reactions func(Gradient) []int) {
	r.Helper()
	objective := Objective{At: at, T: 1e-3, P: 1 / b.P[0], Y: make([]float64, len(b.Y)), X: make([]float64, len(b.Y))}
	for k := range b.Y {
		objective.Y[k], objective.X[k] = math.Sin(float64(k)), math.Cos(float64(3*k))
	}
	valuesOf := func(b Batch) (values []float64) {
		end, _ := r.end(r.exact(o), b, at)
		for i := range end.Len() {
			y := fractions(end, i)
			x := floats.DivTo(make([]float64, len(y)), y, r.solver(o).tables.Weights)
			values = append(values, objective.T*end.T[i]+objective.P*end.P[i]+floats.Dot(objective.Y, y)+floats.Dot(objective.X, x)/floats.Sum(x))
		}
		return values
	}
	gradients, _, err := r.solver(o).StateGradients(r.Context(), b, func(int) []Objective { return []Objective{{At: 2 * at, T: 1}, objective} })
	r.must(err)
	r.expectNear("the objective", gradients[0][1].Value, valuesOf(b)[0], 1e-6)
	r.expectDifferences(gradients[0][1], b, reactions(gradients[0][1]), valuesOf)
}

func TestStateGradientsWithEachTerm(t *testing.T) {
	reactors := map[string]openReactor{
		"pressure": {Options{HeatLoss: 2e6}, func(*Batch) {}},
		"volume":   {Options{Reactor: ConstantVolume, Isothermal: true}, func(*Batch) {}},
		"driven":   {Options{HeatLoss: 2e6, VolumeHistory: []VolumePoint{{Time: 0, V: 1}, {Time: smoothSpan / 2, V: 0.7}, {Time: 2 * smoothSpan, V: 2}}}, func(*Batch) {}},
	}
	for name, reactor := range openReactors {
		reactors[name] = reactor
	}
	for name, reactor := range reactors {
		t.Run(name, func(t *testing.T) {
			cpuOnly.run(t, func(r testRun) {
				reactor.prepare(&r.cell)
				r.expectStateGradient(reactor.Options, r.cell, smoothSpan, strongest)
			})
		})
	}
}

func TestStateGradientsOfEachRateForm(t *testing.T) {
	r := onCPU(t)
	r.m = chemtest.AllForms()
	all := chemtest.Cycle(len(r.m.Reactions), len(r.m.Reactions))
	r.expectStateGradient(Options{}, chemtest.DenseStates(len(r.m.Species)).Slice(1, 2), 1e-3, func(Gradient) []int { return all })
}

func TestGradientsDoNotDependOnTheirBatch(t *testing.T) {
	r := onCPU(t)
	var b Batch
	for i := range 19 {
		join(&b, r.state(300+80*float64(i), 1e5, "H2:2,O2:1,AR:30"))
	}
	definition, err := ParseIgnition(r.m, "peak:OH")
	r.must(err)
	together, results, err := r.solver(Options{}).DelayGradients(t.Context(), b, definition, 0.1, MainStage, FirstStage)
	r.must(err)
	for i := range b.Len() {
		got, alone := together[i][0], r.delayGradient(r.solver(Options{Threads: 1}), b.Select(i), definition, MainStage)
		if !reflect.DeepEqual(got.ByLnK, alone.ByLnK) || (got.Missing == "") != (results.Outcomes[i].Status == OK) || together[i][1].Missing == "" {
			t.Errorf("at %g K, %+v has %+v among others, and %+v alone", b.T[i], results.Outcomes[i], together[i], alone)
		}
	}
	if last := b.Len() - 1; together[0][0].Missing == "" || together[last][0].Value != results.Delays[last].Main {
		t.Errorf("the coldest has %+v, and the hottest %+v with %+v", together[0][0], together[last][0], results.Delays[last])
	}
}

// The pressure rises fastest where the volume starts to grow, just before it otherwise would.
func TestAnEventOnACornerHasNoGradient(t *testing.T) {
	r := onCPU(t)
	b := r.state(1000, 1e5, hydrogenAir)
	burn := r.delay(r.solver(Options{Reactor: ConstantVolume}), b, "max-slope:P", 1)
	definition, err := ParseIgnition(r.m, "max-slope:P")
	r.must(err)
	history := []VolumePoint{{Time: 0.999 * burn, V: 1}, {Time: 1.1 * burn, V: 1.3}}
	g := r.delayGradient(r.solver(Options{VolumeHistory: history}), b, definition, MainStage)
	if r.expectNear("the delay", g.Value, history[0].Time, 1e-9); g.Missing != notSmooth || g.ByLnK != nil {
		t.Errorf("the gradient is %+v", g)
	}
}

func TestBadObjectivesAreRefused(t *testing.T) {
	r := onCPU(t)
	for _, o := range []Objective{{At: -1}, {At: math.NaN()}, {At: 1, Y: []float64{1}}, {At: 1, T: math.Inf(1)}} {
		if _, _, err := r.solver(Options{}).StateGradients(t.Context(), r.cell, func(int) []Objective { return []Objective{o} }); !errors.Is(err, ErrInput) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
}

// No rate changes an equilibrium, however long it has lasted.
func TestAnEquilibriumHasAGradientOfZero(t *testing.T) {
	cpuOnly.run(t, func(r testRun) {
		b, weights := r.state(1200, 3e6, "H2:4,O2:1,N2:3.76"), make([]float64, len(r.m.Species))
		weights[2] = 1
		gradients, _, err := r.solver(Options{Reactor: ConstantVolume}).StateGradients(r.Context(), b, func(int) []Objective { return []Objective{{At: 1, X: weights}} })
		r.must(err)
		if g := gradients[0][0]; g.Missing != "" || !(floats.Norm(g.ByLnK, math.Inf(1)) <= 1e-4*g.Value) {
			r.Errorf("got %+v", g)
		}
	})
}

func TestACheckThatFailsLeavesTheResult(t *testing.T) {
	cpuOnly.run(t, func(r testRun) {
		r.method = engine.Rodas5P // as in the check
		b, ask := r.state(1200, 1e5, "H2:2,O2:1,N2:3.76"), func(int) []Objective { return []Objective{{At: 1e-3, T: 1}} }
		sampled, err := r.solver(Options{}).Sample(r.Context(), b, []float64{1e-3}, new(Batch))
		r.must(err)
		enough := int(sampled.Outcomes[0].Steps+sampled.Outcomes[0].Rejected) * 5 / 4
		gradients, results, err := r.solver(Options{MaxSteps: enough}).StateGradients(r.Context(), b, ask)
		r.must(err)
		if g := gradients[0][0]; results.Outcomes[0].Status != OK || !(g.Value > 2000) || !strings.Contains(g.Missing, "tighter tolerances") {
			r.Errorf("got %+v and %+v", g, results.Outcomes[0])
		}
	})
}

// Compression outheats this weak burn for a while, and the rise counts from the last step in which it does.
func TestARiseFromAStepHasNoGradient(t *testing.T) {
	cpuOnly.run(t, func(r testRun) {
		definition, err := ParseIgnition(r.m, "rise:2")
		r.must(err)
		g := r.delayGradient(r.solver(Options{PressureRise: 20}), r.state(900, 5e4, "H2:0.2,O2:1,N2:99"), definition, MainStage)
		if !(g.Value > 0) || g.Missing != notSmooth {
			r.Errorf("got %+v", g)
		}
	})
}

func TestLittleRoomForHistoriesChangesNoGradient(t *testing.T) {
	r := onCPU(t)
	b := r.state(1200, 1e5, hydrogenAir).Select(make([]int, 11)...)
	within := func(values int) ([][]Gradient, Results) {
		s := r.solver(Options{})
		s.settings.StoredValues = values
		s.device.host = cpu.New(s.tables, s.settings, 2)
		gradients, results, err := s.DelayGradients(t.Context(), b, Ignition{}, 1e-3, MainStage)
		r.must(err)
		return gradients, results
	}
	want, results := within(engine.DefaultStoredValues)
	steps := int(results.Outcomes[0].Steps)
	if got, _ := within(100 * steps); want[0][0].Missing != "" || !reflect.DeepEqual(got, want) {
		t.Errorf("with room for a few systems the gradients are %+v, want %+v", got, want)
	}
	if got, results := within(steps); results.Outcomes[10].Status != TooManySteps || got[10][0].Missing == "" {
		t.Errorf("with room for none, a system ends as %+v with %+v", results.Outcomes[10], got[10])
	}
}

// withJointsAt moves the joints of the thermo fits to where the fits disagree, as they do a little in many mechanisms.
func (r testRun) withJointsAt(temperature float64) testRun {
	m := *r.m
	m.Species = slices.Clone(m.Species)
	for k := range m.Species {
		fits := slices.Clone(m.Species[k].Thermo)
		fits[0].TMax, fits[1].TMin, m.Species[k].Thermo = temperature, temperature, fits
	}
	r.m = &m
	return r
}

func TestGradientsPassTheJointsOfTheThermoFits(t *testing.T) {
	r := onCPU(t).withJointsAt(1500)
	b := r.state(1100, 1e5, "H2:2,O2:1,N2:3.76")
	r.expectDelayGradient(Options{}, b, "rise:800", MainStage)
	r.expectStateGradient(Options{}, b, 3e-4, strongest)
	r.expectStateGradient(Options{HeatLoss: 1e6, WallTemperature: 1100}, b, 1e-3, strongest) // it cools through them again
}

// The mixture cools a little, and then creeps back through the joint.
func TestAMixtureThatStartsAtAJointHasASmoothGradient(t *testing.T) {
	r := onCPU(t)
	definition, err := ParseIgnition(r.m, "max-slope:T")
	r.must(err)
	byT := func(temperature float64) float64 {
		return r.delayGradient(r.solver(Options{}), r.state(temperature, 1e5, "H2:2,O2:1,N2:3.76"), definition, MainStage).ByT
	}
	r.expectNear("the derivative by T", byT(1000)/byT(1000.01), 1, 2e-3)
}

// The delay is ten million times as long as the burn. Cooling shows when that was, and an equilibrium does not.
func TestBurntGasAfterASharpIgnition(t *testing.T) {
	r := onCPU(t)
	b := r.state(800, 5e6, "H2:1.5,O2:1,N2:3.76")
	gradients, _, err := r.solver(Options{}).StateGradients(r.Context(), b, func(int) []Objective { return []Objective{{At: 3, T: 1}} })
	r.must(err)
	if g := gradients[0][0]; g.Missing != "" || !(g.Value > 2500 && floats.Norm(g.ByLnK, math.Inf(1)) <= 1e-7*g.Value) {
		r.Errorf("got %+v", g)
	}
	r.expectStateGradient(Options{HeatLoss: 1e3}, b, 3, strongest)
}

// A reactant that has run out is all rounding, and may still have the same derivatives in two passes.
func TestAValueMustSettleUnlessItsTermsCancel(t *testing.T) {
	r := onCPU(t)
	b := r.state(1200, 1e5, "H2:2,O2:1,N2:3.76")
	gradients, _, err := r.solver(Options{}).StateGradients(r.Context(), b, func(int) []Objective {
		return []Objective{{At: 5e-5, T: 1, P: 1}, {At: 5e-5, T: -1}, {At: 5e-5, T: 1, P: -1}}
	})
	r.must(err)
	for n, want := range []bool{false, false, true} {
		g := gradients[0][n]
		earlier := g
		g.Value, earlier.Value = 1e-12, 2e-12
		if got := g.comparedWith(earlier).settled; got != want {
			t.Errorf("objective %d: settled is %v", n+1, got)
		}
	}
}

// The volume has a corner between the time at which HO2 passes half of its peak, and that peak.
func TestAShareOfAPeakBeyondACorner(t *testing.T) {
	r := onCPU(t)
	b, o := r.state(1000, 1e5, "H2:2,O2:1,AR:60"), Options{Reactor: ConstantVolume}
	definition, err := ParseIgnition(r.m, "half-peak:HO2")
	r.must(err)
	corner := 1.02 * r.delayGradient(r.solver(o), b, definition, MainStage).Value
	o.VolumeHistory = []VolumePoint{{Time: 0, V: 1}, {Time: corner, V: 1}, {Time: 2 * corner, V: 0.5}}
	r.expectDelayGradient(o, b, "half-peak:HO2", MainStage)
}

// The baseline is taken at a progress that is a share of the limiting reactant, so more of that moves it.
func TestABaselineMovesWithTheStartingMixture(t *testing.T) {
	r := onCPU(t)
	o := Options{HeatLoss: 1e5, WallTemperature: 1500}
	for _, mixture := range []string{"H2:1,O2:1,N2:150", "H2:4,O2:1,N2:150"} {
		r.expectDelayGradient(o, r.state(1300, 1e5, mixture), "extrapolated:T", MainStage)
	}
}
