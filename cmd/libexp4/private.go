//go:build cgo && unix

package main

// #include "private.h"
// #include "result.h"
import "C"

import (
	"cmp"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// request is a call of exp4_private_call.
type request struct {
	in, out   arrays
	mechanism *mechanism.Mechanism
	solver    *solver
	batch     *batch
}

// tasks are what the Python package can ask for. Each turns named arrays into a call of the Go API, and its result into others.
var tasks = map[string]func(request) error{
	// These need nothing.
	"devices":  listDevices,
	"structs":  describeStructs,
	"allocate": onGPU(allocate),
	"release":  onGPU(release),
	"upload":   onGPU(upload),
	"download": onGPU(download),
	"compact":  onGPU(compact),
	// These need a mechanism.
	"describe":           describeMechanism,
	"collision_excesses": listCollisionExcesses,
	"net_coefficients":   listNetCoefficients,
	"mix":                mix,
	"convert":            convertFractions,
	// These need a solver and a batch.
	"delay_gradients": findDelayGradients,
	"state_gradients": findStateGradients,
	"sensitivity":     studying(findSensitivities),
	"uncertainty":     studying(findUncertainties),
	"accuracy":        studying(measureAccuracy),
	"validate":        studying(validate),
	"equilibrate":     equilibrate,
	"stir":            stir,
	"extinction":      findExtinction,
	"flow":            flow,
	"flow_steps":      followFlow,
}

//export goPrivateCall
func goPrivateCall(solverHandle uintptr, given *C.exp4_batch, mechanismHandle uintptr, task *C.char, arguments *C.exp4_private_array, results **C.exp4_private_array) C.call_result {
	return onOwnThread(func() C.call_result {
		return output(results, func() (*C.exp4_private_array, error) {
			work, known := tasks[C.GoString(task)]
			if !known {
				return nil, engine.InputErrorf("there is no task %q", C.GoString(task))
			}
			r := request{in: readArrays(arguments), out: arrays{}}
			if err := cmp.Or(r.findMechanism(mechanismHandle), r.findSolver(solverHandle, given)); err != nil {
				return nil, err
			}
			if err := work(r); err != nil {
				return nil, err
			}
			return r.out.toC(), nil
		})
	})
}

func (r *request) findMechanism(handle uintptr) error {
	if handle == 0 {
		return nil
	}
	open, err := mechanisms.find(handle)
	if err == nil {
		r.mechanism = open.Mechanism
	}
	return err
}

func (r *request) findSolver(handle uintptr, given *C.exp4_batch) (err error) {
	if handle == 0 {
		return nil
	}
	if r.solver, err = solvers.find(handle); err != nil {
		return err
	}
	r.mechanism = r.solver.mechanism
	r.batch, err = readHostBatch(given, r.solver.shape())
	return err
}
