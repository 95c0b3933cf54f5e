//go:build cgo && unix

package main

// #include "exp4.h"
import "C"

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/engine"
)

// The sizes of the structs in the first release. They stay as they are when a field is added.
const firstOptionsSize, firstBatchSize = 56, 120

// maxStructSize tells a size that was never set from that of a later release.
const maxStructSize = 1024

// readSized copies a struct that starts with its size. The fields that an older program lacks
// are zero, and those that only a newer one knows must be.
func readSized[T any](given *T, name string, firstSize int64) (known T, err error) {
	size := *(*int64)(unsafe.Pointer(given))
	if size < firstSize || size > maxStructSize || size%8 != 0 {
		return known, engine.InputErrorf("%s.size is %d: set it to sizeof(%[1]s)", name, size)
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(given)), size)
	copied := copy(unsafe.Slice((*byte)(unsafe.Pointer(&known)), unsafe.Sizeof(known)), bytes)
	if slices.ContainsFunc(bytes[copied:], func(b byte) bool { return b != 0 }) {
		return known, engine.InputErrorf("%s sets a field that this library is too old to know", name)
	}
	return known, nil
}

func readOptions(given *C.exp4_options, reactions int) (exp4.Options, error) {
	if given == nil {
		return exp4.Options{}, nil
	}
	o, err := readSized(given, "exp4_options", firstOptionsSize)
	if err != nil {
		return exp4.Options{}, err
	}
	if o.reactor != C.EXP4_CONSTANT_PRESSURE && o.reactor != C.EXP4_CONSTANT_VOLUME {
		return exp4.Options{}, engine.InputErrorf("unknown reactor %d", o.reactor)
	}
	if o.volume_points < 0 || o.volume_points > math.MaxInt32 || (o.volume_points > 0) != (o.volume_history != nil) {
		return exp4.Options{}, engine.InputErrorf("the volume history needs its points and their number; in Fortran, its shape is (2, points)")
	}
	var multipliers []exp4.Multiplier
	for reaction, factor := range optional((*float64)(o.common_factors), reactions) {
		multipliers = append(multipliers, exp4.Multiplier{Reaction: reaction, Factor: factor})
	}
	var history []exp4.VolumePoint
	for point := range slices.Chunk(optional((*float64)(o.volume_history), 2*int(o.volume_points)), 2) {
		history = append(history, exp4.VolumePoint{Time: point[0], V: point[1]})
	}
	return exp4.Options{
		Device: C.GoString(o.device), Threads: int(o.threads), Method: exp4.Method(o.method), Reactor: exp4.Reactor(o.reactor),
		Isothermal: o.isothermal != 0, RTol: float64(o.rtol), ATol: float64(o.atol), MaxSteps: int(o.max_steps),
		VolumeHistory: history, PressureRise: float64(o.pressure_rise), Multipliers: multipliers, Diagnostics: o.diagnostics != 0,
		HeatLoss: float64(o.heat_loss), WallTemperature: float64(o.wall_temperature),
	}, nil
}

// readHostBatch is readBatch for the calls that cannot work on a GPU's memory.
func readHostBatch(given *C.exp4_batch, shape engine.Shape) (*batch, error) {
	b, err := readBatch(given, shape)
	if err == nil && b.onDevice {
		return nil, engine.InputErrorf("states in a GPU's memory can only be advanced, sampled at given times, or evaluated")
	}
	return b, err
}

func readBatch(given *C.exp4_batch, shape engine.Shape) (*batch, error) {
	if given == nil {
		return nil, engine.InputErrorf("the batch is NULL")
	}
	c, err := readSized(given, "exp4_batch", firstBatchSize)
	if err = cmp.Or(err, checkBatch(&c, shape)); err != nil {
		return nil, err
	}
	count := int(c.count)
	b := &batch{
		count:        count,
		stepSizes:    optional((*float64)(c.step_sizes), count),
		status:       optional((*int32)(c.status), count),
		steps:        optional((*int32)(c.steps), count),
		rejected:     optional((*int32)(c.rejected), count),
		elementDrift: optional((*float64)(c.element_drift), count),
		energyDrift:  optional((*float64)(c.energy_drift), count),
		lowestY:      optional((*float64)(c.lowest_Y), count),
		logPlace:     unsafe.Pointer(c.log),
		logged:       optional((*int32)(c.logged), count),
		finished:     (*int64)(c.finished),
		limits:       limits{(*int32)(c.stop), float64(c.time_limit)},
		onDevice:     c.on_device != 0,
		stream:       uintptr(c.stream),
	}
	if count > 0 {
		b.inputs = inputFields(reflect.ValueOf(&c).Elem(), count, shape)
	}
	err = b.check()
	if count > 0 && c.common_factors != nil { // each system reads the same row
		b.inputs = append(b.inputs, newField("factors", (*float64)(c.common_factors), count, shape.Reactions, 0, 1))
	}
	return b, err
}

func checkBatch(c *C.exp4_batch, shape engine.Shape) error {
	switch {
	case c.count == -1: // the Fortran module has no other way to leave a message
		return engine.InputErrorf("the count is -1, or in Fortran the arrays differ in length or species_dim is not 1 or 2")
	case c.count < 0 || c.count > math.MaxInt32:
		return engine.InputErrorf("the count %d is not between 0 and %d", c.count, math.MaxInt32)
	case int(c.species) != shape.Species:
		return engine.InputErrorf("the batch has %d species, and the mechanism %d", c.species, shape.Species)
	case c.factors != nil && c.common_factors != nil:
		return engine.InputErrorf("the batch has both factors and common_factors; give one")
	case !(c.time_limit >= 0):
		return engine.InputErrorf("the time limit %g s must be positive, or 0 for none", c.time_limit)
	case c.on_device == 0 && c.stream != 0:
		return engine.InputErrorf("the batch has a stream, but on_device is not set")
	case c.on_device != 0 && (c.log != nil || c.element_drift != nil || c.energy_drift != nil || c.lowest_Y != nil):
		return engine.InputErrorf("a log of steps and diagnostics need the states in the host's memory")
	}
	if shape.Reactions == 0 { // there is nothing to scale
		c.factors, c.common_factors = nil, nil
	}
	return nil
}

// batchFields numbers the fields of exp4_batch that hold each of the engine's input columns, and has -1 for those
// that it lacks. NAME points to doubles, which are adjacent unless there is a NAME_stride for the systems or a
// NAME_species_stride within one.
var batchFields = func() (all []struct{ first, rowStride, columnStride int }) {
	number := func(name string) int {
		if f, found := reflect.TypeFor[C.exp4_batch]().FieldByName(name); found {
			return f.Index[0]
		}
		return -1
	}
	all = make([]struct{ first, rowStride, columnStride int }, len(engine.Inputs))
	for i, c := range engine.Inputs {
		all[i].first, all[i].rowStride, all[i].columnStride = number(c.Name), number(c.Name+"_stride"), number(c.Name+"_species_stride")
	}
	return all
}()

// inputFields gives the input columns that an exp4_batch holds.
func inputFields(c reflect.Value, count int, shape engine.Shape) []field {
	stride := func(number, adjacent int) int {
		if number < 0 {
			return adjacent
		}
		return int(c.Field(number).Int())
	}
	fields := make([]field, 0, len(batchFields))
	for i, at := range batchFields {
		if column := engine.Inputs[i]; at.first >= 0 && (column.Role == engine.State || !c.Field(at.first).IsNil()) {
			first, width := (*float64)(c.Field(at.first).UnsafePointer()), column.Width(shape)
			fields = append(fields, newField(column.Name, first, count, width, stride(at.rowStride, width), stride(at.columnStride, 1)))
		}
	}
	return fields
}

// describeStructs lists the names and the types of the fields of the two structs that grow.
func describeStructs(r request) error {
	for name, t := range map[string]reflect.Type{"options": reflect.TypeFor[C.exp4_options](), "batch": reflect.TypeFor[C.exp4_batch]()} {
		for f := range t.Fields() {
			kind := f.Type.Kind().String()
			if f.Type == reflect.TypeFor[*C.char]() {
				kind = "text"
			}
			if f.Name != "_" { // cgo's padding
				r.out.addTexts(name, f.Name)
				r.out.addTexts(name+"_types", kind)
			}
		}
	}
	return nil
}

func optional[T any](first *T, count int) []T {
	if first == nil {
		return nil
	}
	return unsafe.Slice(first, count)
}
