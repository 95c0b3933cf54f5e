//go:build cgo && unix

package main

// #include "result.h"
import "C"

import (
	"context"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
)

//export goSample
func goSample(handle uintptr, given *C.exp4_batch, times *float64, timeCount int64, temperatures, pressures, fractions *float64) C.call_result {
	return onBatch(handle, given, readBatch, func(s *solver, b *batch) error {
		switch {
		case timeCount < 1 || timeCount > exp4.MaxSampledValues:
			return engine.InputErrorf("a system cannot be sampled at %d times", timeCount)
		case times == nil || b.count > 0 && (temperatures == nil || pressures == nil || fractions == nil):
			return engine.InputErrorf("times, or the place for T, P or Y, is NULL")
		}
		if b.onDevice {
			return s.sampleOnDevice(b, optional(times, int(timeCount)), temperatures, pressures, fractions)
		}
		rows := b.count * int(timeCount)
		samples := exp4.Batch{T: optional(temperatures, rows), P: optional(pressures, rows), Y: optional(fractions, rows*s.shape().Species)}
		return s.sample(b, optional(times, int(timeCount)), samples)
	})
}

// sample writes straight into the caller's memory.
func (s *solver) sample(b *batch, times []float64, samples exp4.Batch) error {
	b.notAdvancing()
	return s.inParts(b, func(ctx context.Context, part exp4.Batch) (exp4.Results, error) {
		place := samples.Slice(part.Offset*len(times), (part.Offset+part.Len())*len(times))
		return s.Sample(ctx, part, times, &place)
	})
}

//export goEvenTimes
func goEvenTimes(until, every float64, times *C.exp4_rows) C.call_result {
	return resultOf(func() error {
		return giveRows(times, 1, func() ([]float64, error) { return exp4.EvenTimes(until, every) })
	})
}

//export goRun
func goRun(handle uintptr, given *C.exp4_batch, until float64, history *C.exp4_rows) C.call_result {
	return onBatch(handle, given, readHostBatch, func(s *solver, b *batch) error {
		return giveRows(history, 3+s.shape().Species, func() ([]float64, error) { return s.run(b, until) })
	})
}

// run gives a row of t, T, P and Y for each step.
func (s *solver) run(b *batch, until float64) (rows []float64, err error) {
	if b.count != 1 {
		return nil, engine.InputErrorf("only one system can have a row for each step; give the times at which to sample these %d", b.count)
	}
	b.notAdvancing()
	err = s.inParts(b, func(ctx context.Context, system exp4.Batch) (exp4.Results, error) {
		return s.Run(ctx, system, until, 0, func(t, temperature, pressure float64, y []float64) error {
			rows = append(append(rows, t, temperature, pressure), y...)
			return nil
		})
	})
	return rows, err
}
