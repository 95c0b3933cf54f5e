//go:build cgo && unix

package main

import (
	"sync"
	"sync/atomic"
)

// lastHandle only grows, so that a freed handle, or one of another kind, is never taken for a live one.
var lastHandle atomic.Uintptr

// registry holds the objects of one kind that C has a handle to.
type registry[T any] struct {
	kind    string
	objects sync.Map
}

func (r *registry[T]) add(object *T) uintptr {
	handle := lastHandle.Add(16) // aligned, like the pointer that it passes for
	r.objects.Store(handle, object)
	return handle
}

// with does some work on the object behind a handle.
func (r *registry[T]) with(handle uintptr, work func(*T) error) error {
	object, live := r.objects.Load(handle)
	if !live {
		return r.unknown(handle)
	}
	return work(object.(*T))
}

func (r *registry[T]) remove(handle uintptr, release func(*T) error) error {
	if handle == 0 {
		return nil
	}
	object, live := r.objects.LoadAndDelete(handle)
	if !live {
		return r.unknown(handle)
	}
	return release(object.(*T))
}

func (r *registry[T]) unknown(handle uintptr) error {
	if handle == 0 {
		return refuse("the %s is NULL", r.kind)
	}
	return refuse("the %s has been freed, or never was one", r.kind)
}
