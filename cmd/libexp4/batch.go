//go:build cgo && unix

package main

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
)

// batch is an exp4_batch. Its optional slices may be nil.
type batch struct {
	count                              int
	inputs                             []field
	stepSizes, delays, firstStages     []float64
	status, steps, rejected            []int32
	elementDrift, energyDrift, lowestY []float64
	logPlace                           unsafe.Pointer // an exp4_rows
	logged                             []int32
	finished                           *int64
	limits                             limits
	alongTube                          bool // its outcomes have distances for times
	onDevice                           bool // its arrays are in a GPU's memory
	stream                             uintptr

	failed       int // systems
	firstFailure string
	log          []float64 // rows of logWidth values
}

func (b *batch) wantsDiagnostics() bool {
	return b.elementDrift != nil || b.energyDrift != nil || b.lowestY != nil
}

// notAdvancing drops the columns that only an advance has a use for.
func (b *batch) notAdvancing() {
	b.stepSizes = nil
	b.inputs = slices.DeleteFunc(b.inputs, func(f field) bool { return f.Name == "step_sizes" || f.Name == "durations" || f.isSource() })
}

func (f field) isSource() bool { return f.Name == "sources" || f.Name == "energy_sources" }

func (b *batch) check() error {
	arrays := make([]engine.Strided, len(b.inputs))
	for i, f := range b.inputs {
		arrays[i] = f.Strided
	}
	return engine.CheckStrided(arrays)
}

// dense reports whether the solver can work in the caller's memory.
func (b *batch) dense() bool {
	return !slices.ContainsFunc(b.inputs, func(f field) bool { return !f.Dense() })
}

// part gives up to size systems: in the caller's memory if the batch is dense, and else as a copy in the buffers.
func (b *batch) part(buffers map[string][]float64, from, size int) *engine.Job {
	part := &engine.Job{Batch: exp4.Batch{Offset: from}}
	to, dense := min(from+size, b.count), b.dense()
	for _, f := range b.inputs {
		var values []float64
		if dense {
			values = f.values()[from*f.Columns : to*f.Columns]
		} else {
			values = f.gather(buffers[f.Name], from, to)
			buffers[f.Name] = values
		}
		f.column.In(part).Set(reflect.ValueOf(values))
	}
	return part
}

// scatter copies the states of a part back.
func (b *batch) scatter(buffers map[string][]float64, from int) {
	for _, f := range b.inputs {
		if f.column.Role == engine.State {
			f.scatter(buffers[f.Name], from)
		}
	}
}

// record stores the results of a part, and counts its failures.
func (b *batch) record(results exp4.Results, from int) {
	for i, o := range results.Outcomes {
		if o.Status.Failed() {
			if b.failed++; b.failed == 1 {
				b.noteFirstFailure(from+i, o)
			}
			o.StepSize = 0
		}
		store(b.status, from+i, int32(o.Status))
		store(b.steps, from+i, o.Steps)
		store(b.rejected, from+i, o.Rejected)
		store(b.stepSizes, from+i, o.StepSize)
	}
	for i, delay := range results.Delays {
		store(b.delays, from+i, delay.Main)
		store(b.firstStages, from+i, delay.FirstStage)
	}
	for i, d := range results.Diagnostics {
		store(b.elementDrift, from+i, d.ElementDrift)
		store(b.energyDrift, from+i, d.EnergyDrift)
		store(b.lowestY, from+i, d.LowestY)
	}
}

func (b *batch) noteFirstFailure(system int, o exp4.Outcome) {
	b.firstFailure = fmt.Sprintf("system %d, with %s", system+1, describeFailureAlong(o, b.alongTube))
}

// failures is nil if no system has failed.
func (b *batch) failures() error {
	if b.failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d %w; the first is %s", b.failed, b.count, errSystemsFailed, b.firstFailure)
}

func describeFailure(o exp4.Outcome) string { return describeFailureAlong(o, false) }

func describeFailureAlong(o exp4.Outcome, tube bool) string {
	place := fmt.Sprintf(" at t = %.6g s, h = %.3g s", o.Time, o.StepSize)
	switch {
	case o.Status == exp4.NotConverged:
		place = ""
	case tube:
		place = fmt.Sprintf(" at x = %.6g m, h = %.3g m", o.Time, o.StepSize)
	}
	return fmt.Sprintf("%s%s: %s", o.Status, place, o.Status.Remedy())
}

// withLog does some work, and hands the caller the log of its steps if that is wanted.
func (b *batch) withLog(work func() error) error {
	if b.logPlace == nil {
		return work()
	}
	return giveLog(b.logPlace, func() ([]float64, error) {
		err := work()
		return b.log, err
	})
}

// logs reports whether a system, counted from 1, is logged.
func (b *batch) logs(system int) bool {
	return b.logPlace != nil && (b.logged == nil || b.logged[system-1] != 0)
}

const logWidth = 8

func (b *batch) addToLog(steps []log.Step) {
	for _, s := range steps {
		accepted := 0.0
		if s.Accepted {
			accepted = 1
		}
		b.log = append(b.log, float64(s.System), s.T, s.H, s.Err, float64(s.M), float64(s.M1), float64(s.M2), accepted)
	}
}

// progress counts some more systems as done.
func (b *batch) progress(systems int) {
	if b.finished != nil {
		atomic.AddInt64(b.finished, int64(systems))
	}
}

func store[T any](optional []T, i int, value T) {
	if optional != nil {
		optional[i] = value
	}
}
