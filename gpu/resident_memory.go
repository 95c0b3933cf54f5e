package gpu

import (
	"fmt"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
)

// extent is the memory of one of a program's arrays.
type extent struct {
	name             string
	address          uintptr
	entries, element int // the latter in bytes
}

// extents starts with that of T.
func (b *backend) extents(j *engine.DeviceJob) []extent {
	all := make([]extent, 0, len(j.Inputs)+len(j.Outputs)+3)
	add := func(e extent) {
		if e.address != 0 && e.entries != 0 {
			all = append(all, e)
		}
	}
	for _, a := range j.Inputs {
		add(extent{a.Name, a.Address, a.Span(), 8})
	}
	add(extent{"status", j.Status, j.Count, 4})
	add(extent{"steps", j.Steps, j.Count, 4})
	add(extent{"rejected", j.Rejected, j.Count, 4})
	for _, c := range deviceColumns[len(packedColumns):] {
		add(extent{c.Name, j.Outputs[c.Name], j.Count * c.Width(b.shape(&j.Job)), 8})
	}
	return all
}

func (b *backend) shape(j *engine.Job) engine.Shape {
	return engine.Shape{Species: b.tables.Species, Reactions: b.tables.ReactionCount, Samples: len(j.SampleTimes), Quantities: len(j.Quantities)}
}

// holder finds the worker whose GPU has all of a job's arrays. A kernel that met any other
// address would fault, and take the program's whole context with it.
func (b *backend) holder(j *engine.DeviceJob) (*worker, error) {
	w, extents := b.workers[0], b.extents(j)
	addresses := make([]cuda.Pointer, len(extents))
	for i, e := range extents {
		addresses[i] = cuda.Pointer(e.address)
	}
	found, err := w.device.Locate(addresses...)
	if on := b.workerOn(found[0].Ordinal); err == nil && found[0].OnGPU && on != nil && on != w {
		w = on
		found, err = w.device.Locate(addresses...)
	}
	if err != nil {
		return nil, err
	}
	for i, e := range extents {
		if err := e.follow(w.device, &found[i]); err != nil {
			return nil, err
		}
		if complaint := e.complaint(found[i], w.device.Properties().Ordinal); complaint != "" {
			return nil, engine.InputErrorf("%s %s", e.name, complaint)
		}
	}
	return w, nil
}

func (b *backend) workerOn(ordinal int) *worker {
	for _, w := range b.workers {
		if w.device.Properties().Ordinal == ordinal {
			return w
		}
	}
	return nil
}

func (e extent) end() cuda.Pointer {
	return cuda.Pointer(e.address) + cuda.Pointer(e.entries*e.element)
}

// follow lets mapped memory reach as far as the array, if that ends in more of the same.
func (e extent) follow(device cuda.Device, found *cuda.Allocation) error {
	if !found.OnGPU || !found.Mapped || e.end() <= found.End {
		return nil
	}
	last, err := device.Locate(e.end() - 1)
	if err == nil && last[0].OnGPU && last[0].Mapped && last[0].Ordinal == found.Ordinal {
		found.End = e.end()
	}
	return err
}

// complaint says why a GPU cannot use the array, which was found in some allocation. It is empty if it can.
func (e extent) complaint(found cuda.Allocation, ordinal int) string {
	switch end := e.end(); {
	case !found.OnGPU:
		return "is not in a GPU's memory"
	case found.Ordinal != ordinal:
		return fmt.Sprintf("is in the memory of gpu:%d, but the call runs on gpu:%d", found.Ordinal, ordinal)
	case found.Foreign:
		return "belongs to a CUDA context other than the primary one"
	case e.address%uintptr(e.element) != 0:
		return fmt.Sprintf("is not aligned to %d bytes", e.element)
	case end > found.End:
		return fmt.Sprintf("ends %d bytes past its allocation", end-found.End)
	}
	return ""
}
