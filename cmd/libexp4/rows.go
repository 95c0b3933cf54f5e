//go:build cgo && unix

package main

/*
#include <stdlib.h>
#include "exp4.h"
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/exp4/exp4/internal/engine"
)

func giveLog(place unsafe.Pointer, steps func() ([]float64, error)) error {
	return giveRows((*C.exp4_rows)(place), logWidth, steps)
}

// giveRows hands the caller a copy of a table, in memory that exp4_rows_free releases.
func giveRows(place *C.exp4_rows, width int, table func() ([]float64, error)) error {
	if place == nil {
		return engine.InputErrorf("the place for the rows is NULL")
	}
	*place = C.exp4_rows{width: C.int64_t(width)}
	values, err := table()
	if len(values) > 0 && (err == nil || errors.Is(err, errSystemsFailed)) {
		place.count, place.values = C.int64_t(len(values)/width), (*C.double)(C.malloc(C.size_t(8*len(values))))
		copy(unsafe.Slice((*float64)(place.values), len(values)), values)
	}
	return err
}
