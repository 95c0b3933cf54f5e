package cuda

import (
	"runtime"
	"unsafe"
)

// pointerAttributes has a field for each of those that Locate asks for.
type pointerAttributes struct {
	context, start, size uint64
	memoryType, ordinal  int32
}

// Locate asks for all attributes at once. That call, unlike the one for a single attribute, takes any address.
func (d *device) Locate(addresses ...Pointer) ([]Allocation, error) {
	all, found := make([]Allocation, len(addresses)), new(pointerAttributes)
	attributes := []int32{pointerContext, pointerRangeStart, pointerRangeSize, pointerMemoryType, pointerOrdinal}
	places := []unsafe.Pointer{
		unsafe.Pointer(&found.context), unsafe.Pointer(&found.start), unsafe.Pointer(&found.size),
		unsafe.Pointer(&found.memoryType), unsafe.Pointer(&found.ordinal),
	}
	var pinner runtime.Pinner
	pinner.Pin(found)
	defer pinner.Unpin()
	return all, d.share(func() error {
		for i, address := range addresses {
			*found = pointerAttributes{}
			if err := d.check("cuPointerGetAttributes", d.pointerGetAttributes(uint32(len(attributes)), attributes, places, address)); err != nil {
				return err
			}
			mapped := found.context == 0
			foreign := !mapped && handle(found.context) != d.context
			all[i] = Allocation{found.memoryType == memoryOfDevice, int(found.ordinal), foreign, mapped, Pointer(found.start + found.size)}
		}
		return nil
	})
}
