package cpu

import (
	"context"

	"github.com/exp4/exp4/internal/cpu/sparse"
	"github.com/exp4/exp4/internal/engine"
)

// Jacobian fills dst with the dense ∂(T, Y)′/∂(T, Y) of each system, by rows. The reactor must
// have no clock. It may be called during Integrate.
func (b *Backend) Jacobian(ctx context.Context, j *engine.Job, dst []float64) error {
	size := (b.tables.Species + 1) * (b.tables.Species + 1)
	create := func() *differentiator { return newDifferentiator(b.program(), b.wholeJacobian(), b.settings.Reactor) }
	return b.differentiators.each(ctx, b.threads, j.Len(), create, func(d *differentiator, first int) {
		d.expectScaling(j)
		count := d.loadGroup(j, first)
		d.rightHandSide(&d.linear.structure, d.f, d.y, true)
		d.linear.assemble(d.reactor, d.f)
		for l := range count {
			d.expand(dst[(first+l)*size:][:size], l)
		}
	})
}

// newWholeStructure keeps the inert species too. They never move, but the rates depend on them.
func newWholeStructure(p *program, r engine.Reactor) *structure {
	j := p.NewJacobian(r.HasClock())
	return structureOf(p, j, j.Order)
}

// differentiator linearises a group of systems.
type differentiator struct {
	probe
	linear linearisation
	f      []vec
}

func newDifferentiator(p *program, whole *structure, terms engine.Reactor) *differentiator {
	d := &differentiator{probe: newProbe(p, terms), f: make([]vec, len(whole.active))}
	d.linear = newLinearisation(d.Unit, whole)
	return d
}

// expand turns one lane of the sparse E A, whose unknowns are z, T and Σ z, into the dense Jacobian.
func (d *differentiator) expand(dense []float64, l int) {
	a, n := &d.linear, d.Species
	ofT := dense[:n+1]
	d.expandRow(ofT, n, l)
	for i, k := range a.active[:n] {
		row := dense[(int(k)+1)*(n+1):][:n+1]
		d.expandRow(row, int(k), l)
		for column, entry := range row {
			ofT[column] -= a.heating[i][l] * entry
			row[column] *= d.Weights[k]
		}
	}
}

// expandRow sets dst to the derivatives by T and Y in a row of E A.
func (d *differentiator) expandRow(dst []float64, row, l int) {
	a, n := &d.linear, d.Species
	clear(dst)
	position, byMoles := a.Position[row], 0.0
	for slot := a.Start[position]; slot < a.Start[position+1]; slot++ {
		if a.lu.Entries[slot] == sparse.Omitted {
			continue
		}
		switch entry, column := a.lu.Entries[slot].In(a.Values)[l], int(a.Columns[slot]); {
		case column < n:
			dst[column+1] = entry
		case column == n:
			dst[0] = entry
		default:
			byMoles = entry
		}
	}
	for k, weight := range d.Weights {
		dst[k+1] = (dst[k+1] + byMoles) / weight
	}
}
