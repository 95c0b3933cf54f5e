package cpu

import (
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// linearisation is the Jacobian A of a reactor, and then the factors of A − shift.
type linearisation struct {
	*kinetics.Jacobian
	invA  []vec // by slot
	work  []vec // by unknown
	shift vec
}

func newLinearisation(j *kinetics.Jacobian) linearisation {
	return linearisation{Jacobian: j, invA: make([]vec, len(j.Columns)), work: make([]vec, j.Size+1)}
}

// row gives the entries of an unknown's row. Each ends with the columns after the species.
func (a *linearisation) row(unknown int) (values []vec, columns []int32) {
	start, end := a.Start[a.Position[unknown]], a.Start[a.Position[unknown]+1]
	return a.invA[start:end], a.Columns[start:end]
}

// assemble sets A at the y and f of the reactor's last call of derive.
func (a *linearisation) assemble(r *reactor, y, f []vec) {
	for slot := range a.invA {
		a.invA[slot] = sum(a.Entries.Of(slot), r.partials)
	}
	for k := range r.Species {
		values, _ := a.row(k)
		borderColumns(r, k, &f[k], values[len(values)-(a.Size+1-r.Species):])
	}
	if !r.settings.Isothermal {
		a.temperatureRow(r, y, f)
	}
	values, _ := a.row(a.Size)
	for k := range r.Species {
		values[k] = lanes.Splat(1)
	}
	values[a.Size] = lanes.Splat(-1)
}

// borderColumns differentiates a species' z′ by T, the clock if there is one, and Σ z.
func borderColumns(r *reactor, k int, f *vec, border []vec) {
	net := r.Net.Of(k)
	byT, byDensity, byTotal := sum(net, r.byT), sum(net, r.byDensity), sum(net, r.byTotal)
	for l, inverse := range r.inverseDensity {
		byT[l] *= inverse
		byDensity[l] = byDensity[l]*inverse - f[l]
		if r.settings.Driven {
			border[1][l] = -byDensity[l] * r.expansion[l]
		} else if !r.settings.ConstantVolume {
			byT[l] -= byDensity[l] * r.temperature[l].Inverse
			byTotal[l] -= byDensity[l] / r.moles[l]
		}
	}
	border[0], border[len(border)-1] = byT, byTotal
}

// temperatureRow differentiates T′. It first gathers −Σ z c times the row in work.
func (a *linearisation) temperatureRow(r *reactor, y, f []vec) {
	n, work, row := r.Species, r.flowWork(), a.work
	clear(row[n:])
	for l, t := range &r.temperature {
		for k := range n {
			capacity := r.capacity[k][l] + work - 1
			row[k][l] = f[n][l] * capacity
			row[n][l] += capacity*f[k][l] + f[n][l]*y[k][l]*r.FitAt(k, t.T).HeatCapacitySlope(t)
		}
		if r.settings.Driven {
			row[n][l] += r.moles[l] * r.expansion[l]
			row[n+1][l] = t.T * r.moles[l] * r.expansionSlope[l]
			row[n+2][l] = t.T * r.expansion[l]
		}
	}
	for k := range n {
		var negated vec
		for l, temperature := range &y[n] {
			negated[l] = -temperature * (r.energy[k][l] + work)
		}
		values, columns := a.row(k)
		lanes.ScatterSub(row, columns, &negated, values)
	}
	var scale vec
	for l, capacity := range r.heatCapacity {
		scale[l] = -1 / capacity
	}
	values, columns := a.row(n)
	for i, unknown := range columns {
		values[i] = lanes.Mul(&row[unknown], &scale)
	}
}

// factor replaces A with the factors of A − shift. It reports the lanes in which
// the determinant shows a real eigenvalue beyond the shift.
func (a *linearisation) factor(shift vec) (beyond [lanes.Width]bool) {
	a.shift = shift
	for _, slot := range a.Diagonal[:a.Size] {
		for l := range shift {
			a.invA[slot][l] -= shift[l]
		}
	}
	a.Factor(a.invA, a.work)
	for _, slot := range a.Diagonal {
		for l, pivot := range &a.invA[slot] {
			beyond[l] = beyond[l] != (pivot > 0)
		}
	}
	return beyond
}

// apply sets dst = factor·(I − A/shift)⁻¹ src.
func (a *linearisation) apply(dst, src []vec, factor vec) {
	copy(a.work, src)
	a.work[a.Size] = vec{}
	a.Solve(a.invA, a.work)
	for l := range factor {
		factor[l] *= -a.shift[l]
	}
	lanes.ScaleTo(dst, factor, a.work)
}
