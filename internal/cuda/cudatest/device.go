//go:build linux && (amd64 || arm64)

package cudatest

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/exp4/exp4/internal/cuda"
)

// The shared memory of an H100.
const (
	sharedPerBlock          = 227 << 10
	sharedPerMultiprocessor = 228 << 10
)

type device struct {
	properties cuda.Properties
	dir        string

	mutex         sync.Mutex
	closed        bool
	free          int
	allocations   map[cuda.Pointer]guarded
	regions       map[cuda.Pointer][]byte // what a copy may reach: the allocations and the symbols
	libraries     []uintptr
	launches      int
	sharedTouched int
}

// Open returns an emulated GPU with the given bytes of memory, which is closed
// when the test ends. It needs g++, as [Need] has it.
func Open(t testing.TB, memory int) cuda.Device {
	t.Helper()
	_, err := exec.LookPath("g++")
	Need(t, "g++", err)
	return closeAtEnd(t, &device{
		properties: cuda.Properties{
			Name: "emulated GPU", Major: 9, Minor: 0, Multiprocessors: 2, TotalMemory: memory,
			SharedPerBlock: sharedPerBlock, SharedPerMultiprocessor: sharedPerMultiprocessor,
		},
		dir:         t.TempDir(),
		free:        memory,
		allocations: map[cuda.Pointer]guarded{},
		regions:     map[cuda.Pointer][]byte{},
	})
}

// do runs f alone, unless the device is closed.
func (d *device) do(f func() error) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return errors.New("the emulated GPU is closed")
	}
	return f()
}

func (d *device) Properties() cuda.Properties { return d.properties }

func (d *device) FreeMemory() (free int, err error) {
	err = d.do(func() error {
		free = d.free
		return nil
	})
	return free, err
}

func (d *device) Alloc(bytes int) (address cuda.Pointer, err error) {
	err = d.do(func() error {
		if bytes < 0 || bytes > d.free {
			return fmt.Errorf("out of memory: %d bytes are asked for and %d are free", bytes, d.free)
		}
		all, err := mapMemory(bytes + 2*guardBytes)
		if err != nil {
			return err
		}
		memory := guarded{all, bytes}
		memory.poison()
		address = addressOf(memory.data())
		d.allocations[address], d.regions[address] = memory, memory.data()
		d.free -= bytes
		return nil
	})
	return address, err
}

func (d *device) Free(address cuda.Pointer) error {
	if address == 0 {
		return nil
	}
	return d.do(func() error {
		memory, ok := d.allocations[address]
		if !ok {
			return fmt.Errorf("%#x is not a live allocation", address)
		}
		delete(d.allocations, address)
		delete(d.regions, address)
		d.free += memory.size
		return memory.release()
	})
}

// access hands f the given bytes, which must lie in one allocation or symbol.
func (d *device) access(address cuda.Pointer, bytes int, f func([]byte)) error {
	if bytes == 0 {
		return nil
	}
	return d.do(func() error {
		for start, memory := range d.regions {
			if address >= start && bytes <= len(memory) && address-start <= cuda.Pointer(len(memory)-bytes) {
				f(memory[address-start:][:bytes])
				return nil
			}
		}
		return fmt.Errorf("out of bounds: %d bytes at %#x are not within an allocation or a symbol", bytes, address)
	})
}

func (d *device) Upload(dst cuda.Pointer, src []byte) error {
	return d.access(dst, len(src), func(memory []byte) { copy(memory, src) })
}

func (d *device) Download(dst []byte, src cuda.Pointer) error {
	return d.access(src, len(dst), func(memory []byte) { copy(dst, memory) })
}

func (d *device) UploadAll(spans []cuda.Span) (err error) {
	for _, s := range spans {
		err = errors.Join(err, d.Upload(s.Address, s.Host))
	}
	return err
}

func (d *device) DownloadAll(spans []cuda.Span) (err error) {
	for _, s := range spans {
		err = errors.Join(err, d.Download(s.Host, s.Address))
	}
	return err
}

func (d *device) OnStream(_ uintptr, work func(cuda.Queue) error) error {
	return work(cuda.OwnStreams{Device: d})
}

func (d *device) Locate(addresses ...cuda.Pointer) ([]cuda.Allocation, error) {
	found := make([]cuda.Allocation, len(addresses))
	return found, d.do(func() error {
		for i, address := range addresses {
			for start, memory := range d.allocations {
				if end := start + cuda.Pointer(memory.size); address >= start && address < end {
					found[i] = cuda.Allocation{OnGPU: true, End: end}
				}
			}
		}
		return nil
	})
}

func (d *device) Close() (err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, memory := range d.allocations {
		err = errors.Join(err, memory.release())
	}
	for _, library := range d.libraries {
		err = errors.Join(err, purego.Dlclose(library))
	}
	d.closed, d.allocations, d.libraries = true, nil, nil
	return err
}

func (d *device) touched() (shared int, allocations map[cuda.Pointer]int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	allocations = map[cuda.Pointer]int{}
	for address, memory := range d.allocations {
		allocations[address] = memory.touched()
	}
	return d.sharedTouched, allocations
}
