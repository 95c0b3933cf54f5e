//go:build cgo && unix

package main

/*
#cgo LDFLAGS: -lm
#cgo linux LDFLAGS: -ldl -Wl,--wrap=pthread_create
#include <stdlib.h>
#include "verdict.h"
*/
import "C"

import (
	"cmp"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"unsafe"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/mechanism"
)

type openMechanism struct {
	*mechanism.Mechanism
	names, warnings []*C.char
}

type openSolver struct {
	*solver
	device, passedOver *C.char
}

var (
	mechanisms = registry[openMechanism]{kind: "mechanism"}
	solvers    = registry[openSolver]{kind: "solver"}
)

// give stores a result, or its zero on an error, where the caller has asked for it.
func give[T any](place *T, result func() (T, error)) (err error) {
	if place == nil {
		return refuse("the place for the result is NULL")
	}
	*place, err = result()
	return err
}

// ask answers a question about the object behind a handle.
func ask[Object, T any](r *registry[Object], handle uintptr, place *T, answer func(*Object) (T, error)) C.verdict {
	return judge(func() error {
		return give(place, func() (result T, err error) {
			err = r.with(handle, func(object *Object) error {
				result, err = answer(object)
				return err
			})
			return result, err
		})
	})
}

// goGreet is a thread's first call, in which the runtime takes it on.
//
//export goGreet
func goGreet() {}

//export goMechanismOpen
func goMechanismOpen(path, thermo, phase *C.char, handle *C.uintptr_t) C.verdict {
	return judge(func() error {
		return give(handle, func() (C.uintptr_t, error) {
			if C.GoString(path) == "" {
				return 0, refuse("the mechanism's path is NULL or empty")
			}
			m, err := mechanism.Load(C.GoString(path), mechanism.Options{Thermo: C.GoString(thermo), Phase: C.GoString(phase)})
			if err != nil {
				return 0, refuse("%w", err)
			}
			open := &openMechanism{Mechanism: m}
			for _, species := range m.Species {
				open.names = append(open.names, C.CString(species.Name))
			}
			for _, warning := range m.Warnings {
				open.warnings = append(open.warnings, C.CString(warning.String()))
			}
			return C.uintptr_t(mechanisms.add(open)), nil
		})
	})
}

//export goMechanismFree
func goMechanismFree(handle uintptr) C.verdict {
	return judge(func() error {
		return mechanisms.remove(handle, func(m *openMechanism) error {
			for _, text := range slices.Concat(m.names, m.warnings) {
				C.free(unsafe.Pointer(text))
			}
			return nil
		})
	})
}

//export goSpeciesCount
func goSpeciesCount(handle uintptr, count *C.int64_t) C.verdict {
	return ask(&mechanisms, handle, count, func(m *openMechanism) (C.int64_t, error) { return C.int64_t(len(m.names)), nil })
}

//export goSpeciesName
func goSpeciesName(handle uintptr, index int64, name **C.char) C.verdict {
	return ask(&mechanisms, handle, name, func(m *openMechanism) (*C.char, error) { return textAt(m.names, index, "species") })
}

func textAt(texts []*C.char, index int64, kind string) (*C.char, error) {
	if index < 0 || index >= int64(len(texts)) {
		return nil, refuse("the index is not that of one of the mechanism's %d %s", len(texts), kind)
	}
	return texts[index], nil
}

//export goSpeciesIndex
func goSpeciesIndex(handle uintptr, name *C.char, index *C.int64_t) C.verdict {
	return ask(&mechanisms, handle, index, func(m *openMechanism) (C.int64_t, error) {
		k, err := m.SpeciesIndex(C.GoString(name))
		if err != nil {
			return 0, refuse("%w", err)
		}
		return C.int64_t(k), nil
	})
}

//export goWarningCount
func goWarningCount(handle uintptr, count *C.int64_t) C.verdict {
	return ask(&mechanisms, handle, count, func(m *openMechanism) (C.int64_t, error) { return C.int64_t(len(m.warnings)), nil })
}

//export goWarningText
func goWarningText(handle uintptr, index int64, text **C.char) C.verdict {
	return ask(&mechanisms, handle, text, func(m *openMechanism) (*C.char, error) { return textAt(m.warnings, index, "warnings") })
}

//export goAddSitePackages
func goAddSitePackages(folder *C.char) C.verdict {
	return judge(func() error {
		if C.GoString(folder) == "" {
			return refuse("the folder is NULL or empty")
		}
		absolute, err := filepath.Abs(C.GoString(folder))
		if err != nil {
			return refuse("%w", err)
		}
		cuda.AddSitePackages(absolute)
		return nil
	})
}

// goSolverNew works on a thread of the runtime's. The CUDA driver starts threads, which would
// otherwise inherit the caller's core and the signals that it leaves unblocked.
//
//export goSolverNew
func goSolverNew(mechanismHandle uintptr, options *C.exp4_options, handle *C.uintptr_t) C.verdict {
	done := make(chan C.verdict)
	go func() {
		done <- ask(&mechanisms, mechanismHandle, handle, func(m *openMechanism) (C.uintptr_t, error) { return addSolver(m, options) })
	}()
	return <-done
}

func addSolver(m *openMechanism, options *C.exp4_options) (C.uintptr_t, error) {
	o, err := readOptions(options)
	if err = cmp.Or(err, followEnvironment()); err != nil {
		return 0, err
	}
	s, err := newSolver(m.Mechanism, o)
	if err != nil {
		return 0, err
	}
	var reason string
	if err := s.PassedOver(); err != nil {
		reason = err.Error()
	}
	return C.uintptr_t(solvers.add(&openSolver{s, C.CString(s.Device()), C.CString(reason)})), nil
}

//export goSolverFree
func goSolverFree(handle uintptr) C.verdict {
	return judge(func() error {
		return solvers.remove(handle, func(s *openSolver) error {
			defer C.free(unsafe.Pointer(s.device))
			defer C.free(unsafe.Pointer(s.passedOver))
			return s.close()
		})
	})
}

//export goSolverDevice
func goSolverDevice(handle uintptr, description **C.char) C.verdict {
	return ask(&solvers, handle, description, func(s *openSolver) (*C.char, error) { return s.device, nil })
}

//export goSolverPassedOver
func goSolverPassedOver(handle uintptr, reason **C.char) C.verdict {
	return ask(&solvers, handle, reason, func(s *openSolver) (*C.char, error) { return s.passedOver, nil })
}

func onBatch(handle uintptr, given *C.exp4_batch, work func(*solver, *batch) error) C.verdict {
	return judge(func() error {
		return solvers.with(handle, func(s *openSolver) error {
			b, err := readBatch(given, len(s.mechanism.Species))
			if err != nil {
				return err
			}
			return work(s.solver, b)
		})
	})
}

//export goAdvance
func goAdvance(handle uintptr, given *C.exp4_batch, dt float64) C.verdict {
	return onBatch(handle, given, func(s *solver, b *batch) error { return s.advance(b, dt) })
}

//export goIgnite
func goIgnite(handle uintptr, given *C.exp4_batch, definition *C.char, until float64, delays, firstStages *float64) C.verdict {
	return onBatch(handle, given, func(s *solver, b *batch) error {
		if delays == nil && b.count > 0 {
			return refuse("delays is NULL")
		}
		text := cmp.Or(C.GoString(definition), "max-slope:T")
		return s.ignite(b, text, until, optional(delays, b.count), optional(firstStages, b.count))
	})
}

// constants holds the texts that C may keep for ever.
var constants = struct {
	sync.Mutex
	texts map[string]*C.char
}{texts: map[string]*C.char{}}

func constant(text string) *C.char {
	constants.Lock()
	defer constants.Unlock()
	if constants.texts[text] == nil {
		constants.texts[text] = C.CString(text)
	}
	return constants.texts[text]
}

//export goStatusName
func goStatusName(status int32) *C.char { return constant(exp4.Status(status).String()) }

//export goVersion
func goVersion() *C.char {
	if info, ok := debug.ReadBuildInfo(); ok {
		return constant(info.Main.Version)
	}
	return constant("unknown")
}
