//go:build linux && (amd64 || arm64)

package cudatest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"syscall"
	"unsafe"

	"github.com/exp4/exp4/internal/cuda"
)

const (
	// poison is a signalling NaN, so that whatever is computed from it is a NaN
	// too, but another one. Its halves are alike, and far too large for an index.
	poison     = 0x7ff4dead7ff4dead
	guardBytes = 16 << 10
)

var poisonPage = bytes.Repeat(binary.LittleEndian.AppendUint64(nil, poison), 512)

// guarded is size bytes of memory with at least guardBytes on either side.
type guarded struct {
	all  []byte
	size int
}

func mapMemory(bytes int) ([]byte, error) {
	return syscall.Mmap(-1, 0, bytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
}

// memoryAt views memory that Go does not manage.
func memoryAt(address uintptr, bytes int) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), bytes)
}

func addressOf(memory []byte) cuda.Pointer {
	return cuda.Pointer(uintptr(unsafe.Pointer(unsafe.SliceData(memory))))
}

func (g guarded) data() []byte { return g.all[guardBytes:][:g.size] }

func (g guarded) poison() {
	for done := 0; done < len(g.all); {
		done += copy(g.all[done:], poisonPage)
	}
}

// lastWritten returns the offset of the last byte in all[from:to] that is not
// poison, or −1.
func (g guarded) lastWritten(from, to int) int {
	for to > from {
		start := max(from, (to-1)/len(poisonPage)*len(poisonPage))
		got, want := g.all[start:to], poisonPage[start%len(poisonPage):][:to-start]
		if !bytes.Equal(got, want) {
			i := len(got) - 1
			for got[i] == want[i] {
				i--
			}
			return start + i
		}
		to = start
	}
	return -1
}

func (g guarded) touched() int {
	last := g.lastWritten(guardBytes, guardBytes+g.size)
	if last < 0 {
		return 0
	}
	// The last bytes of a number may happen to equal the poison.
	return min(g.size, (last-guardBytes)/4*4+4)
}

func (g guarded) check(what string) error {
	last := max(g.lastWritten(0, guardBytes), g.lastWritten(guardBytes+g.size, len(g.all)))
	if last >= 0 {
		return fmt.Errorf("out of bounds: byte %d was written in %s of %d bytes", last-guardBytes, what, g.size)
	}
	return nil
}

func (g guarded) release() error {
	return errors.Join(g.check("an allocation"), syscall.Munmap(g.all))
}
