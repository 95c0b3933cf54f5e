package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
)

var errClosed = errors.New("the GPU is closed")

// device is a GPU, used through its primary context.
type device struct {
	*driver
	id         int32
	properties Properties
	compiler   *compiler

	mutex   sync.RWMutex // copies and launches share it
	context handle       // zero once closed
	// Other users of the primary context may outlive this one, so what it has
	// taken is released piece by piece.
	allocations      map[Pointer]bool
	modules, streams []handle

	copying     sync.Mutex // guards the streams and the copiers while the mutex is shared
	idleCopiers [pools][]*copier
}

// do runs f alone, with the device's context current.
func (d *device) do(f func() error) error { return d.withLock(&d.mutex, f) }

// share is do for what may overlap: copies and launches.
func (d *device) share(f func() error) error { return d.withLock(d.mutex.RLocker(), f) }

func (d *device) withLock(lock sync.Locker, f func() error) error {
	lock.Lock()
	defer lock.Unlock()
	if d.context == 0 {
		return errClosed
	}
	return d.inContext(f)
}

// inContext locks the goroutine to its OS thread, since a context is current to one. That
// thread may be a host program's, so it gets its own context back.
func (d *device) inContext(f func() error) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.check("cuCtxPushCurrent", d.ctxPushCurrent(d.context)); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, d.check("cuCtxPopCurrent", d.ctxPopCurrent(new(handle)))) }()
	return f()
}

// call makes one checked call within the device's context.
func (d *device) call(name string, f func() result) error {
	return d.do(func() error { return d.check(name, f()) })
}

// newStream makes a stream that neither waits for the legacy default stream nor holds it up.
func (d *device) newStream() (stream handle, err error) {
	if err := d.check("cuStreamCreate", d.streamCreate(&stream, streamNonBlocking)); err != nil {
		return 0, err
	}
	d.streams = append(d.streams, stream)
	return stream, nil
}

func (d *device) Properties() Properties { return d.properties }

func (d *device) memory() (free, total int, err error) {
	err = d.call("cuMemGetInfo", func() result { return d.memGetInfo(&free, &total) })
	return free, total, err
}

func (d *device) FreeMemory() (int, error) {
	free, _, err := d.memory()
	return free, err
}

func (d *device) Alloc(bytes int) (address Pointer, err error) {
	err = d.do(func() error {
		// The driver refuses an empty allocation.
		if err := d.check("cuMemAlloc", d.memAlloc(&address, cmp.Or(bytes, 1))); err != nil {
			return fmt.Errorf("allocating %d bytes on the GPU: %w", bytes, err)
		}
		d.allocations[address] = true
		return nil
	})
	return address, err
}

func (d *device) Free(address Pointer) error {
	if address == 0 {
		return nil
	}
	return d.call("cuMemFree", func() result {
		delete(d.allocations, address)
		return d.memFree(address)
	})
}

func (d *device) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.context == 0 {
		return nil
	}
	err := d.inContext(func() (first error) {
		// After a kernel's fault every call fails alike, so one error says it all.
		for address := range d.allocations {
			first = cmp.Or(first, d.check("cuMemFree", d.memFree(address)))
		}
		for _, c := range slices.Concat(d.idleCopiers[:]...) {
			if c.locked != nil {
				first = cmp.Or(first, d.check("cuMemFreeHost", d.memFreeHost(&c.locked[0])))
			}
		}
		for _, stream := range d.streams {
			first = cmp.Or(first, d.check("cuStreamDestroy", d.streamDestroy(stream)))
		}
		for _, module := range d.modules {
			first = cmp.Or(first, d.check("cuModuleUnload", d.moduleUnload(module)))
		}
		return first
	})
	d.context, d.allocations, d.modules, d.streams, d.idleCopiers = 0, nil, nil, nil, [pools][]*copier{}
	return cmp.Or(err, d.check("cuDevicePrimaryCtxRelease", d.primaryCtxRelease(d.id)))
}
