package exp4

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
)

var everyDefinition = []string{
	"max-slope:T", "max-slope:P", "max-slope:OH", "peak:OH", "half-peak:OH", "extrapolated:OH", "rise:400",
}

// expectDelays holds each row to 0.1% if it is a crossing, and to 0.5% otherwise.
func (r testRun) expectDelays(o Options, rows []reference) {
	s := r.solver(o)
	for _, row := range rows {
		name := fmt.Sprintf("%s at %g K by %s", row.Case, row.T0, row.Definition)
		most := 5e-3
		if strings.HasPrefix(row.Definition, "rise") || strings.Contains(row.Definition, "-peak") || strings.Contains(row.Definition, "-start") {
			most = 1e-3
		}
		results := r.ignite(s, r.state(row.T0, row.P0, row.X), row.Definition, row.Until)
		if got := results.Outcomes[0].Status; got.String() != row.Status {
			r.Errorf("%s ends as %v, want %v", name, got, row.Status)
		}
		r.expectNear(name+": the delay", results.Delays[0].Main, row.Delay, most)
		r.expectNear(name+": the first stage", results.Delays[0].FirstStage, row.FirstStage, 5e-3)
	}
}

func TestDelaysAgreeWithCantera(t *testing.T) {
	gri, dodecane := chemtest.Load(t, "gri30.yaml", ""), chemtest.Load(t, dodecaneFile, "nDodecane_IG")
	for _, c := range []struct {
		file, reactor string
		on            suite
	}{
		{hydrogenFile, "volume", everyBackend}, {hydrogenFile, "pressure-rise", everyBackend},
		{hydrogenFile, "pressure", fastBackends}, {hydrogenFile, "isothermal", fastBackends}, {hydrogenFile, "machine", fastBackends},
		{dodecaneFile, "pressure", hardware.with(dodecane)}, {dodecaneFile, "machine", hardware.with(dodecane)},
		// One kernel of this size is enough for the emulator.
		{dodecaneFile, "pressure", suiteOf(emulatedThread).only(engine.Exp4).with(dodecane)},
		// OH rises faster as the first radicals build up than it does in this mild ignition.
		{"gri30.yaml", "pressure", hardware.with(gri)},
		// These have stages in either order of height, signals far below atol, or no oxidiser.
		{"gri30.yaml", "volume", hardware.with(gri)}, {"gri30.yaml", "pressure-rise", hardware.with(gri)},
	} {
		t.Run(c.file+"/"+c.reactor, func(t *testing.T) {
			rows := references(t, "delays.csv", c.file, c.reactor)
			if testing.Short() && c.file == dodecaneFile {
				rows = rows[:1]
			}
			c.on.run(t, func(r testRun) { r.expectDelays(namedReactor(r, c.reactor), rows) })
		})
	}
}

// The tolerance moves every step, and so does an end that cuts one short.
func TestDelaysDependOnNeitherTheStepsNorTheEnd(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		b := r.state(1100, 1e5, "H2:2,O2:1,AR:12")
		at := func(rtol float64) *Solver { return r.solver(Options{Reactor: ConstantVolume, RTol: rtol}) }
		usual, others := at(DefaultRTol), map[float64]*Solver{2e-2: at(1e-3), 5e-3: at(3e-6), 2e-3: at(1e-8)}
		for _, definition := range everyDefinition {
			delay := r.delay(usual, b, definition, 10)
			for _, until := range []float64{0.1, 1e6} {
				r.expectNear(definition, r.delay(usual, b, definition, until), delay, 0)
			}
			r.expectNear(definition+" cut short", r.delay(usual, b, definition, 0.99*delay), 0, 0)
			for most, s := range others {
				r.expectNear(definition+" at another rtol", r.delay(s, b, definition, 10), delay, most)
			}
		}
	})
}

func TestDelaysDoNotDependOnTheirBatch(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		var b Batch
		for i := range 11 {
			join(&b, r.state(500+100*float64(i), 1e5, []string{hydrogenAir, "H2:1,O2:1,AR:98", "O2:1"}[i%3]))
		}
		s, before := r.solver(Options{PressureRise: shockTubeRise, Threads: 1}), cloneBatch(b)
		for _, definition := range []string{"max-slope:T", "half-peak:OH"} {
			all := r.ignite(s, b, definition, 0.01)
			for i := range b.Len() {
				r.expectSameAlone(all, i, r.ignite(s, b.Select(i), definition, 0.01))
			}
			if !slices.ContainsFunc(all.Outcomes, func(o Outcome) bool { return o.Status == OK }) || !sameBits(b, before) {
				r.Error("nothing ignited, or the batch was changed")
			}
		}
	})
}

// This mixture warms by less than rtol·T in a step.
func TestALooseToleranceHidesNoDiluteIgnition(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		b := r.state(1860, 8e4, "H2:2,O2:1,AR:2997")
		want := r.delay(r.solver(Options{}), b, "max-slope:T", 10)
		r.expectNear("the delay", r.delay(r.solver(Options{RTol: 1e-3}), b, "max-slope:T", 10), want, 0.05)
	})
}

// Such a mixture burns by falling apart, which cools it for good.
func TestNoiseAtEquilibriumIsNoIgnition(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		for _, rtol := range []float64{1e-3, DefaultRTol} {
			s, b := r.solver(Options{Reactor: ConstantVolume, RTol: rtol}), r.state(2950, 15000, "H2:0.54,O2:0.46,AR:99")
			r.expectNear("the delay by T", r.delay(s, b, "max-slope:T", 10), 0, 0)
		}
	})
}

func TestAFailedSystemHasNoDelay(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		results := r.ignite(r.solver(Options{MaxSteps: 20}), r.state(1100, 1e5, hydrogenAir), "half-peak:OH", 10)
		if results.Outcomes[0].Status != TooManySteps || !math.IsNaN(results.Delays[0].Main) {
			r.Errorf("the results are %+v", results)
		}
	})
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"rise:-4": "positive rise", "rise:NaN": "positive rise", "peak": "is none of", "summit:OH": "is none of",
		"extrapolated-fall:T": "needs a species", "100%-peak:OH": "is none of", "100%-start:P": "is none of", "NaN%-start:P": "is none of", "peak:CH": "CH",
		"25ppm:P": "needs a species", "0ppm:OH": "is none of", "1e6ppm:OH": "is none of",
	} {
		_, err := ParseIgnition(hydrogen, text)
		expectInputError(t, err, cause)
	}
	r := onCPU(t)
	s := r.solver(Options{Isothermal: true})
	for text, cause := range map[string]string{"rise:400": "isothermal", "max-slope:P": "constant pressure"} {
		definition, err := ParseIgnition(hydrogen, text)
		r.must(err)
		_, err = s.Ignite(t.Context(), r.state(1100, 1e5, hydrogenAir), definition, 1)
		expectInputError(t, err, cause)
	}
}
