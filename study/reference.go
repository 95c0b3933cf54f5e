package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/log"
	"github.com/exp4/exp4/mixture"
)

// reference holds end states that count as exact, and the tolerances that weigh
// a difference from them.
type reference struct {
	states     exp4.Batch
	rtol, atol float64
}

// normalized gives a copy of some exact states in which the fractions add up to 1, as those of a result do.
func normalized(states exp4.Batch) (exp4.Batch, error) {
	states = cloneStates(states)
	for i, temperature := range states.T {
		species := len(states.Y) / states.Len()
		y := states.Y[i*species:][:species]
		if sum := floats.Sum(y); !(min(temperature, sum) > 0) || math.IsInf(max(temperature, sum), 1) {
			return states, inputErrorf("state %d of the reference is not physical: it has %g K and mass fractions that add up to %g", i+1, temperature, sum)
		}
		mixture.Normalize(y)
	}
	return states, nil
}

// weightedError is the RMS, over T and Y, of difference/(atol + rtol·|reference|).
func (r reference) weightedError(got exp4.Batch, i int) float64 {
	square := func(value, exact float64) float64 {
		scaled := (value - exact) / (r.atol + r.rtol*math.Abs(exact))
		return scaled * scaled
	}
	species := len(got.Y) / got.Len()
	sum := square(got.T[i], r.states.T[i])
	for k := i * species; k < (i+1)*species; k++ {
		sum += square(got.Y[k], r.states.Y[k])
	}
	return math.Sqrt(sum / float64(species+1))
}

// measure fills in the errors and the work of a run. Systems that failed count
// towards the work but not the errors, which are NaN if all did.
func (r reference) measure(got exp4.Batch, outcomes []exp4.Outcome) log.Accuracy {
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
