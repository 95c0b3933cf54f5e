package study

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/study/chemked"
)

func errorOf[T any](_ T, err error) error { return err }

func TestBadInputIsNamed(t *testing.T) {
	m, good := hydrogen(t)
	ctx, model := t.Context(), onCPU(m, "")
	conditions := func(change func(*exp4.Batch)) error {
		b := cloneStates(good)
		change(&b)
		return errorOf(model.Sensitivity(ctx, b, 0))
	}
	uncertainty := func(o UncertaintyOptions) error { return errorOf(model.Uncertainty(ctx, good, o)) }
	accuracy := func(b exp4.Batch, o AccuracyOptions) error { return errorOf(model.Accuracy(ctx, b, 1e-6, o)) }
	for want, err := range map[string]error{
		"no mechanism":         errorOf(Model{}.Validate(ctx, nil, ValidationOptions{})),
		"time -1 s":            errorOf(Model{Mechanism: m, Until: -1}.Plan(nil, ValidationOptions{})),
		`"XY"`:                 errorOf(Model{Mechanism: m, Ignition: "peak:XY"}.Uncertainty(ctx, good, UncertaintyOptions{})),
		"no reactions":         errorOf(Model{Mechanism: chemtest.NewToy("A B").Mechanism}.Uncertainty(ctx, good, UncertaintyOptions{})),
		"step in ln k":         errorOf(model.Sensitivity(ctx, good, math.NaN())),
		"alias a=b":            errorOf(model.Plan(nil, ValidationOptions{Aliases: map[string]string{"a": "b"}})),
		"no ignition delays":   errorOf(model.Plan([]*chemked.File{{OtherType: "flame speed"}}, ValidationOptions{})),
		"2 conditions needs":   conditions(func(b *exp4.Batch) { b.Y = b.Y[1:] }),
		"condition 2 is not":   conditions(func(b *exp4.Batch) { b.T[1] = math.NaN() }),
		"condition 1 is not":   conditions(func(b *exp4.Batch) { b.Y[0] = math.Inf(1) }),
		"condition 2: a press": conditions(func(b *exp4.Batch) { b.Volumes = []exp4.Volume{{}, {PressureRise: -1}} }),
		"rates of their own":   conditions(func(b *exp4.Batch) { b.Multipliers = make([]exp4.Multiplier, 2) }),
		"samples, -1":          uncertainty(UncertaintyOptions{Samples: -1}),
		"1 uncertainty factor": uncertainty(UncertaintyOptions{Factors: []float64{2}}),
		"reaction 1 is 0":      uncertainty(UncertaintyOptions{Factors: make([]float64, len(m.Reactions))}),
		"no states":            accuracy(exp4.Batch{}, AccuracyOptions{}),
		"entries in its Y":     accuracy(exp4.Batch{T: good.T, P: good.P}, AccuracyOptions{}),
		"rtol 0":               accuracy(good, AccuracyOptions{Tolerances: []float64{0}, Reference: good}),
		"needs a reference":    accuracy(good, AccuracyOptions{Tolerances: []float64{1e-12}}),
		"the reference needs":  accuracy(good, AccuracyOptions{Reference: good.Slice(0, 1)}),
	} {
		if !errors.Is(err, exp4.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}

func TestOnlyTolerancesThatAreNotGivenAreTightened(t *testing.T) {
	m, both := hydrogen(t)
	for rtol, tightened := range map[float64]bool{0: true, exp4.DefaultRTol: false} {
		opened := map[*exp4.Solver]bool{}
		model := Model{Mechanism: m, Options: exp4.Options{Device: "cpu", Method: exp4.MethodRodas4, RTol: rtol}}
		model.Wrap = func(solver *exp4.Solver) Igniter {
			opened[solver] = true
			return solver
		}
		found, err := model.Sensitivity(t.Context(), both.Slice(1, 2), DefaultStep)
		chemtest.Must(t, err)
		if found[0].Tightened() != tightened || (len(opened) > 1) != tightened {
			t.Errorf("with rtol %g: tightened is %t, with %d solvers", rtol, found[0].Tightened(), len(opened))
		}
		for solver := range opened {
			if _, err := solver.ProductionRates(t.Context(), both); err == nil {
				t.Errorf("with rtol %g, a solver is left open", rtol)
			}
		}
	}
}

func TestEachConditionKeepsItsVolume(t *testing.T) {
	m, conditions := hydrogen(t)
	conditions.Volumes = []exp4.Volume{{}, {PressureRise: 100}}
	options := exp4.Options{Device: "cpu", Reactor: exp4.DrivenVolume}
	solver, err := exp4.NewSolver(m, options)
	chemtest.Must(t, err)
	defer func() { chemtest.Must(t, solver.Close()) }()
	certain := UncertaintyOptions{Factors: slices.Repeat([]float64{1}, len(m.Reactions)), Samples: 3}
	found, err := Model{Mechanism: m, Options: options, Until: 0.01, Solver: solver}.Uncertainty(t.Context(), conditions, certain)
	chemtest.Must(t, err)
	want, err := solver.Ignite(t.Context(), conditions, exp4.Ignition{}, 0.01) // the study has left it open
	chemtest.Must(t, err)
	for c, f := range found {
		expectNear(t, "the median", f.Quantiles[2], want.Delays[c].Main, 1e-6)
	}
}
