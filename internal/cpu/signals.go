package cpu

import (
	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// signals reduces the dense output to what an event watches.
type signals struct {
	valences, pending []float64
	initial           []vec // z at t = 0
	weights           []vec // of the moving species, in the progress
	// reserve is that of ignition.Mixture, and trace the z below which a reactant counts for little.
	reserve, trace vec

	moles, progress [4]vec
	heating         vec
}

func newSignals(t *kinetics.Tables) signals {
	return signals{valences: t.Valences, pending: t.PendingValences, initial: make([]vec, t.Species), weights: make([]vec, t.Species)}
}

// start takes a lane's state at t = 0.
func (s *signals) start(l int, state []float64) ignition.Mixture {
	m := ignition.Mixture{Temperature: state[len(s.valences)]}
	for k, valence := range s.valences {
		m.Moles += state[k]
		m.Fuel += max(valence, 0) * state[k]
		m.Oxidiser += max(-valence, 0) * state[k]
	}
	lanes.Insert(s.initial, l, state)
	s.reserve[l], s.trace[l] = m.Reserve(), ignition.LeastReserve*m.Moles
	return m
}

func (b *block) reduceSignals() {
	for i, c := range b.cubic {
		b.signals.moles[i] = b.Sum(c[:b.tables.Species])
	}
	b.sumProgress()
}

// sumProgressGo sets the Progress and the Heating of an ignition.Step.
//
//lanes:kernel sumProgress
func (b *block) sumProgressGo() {
	var whole, used, heating vec
	s, step := &b.signals, b.stepper
	moving := step.linear.moving[:step.linear.heat]
	for i, k := range moving {
		valence, initial, first, last, heat, to := s.valences[k], &s.initial[k], &step.y0[k], &step.y1[k], &step.linear.heating[i], &s.weights[i]
		for l := range lanes.Width {
			weight := max(initial[l]-last[l], 0)
			whole[l] += weight * (initial[l] + s.trace[l])
			oxidiser := s.pending[k]
			if weight > 0 {
				oxidiser = max(-valence, 0)
			}
			if s.reserve[l] > 0 {
				weight = oxidiser
			}
			to[l] = weight
			used[l] += weight * (initial[l] - first[l])
			heating[l] += heat[l] * (first[l] - last[l])
		}
	}
	for l := range lanes.Width {
		if s.reserve[l] > 0 {
			whole[l] = s.reserve[l]
		}
		whole[l] = max(whole[l], kinetics.Tiny)
		s.progress[0][l], s.heating[l] = used[l]/whole[l], heating[l]
	}
	for c := range 3 {
		var sum vec
		terms := b.cubic[c+1]
		for i, k := range moving {
			weight, term := &s.weights[i], &terms[k]
			for l := range lanes.Width {
				sum[l] -= weight[l] * term[l]
			}
		}
		for l := range lanes.Width {
			s.progress[c+1][l] = sum[l] / whole[l]
		}
	}
}

// signalsOf is a lane's last step, which began at a time.
func (b *block) signalsOf(l int, start float64) ignition.Step {
	s, h := &b.signals, b.lanes[l].control.H
	step := ignition.Step{Start: start, H: h, Volume: b.reactor.segment[l].Over(start, h), Heating: s.heating[l]}
	for i, c := range &b.cubic {
		step.Temperature[i], step.Species[i] = c[b.tables.Species][l], c[max(b.lanes[l].watch.Signal, 0)][l]
		step.Moles[i], step.Progress[i] = s.moles[i][l], s.progress[i][l]
	}
	return step
}
