//go:build cgo && unix

package main

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

const stopInterval = 20 * time.Millisecond

// limits are the caller's two ways to end a call: a flag, which may be nil, and a time, which may be 0.
type limits struct {
	stop    *int32
	seconds float64
}

func (l limits) reached(start time.Time) bool {
	return l.stop != nil && atomic.LoadInt32(l.stop) != 0 || l.seconds > 0 && time.Since(start).Seconds() > l.seconds
}

// watcher ends the calls of one solver at their limits. A run of small calls shares one timer,
// since setting one can wake a thread, which takes longer than such a call.
type watcher struct {
	mutex   sync.Mutex
	check   func() // of the call in progress
	ticking bool
}

// watch gives a context that ends at the limits. The flag is not read after release.
func (w *watcher) watch(l limits) (ctx context.Context, release func()) {
	if l == (limits{}) {
		return context.Background(), func() {}
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	start := time.Now()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.check = func() {
		if l.reached(start) {
			cancel(errStopped)
		}
	}
	if w.check(); !w.ticking {
		w.ticking = true
		time.AfterFunc(stopInterval, w.tick)
	}
	return ctx, func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.check = nil
		cancel(nil)
	}
}

func (w *watcher) tick() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.ticking = w.check != nil; w.ticking {
		w.check()
		time.AfterFunc(stopInterval, w.tick)
	}
}
