//go:build cgo && unix

package main

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/exp4/exp4/internal/engine"
)

// lastHandle only grows, so that a freed handle, or one of another kind, is never taken for a live one.
var lastHandle atomic.Uintptr

// registry holds the objects of one kind that C has a handle to.
type registry[T io.Closer] struct {
	kind    string
	objects sync.Map
}

func (r *registry[T]) add(object T) uintptr {
	handle := lastHandle.Add(16) // aligned, like the pointer that it passes for
	r.objects.Store(handle, object)
	return handle
}

func (r *registry[T]) find(handle uintptr) (none T, err error) {
	object, live := r.objects.Load(handle)
	if !live {
		return none, r.unknown(handle)
	}
	return object.(T), nil
}

func (r *registry[T]) free(handle uintptr) error {
	if handle == 0 {
		return nil
	}
	object, live := r.objects.LoadAndDelete(handle)
	if !live {
		return r.unknown(handle)
	}
	return object.(T).Close()
}

func (r *registry[T]) unknown(handle uintptr) error {
	if handle == 0 {
		return engine.InputErrorf("the %s is NULL", r.kind)
	}
	return engine.InputErrorf("the %s has been freed, or never was one", r.kind)
}
