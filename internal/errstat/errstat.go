// Package errstat measures a batch's results against a reference.
package errstat

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/log"
)

// Reference holds end states that count as exact, and the tolerances that weigh
// a difference from them.
type Reference struct {
	States     exp4.Batch
	RTol, ATol float64
}

// weightedError is the RMS, over T and Y, of difference/(atol + rtol·|reference|).
func (r Reference) weightedError(got exp4.Batch, i int) float64 {
	square := func(value, exact float64) float64 {
		scaled := (value - exact) / (r.ATol + r.RTol*math.Abs(exact))
		return scaled * scaled
	}
	species := len(got.Y) / got.Len()
	sum := square(got.T[i], r.States.T[i])
	for k := i * species; k < (i+1)*species; k++ {
		sum += square(got.Y[k], r.States.Y[k])
	}
	return math.Sqrt(sum / float64(species+1))
}

// Measure fills in the errors and the work of a run. Systems that failed count
// towards the work but not the errors, which are NaN if all did.
func (r Reference) Measure(got exp4.Batch, outcomes []exp4.Outcome) log.Accuracy {
	a := log.Accuracy{Median: math.NaN(), P99: math.NaN(), Worst: math.NaN()}
	var errs []float64
	var sizes [3]float64
	for i, o := range outcomes {
		a.Steps += int(o.Steps)
		a.Rejected += int(o.Rejected)
		for j, size := range o.Krylov {
			sizes[j] += float64(size)
		}
		if o.Status.Failed() {
			a.Failed++
			continue
		}
		e := r.weightedError(got, i)
		if len(errs) == 0 || e > a.Worst {
			a.Worst, a.WorstRow = e, i+1
		}
		errs = append(errs, e)
	}
	steps := float64(max(a.Steps, 1))
	a.MeanM, a.MeanM1, a.MeanM2 = sizes[0]/steps, sizes[1]/steps, sizes[2]/steps
	if len(errs) > 0 {
		slices.Sort(errs)
		a.Median, a.P99 = stat.Quantile(0.5, stat.Empirical, errs, nil), stat.Quantile(0.99, stat.Empirical, errs, nil)
	}
	return a
}
