package engine

import (
	"reflect"
	"runtime"
	"slices"
)

// A Column is a slice of a Job that has an equal part for each system, or is nil. Checking,
// slicing, chunking and transfers loop over the columns, and know none by name.
type Column struct {
	// Name is that of the array in the kernel's launch, and in exp4_batch if C offers it.
	Name string
	Role Role
	// Width is the number of entries for one system.
	Width func(Shape) int
	// Bounds, unless nil, are what each entry of a column of numbers is held to. A GPU can check those too.
	Bounds *Bounds

	field func(*Job) any
	// firstFault finds the first bad system from one index up to another.
	firstFault func(j *Job, shape Shape, from, to int) (system int, err error)
}

// Role says what a back end does with a column.
type Role int

const (
	// State columns are always given. They are read, and replaced if Job.Overwrite is set.
	State Role = iota
	// Input columns are read.
	Input
	// Output columns are written.
	Output
	// HostOnly columns reach no GPU. The solver turns most of them into others.
	HostOnly
)

// Columns lists all the columns of a Job.
var Columns = slices.Concat(Inputs, jobColumns)

// Shape is the size of a mechanism, and the numbers of samples and of quantities that each system reports.
type Shape struct{ Species, Reactions, Samples, Quantities int }

func one(Shape) int           { return 1 }
func perSpecies(s Shape) int  { return s.Species }
func perReaction(s Shape) int { return s.Reactions }
func perQuantity(s Shape) int { return s.Quantities }
func perSample(s Shape) int   { return s.Samples }

func perState(s Shape) int            { return s.Species + 1 }
func perSampleAndSpecies(s Shape) int { return s.Samples * s.Species }

// column declares one. check, which may be nil, is given the entries of one system.
func column[T any](name string, role Role, field func(*Job) *[]T, width func(Shape) int, check func([]T, Shape) error) Column {
	firstFault := func(j *Job, shape Shape, from, to int) (int, error) {
		values, n := *field(j), width(shape)
		for i := from; i < to && values != nil && check != nil; i++ {
			if err := check(values[i*n:][:n], shape); err != nil {
				return i, err
			}
		}
		return to, nil
	}
	return Column{name, role, width, nil, func(j *Job) any { return field(j) }, firstFault}
}

// numbers declares a column whose entries have bounds.
func numbers(name string, role Role, field func(*Job) *[]float64, width func(Shape) int, bounds Bounds) Column {
	c := column(name, role, field, width, bounds.check)
	c.Bounds = &bounds
	return c
}

// InputNamed finds one of the Inputs by its name.
func InputNamed(name string) (c Column, found bool) {
	if i := slices.IndexFunc(Inputs, func(c Column) bool { return c.Name == name }); i >= 0 {
		return Inputs[i], true
	}
	return c, false
}

// In gives the column's slice in a job. It can be set.
func (c Column) In(j *Job) reflect.Value { return reflect.ValueOf(c.field(j)).Elem() }

// Slice gives the job of the systems from one index up to another, in the same memory.
func (j *Job) Slice(from, to int) *Job {
	part := j.mapColumns(func(values reflect.Value, width int) reflect.Value { return values.Slice(from*width, to*width) })
	part.Offset += from
	return part
}

// Select copies some systems into a new job.
func (j *Job) Select(systems []int) *Job {
	return j.mapColumns(func(values reflect.Value, width int) reflect.Value {
		rows := reflect.MakeSlice(values.Type(), len(systems)*width, len(systems)*width)
		for row, i := range systems {
			reflect.Copy(rows.Slice(row*width, (row+1)*width), values.Slice(i*width, (i+1)*width))
		}
		return rows
	})
}

// mapColumns copies the job, and replaces each column that has entries.
func (j *Job) mapColumns(replace func(values reflect.Value, width int) reflect.Value) *Job {
	mapped := *j
	for _, c := range Columns {
		if values := c.In(&mapped); values.Len() > 0 {
			values.Set(replace(values, values.Len()/j.Len()))
		}
	}
	return &mapped
}

// Check refuses a job whose Inputs have the wrong lengths or bad values, and names the first
// bad system. A GPU is waiting, so the cores share the work.
func (j *Job) Check(shape Shape) error {
	const minShare = 1 << 16 // fewer values are not worth a goroutine
	n := j.Len()
	for _, c := range Inputs {
		if values, want := c.In(j), n*c.Width(shape); values.Len() != want && (c.Role == State || !values.IsNil()) {
			return InputErrorf("a batch of %d temperatures needs %d entries in its %s, not %d", n, want, c.Name, values.Len())
		}
	}
	shares := min(runtime.GOMAXPROCS(0), 1+len(j.Y)/minShare)
	return InParallel(shares, func(share int) (first error) {
		from, to := n*share/shares, n*(share+1)/shares
		for _, c := range Inputs {
			if system, err := c.firstFault(j, shape, from, to); err != nil {
				first, to = InputErrorf("system %d: %v", j.Offset+system+1, err), system
			}
		}
		return first
	})
}
