package cpu

import (
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/phi"
	"github.com/exp4/exp4/krylov"
)

// exp4 is the method of Hochbruck, Lubich and Selhofer, SIAM J. Sci. Comput. 19 (1998).
type exp4 struct {
	*stepper
	space                      *krylov.Space
	k1, k2, k3, k4, k5, k6, k7 []vec
	w, d, hAw4, hAw7           []vec
}

func newExp4(s *stepper) *exp4 {
	e := &exp4{stepper: s}
	e.space = krylov.NewSpace(&phi.Operator{Unit: s.Unit, Apply: s.linear.apply, Metric: s.metric, ErrorMetric: s.errorMetric})
	allocate(len(s.f0), &e.k1, &e.k2, &e.k3, &e.k4, &e.k5, &e.k6, &e.k7, &e.w, &e.d, &e.hAw4, &e.hAw7)
	return e
}

func (e *exp4) attempt() {
	k1, k2, k3, k4, k5, k6, k7 := e.k1, e.k2, e.k3, e.k4, e.k5, e.k6, e.k7
	e.factor(phi.Gamma)
	clear(e.hAw4)
	clear(e.hAw7)

	e.phiProducts(0, e.f0, k1, k2, k3)
	e.guardGrowth()
	e.space.AddProduct(e.hAw4, [3]float64{-7. / 300, 97. / 150, -37. / 300})
	e.space.AddProduct(e.hAw7, [3]float64{59. / 300, -7. / 75, 269. / 300})
	e.Combine(e.w, []float64{-7. / 300, 97. / 150, -37. / 300}, k1, k2, k3)
	e.defect(e.hAw4)

	e.phiProducts(1, e.d, k4, k5, k6)
	e.space.AddProduct(e.hAw7, [3]float64{2. / 3, 2. / 3, 2. / 3})
	e.Combine(e.w, []float64{59. / 300, -7. / 75, 269. / 300, 2. / 3, 2. / 3, 2. / 3}, k1, k2, k3, k4, k5, k6)
	e.defect(e.hAw7)

	e.phiProducts(2, e.d, k7)
	e.Combine(e.w, []float64{1, 1, -4. / 3, 1, 1. / 6}, k3, k4, k5, k6, k7)
	e.moveBy(e.w)

	// The differences from the embedded solutions of order 3 and 2.
	e.Combine(e.w, []float64{3. / 2, -2. / 3, 1. / 2, -1. / 3}, k4, k5, k6, k7)
	e.Combine(e.d, []float64{1, -2, 1, 2, -4. / 3, 1, -5. / 6}, k1, k2, k3, k4, k5, k6, k7)
	e.estimateError(&e.h, e.w, e.d)
}

// phiProducts sets products[i] = φ((i+1)·hA/3) b, in the step's Krylov space of that number.
func (e *exp4) phiProducts(space int, b []vec, products ...[]vec) {
	var tolerance vec
	for l, h := range e.h {
		tolerance[l] = phi.Tolerance / h
	}
	relative := 0.0
	if space == 0 {
		relative = phi.Relative
	}
	for l, converged := range e.space.Build(b, len(products), tolerance, relative) {
		e.estimates[l].Krylov[space] = int32(e.space.Size(l))
		e.estimates[l].Require(converged)
	}
	for i, k := range products {
		e.space.Phi(k, i+1)
	}
}

func (e *exp4) guardGrowth() {
	for l, headroom := range e.space.Headroom(job.MostGrowth) {
		e.estimates[l].Growth = headroom
		e.estimates[l].Require(headroom > 0)
	}
}

// defect sets d = f(y0 + h w) − f0 − hA w.
func (e *exp4) defect(hAw []vec) {
	e.moveBy(e.w)
	e.deriveAtY1(e.d)
	e.Combine(e.d, []float64{1, -1, -1}, e.d, e.f0, hAw)
}

// moveBy sets y1 = y0 + h w.
func (e *exp4) moveBy(w []vec) { e.move(e.y1, e.y0, &e.h, w) }

// interpolate is of order 3. The nonlinear part k4 − 4/3 k5 + k6 + 1/6 k7 grows as
// θ³ in a slow mode and as θ² in a stiff one, where alone it equals 2(k4 − k6).
func (e *exp4) interpolate(cubic *[4][]vec) {
	e.Combine(e.w, []float64{3, -3, 1}, e.k1, e.k2, e.k3)
	e.move(cubic[1], e.origin, &e.h, e.w)
	e.Combine(e.w, []float64{-7.5, 12, -4.5, 2, -2}, e.k1, e.k2, e.k3, e.k4, e.k6)
	e.move(cubic[2], e.origin, &e.h, e.w)
	e.Combine(e.w, []float64{4.5, -9, 4.5, -1, -4. / 3, 3, 1. / 6}, e.k1, e.k2, e.k3, e.k4, e.k5, e.k6, e.k7)
	e.move(cubic[3], e.origin, &e.h, e.w)
}
