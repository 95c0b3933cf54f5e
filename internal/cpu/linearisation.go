package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cpu/sparse"
)

// linearisation is the Jacobian A of a reactor, and then the factors of A − shift.
//
// T′ is −Σ heating[k]·z′[k] and a rest. So the matrix that is stored is E A, where E adds
// heating[k] times each species' row to the row of T. That leaves only the derivatives of
// the rest there, and a solve applies E to its right-hand side.
type linearisation struct {
	sparse.Matrix
	structure
	shift vec
	// By reacting species. The first three are the derivatives of ω, the second less 2ω.
	omegaByT, omegaByDensity, omegaByTotal, heating []vec
}

func newLinearisation(unit *lanes.Unit, s *structure) linearisation {
	a := linearisation{Matrix: s.lu.NewMatrix(unit), structure: *s}
	allocate(s.reacting, &a.omegaByT, &a.omegaByDensity, &a.omegaByTotal, &a.heating)
	return a
}

// assemble sets E A at the y and f of the reactor's last call of rightHandSide.
func (a *linearisation) assemble(r *reactor, f []vec) {
	a.ApplyPacked(a.entries, a.Values, r.partials)
	a.Apply(a.production, a.omegaByT, r.byT)
	a.Apply(a.byDensity, a.omegaByDensity, r.byDensity)
	a.Apply(a.byTotal, a.omegaByTotal, r.partials)
	a.borderColumns(r.gas, r.chemical, r.hasClock)
	for _, t := range r.terms {
		t.addJacobian(a, f)
	}
	a.sumRow()
}

// sumRowGo says that the last unknown is Σ z.
//
//lanes:kernel sumRow
func (a *linearisation) sumRowGo() {
	for k := range a.borders {
		entry := a.borders[k].sumRow.In(a.Values)
		for l := range lanes.Width {
			entry[l] = 1
		}
	}
	pivot := a.pivots[len(a.active)].In(a.Values)
	for l := range lanes.Width {
		pivot[l] = -1
	}
}

// borderColumnsGo differentiates each z′ by T, Σ z and any clock, which all may move the density.
//
//lanes:kernel borderColumns
func (a *linearisation) borderColumnsGo(state *gas, f []vec, hasClock bool) {
	density := &state.logDensitySlopes
	for k := range a.borders {
		columns, byT, byTotal := &a.borders[k].columns, &a.omegaByT[k], &a.omegaByTotal[k]
		byDensity, rate := a.omegaByDensity[k], &f[k]
		for l := range lanes.Width {
			byDensity[l] = byDensity[l]*state.inverseDensity[l] + rate[l]
			columns.byT.In(a.Values)[l] = byT[l]*state.inverseDensity[l] + byDensity[l]*density.byT[l]
			columns.byMoles.In(a.Values)[l] = byTotal[l] + byDensity[l]*density.byMoles[l]
			if hasClock {
				columns.byClock.In(a.Values)[l] = byDensity[l] * density.byClock[l]
			}
		}
	}
}

// factor replaces E A with the factors of E (A − shift). It reports the lanes in which
// the determinant shows a real eigenvalue beyond the shift.
func (a *linearisation) factor(shift vec) (beyond [lanes.Width]bool) {
	a.shift = shift
	a.subtractShift(shift, len(a.active))
	a.Factor()
	for l, sign := range a.determinantSign() {
		beyond[l] = sign < 0
	}
	return beyond
}

// subtractShiftGo takes shift·E from the first rows of the matrix.
//
//lanes:kernel subtractShift
func (a *linearisation) subtractShiftGo(shift vec, rows int) {
	for _, pivot := range a.pivots[:rows] {
		to := pivot.In(a.Values)
		for l := range lanes.Width {
			to[l] -= shift[l]
		}
	}
	for k := range a.heating {
		to, heating := a.borders[k].temperatureRow.In(a.Values), &a.heating[k]
		for l := range lanes.Width {
			to[l] -= shift[l] * heating[l]
		}
	}
}

// determinantSignGo is −1 where an odd number of pivots are positive, and otherwise 1.
//
//lanes:kernel determinantSign
func (a *linearisation) determinantSignGo() (sign vec) {
	for l := range lanes.Width {
		sign[l] = 1
	}
	for _, pivot := range a.pivots {
		x := pivot.In(a.Values)
		for l := range lanes.Width {
			if x[l] > 0 {
				sign[l] = -sign[l]
			}
		}
	}
	return sign
}

// apply sets dst = factor·(I − A/shift)⁻¹ src. dst must have the capacity for one more entry.
func (a *linearisation) apply(dst, src []vec, factor *vec) {
	dst = dst[:len(src)+1]
	a.setRightHandSide(dst, src, factor)
	a.Solve(dst)
}

// setRightHandSideGo sets x = −shift·factor·E src, and then a zero for the row of Σ z.
//
//lanes:kernel setRightHandSide
func (a *linearisation) setRightHandSideGo(x, src []vec, factor *vec) {
	var zero, scale, added vec
	for l := range lanes.Width {
		scale[l] = -a.shift[l] * factor[l]
	}
	heating := a.heating
	for k := range heating {
		to, from, weight := &x[k], &src[k], &heating[k]
		for l := range lanes.Width {
			scaled := scale[l] * from[l]
			to[l] = scaled
			added[l] += weight[l] * scaled
		}
	}
	for k := a.reacting; k < len(src); k++ {
		to, from := &x[k], &src[k]
		for l := range lanes.Width {
			to[l] = scale[l]*from[l] + added[l]
		}
		added = zero
	}
	x[len(src)] = zero
}
