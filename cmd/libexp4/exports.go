//go:build cgo && unix

package main

/*
#cgo LDFLAGS: -lm
#cgo linux LDFLAGS: -ldl -Wl,--wrap=pthread_create
#include <stdlib.h>
#include "result.h"
*/
import "C"

import (
	"cmp"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"unsafe"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

type openMechanism struct {
	*mechanism.Mechanism
	names, equations, warnings []*C.char
	parsed                     quantityCache
}

func (m *openMechanism) Close() error {
	for _, text := range slices.Concat(m.names, m.equations, m.warnings) {
		C.free(unsafe.Pointer(text))
	}
	return nil
}

var (
	mechanisms = registry[*openMechanism]{kind: "mechanism"}
	solvers    = registry[*solver]{kind: "solver"}
)

// output stores a value, or its zero on an error, where the caller has asked for it.
func output[T any](place *T, value func() (T, error)) C.call_result {
	return resultOf(func() (err error) {
		if place == nil {
			return engine.InputErrorf("the place for the result is NULL")
		}
		*place, err = value()
		return err
	})
}

// query is output for a value that comes from the object behind a handle.
func query[Object io.Closer, T any](r *registry[Object], handle uintptr, place *T, value func(Object) (T, error)) C.call_result {
	return output(place, func() (none T, err error) {
		object, err := r.find(handle)
		if err != nil {
			return none, err
		}
		return value(object)
	})
}

// goAttachThread is a thread's first call, in which the runtime takes it on.
//
//export goAttachThread
func goAttachThread() {}

//export goMechanismOpen
func goMechanismOpen(path, thermo, phase *C.char, handle *C.uintptr_t) C.call_result {
	return output(handle, func() (C.uintptr_t, error) {
		if C.GoString(path) == "" {
			return 0, engine.InputErrorf("the mechanism's path is NULL or empty")
		}
		m, _, err := exp4.LoadMechanism(C.GoString(path), mechanism.Options{Thermo: C.GoString(thermo), Phase: C.GoString(phase)})
		if err != nil {
			return 0, engine.InputErrorf("%v", err)
		}
		open := &openMechanism{Mechanism: m}
		for _, species := range m.Species {
			open.names = append(open.names, C.CString(species.Name))
		}
		for _, reaction := range m.Reactions {
			open.equations = append(open.equations, C.CString(reaction.Equation))
		}
		for _, warning := range m.Warnings {
			open.warnings = append(open.warnings, C.CString(warning.String()))
		}
		return C.uintptr_t(mechanisms.add(open)), nil
	})
}

//export goMechanismFree
func goMechanismFree(handle uintptr) C.call_result {
	return resultOf(func() error { return mechanisms.free(handle) })
}

//export goSpeciesCount
func goSpeciesCount(handle uintptr, count *C.int64_t) C.call_result {
	return query(&mechanisms, handle, count, func(m *openMechanism) (C.int64_t, error) { return C.int64_t(len(m.names)), nil })
}

//export goSpeciesName
func goSpeciesName(handle uintptr, index int64, name **C.char) C.call_result {
	return query(&mechanisms, handle, name, func(m *openMechanism) (*C.char, error) { return textAt(m.names, index, "species") })
}

func textAt(texts []*C.char, index int64, kind string) (*C.char, error) {
	if index < 0 || index >= int64(len(texts)) {
		return nil, engine.InputErrorf("the index is not that of one of the mechanism's %d %s", len(texts), kind)
	}
	return texts[index], nil
}

//export goSpeciesIndex
func goSpeciesIndex(handle uintptr, name *C.char, index *C.int64_t) C.call_result {
	return query(&mechanisms, handle, index, func(m *openMechanism) (C.int64_t, error) {
		k, err := m.SpeciesIndex(C.GoString(name))
		if err != nil {
			return 0, engine.InputErrorf("%v", err)
		}
		return C.int64_t(k), nil
	})
}

//export goMolecularWeights
func goMolecularWeights(handle uintptr, weights *float64) C.call_result {
	return query(&mechanisms, handle, weights, func(m *openMechanism) (float64, error) {
		all := unsafe.Slice(weights, len(m.Species))
		for k, species := range m.Species {
			all[k] = species.Weight
		}
		return all[0], nil
	})
}

//export goReactionCount
func goReactionCount(handle uintptr, count *C.int64_t) C.call_result {
	return query(&mechanisms, handle, count, func(m *openMechanism) (C.int64_t, error) { return C.int64_t(len(m.equations)), nil })
}

//export goReactionEquation
func goReactionEquation(handle uintptr, index int64, equation **C.char) C.call_result {
	return query(&mechanisms, handle, equation, func(m *openMechanism) (*C.char, error) { return textAt(m.equations, index, "reactions") })
}

//export goWarningCount
func goWarningCount(handle uintptr, count *C.int64_t) C.call_result {
	return query(&mechanisms, handle, count, func(m *openMechanism) (C.int64_t, error) { return C.int64_t(len(m.warnings)), nil })
}

//export goWarningText
func goWarningText(handle uintptr, index int64, text **C.char) C.call_result {
	return query(&mechanisms, handle, text, func(m *openMechanism) (*C.char, error) { return textAt(m.warnings, index, "warnings") })
}

//export goAddSitePackages
func goAddSitePackages(folder *C.char) C.call_result {
	return resultOf(func() error {
		if C.GoString(folder) == "" {
			return engine.InputErrorf("the folder is NULL or empty")
		}
		absolute, err := filepath.Abs(C.GoString(folder))
		if err != nil {
			return engine.InputErrorf("%v", err)
		}
		cuda.AddSitePackages(absolute)
		return nil
	})
}

// onOwnThread does work that may start the CUDA driver on a thread of the runtime's. The driver's
// threads would otherwise inherit the caller's core and the signals that it leaves unblocked.
func onOwnThread[T any](work func() T) T {
	done := make(chan T)
	go func() { done <- work() }()
	return <-done
}

//export goGPUCount
func goGPUCount(count *C.int64_t) C.call_result {
	return onOwnThread(func() C.call_result {
		return output(count, func() (C.int64_t, error) {
			gpus, _ := cuda.Count() // a solver says why there are none
			return C.int64_t(gpus), nil
		})
	})
}

//export goSolverNew
func goSolverNew(mechanismHandle uintptr, options *C.exp4_options, handle *C.uintptr_t) C.call_result {
	return onOwnThread(func() C.call_result {
		return query(&mechanisms, mechanismHandle, handle, func(m *openMechanism) (C.uintptr_t, error) { return addSolver(m, options) })
	})
}

func addSolver(m *openMechanism, options *C.exp4_options) (C.uintptr_t, error) {
	o, err := readOptions(options, len(m.Reactions))
	if err = cmp.Or(err, followEnvironment()); err != nil {
		return 0, err
	}
	s, err := newSolver(m.Mechanism, o)
	if err != nil {
		return 0, err
	}
	return C.uintptr_t(solvers.add(s)), nil
}

//export goSolverFree
func goSolverFree(handle uintptr) C.call_result {
	return resultOf(func() error { return solvers.free(handle) })
}

//export goSolverDevice
func goSolverDevice(handle uintptr, description **C.char) C.call_result {
	return query(&solvers, handle, description, func(s *solver) (*C.char, error) { return intern(s.Device()), nil })
}

//export goSolverPassedOver
func goSolverPassedOver(handle uintptr, reason **C.char) C.call_result {
	return query(&solvers, handle, reason, func(s *solver) (*C.char, error) {
		if cause := s.PassedOver(); cause != nil {
			return intern(cause.Error()), nil
		}
		return intern(""), nil
	})
}

// batchReader is readBatch or readHostBatch.
type batchReader func(*C.exp4_batch, engine.Shape) (*batch, error)

func onBatch(handle uintptr, given *C.exp4_batch, read batchReader, work func(*solver, *batch) error) C.call_result {
	return resultOf(func() error {
		s, err := solvers.find(handle)
		if err != nil {
			return err
		}
		b, err := read(given, s.shape())
		if err != nil {
			return err
		}
		if b.wantsDiagnostics() && !s.diagnoses {
			return engine.InputErrorf("element_drift, energy_drift and lowest_Y need a solver with the option diagnostics")
		}
		return b.withLog(func() error { return work(s, b) })
	})
}

//export goAdvance
func goAdvance(handle uintptr, given *C.exp4_batch, dt float64) C.call_result {
	return onBatch(handle, given, readBatch, func(s *solver, b *batch) error { return s.advance(b, dt) })
}

//export goIgnite
func goIgnite(handle uintptr, given *C.exp4_batch, definition *C.char, until float64, delays, firstStages *float64) C.call_result {
	return onBatch(handle, given, readHostBatch, func(s *solver, b *batch) error {
		if delays == nil && b.count > 0 {
			return engine.InputErrorf("delays is NULL")
		}
		b.delays, b.firstStages = optional(delays, b.count), optional(firstStages, b.count)
		return s.ignite(b, cmp.Or(C.GoString(definition), "max-slope:T"), until)
	})
}

// interned holds the few texts that C may keep for ever.
var interned = struct {
	sync.Mutex
	texts map[string]*C.char
}{texts: map[string]*C.char{}}

func intern(text string) *C.char {
	interned.Lock()
	defer interned.Unlock()
	if interned.texts[text] == nil {
		interned.texts[text] = C.CString(text)
	}
	return interned.texts[text]
}

//export goStatusName
func goStatusName(status int32) *C.char { return intern(exp4.Status(status).String()) }

//export goVersion
func goVersion() *C.char {
	if info, ok := debug.ReadBuildInfo(); ok {
		return intern(info.Main.Version)
	}
	return intern("unknown")
}
