package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/engine"
)

// diagnosticsObserver measures what an exact solution would conserve.
type diagnosticsObserver struct {
	block   *block
	lowestY vec
}

func newDiagnosticsObserver(b *block) observer {
	if b.job.Diagnostics == nil {
		return nil
	}
	return &diagnosticsObserver{block: b}
}

func (o *diagnosticsObserver) start(l int) { o.lowestY[l] = 1 }

func (o *diagnosticsObserver) observe() error {
	b := o.block
	for l := range b.lanes {
		if b.lanes[l].accepted {
			for k, weight := range b.tables.Weights {
				o.lowestY[l] = min(o.lowestY[l], weight*b.y1[k][l])
			}
		}
	}
	return nil
}

func (o *diagnosticsObserver) finish(l int) {
	b, system := o.block, o.block.lanes[l].system
	temperature, y, _ := b.lastState(l)
	d, drifts := engine.Diagnostics{LowestY: o.lowestY[l]}, make([]float64, len(b.tables.ElementShares))
	b.tables.ElementDrifts(drifts, y, b.input(system))
	for _, drift := range drifts {
		d.ElementDrift = max(d.ElementDrift, math.Abs(drift))
	}
	before, capacity := o.energy(l, b.job.T[system], b.input(system))
	after, _ := o.energy(l, temperature, y)
	d.EnergyDrift = math.Abs(after-before) / (capacity * b.job.T[system])
	b.job.Diagnostics[system] = d
}

// energy gives h/R and cp/R per mass at constant pressure, and otherwise u/R and cv/R.
func (o *diagnosticsObserver) energy(l int, temperature float64, y []float64) (energy, capacity float64) {
	b := o.block
	work, z := 1-b.reactor.flowWork[l], b.state[:len(y)]
	b.tables.Moles(z, y)
	for k, moles := range z {
		cp, h, _ := b.tables.Thermo[k].Properties(temperature)
		energy += moles * temperature * (h - work)
		capacity += moles * (cp - work)
	}
	return energy, capacity
}
