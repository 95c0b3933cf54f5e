package main

import (
	"cmp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// briskBatch is how long a batch should take, unless that would leave the device partly idle.
	briskBatch = 2 * time.Second
	// longBatch is how long it may take then. The rest of the minute that an interruption
	// may cost is for rows that prove dearer than those before them.
	longBatch = 12 * time.Second
	// fastestGrowth bounds the trust in a small batch's time.
	fastestGrowth = 32
)

// pace sizes batches by the time that earlier ones took, since an interruption loses the
// one under way. All its counts are systems.
type pace struct {
	// least gives every thread or team one system, and ample so many that few wait for the last.
	least, ample, most int
	next               atomic.Int64
}

// batchDevice is what a pace asks of an exp4.Solver.
type batchDevice interface {
	Device() string
	BatchSize() int
}

// newPace keeps to Solver.BatchSize unless it is timed.
func newPace(solver batchDevice, species, threads int, timed bool) *pace {
	const lanes, teams, ampleShare = 8, 512, 32
	p := &pace{least: lanes * cmp.Or(threads, runtime.GOMAXPROCS(0)), most: solver.BatchSize()}
	first := p.least
	if name, _, _ := strings.Cut(solver.Device(), " "); strings.HasPrefix(name, "gpu") {
		cards := 1 + strings.Count(name, ",")
		// A second or so of ignitions, whose cost goes with about the square of the species.
		p.least, first = cards*teams, cards*max(teams, 50_000_000/(species*species))
	}
	if p.ample = ampleShare * first; !timed {
		p.least, first = p.most, p.most
	}
	p.next.Store(int64(min(first, p.most)))
	return p
}

func (p *pace) size() int { return int(p.next.Load()) }

// observe learns from a call of the solver. One that is small and quick says little.
func (p *pace) observe(systems int, took time.Duration) {
	within := func(limit time.Duration) int {
		return int(float64(systems) * min(limit.Seconds()/took.Seconds(), fastestGrowth))
	}
	size := max(within(briskBatch), min(within(longBatch), p.ample), p.least)
	if took < briskBatch && systems < p.size() {
		size = max(size, p.size())
	}
	p.next.Store(int64(min(size, p.most)))
}
