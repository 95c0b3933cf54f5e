//go:build cgo && unix

package main

// #include "result.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/exp4/exp4"
)

var (
	errSystemsFailed = errors.New("systems failed")
	errStopped       = errors.New("the call was stopped")
)

// codeInternal is for the tests, which cannot import C.
const codeInternal = C.EXP4_INTERNAL_ERROR

// resultOf does the work of an exported function, and turns its error or panic into a code and a message.
func resultOf(work func() error) (result C.call_result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = C.call_result{codeInternal, C.CString(fmt.Sprintf("a bug in exp4: %v\n%s", cause, debug.Stack()))}
		}
	}()
	if err := work(); err != nil {
		return C.call_result{codeOf(err), C.CString(err.Error())}
	}
	return C.call_result{}
}

func codeOf(err error) C.int32_t {
	switch {
	case errors.Is(err, errSystemsFailed):
		return C.EXP4_SYSTEMS_FAILED
	case errors.Is(err, exp4.ErrInput):
		return C.EXP4_BAD_INPUT
	case errors.Is(err, errStopped), errors.Is(err, context.Canceled):
		return C.EXP4_STOPPED
	}
	return C.EXP4_DEVICE_ERROR
}
