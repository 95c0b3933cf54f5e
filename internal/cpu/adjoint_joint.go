package cpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// f jumps a little where T passes a joint of the thermo fits, and a change of T moves that moment. So λ jumps there too:
//
//	λ_T before = λ_T after + λ·(f after − f before) / T′ before
//
// That keeps λ·f the same. Without it, the state after a sharp ignition would seem to depend on the delay,
// by the jump times the ratio of the delay to the time of the burn.

// leastSweep is the share of itself by which T must move over the time so far, at its present rate. A slower
// crossing magnifies nothing, and would give a mixture that starts at a joint a spike in its derivative by T.
const leastSweep = 1e-3

// crossing is a time at which T passes a joint, from one side of it to the other.
type crossing struct{ time, before, after float64 }

func (c crossing) isSwift(rate float64) bool {
	return math.Copysign(c.time, c.after-c.before)*rate > leastSweep*c.before
}

// jointTemperatures rise.
func jointTemperatures(joints []kinetics.Joint) (temperatures []float64) {
	for _, joint := range joints {
		temperatures = append(temperatures, joint.T)
	}
	slices.Sort(temperatures)
	return slices.Compact(temperatures)
}

// crossingsOf lists the swift crossings of a history before a time, in their order.
func (b *adjointBlock) crossingsOf(history *engine.History, until float64) (crossings []crossing) {
	n := b.reactor.Species
	for i := 0; i < len(history.Steps) && history.Steps[i].Start < until; i++ {
		step, last := &history.Steps[i], history.Last[n]
		if i+1 < len(history.Steps) {
			last = history.Steps[i+1].State[n]
		}
		from, _ := slices.BinarySearch(b.joints, step.State[n]) // a joint itself has the lower fit
		to, _ := slices.BinarySearch(b.joints, last)
		for from != to {
			var c crossing
			if from < to {
				c.before, c.after = b.joints[from], math.Nextafter(b.joints[from], math.Inf(1))
				from++
			} else {
				from--
				c.before, c.after = math.Nextafter(b.joints[from], math.Inf(1)), b.joints[from]
			}
			if c.time = reachTime(step, n, c.after); c.time < until && c.isSwift((last-step.State[n])/step.H) {
				crossings = append(crossings, c)
			}
		}
	}
	return crossings
}

// nextCrossing is the latest that a lane has yet to go back over. Its time is 0 if there is none.
func (s *adjointLane) nextCrossing() crossing {
	if s.Adjoint == nil || len(s.crossings) == 0 {
		return crossing{}
	}
	return s.crossings[len(s.crossings)-1]
}

func (s *adjointLane) onCrossing() bool { return s.Adjoint != nil && s.nextCrossing().time >= s.time }

// crossJoints makes λ jump in the lanes that have reached a crossing.
func (b *adjointBlock) crossJoints() {
	for slices.ContainsFunc(b.lanes[:], func(s adjointLane) bool { return s.onCrossing() }) {
		after := b.shiftGainAt(func(c crossing) float64 { return c.after })
		before := b.shiftGainAt(func(c crossing) float64 { return c.before })
		for l := range b.lanes {
			if s, row := &b.lanes[l], b.linear.reacting; s.onCrossing() {
				if rate := b.f[row][l]; s.nextCrossing().isSwift(rate) {
					b.lambda[row][l] += (after[l] - before[l]) / rate
				}
				s.crossings = s.crossings[:len(s.crossings)-1]
			}
		}
	}
}

// shiftGainAt sets f on one side of those lanes' joints, and returns λ·f.
func (b *adjointBlock) shiftGainAt(side func(crossing) float64) vec {
	for l := range b.lanes {
		if s := &b.lanes[l]; s.onCrossing() {
			b.setState(l, s.time)
			b.y[b.reactor.Species][l] = side(s.nextCrossing())
		}
	}
	b.reactor.rightHandSide(&b.linear.structure, b.f, b.y, false)
	return b.Dot(b.lambda, b.f)
}

// reachTime is one at which a component has just got to a level, or the step's end if it does not.
func reachTime(s *engine.StoredStep, component int, level float64) float64 {
	n, needed := len(s.State), level-s.State[component]
	early, late := 0.0, 1.0
	for range 52 {
		theta, change := (early+late)/2, 0.0
		for i := len(s.Changes) - n + component; i >= 0; i -= n {
			change = theta * (change + float64(s.Changes[i]))
		}
		if change/needed < 1 {
			early = theta
		} else {
			late = theta
		}
	}
	return s.Start + late*s.H
}
