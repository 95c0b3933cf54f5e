package study

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

func onCPU(m *mechanism.Mechanism, definition string) Model {
	return Model{Mechanism: m, Options: exp4.Options{Device: "cpu", Method: exp4.MethodRodas4}, Ignition: definition}
}

// oneReaction is A => B at the constant rate k, which heats the gas by 1000 K in all.
// It has risen by 400 K after −ln(0.6)/k.
func oneReaction() (s Model, start exp4.Batch, delay float64) {
	const k = 100
	toy := chemtest.NewToy("A B")
	toy.Species[0].Thermo[0].A[7] = 3.5 * 1000
	toy.Add("A => B", mechanism.Arrhenius{A: k})
	start = exp4.Batch{T: []float64{1000}, P: []float64{1e5}, Y: []float64{1, 0}}
	return onCPU(toy.Mechanism, "rise:400"), start, -math.Log(0.6) / k
}

func TestOneReactionSpreadsAsItsRate(t *testing.T) {
	const factor, samples = 3, 20000
	s, start, delay := oneReaction()
	found, err := s.Uncertainty(t.Context(), start, UncertaintyOptions{Factors: []float64{factor}, Samples: samples, Seed: 1})
	chemtest.Must(t, err)
	deviation := math.Log(factor) / 2
	for i, level := range probabilities {
		z := distuv.UnitNormal.Quantile(level)
		standardError := math.Sqrt(level*(1-level)/samples) / distuv.UnitNormal.Prob(z)
		if got := math.Log(found[0].Quantiles[i]/delay) / deviation; !(math.Abs(got-z) < 3.5*standardError) {
			t.Errorf("the quantile at %g is %g standard deviations from the median, want %g", level, got, z)
		}
	}
}

func TestSamplesPastTheTimeLimitAreTheLongest(t *testing.T) {
	const samples = 201 // puts every quantile on a sample
	rates, factor := newSampler(5, []float64{3}), make([]float64, 1)
	s, start, delay := oneReaction()
	s.Until = 1.3 * delay
	var want []float64
	for sample := range samples {
		rates.draw(sample, factor)
		want = append(want, delay/factor[0])
	}
	slices.Sort(want)
	ignited, _ := slices.BinarySearch(want, s.Until)
	found, err := s.Uncertainty(t.Context(), start, UncertaintyOptions{Factors: []float64{3}, Samples: samples, Seed: 5})
	chemtest.Must(t, err)
	got, inf := found[0], math.Inf(1)
	if !floats.EqualApprox(got.Quantiles[:], []float64{want[5], want[32], want[100], inf, inf}, 1e-7) || got.NoDelay() != samples-ignited {
		t.Errorf("got %+v, of which %d should ignite", got, ignited)
	}
}

func TestQuantile(t *testing.T) {
	sorted := []float64{1, 3, math.Inf(1)}
	for level, want := range map[float64]float64{0: 1, 0.25: 2, 0.5: 3, 0.51: math.Inf(1), 1: math.Inf(1)} {
		if got := quantile(sorted, level); got != want {
			t.Errorf("at %g: got %g, want %g", level, got, want)
		}
	}
}

func TestADelayJustWithinTheTimeLimitHasItsSensitivity(t *testing.T) {
	s, start, delay := oneReaction()
	for share, ignites := range map[float64]bool{1.001: true, 0.999: false} {
		s.Until = share * delay
		for _, step := range []float64{0, DefaultStep} {
			found, err := s.Sensitivity(t.Context(), start, step)
			chemtest.Must(t, err)
			if f := found[0]; f.Ignites != ignites || (f.NoIgnition == 0) != ignites || (math.Abs(f.Values[0]+1) < 1e-4) != ignites {
				t.Errorf("with %g of the delay and the step %g: %+v", share, step, f)
			}
		}
	}
}

// hydrogen is stoichiometric, at 1 atm, in air and then in 98.5% argon.
func hydrogen(t *testing.T) (m *mechanism.Mechanism, b exp4.Batch) {
	m = chemtest.Load(t, "h2o2.yaml", "")
	for _, text := range []string{"H2:2,O2:1,N2:3.76", "H2:1,O2:0.5,AR:98.5"} {
		gas, err := mixture.New(m, mixture.Spec{Moles: text})
		chemtest.Must(t, err)
		b.T, b.P, b.Y = append(b.T, 1300), append(b.P, 101325), append(b.Y, gas.MassFractions(0)...)
	}
	return m, b
}

// Scaling all rates alike only scales time, so the sensitivities add up to −1.
func TestSensitivitiesAddUp(t *testing.T) {
	m, conditions := hydrogen(t)
	for _, definition := range []string{"max-slope:T", "max-slope:OH", "peak:OH", "half-peak:OH", "extrapolated:OH"} {
		found, err := onCPU(m, definition).Sensitivity(t.Context(), conditions, DefaultStep)
		chemtest.Must(t, err)
		byAdjoint, err := onCPU(m, definition).Sensitivity(t.Context(), conditions, 0)
		chemtest.Must(t, err)
		for c, f := range found {
			if got := byAdjoint[c].Values; !(math.Abs(floats.Sum(got)+1) < 1e-3) || !floats.EqualApprox(got, f.Values, 3*NoiseGoal) {
				t.Errorf("%s, condition %d: the adjoint gives %v, and differences %v", definition, c, got, f.Values)
			}
			if sum := floats.Sum(f.Values); !(math.Abs(sum+1) < 4*NoiseGoal && f.Noise < 3*NoiseGoal) || f.Jumps != nil {
				t.Errorf("%s, condition %d: the sum is %g, with a noise of %g and the jumps %v", definition, c, sum, f.Noise, f.Jumps)
			}
		}
	}
}

func TestAResultDoesNotDependOnItsBatch(t *testing.T) {
	m, both := hydrogen(t)
	last := func(s Model, conditions exp4.Batch) string {
		values, err := s.Sensitivity(t.Context(), conditions, DefaultStep)
		chemtest.Must(t, err)
		byAdjoint, err := s.Sensitivity(t.Context(), conditions, 0)
		chemtest.Must(t, err)
		spreads, err := s.Uncertainty(t.Context(), conditions, UncertaintyOptions{Samples: 17})
		chemtest.Must(t, err)
		return fmt.Sprint(values[len(values)-1], byAdjoint[len(values)-1], spreads[len(spreads)-1])
	}
	s := onCPU(m, "max-slope:T")
	alone := last(s, both.Slice(1, 2))
	if s.Wrap = (tampered{}).wrap; last(s, both) != alone {
		t.Errorf("alone: %s\nin company: %s", alone, last(s, both))
	}
}

// tampered takes few systems at a time, and may change their results.
type tampered struct {
	*exp4.Solver
	change func(b exp4.Batch, i int, outcome *exp4.Outcome, delay *float64)
}

func (s tampered) wrap(solver *exp4.Solver) Igniter { return tampered{solver, s.change} }

func (tampered) BatchSize() int { return 7 }

func (s tampered) Ignite(ctx context.Context, b exp4.Batch, definition exp4.Ignition, until float64) (exp4.Results, error) {
	results, err := s.Solver.Ignite(ctx, b, definition, until)
	for i := 0; i < len(results.Outcomes) && s.change != nil; i++ {
		s.change(b, i, &results.Outcomes[i], &results.Delays[i].Main)
	}
	return results, err
}

func TestFailedSamplesAreCountedAndLeftOut(t *testing.T) {
	s, start, delay := oneReaction()
	s.Wrap = tampered{change: func(b exp4.Batch, i int, outcome *exp4.Outcome, _ *float64) {
		if b.Factors[i] < 1 {
			outcome.Status = exp4.StepTooSmall
		}
	}}.wrap
	found, err := s.Uncertainty(t.Context(), start, UncertaintyOptions{Samples: 100, Seed: 1})
	chemtest.Must(t, err)
	if f := found[0]; f.Systems != 100 || f.Failed < 35 || f.Failed > 65 || f.FirstFailure.Status != exp4.StepTooSmall || !(f.Quantiles[4] < delay) {
		t.Errorf("got %+v", f)
	}
}

func TestAJumpIsNoticed(t *testing.T) {
	s, start, _ := oneReaction()
	s.Wrap = tampered{change: func(b exp4.Batch, i int, _ *exp4.Outcome, delay *float64) {
		if b.Multipliers != nil && b.Multipliers[i].Factor < 1 {
			*delay *= 1.1
		}
	}}.wrap
	found, err := s.Sensitivity(t.Context(), start, DefaultStep)
	chemtest.Must(t, err)
	if !slices.Equal(found[0].Jumps, []int{0}) {
		t.Errorf("got %+v", found[0])
	}
}

func TestRanking(t *testing.T) {
	if got := Rank([]float64{math.NaN(), 0.5, -2, 0, -0.5}); !slices.Equal(got, []int{2, 1, 4, 3, 0}) {
		t.Errorf("ranked as %v", got)
	}
}
