//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/exp4/exp4"
)

func addressOf[T any](first *T) uintptr { return uintptr(unsafe.Pointer(first)) }

// resident describes a batch whose arrays are in a GPU's memory.
func (b *batch) resident() exp4.DeviceBatch {
	arrays := make(map[string]exp4.DeviceArray, len(b.inputs))
	for _, f := range b.inputs {
		if f.RowStride == 0 {
			f.Name = "common_factors"
		}
		arrays[f.Name] = exp4.DeviceArray{Address: f.Address, Stride: f.RowStride, SpeciesStride: f.ColumnStride}
	}
	start := func(counts []int32) uintptr { return addressOf(unsafe.SliceData(counts)) }
	return exp4.DeviceBatch{Count: b.count, Stream: b.stream, Arrays: arrays, Status: start(b.status), Steps: start(b.steps), Rejected: start(b.rejected)}
}

func (b *batch) recordFailures(failures exp4.Failures, err error) error {
	if b.failed = failures.Count; b.failed > 0 {
		b.noteFirstFailure(failures.First, failures.Outcome)
	}
	return cmp.Or(err, b.failures())
}

func (s *solver) sampleOnDevice(b *batch, times []float64, temperatures, pressures, fractions *float64) error {
	b.notAdvancing()
	return s.inTurn(b, func(ctx context.Context) error {
		return b.recordFailures(s.SampleOnDevice(ctx, b.resident(), times, addressOf(temperatures), addressOf(pressures), addressOf(fractions)))
	})
}

func (s *solver) evaluateOnDevice(b *batch, quantities []exp4.Quantity, values *float64) error {
	b.notAdvancing()
	b.status, b.steps, b.rejected = nil, nil, nil
	return s.inTurn(b, func(ctx context.Context) error {
		err := s.EvaluateOnDevice(ctx, b.resident(), quantities, addressOf(values))
		if err == nil {
			b.progress(b.count)
		}
		return err
	})
}
