package cpu

import (
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/sparse"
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
	// By moving species. The first three are the derivatives of ω, the second less 2ω.
	omegaByT, omegaByDensity, omegaByTotal, heating []vec
}

func newLinearisation(unit *lanes.Unit, s *structure) linearisation {
	a := linearisation{Matrix: s.lu.NewMatrix(unit), structure: *s}
	allocate(s.heat, &a.omegaByT, &a.omegaByDensity, &a.omegaByTotal, &a.heating)
	return a
}

// assemble sets E A at the y and f of the reactor's last call of derive.
func (a *linearisation) assemble(r *reactor, f []vec) {
	a.ApplyPacked(a.entries, a.Values, r.partials)
	a.sumRow()
	a.Apply(a.production, a.omegaByT, r.byT)
	a.Apply(a.byDensity, a.omegaByDensity, r.byDensity)
	a.Apply(a.byTotal, a.omegaByTotal, r.partials)
	a.borderColumns(r.gas, f, r.settings.Driven)
	if !r.settings.Isothermal {
		a.heatRow(&r.chemistry, f, r.settings.Driven)
	}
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
	pivot := a.pivots[len(a.moving)].In(a.Values)
	for l := range lanes.Width {
		pivot[l] = -1
	}
}

// borderColumnsGo differentiates each z′ by T, the clock if there is one, and Σ z.
// At constant pressure, where flowWork is 1, the density follows T and Σ z.
//
//lanes:kernel borderColumns
func (a *linearisation) borderColumnsGo(s *gas, f []vec, driven bool) {
	var perT, perMole vec
	for l := range lanes.Width {
		perT[l], perMole[l] = s.flowWork[l]*s.inverseT[l], s.flowWork[l]/s.moles[l]
	}
	for k := range a.borders {
		border, byT, byTotal := &a.borders[k].columns, &a.omegaByT[k], &a.omegaByTotal[k]
		byDensity, rate := a.omegaByDensity[k], &f[k]
		for l := range lanes.Width {
			byDensity[l] = byDensity[l]*s.inverseDensity[l] + rate[l]
			border[0].In(a.Values)[l] = byT[l]*s.inverseDensity[l] - byDensity[l]*perT[l]
			if driven {
				border[1].In(a.Values)[l], border[2].In(a.Values)[l] = -byDensity[l]*s.expansion[l], byTotal[l]
			} else {
				border[1].In(a.Values)[l] = byTotal[l] - byDensity[l]*perMole[l]
			}
		}
	}
}

// heatRowGo sets heating and the energy, and the row of T to the derivatives of T′ at a fixed z′.
//
//lanes:kernel heatRow
func (a *linearisation) heatRowGo(c *chemistry, f []vec, driven bool) {
	var scale, byT, energy vec
	g, all, warming := c.gas, c.species, f[a.heat]
	for k := range all {
		s := &all[k]
		for l := range lanes.Width {
			byT[l] += s.concentration[l] * s.capacitySlope[l]
			energy[l] += s.concentration[l] * s.energy[l]
		}
	}
	for l := range lanes.Width {
		g.energy[l] = g.temperature[l] * (energy[l]*g.inverseDensity[l] + g.moles[l]*g.flowWork[l])
		scale[l], byT[l] = -1/g.heatCapacity[l], byT[l]*g.inverseDensity[l]*warming[l]
	}
	for i, k := range a.moving[:a.heat] {
		s, rate, entry, heating := &all[k], &f[i], a.borders[i].heatRow.In(a.Values), &a.heating[i]
		for l := range lanes.Width {
			capacity := s.capacity[l] + g.flowWork[l]
			entry[l] = scale[l] * warming[l] * capacity
			byT[l] += capacity * rate[l]
			heating[l] = -scale[l] * g.temperature[l] * (s.energy[l] + g.flowWork[l])
		}
	}
	border := &a.corner
	for l := range lanes.Width {
		border[0].In(a.Values)[l] = scale[l] * (byT[l] + g.moles[l]*g.expansion[l])
		if driven {
			border[1].In(a.Values)[l] = scale[l] * g.temperature[l] * g.moles[l] * g.expansionSlope[l]
			border[2].In(a.Values)[l] = scale[l] * g.temperature[l] * g.expansion[l]
		}
	}
}

// factor replaces E A with the factors of E (A − shift). It reports the lanes in which
// the determinant shows a real eigenvalue beyond the shift.
func (a *linearisation) factor(shift vec) (beyond [lanes.Width]bool) {
	a.subtract(shift)
	a.Factor()
	for l, sign := range a.parity() {
		beyond[l] = sign < 0
	}
	return beyond
}

// subtractGo takes shift·E from the matrix.
//
//lanes:kernel subtract
func (a *linearisation) subtractGo(shift vec) {
	a.shift = shift
	for _, pivot := range a.pivots[:len(a.moving)] {
		to := pivot.In(a.Values)
		for l := range lanes.Width {
			to[l] -= shift[l]
		}
	}
	for k := range a.heating {
		to, heating := a.borders[k].heatRow.In(a.Values), &a.heating[k]
		for l := range lanes.Width {
			to[l] -= shift[l] * heating[l]
		}
	}
}

// parityGo is −1 where an odd number of pivots are positive, and otherwise 1.
//
//lanes:kernel parity
func (a *linearisation) parityGo() (sign vec) {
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
	a.pose(dst, src, factor)
	a.Solve(dst)
}

// poseGo sets x = −shift·factor·E src, and then a zero for the row of Σ z.
//
//lanes:kernel pose
func (a *linearisation) poseGo(x, src []vec, factor *vec) {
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
	for k := a.heat; k < len(src); k++ {
		to, from := &x[k], &src[k]
		for l := range lanes.Width {
			to[l] = scale[l]*from[l] + added[l]
		}
		added = zero
	}
	x[len(src)] = zero
}
