package exp4

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/mechanism"
)

const hydrogenAir = "H2:2,O2:1,N2:3.76"

var everyDefinition = []string{
	"max-slope:T", "max-slope:P", "max-slope:OH", "peak:OH", "half-peak:OH", "extrapolated:OH", "rise:400",
}

// expectDelays holds each row to 0.1% if it is a crossing, and to 0.5% otherwise.
func (r rig) expectDelays(m *mechanism.Mechanism, o Options, rows []reference) {
	s := r.solver(m, o)
	for _, row := range rows {
		name := fmt.Sprintf("%s at %g K by %s", row.Case, row.T0, row.Definition)
		most := 5e-3
		if strings.HasPrefix(row.Definition, "rise") || strings.Contains(row.Definition, "-peak") || strings.Contains(row.Definition, "-start") {
			most = 1e-3
		}
		results := r.ignite(m, s, charge(r, m, row.T0, row.P0, row.X), row.Definition, row.Until)
		if got := results.Outcomes[0].Status; got.String() != row.Status {
			r.Errorf("%s ends as %v, want %v", name, got, row.Status)
		}
		r.expectNear(name+": the delay", results.Delays[0].Main, row.Delay, most)
		r.expectNear(name+": the first stage", results.Delays[0].FirstStage, row.FirstStage, 5e-3)
	}
}

func TestHydrogenDelaysAgreeWithCantera(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	for reactor, on := range map[string]func(*testing.T, func(rig)){
		"volume": onEveryBackend, "pressure-rise": onEveryBackend,
		"pressure": onFastBackends, "isothermal": onFastBackends, "machine": onFastBackends,
	} {
		t.Run(reactor, func(t *testing.T) {
			on(t, func(r rig) {
				r.expectDelays(m, facility(r, reactor), references(r, "delays.csv", hydrogenFile, reactor))
			})
		})
	}
}

func TestDodecaneDelaysAgreeWithCantera(t *testing.T) {
	m := loadMechanism(t, dodecaneFile, "nDodecane_IG")
	for _, reactor := range []string{"pressure", "machine"} {
		t.Run(reactor, func(t *testing.T) {
			onHardware(t, func(r rig) {
				rows := references(r, "delays.csv", dodecaneFile, reactor)
				if testing.Short() {
					rows = rows[:1]
				}
				r.expectDelays(m, facility(r, reactor), rows)
			})
		})
	}
	onBackends(t, []backend{emulatedLone}, func(r rig) {
		if !r.isExp4() {
			r.Skip("one kernel of this size is enough for the emulator")
		}
		r.expectDelays(m, Options{}, references(r, "delays.csv", dodecaneFile, "pressure"))
	})
}

// OH rises faster as the first radicals build up than it does in this mild ignition.
func TestEarlyRadicalsAreNotTheIgnition(t *testing.T) {
	m := loadMechanism(t, "gri30.yaml", "")
	onHardware(t, func(r rig) {
		r.expectDelays(m, Options{}, references(r, "delays.csv", "gri30.yaml", "pressure"))
	})
}

// These have stages in either order of height, signals far below atol, or no oxidiser.
func TestUnusualDelaysAgreeWithCantera(t *testing.T) {
	m := loadMechanism(t, "gri30.yaml", "")
	for _, reactor := range []string{"volume", "pressure-rise"} {
		t.Run(reactor, func(t *testing.T) {
			onHardware(t, func(r rig) {
				r.expectDelays(m, facility(r, reactor), references(r, "delays.csv", "gri30.yaml", reactor))
			})
		})
	}
}

// The tolerance moves every step, and so does an end that cuts one short.
func TestDelaysDependOnNeitherTheStepsNorTheEnd(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		b := charge(r, m, 1100, 1e5, "H2:2,O2:1,AR:12")
		at := func(rtol float64) *Solver { return r.solver(m, Options{Reactor: ConstantVolume, RTol: rtol}) }
		usual, others := at(DefaultRTol), map[float64]*Solver{2e-2: at(1e-3), 5e-3: at(3e-6), 2e-3: at(1e-8)}
		for _, definition := range everyDefinition {
			delay := r.ignite(m, usual, b, definition, 10).Delays[0].Main
			for _, until := range []float64{0.1, 1e6} {
				r.expectNear(definition, r.ignite(m, usual, b, definition, until).Delays[0].Main, delay, 0)
			}
			r.expectNear(definition+" cut short", r.ignite(m, usual, b, definition, 0.99*delay).Delays[0].Main, 0, 0)
			for most, s := range others {
				r.expectNear(definition+" at another rtol", r.ignite(m, s, b, definition, 10).Delays[0].Main, delay, most)
			}
		}
	})
}

func TestDelaysDoNotDependOnTheirBatch(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	var b Batch
	for i := range 11 {
		one := charge(t, m, 500+100*float64(i), 1e5, []string{hydrogenAir, "H2:1,O2:1,AR:98", "O2:1"}[i%3])
		b.T, b.P, b.Y = append(b.T, one.T...), append(b.P, one.P...), append(b.Y, one.Y...)
	}
	onFastBackends(t, func(r rig) {
		s, before := r.solver(m, Options{PressureRise: shockTubeRise, Threads: 1}), cloneBatch(b)
		for _, definition := range []string{"max-slope:T", "half-peak:OH"} {
			all := r.ignite(m, s, b, definition, 0.01)
			for i := range b.Len() {
				alone := r.ignite(m, s, pick(b, i), definition, 0.01)
				if got, want := fmt.Sprint(all.Outcomes[i], all.Delays[i]), fmt.Sprint(alone.Outcomes[0], alone.Delays[0]); got != want {
					r.Errorf("system %d by %s gives %s in a batch and %s alone", i+1, definition, got, want)
				}
			}
			if !slices.ContainsFunc(all.Outcomes, func(o Outcome) bool { return o.Status == OK }) || !sameBits(b, before) {
				r.Error("nothing ignited, or the batch was changed")
			}
		}
	})
}

// This mixture warms by less than rtol·T in a step.
func TestALooseToleranceHidesNoDiluteIgnition(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		b := charge(r, m, 1860, 8e4, "H2:2,O2:1,AR:2997")
		at := func(rtol float64) float64 {
			return r.ignite(m, r.solver(m, Options{RTol: rtol}), b, "max-slope:T", 10).Delays[0].Main
		}
		r.expectNear("the delay", at(1e-3), at(DefaultRTol), 0.05)
	})
}

// Such a mixture burns by falling apart, which cools it for good.
func TestNoiseAtEquilibriumIsNoIgnition(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		for _, rtol := range []float64{1e-3, DefaultRTol} {
			s, b := r.solver(m, Options{Reactor: ConstantVolume, RTol: rtol}), charge(r, m, 2950, 15000, "H2:0.54,O2:0.46,AR:99")
			r.expectNear("the delay by T", r.ignite(m, s, b, "max-slope:T", 10).Delays[0].Main, 0, 0)
		}
	})
}

func TestAFailedSystemHasNoDelay(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		results := r.ignite(m, r.solver(m, Options{MaxSteps: 20}), charge(r, m, 1100, 1e5, hydrogenAir), "half-peak:OH", 10)
		if results.Outcomes[0].Status != TooManySteps || !math.IsNaN(results.Delays[0].Main) {
			r.Errorf("the results are %+v", results)
		}
	})
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	for text, cause := range map[string]string{
		"rise:-4": "positive rise", "rise:NaN": "positive rise", "peak": "is none of", "summit:OH": "is none of",
		"extrapolated-fall:T": "needs a species", "100%-peak:OH": "is none of", "100%-start:P": "is none of", "NaN%-start:P": "is none of", "peak:CH": "CH",
		"25ppm:P": "needs a species", "0ppm:OH": "is none of", "1e6ppm:OH": "is none of",
	} {
		_, err := ParseIgnition(m, text)
		expectInputError(t, err, cause)
	}
	r := rig{t, processor, methods[0]}
	s := r.solver(m, Options{Isothermal: true})
	for text, cause := range map[string]string{"rise:400": "isothermal", "max-slope:P": "constant pressure"} {
		definition, err := ParseIgnition(m, text)
		r.must(err)
		_, err = s.Ignite(t.Context(), charge(t, m, 1100, 1e5, hydrogenAir), definition, 1)
		expectInputError(t, err, cause)
	}
}
