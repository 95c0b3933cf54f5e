package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEverySliceOfABatchIsAnInput(t *testing.T) {
	var j Job
	for field, value := range reflect.ValueOf(&j.Batch).Elem().Fields() {
		declares := func(c Column) bool { return c.In(&j).Addr().Equal(value.Addr()) }
		if value.Kind() == reflect.Slice && !slices.ContainsFunc(Inputs, declares) {
			t.Errorf("Batch.%s is not among the Inputs", field.Name)
		}
	}
}

func TestSliceAndSelectTakeEveryColumn(t *testing.T) {
	shape, whole := Shape{Species: 2, Reactions: 3, Samples: 5, Quantities: 7}, &Job{Batch: Batch{Offset: 10}}
	for _, c := range Columns {
		c.In(whole).Set(reflect.MakeSlice(c.In(whole).Type(), 4*c.Width(shape), 4*c.Width(shape)))
	}
	whole.Y = []float64{0, 1, 2, 3, 4, 5, 6, 7}
	part, chosen := whole.Slice(1, 3), whole.Select([]int{3, 0})
	for _, c := range Columns {
		if want := 2 * c.Width(shape); c.In(part).Len() != want || c.In(chosen).Len() != want {
			t.Errorf("two systems have %d and %d entries in %s", c.In(part).Len(), c.In(chosen).Len(), c.Name)
		}
	}
	if &part.Y[0] != &whole.Y[2] || part.Offset != 11 || !slices.Equal(chosen.Y, []float64{6, 7, 0, 1}) {
		t.Errorf("the slice has %v from %d on, and the selection %v", part.Y, part.Offset, chosen.Y)
	}
}

func TestCheckNamesTheFirstBadSystemInAnyColumn(t *testing.T) {
	j := Job{Batch: Batch{T: []float64{1, 1, 0}, P: []float64{1, 1, 1}, Y: []float64{1, 1, 1}, StepSizes: []float64{0, -1, 0}, Offset: 10}}
	if err := j.Check(Shape{Species: 1}); err == nil || !strings.Contains(err.Error(), "system 12: the step size") {
		t.Errorf("the error is %v", err)
	}
}
