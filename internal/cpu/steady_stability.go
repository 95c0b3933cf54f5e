package cpu

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/cpu/lanes"
)

// Stability is the task of telling whether a steady state is stable.
//
// The Cayley transform (s + A)/(s − A) shrinks just the modes of the Jacobian A that decay. A
// product F of many, with shifts s that span the reactor's rates, all but removes each mode that
// is well damped. So Arnoldi's method on F ends after a step or a few, however many species there
// are, and the state is stable if F has no eigenvalue outside the unit circle.
type Stability struct {
	SteadyState
	// Growth is negative if the state is stable. Near 0 it is about Re λ/|λ| for the least damped eigenvalue λ.
	Growth float64

	basis, hessenberg [][]float64 // by columns
	// residual bounds the share that a mode which Arnoldi's method has not found can have in its first vector.
	residual float64
}

const (
	// F has so many shifts, and so many transforms with each.
	filterShifts, filterRepeats = 16, 8
	// The shifts go from slowestShift/τ up to fastestRate, in 1/s, or by leastSpan if that is more.
	slowestShift, fastestRate, leastSpan = 0.5, 1e10, 1e6
	// Arnoldi's method ends at a residual of smallResidual, at maxModes, or once a vector grows by plainGrowth.
	smallResidual, maxModes, plainGrowth = 1e-8, 40, 1e8
	// A mode is measured relative to each component of the state, plus modeFloor.
	modeFloor = 1e-20
)

// Examine sets the Growth of up to lanes.Width tasks.
func (s *SteadySolver) Examine(tasks []*Stability) {
	s.loadStates(len(tasks), func(l int) *SteadyState { return &tasks[l].SteadyState })
	s.linearise()
	s.unfactored = append(s.unfactored[:0], s.linear.Values...)
	var slowest, ratio vec
	for l := range s.Width() {
		slowest[l] = slowestShift * s.outflow.rate[l]
		ratio[l] = math.Pow(max(fastestRate/slowest[l], leastSpan), 1./(filterShifts-1))
	}
	var busy []int
	first := s.firstMode()
	for l, t := range tasks {
		busy, t.basis, t.hessenberg, t.residual = append(busy, l), [][]float64{first}, nil, 1
	}
	for x := s.tangent; len(busy) > 0; {
		clear(x)
		for _, l := range busy {
			for i, k := range s.linear.active {
				x[i][l] = tasks[l].basis[len(tasks[l].basis)-1][i] * (s.y[k][l] + modeFloor)
			}
		}
		s.filter(x, slowest, ratio)
		busy = slices.DeleteFunc(busy, func(l int) bool {
			image := make([]float64, len(x))
			for i, k := range s.linear.active {
				image[i] = x[i][l] / (s.y[k][l] + modeFloor)
			}
			radius, done := tasks[l].extend(image)
			tasks[l].Growth = math.Log(radius) * math.Log(ratio[l]) / (math.Pi * filterRepeats)
			return done
		})
	}
}

// firstMode is a fixed unit vector with a share of every mode. It leaves T alone, which may be held.
func (s *SteadySolver) firstMode() []float64 {
	random, x := rand.NewPCG(1, 1), make([]float64, len(s.f))
	for i := range s.linear.reacting {
		x[i] = 0.5 + float64(random.Uint64())/math.MaxUint64
	}
	floats.Scale(1/floats.Norm(x, 2), x)
	return x
}

// filter replaces x with F x. At the last shift it also damps all that is faster, by backward Euler steps.
func (s *SteadySolver) filter(x []vec, shift, ratio vec) {
	two, minusOne := lanes.Splat(2), lanes.Splat(-1)
	for range filterShifts {
		copy(s.linear.Values, s.unfactored)
		s.linear.factor(shift)
		for range filterRepeats {
			s.linear.apply(s.step, x, &two)
			s.AxpyTo(x, minusOne, x, s.step)
		}
		for l := range shift {
			shift[l] *= ratio[l]
		}
	}
	for range filterRepeats {
		s.linear.apply(s.step, x, &one)
		copy(x, s.step)
	}
}

// extend takes a step of Arnoldi's method, given F times the last vector of the basis. Once it is
// done, it gives the spectral radius of F.
func (t *Stability) extend(image []float64) (radius float64, done bool) {
	if !(floats.Norm(image, 2) < plainGrowth) {
		return plainGrowth, true
	}
	n := len(t.basis)
	column := make([]float64, n+1)
	for range 2 { // once leaves too much where nearly all cancels
		for i, v := range t.basis {
			share := floats.Dot(v, image)
			column[i] += share
			floats.AddScaled(image, -share, v)
		}
	}
	column[n] = floats.Norm(image, 2)
	t.hessenberg, t.residual = append(t.hessenberg, column), t.residual*column[n]
	if t.residual <= smallResidual || n == min(maxModes, len(image)) {
		return spectralRadius(t.hessenberg), true
	}
	floats.Scale(1/column[n], image)
	t.basis = append(t.basis, image)
	return 0, false
}

// spectralRadius is that of the square part of a Hessenberg matrix, or +Inf if it cannot be found.
func spectralRadius(columns [][]float64) (radius float64) {
	n := len(columns)
	transposed := mat.NewDense(n, n, nil)
	for i, column := range columns {
		copy(transposed.RawRowView(i), column)
	}
	var eigen mat.Eigen
	if !eigen.Factorize(transposed, mat.EigenNone) {
		return math.Inf(1)
	}
	for _, value := range eigen.Values(nil) {
		radius = max(radius, cmplx.Abs(value))
	}
	return radius
}
