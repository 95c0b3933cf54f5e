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
	// in and out have an equal part for each system, and whole is the same for all.
	in, out, whole []byte
}

func forAll[T any](address *cuda.Pointer, values []T) buffer {
	return buffer{address: address, bytes: len(bytesOf(values)), whole: bytesOf(values)}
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

// placed is the buffers of a chunk on a device.
type placed struct {
	device  cuda.Device
	buffers []buffer
	systems int
}

// place lays out a chunk's buffers, and uploads those that its systems have in common.
func (a *arena) place(buffers []buffer, systems int) (placed, error) {
	if err := a.reserve(totalBytes(buffers)); err != nil {
		return placed{}, err
	}
	for i, b := range buffers {
		if b.bytes > 0 {
			*b.address = a.address + cuda.Pointer(totalBytes(buffers[:i]))
		}
		if len(b.whole) > 0 {
			if err := a.device.Upload(*b.address, b.whole); err != nil {
				return placed{}, err
			}
		}
	}
	return placed{a.device, buffers, systems}, nil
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

// upload copies the input of the systems from one index up to another.
func (p placed) upload(from, to int) error {
	return p.device.UploadAll(p.spans(from, to, func(b buffer) []byte { return b.in }))
}

// download copies their output.
func (p placed) download(from, to int) error {
	return p.device.DownloadAll(p.spans(from, to, func(b buffer) []byte { return b.out }))
}

func (p placed) spans(from, to int, side func(buffer) []byte) (spans []cuda.Span) {
	for _, b := range p.buffers {
		if width := len(side(b)) / p.systems; width > 0 && from < to {
			spans = append(spans, cuda.Span{Address: *b.address + cuda.Pointer(from*width), Host: side(b)[from*width : to*width]})
		}
	}
	return spans
}
