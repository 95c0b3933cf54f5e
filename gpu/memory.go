package gpu

import (
	"github.com/exp4/exp4/internal/cuda"
)

// alignment of each buffer in an arena, in bytes.
const alignment = 256

// buffer is a part of an arena.
type buffer struct {
	address *cuda.Pointer // set to its place, or left null if it is empty
	bytes   int
	// in is uploaded before the first launch, and out downloaded after the last.
	in, out []byte
}

func input[T any](address *cuda.Pointer, values []T) buffer {
	return buffer{address: address, bytes: len(bytesOf(values)), in: bytesOf(values)}
}

func output[T any](address *cuda.Pointer, values []T) buffer {
	return buffer{address: address, bytes: len(bytesOf(values)), out: bytesOf(values)}
}

func totalBytes(buffers []buffer) (total int) {
	for _, b := range buffers {
		total += ceilDiv(b.bytes, alignment) * alignment
	}
	return total
}

// arena is one allocation that is kept from job to job, and grows when it must.
type arena struct {
	device  cuda.Device
	address cuda.Pointer
	bytes   int
}

// room is how large the arena may be. It leaves a quarter of the free memory to
// the kernel's stacks and to others.
func (a *arena) room() (int, error) {
	free, err := a.device.FreeMemory()
	return (a.bytes + free) / 4 * 3, err
}

// fill places the buffers from base on, and uploads their inputs.
func (a *arena) fill(base cuda.Pointer, buffers []buffer) error {
	for i, b := range buffers {
		if b.bytes > 0 {
			*b.address = base + cuda.Pointer(totalBytes(buffers[:i]))
		}
		if len(b.in) > 0 {
			if err := a.device.Upload(*b.address, b.in); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *arena) reserve(bytes int) (err error) {
	if bytes <= a.bytes {
		return nil
	}
	if a.bytes > 0 {
		a.bytes = 0
		if err := a.device.Free(a.address); err != nil {
			return err
		}
	}
	if a.address, err = a.device.Alloc(bytes); err == nil {
		a.bytes = bytes
	}
	return err
}

func (a *arena) collect(buffers []buffer) error {
	for _, b := range buffers {
		if len(b.out) > 0 {
			if err := a.device.Download(b.out, *b.address); err != nil {
				return err
			}
		}
	}
	return nil
}
