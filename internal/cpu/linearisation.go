package cpu

import "github.com/exp4/exp4/internal/lanes"

// linearisation is the Jacobian A of a reactor, and then the factors of A − shift.
type linearisation struct {
	structure
	invA  []vec // by entry
	work  []vec // by unknown
	shift vec
	// By species: the derivatives of ω, and the weight of its row in that of T.
	omegaByT, omegaByDensity, omegaByTotal, weights []vec
}

func newLinearisation(s *structure) linearisation {
	a := linearisation{structure: *s, invA: make([]vec, len(s.Columns)), work: make([]vec, s.lu.WorkSize())}
	allocate(len(s.borders), &a.omegaByT, &a.omegaByDensity, &a.omegaByTotal, &a.weights)
	return a
}

// assemble sets A at the y and f of the reactor's last call of derive.
func (a *linearisation) assemble(r *reactor, y, f []vec) {
	a.entries.Apply(a.invA, r.partials)
	r.production.Apply(a.omegaByT, r.byT)
	r.production.Apply(a.omegaByDensity, r.byDensity)
	a.byTotal.Apply(a.omegaByTotal, r.partials)
	a.borderColumns(r.gas, f, r.settings.Driven)
	if !r.settings.Isothermal {
		a.directHeating(&r.chemistry, y, f, r.settings.Driven)
		a.lu.AddRows(a.work, a.weights, a.invA)
		a.lu.SetRow(a.invA, r.Species, a.work)
	}
	a.lu.SetRow(a.invA, a.Size, a.sumRow)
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
	for k, entry := range a.borders {
		border, byT, byTotal := a.invA[entry:], &a.omegaByT[k], &a.omegaByTotal[k]
		byDensity, rate := a.omegaByDensity[k], &f[k]
		for l := range lanes.Width {
			byDensity[l] = byDensity[l]*s.inverseDensity[l] - rate[l]
			border[0][l] = byT[l]*s.inverseDensity[l] - byDensity[l]*perT[l]
			if driven {
				border[1][l], border[2][l] = -byDensity[l]*s.expansion[l], byTotal[l]
			} else {
				border[1][l] = byTotal[l] - byDensity[l]*perMole[l]
			}
		}
	}
}

// directHeatingGo sets work to the derivatives of T′ at a fixed z′, and the weights to those by z′.
//
//lanes:kernel directHeating
func (a *linearisation) directHeatingGo(c *chemistry, y, f []vec, driven bool) {
	var scale, byT vec
	g, n := c.gas, len(a.weights)
	heating, border := f[n], a.work[n:]
	for l := range lanes.Width {
		scale[l] = -1 / g.heatCapacity[l]
	}
	for k := range n {
		s, z, rate, bySpecies, weight := &c.species[k], &y[k], &f[k], &a.work[k], &a.weights[k]
		for l := range lanes.Width {
			capacity := s.capacity[l] + g.flowWork[l]
			bySpecies[l] = scale[l] * heating[l] * capacity
			byT[l] += capacity*rate[l] + heating[l]*z[l]*s.capacitySlope[l]
			weight[l] = scale[l] * g.temperature[l] * (s.energy[l] + g.flowWork[l])
		}
	}
	for l := range lanes.Width {
		border[0][l], border[1][l] = scale[l]*(byT[l]+g.moles[l]*g.expansion[l]), 0
		if driven {
			border[1][l] = scale[l] * g.temperature[l] * g.moles[l] * g.expansionSlope[l]
			border[2][l] = scale[l] * g.temperature[l] * g.expansion[l]
		}
	}
}

// factor replaces A with the factors of A − shift. It reports the lanes in which
// the determinant shows a real eigenvalue beyond the shift.
func (a *linearisation) factor(shift vec) (beyond [lanes.Width]bool) {
	a.shift = shift
	subtractAt(a.invA, a.pivots[:a.Size], shift)
	a.lu.Factor(a.invA, a.work)
	for l, sign := range parity(a.invA, a.pivots) {
		beyond[l] = sign < 0
	}
	return beyond
}

// subtractAtGo subtracts x from some entries of a.
//
//lanes:kernel subtractAt
func subtractAtGo(a []vec, entries []int32, x vec) {
	for _, entry := range entries {
		to := &a[entry]
		for l := range lanes.Width {
			to[l] -= x[l]
		}
	}
}

// parityGo is −1 where an odd number of some entries of a are positive, and otherwise 1.
//
//lanes:kernel parity
func parityGo(a []vec, entries []int32) (sign vec) {
	for l := range lanes.Width {
		sign[l] = 1
	}
	for _, entry := range entries {
		x := &a[entry]
		for l := range lanes.Width {
			if x[l] > 0 {
				sign[l] = -sign[l]
			}
		}
	}
	return sign
}

// apply sets dst = factor·(I − A/shift)⁻¹ src.
func (a *linearisation) apply(dst, src []vec, factor vec) {
	copy(a.work, src)
	a.work[a.Size] = vec{}
	a.lu.Solve(a.invA, a.work)
	a.unshift(dst, &factor)
}

// unshiftGo turns the work's solution with A − shift into factor times that with I − A/shift.
//
//lanes:kernel unshift
func (a *linearisation) unshiftGo(dst []vec, factor *vec) {
	var scale vec
	for l := range lanes.Width {
		scale[l] = -a.shift[l] * factor[l]
	}
	lanes.ScaleTo(dst, scale, a.work)
}
