//go:build cgo && unix

package main

// #include "verdict.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/exp4/exp4"
)

// coded is an error that says which code of exp4.h it calls for.
type coded struct {
	code int32
	error
}

const (
	codeSystemsFailed = C.EXP4_SYSTEMS_FAILED
	codeBadInput      = C.EXP4_BAD_INPUT
	codeDevice        = C.EXP4_DEVICE_ERROR
	codeStopped       = C.EXP4_STOPPED
	codeInternal      = C.EXP4_INTERNAL_ERROR
)

func refuse(format string, args ...any) error {
	return coded{codeBadInput, fmt.Errorf(format, args...)}
}

// judge does the work of an exported function, and lets no panic out.
func judge(work func() error) (v C.verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			v = C.verdict{codeInternal, C.CString(fmt.Sprintf("a bug in exp4: %v\n%s", cause, debug.Stack()))}
		}
	}()
	if err := work(); err != nil {
		return C.verdict{C.int32_t(codeOf(err)), C.CString(err.Error())}
	}
	return C.verdict{}
}

func codeOf(err error) int32 {
	var known coded
	switch {
	case errors.As(err, &known):
		return known.code
	case errors.Is(err, exp4.ErrInput):
		return codeBadInput
	case errors.Is(err, errStopped), errors.Is(err, context.Canceled):
		return codeStopped
	}
	return codeDevice
}
