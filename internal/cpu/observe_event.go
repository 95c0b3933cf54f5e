package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// eventObserver finds ignition delays. It reduces the dense output of all lanes to the sums
// over species that a tracker watches.
type eventObserver struct {
	*lanes.Unit
	block    *block
	trackers [lanes.Width]ignition.Tracker

	valences, pending []float64
	initial           []vec // z at t = 0
	weights           []vec // of the reacting species, in the progress
	// limiting is that of ignition.Mixture, and trace the z below which a reactant counts for little.
	limiting, trace vec

	moles, progress []vec // by power of θ
	heating, whole  vec   // the latter is what the weights are over
}

func newEventObserver(b *block) observer {
	if b.job.Events == nil {
		return nil
	}
	o := &eventObserver{Unit: b.Unit, block: b, valences: b.tables.Valences, pending: b.tables.PendingValences}
	allocate(b.tables.Species, &o.initial, &o.weights)
	allocate(len(b.dense), &o.moles, &o.progress)
	return o
}

func (o *eventObserver) start(l int) {
	b, s := o.block, &o.block.lanes[l]
	lanes.Extract(b.state, b.y0, l)
	lanes.Insert(o.initial, l, b.state)
	mixture := ignition.NewMixture(b.job.T[s.system], b.state, o.valences)
	o.limiting[l], o.trace[l] = mixture.LimitingReactant(), ignition.MinReactant*mixture.Moles
	target, terms := b.job.Target(s.system), b.settings.Reactor
	reactor := ignition.Reactor{Isothermal: terms.Has(engine.Isothermal), Driven: terms.Has(engine.DrivenVolume), RTol: b.settings.RTol}
	o.trackers[l] = ignition.NewTracker(target, reactor, mixture)
	s.until, s.signal = target.Until, int(target.Signal)
	if b.job.Histories != nil {
		b.job.Histories[s.system].Tracker = o.trackers[l]
	}
}

func (o *eventObserver) observe() error {
	b := o.block
	b.interpolate()
	for power, c := range b.dense {
		o.moles[power] = o.Sum(c[:b.tables.Species])
	}
	o.sumProgress(b.stepper)
	for l := range b.lanes {
		if s, tracker := &b.lanes[l], &o.trackers[l]; s.accepted {
			step := o.lastStep(l)
			s.done = tracker.Observe(&step) || s.done
			s.control.StepSize = min(s.control.StepSize, tracker.LongestStep(s.control.Time))
			if b.job.Histories != nil {
				o.addToHistory(&b.job.Histories[s.system], l, step)
			}
		}
	}
	return nil
}

func (o *eventObserver) finish(l int) {
	s, event := &o.block.lanes[l], o.trackers[l].Result()
	o.block.job.Events[s.system] = event
	switch {
	case s.control.Status.Failed() || !math.IsNaN(event.Delay):
	case o.trackers[l].Reacted():
		s.control.Status = engine.NoEvent
	default:
		s.control.Status = engine.NoIgnition
	}
}

// addToHistory completes the step that the history has just stored.
func (o *eventObserver) addToHistory(history *engine.History, l int, step ignition.Step) {
	a, weights := &o.block.linear, make([]float32, o.block.tables.Species)
	for i, k := range a.active[:a.reacting] {
		weights[k] = float32(o.weights[i][l] / o.whole[l])
	}
	history.Steps[len(history.Steps)-1].ProgressWeights, history.Watched = weights, append(history.Watched, step)
}

// lastStep is what a lane's tracker sees of it.
func (o *eventObserver) lastStep(l int) ignition.Step {
	b, s := o.block, &o.block.lanes[l]
	step := ignition.Step{Start: s.start, H: s.control.H, Volume: b.reactor.segment[l].Over(s.start, s.control.H), Heating: o.heating[l]}
	for power, c := range b.dense {
		step.Temperature.Add(power, c[b.tables.Species][l])
		step.Species.Add(power, c[max(s.signal, 0)][l])
		step.Moles.Add(power, o.moles[power][l])
		step.Progress.Add(power, o.progress[power][l])
	}
	step.HotWall = b.job.WallTemperatures != nil && b.job.WallTemperatures[s.system] > step.Temperature[0]
	return step
}

// sumProgressGo sets the Progress and the Heating of an ignition.Step.
//
//lanes:kernel sumProgress
func (o *eventObserver) sumProgressGo(step *stepper) {
	var whole, used, heating vec
	active := step.linear.active[:step.linear.reacting]
	for i, k := range active {
		valence, initial, first, last, reacting, to := o.valences[k], &o.initial[k], &step.y0[k], &step.y1[k], &step.linear.heating[i], &o.weights[i]
		for l := range lanes.Width {
			weight := max(initial[l]-last[l], 0)
			whole[l] += weight * (initial[l] + o.trace[l])
			oxidiser := o.pending[k]
			if weight > 0 {
				oxidiser = max(-valence, 0)
			}
			if o.limiting[l] > 0 {
				weight = oxidiser
			}
			to[l] = weight
			used[l] += weight * (initial[l] - first[l])
			heating[l] += reacting[l] * (first[l] - last[l])
		}
	}
	for l := range lanes.Width {
		if o.limiting[l] > 0 {
			whole[l] = o.limiting[l]
		}
		whole[l] = max(whole[l], kinetics.Tiny)
		o.progress[0][l], o.heating[l], o.whole[l] = used[l]/whole[l], heating[l], whole[l]
	}
	for c := range len(step.dense) - 1 {
		var sum vec
		terms := step.dense[c+1]
		for i, k := range active {
			weight, term := &o.weights[i], &terms[k]
			for l := range lanes.Width {
				sum[l] -= weight[l] * term[l]
			}
		}
		for l := range lanes.Width {
			o.progress[c+1][l] = sum[l] / whole[l]
		}
	}
}
