package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/internal/engine/phi"
	"github.com/exp4/exp4/krylov"
)

// exp4 is the method of Hochbruck, Lubich and Selhofer, SIAM J. Sci. Comput. 19 (1998).
type exp4 struct {
	*stepper
	space                      *krylov.Space
	k1, k2, k3, k4, k5, k6, k7 []vec
	w, d, hAw4, hAw7           []vec
	outsideDrive               bool // f has a part that is not the chemistry's
}

func newExp4(s *stepper) *exp4 {
	e := &exp4{stepper: s, outsideDrive: s.settings.Reactor.Forced() || s.reactor.hasClock}
	e.space = krylov.NewSpace(s.Unit, s.linear.apply, s.metric, s.errorMetric)
	allocate(len(s.f0), &e.k1, &e.k2, &e.k3, &e.k4, &e.k5, &e.k6, &e.k7, &e.w, &e.d, &e.hAw4, &e.hAw7)
	return e
}

func (e *exp4) attempt() {
	k1, k2, k3, k4, k5, k6, k7 := e.k1, e.k2, e.k3, e.k4, e.k5, e.k6, e.k7
	e.factor()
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

	// The difference from the embedded solution of order 3.
	e.Combine(e.w, []float64{3. / 2, -2. / 3, 1. / 2, -1. / 3}, k4, k5, k6, k7)
	e.estimateError(&e.h, e.w)
}

// phiProducts sets products[i] = φ((i+1)·hA/3) b, in the step's Krylov space of that number.
func (e *exp4) phiProducts(space int, b []vec, products ...[]vec) {
	var tolerance vec
	share, relative := phi.Tolerance, lanes.Splat(math.Inf(1))
	switch space {
	case 0:
		relative = e.relativeGoal(b)
	case 2:
		share /= phi.LastWeight
	}
	for l, h := range e.h {
		tolerance[l] = share / h
	}
	for l, converged := range e.space.Build(b, len(products), tolerance, relative) {
		e.results[l].Krylov[space] = int32(e.space.Size(l))
		e.results[l].Require(converged)
	}
	for i, k := range products {
		e.space.Phi(k, i+1)
	}
}

func (e *exp4) relativeGoal(b []vec) vec {
	goal := lanes.Splat(phi.Relative)
	if e.outsideDrive {
		species, all := e.Norm(b[:e.linear.reacting], e.metric), e.Norm(b, e.metric)
		for l := range goal {
			goal[l] *= max(species[l]/max(all[l], kinetics.Tiny), phi.MinShare)
		}
	}
	return goal
}

func (e *exp4) guardGrowth() {
	for l, growthLimit := range e.space.GrowthLimit(engine.MaxGrowth) {
		e.results[l].GrowthLimit = growthLimit
		e.results[l].Require(growthLimit > 0)
	}
}

// defect sets d = f(y0 + h w) − f0 − hA w.
func (e *exp4) defect(hAw []vec) {
	e.moveBy(e.w)
	e.rightHandSideAtY1(e.d)
	e.Combine(e.d, []float64{1, -1, -1}, e.d, e.f0, hAw)
}

// moveBy sets y1 = y0 + h w.
func (e *exp4) moveBy(w []vec) { e.move(e.y1, e.y0, &e.h, w) }

// interpolate is of order 3. The nonlinear part k4 − 4/3 k5 + k6 + 1/6 k7 grows as
// θ³ in a slow mode and as θ² in a stiff one, where alone it equals 2(k4 − k6).
func (e *exp4) interpolate() {
	e.Combine(e.w, []float64{3, -3, 1}, e.k1, e.k2, e.k3)
	e.move(e.dense[1], e.origin, &e.h, e.w)
	e.Combine(e.w, []float64{-7.5, 12, -4.5, 2, -2}, e.k1, e.k2, e.k3, e.k4, e.k6)
	e.move(e.dense[2], e.origin, &e.h, e.w)
	e.Combine(e.w, []float64{4.5, -9, 4.5, -1, -4. / 3, 3, 1. / 6}, e.k1, e.k2, e.k3, e.k4, e.k5, e.k6, e.k7)
	e.move(e.dense[3], e.origin, &e.h, e.w)
}

func (e *exp4) slopeError() []vec {
	e.Combine(e.w, []float64{3, -3, 1, -1}, e.k1, e.k2, e.k3, e.f0)
	e.ScaleTo(e.w, e.h, e.w)
	return e.w
}
