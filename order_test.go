package exp4

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
)

// smoothSpan, in s, is a few time scales of the fastest reaction of a run's cell.
const smoothSpan = 4e-6

// tight tolerances keep the error of the φ-products below that of the scheme.
func tight(o Options) Options {
	o.RTol, o.ATol = 1e-13, 1e-17
	return o
}

// converged is the run's cell after dt, by Rodas4 on the CPU at a tight tolerance.
func (r testRun) converged(o Options, dt float64) Batch {
	r.backend, r.method, o.RTol, o.ATol = processor, engine.Rodas4, 1e-10, 1e-14
	end, _ := r.advance(r.solver(o), r.cell, dt)
	return end
}

// expectOrder fits the power by which the error falls with each of the step sizes.
func (r testRun) expectOrder(order int, sizes []float64, errorAt func(h float64) float64) {
	r.Helper()
	var logSizes, logErrors []float64
	for _, h := range sizes {
		logSizes, logErrors = append(logSizes, math.Log2(h)), append(logErrors, math.Log2(errorAt(h)))
	}
	_, slope := stat.LinearRegression(logSizes, logErrors, nil, false)
	r.Logf("log₂ of the errors is %.2f, of slope %.2f", logErrors, slope)
	if !(slope > float64(order)-0.25 && slope < float64(order)+0.5) {
		r.Errorf("the error falls as h to the power %.2f, want %d", slope, order)
	}
}

func TestEachMethodHasItsOrder(t *testing.T) {
	for name, o := range map[string]Options{
		"pressure": {},
		"volume":   {Reactor: ConstantVolume},
		"driven":   {VolumeHistory: []VolumePoint{{Time: 0, V: 1}, {Time: smoothSpan / 2, V: 0.7}, {Time: 2 * smoothSpan, V: 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			everyBackend.run(t, func(r testRun) {
				want := r.converged(o, smoothSpan)
				r.expectOrder(r.method.Order, []float64{smoothSpan / 32, smoothSpan / 64, smoothSpan / 128}, func(h float64) float64 {
					got, results := r.advance(r.fixedStepSolver(tight(o), h), r.cell, smoothSpan)
					if steps := results.Outcomes[0].Steps; steps != int32(math.Round(smoothSpan/h)) {
						r.Errorf("%d steps of %g s", steps, h)
					}
					return chemtest.WeightedError(got, want)
				})
			})
		})
	}
}

// Within one step, an interpolant errs by one more power of h than its order.
func TestEachDenseOutputHasItsOrder(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		r.expectOrder(r.method.DenseOrder+1, []float64{smoothSpan / 64, smoothSpan / 128, smoothSpan / 256}, func(h float64) (worst float64) {
			path, _ := r.follow(r.fixedStepSolver(tight(Options{}), h), r.cell, h, h/4)
			for i := 1; i < 4; i++ {
				want := r.converged(Options{}, path.times[i])
				worst = max(worst, chemtest.WeightedError(path.Select(i), want))
			}
			return worst
		})
	})
}

// rodas3 is the method of Sandu and others, Atmospheric Environment 31 (1997). It has no dense output of its own.
var rodas3 = &engine.Method{Name: "rodas3", Order: 3, DenseOrder: 1, Tableau: &engine.Tableau{
	Gamma: 0.5,
	A:     [][]float64{{}, {0}, {2, 0}, {2, 0, 1}},
	C:     [][]float64{{}, {4}, {1, -1}, {1, -1, -8. / 3}},
}}

func TestTheRosenbrockStepperTakesAnyTableau(t *testing.T) {
	everyBackend.only(rodas3).run(t, func(r testRun) {
		want := r.converged(Options{}, smoothSpan)
		r.expectOrder(3, []float64{smoothSpan / 128, smoothSpan / 256, smoothSpan / 512}, func(h float64) float64 {
			got, _ := r.advance(r.fixedStepSolver(Options{}, h), r.cell, smoothSpan)
			return chemtest.WeightedError(got, want)
		})
		if got, results := r.advance(r.solver(Options{}), r.cell, smoothSpan); !(chemtest.WeightedError(got, want) < 3) || results.Outcomes[0].Rejected > 2 {
			r.Errorf("under control it ends %g tolerances off, as %+v", chemtest.WeightedError(got, want), results.Outcomes[0])
		}
	})
}
