package gpu

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
)

const maxAxes = 16

// viewElements are NumPy's names for the types that compact.cu reads, in the order of its Element.
var viewElements = []string{"float64", "float32", "int64", "int32"}

// View is an array of any shape in a GPU's memory. Its strides count elements, and may be 0 or negative.
type View struct {
	Address        cuda.Pointer
	Shape, Strides []int
	Element        string // one of viewElements
}

// compaction is its namesake in compact.cu.
type compaction struct {
	from, to       cuda.Pointer
	count          int
	shape, strides [maxAxes]int
	axes, element  int32
}

// Arrays brings a program's arrays into the form of a batch, on one device.
type Arrays struct {
	cuda.Device

	turn      sync.Mutex // for the kernel's arguments
	kernel    cuda.Kernel
	arguments cuda.Pointer
}

// NewArrays serves the Python package.
func NewArrays(device cuda.Device) *Arrays { return &Arrays{Device: device} }

// Compact copies a view to adjacent doubles in C's order, after the work on a stream, and waits for that.
func (a *Arrays) Compact(stream uintptr, to cuda.Pointer, from View) error {
	element := slices.Index(viewElements, from.Element)
	if len(from.Shape) > maxAxes || element < 0 {
		return engine.InputErrorf("an array in a GPU's memory has up to %d axes, and holds one of %v", maxAxes, viewElements)
	}
	c := compaction{from: from.Address, to: to, count: 1, axes: int32(len(from.Shape)), element: int32(element)}
	for axis, length := range from.Shape {
		c.shape[axis], c.strides[axis], c.count = length, from.Strides[axis], c.count*length
	}
	if c.count == 0 {
		return nil
	}
	found, err := a.Locate(from.Address)
	if complaint := (extent{address: uintptr(from.Address), element: 4}).complaint(found[0], a.Properties().Ordinal); err != nil || complaint != "" {
		return cmp.Or(err, engine.InputErrorf("an array %s", complaint))
	}
	a.turn.Lock()
	defer a.turn.Unlock()
	if err := a.load(); err != nil {
		return err
	}
	return a.OnStream(stream, func(queue cuda.Queue) error {
		if err := queue.Upload(a.arguments, valueBytes(&c)); err != nil {
			return err
		}
		return queue.Run(a.kernel, blocksFor(a, c.count))
	})
}

func compactSource() (cuda.Source, error) {
	return sourceWith("compact", constant{"MAX_AXES", maxAxes})
}

func (a *Arrays) load() error {
	if a.kernel != nil {
		return nil
	}
	kernels, arguments, err := loadSimpleKernels(a, compactSource, unsafe.Sizeof(compaction{}), "compact")
	if err == nil {
		a.kernel, a.arguments = kernels[0], arguments
	}
	return err
}
