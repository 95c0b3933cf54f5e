package cpu

import (
	"context"
	"sync"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
)

// probe is a reactor that is only evaluated. It takes the rate laws as written, without the
// floor of kinetics.Power.
type probe struct {
	*reactor
	y []vec
}

func newProbe(p *program, terms engine.Reactor) probe {
	return probe{newReactor(p, terms, 0), make([]vec, p.Species+1)}
}

// loadGroup puts the systems from the first on into the lanes, and says how many there are.
// The last of too few is repeated.
func (p probe) loadGroup(j *engine.Job, first int) (count int) {
	for l := range p.Width() {
		p.load(l, j, min(first+l, j.Len()-1), p.y)
	}
	return min(p.Width(), j.Len()-first)
}

// probes keeps a probe of some kind for each thread, from one call to the next. They share
// nothing with the blocks, and so can work during an integration.
type probes[P any] struct {
	turn sync.Mutex
	all  []*P
}

// each calls work with the first system of every group that fills the lanes.
func (ps *probes[P]) each(ctx context.Context, threads, systems int, newProbe func() *P, work func(p *P, first int)) error {
	const minShare = 8 // fewer groups are not worth a goroutine
	if lanes.ErrSet != nil {
		return lanes.ErrSet
	}
	ps.turn.Lock()
	defer ps.turn.Unlock()
	groups := (systems + lanes.Width - 1) / lanes.Width
	workers := max(min(threads, groups/minShare), 1)
	for len(ps.all) < workers {
		ps.all = append(ps.all, nil)
	}
	return engine.InParallel(workers, func(worker int) error {
		if ps.all[worker] == nil {
			ps.all[worker] = newProbe()
		}
		for g := groups * worker / workers; g < groups*(worker+1)/workers && ctx.Err() == nil; g++ {
			work(ps.all[worker], g*lanes.Width)
		}
		return ctx.Err()
	})
}
