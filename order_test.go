package exp4

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/exp4/exp4/internal/chemtest"
)

// smoothSpan, in s, is a few time scales of the fastest reaction of the smoothCell.
const smoothSpan = 4e-6

// smoothCell is hydrogen in mid-reaction, thin enough to be hardly stiff. It
// stays within one range of the thermo data, whose joints are not smooth.
func smoothCell(t testing.TB) Batch {
	b := pick(loadCells(t, "h2o2"), 1)
	b.P[0] = 3e4
	return b
}

// tight tolerances keep the error of the φ-products below that of the scheme.
func tight(o Options) Options {
	o.RTol, o.ATol = 1e-13, 1e-17
	return o
}

// converged is the state after dt, by Rodas4 on the CPU at a tight tolerance.
func (r rig) converged(o Options, b Batch, dt float64) Batch {
	r.backend, r.method, o.RTol, o.ATol = processor, methods[MethodRodas4], 1e-10, 1e-14
	end, _ := r.advance(r.solver(loadMechanism(r, "h2o2.yaml", ""), o), b, dt)
	return end
}

// expectOrder fits the power by which the error falls with each of the step sizes.
func (r rig) expectOrder(order float64, sizes []float64, errorAt func(h float64) float64) {
	r.Helper()
	var logSizes, logErrors []float64
	for _, h := range sizes {
		logSizes, logErrors = append(logSizes, math.Log2(h)), append(logErrors, math.Log2(errorAt(h)))
	}
	_, slope := stat.LinearRegression(logSizes, logErrors, nil, false)
	r.Logf("log₂ of the errors is %.2f, of slope %.2f", logErrors, slope)
	if !(slope > order-0.25 && slope < order+0.5) {
		r.Errorf("the error falls as h to the power %.2f, want %g", slope, order)
	}
}

func TestOrderIsFour(t *testing.T) {
	m, cell := loadMechanism(t, "h2o2.yaml", ""), smoothCell(t)
	for name, o := range map[string]Options{
		"pressure": {},
		"volume":   {Reactor: ConstantVolume},
		"driven":   {VolumeHistory: []VolumePoint{{0, 1}, {smoothSpan / 2, 0.7}, {2 * smoothSpan, 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryBackend(t, func(r rig) {
				want := r.converged(o, cell, smoothSpan)
				r.expectOrder(4, []float64{smoothSpan / 32, smoothSpan / 64, smoothSpan / 128}, func(h float64) float64 {
					got, results := r.advance(r.fixedStepSolver(m, tight(o), h), cell, smoothSpan)
					if steps := results.Outcomes[0].Steps; steps != int32(math.Round(smoothSpan/h)) {
						r.Errorf("%d steps of %g s", steps, h)
					}
					return chemtest.WeightedError(got.states(), want.states())
				})
			})
		})
	}
}

// An interpolant of order 3 errs by h⁴ within one step.
func TestDenseOutputIsOfOrderThree(t *testing.T) {
	m, cell := loadMechanism(t, "h2o2.yaml", ""), smoothCell(t)
	onEveryBackend(t, func(r rig) {
		r.expectOrder(4, []float64{smoothSpan / 64, smoothSpan / 128, smoothSpan / 256}, func(h float64) (worst float64) {
			path, _ := r.follow(r.fixedStepSolver(m, tight(Options{}), h), cell, h, h/4)
			for i := 1; i < 4; i++ {
				want := r.converged(Options{}, cell, path.times[i])
				worst = max(worst, chemtest.WeightedError(pick(path.Batch, i).states(), want.states()))
			}
			return worst
		})
	})
}
