//go:build cgo && unix

package main

// #include "result.h"
import "C"

import (
	"context"
	"sync"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// quantityCache keeps the lists of one mechanism's quantities, since a program passes the same few again and again.
type quantityCache struct {
	mutex sync.Mutex
	lists map[string][]exp4.Quantity
}

func (c *quantityCache) parse(m *mechanism.Mechanism, names string) (list []exp4.Quantity, err error) {
	const maxLists = 64
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if list = c.lists[names]; list != nil {
		return list, nil
	}
	if list, err = exp4.ParseQuantities(m, names); err != nil {
		return nil, err
	}
	if c.lists == nil || len(c.lists) == maxLists {
		c.lists = map[string][]exp4.Quantity{}
	}
	c.lists[names] = list
	return list, nil
}

//export goQuantityCount
func goQuantityCount(handle uintptr, names *C.char, count *C.int64_t) C.call_result {
	return query(&mechanisms, handle, count, func(m *openMechanism) (C.int64_t, error) {
		list, err := m.parsed.parse(m.Mechanism, C.GoString(names))
		return C.int64_t(len(list)), err
	})
}

//export goQuantityName
func goQuantityName(handle uintptr, names *C.char, index int64, name **C.char) C.call_result {
	return describeQuantity(handle, names, index, name, func(q exp4.Quantity) string { return q.Name })
}

//export goQuantityUnit
func goQuantityUnit(handle uintptr, names *C.char, index int64, unit **C.char) C.call_result {
	return describeQuantity(handle, names, index, unit, func(q exp4.Quantity) string { return q.Unit })
}

func describeQuantity(handle uintptr, names *C.char, index int64, place **C.char, text func(exp4.Quantity) string) C.call_result {
	return query(&mechanisms, handle, place, func(m *openMechanism) (*C.char, error) {
		list, err := m.parsed.parse(m.Mechanism, C.GoString(names))
		if err != nil {
			return nil, err
		}
		if index < 0 || index >= int64(len(list)) {
			return nil, engine.InputErrorf("the index is not that of one of the %d quantities", len(list))
		}
		return intern(text(list[index])), nil
	})
}

//export goEvaluate
func goEvaluate(handle uintptr, given *C.exp4_batch, names *C.char, width int64, values *float64) C.call_result {
	return onBatch(handle, given, readBatch, func(s *solver, b *batch) error {
		list, err := s.parsed.parse(s.mechanism, C.GoString(names))
		if err != nil {
			return err
		}
		if width != int64(len(list)) {
			return engine.InputErrorf("there is room for %d values of each system, but %d quantities are named", width, len(list))
		}
		if b.onDevice {
			return s.evaluateOnDevice(b, list, values)
		}
		return s.fillRows(b, values, len(list), func(ctx context.Context, part exp4.Batch) ([]float64, error) {
			return s.Evaluate(ctx, part, list)
		})
	})
}

//export goJacobian
func goJacobian(handle uintptr, given *C.exp4_batch, jacobians *float64) C.call_result {
	return onBatch(handle, given, readHostBatch, func(s *solver, b *batch) error {
		size := s.shape().Species + 1
		return s.fillRows(b, jacobians, size*size, s.Jacobian)
	})
}

// fillRows gives the caller a row for each system. It works in parts, so that the library's copy stays small.
func (s *solver) fillRows(b *batch, first *float64, width int, evaluate func(context.Context, exp4.Batch) ([]float64, error)) error {
	const maxValues, minSystems = 1 << 21, 8
	if first == nil && b.count > 0 {
		return engine.InputErrorf("the place for the values is NULL")
	}
	b.notAdvancing()
	values, size := optional(first, b.count*width), min(s.partSize, max(maxValues/width, minSystems))
	return s.inTurn(b, func(ctx context.Context) error {
		for from := 0; from < b.count; from += size {
			part := b.part(s.buffers, from, size).Batch
			rows, err := evaluate(ctx, part)
			if err != nil {
				return err
			}
			copy(values[from*width:], rows)
			b.progress(part.Len())
		}
		return nil
	})
}
