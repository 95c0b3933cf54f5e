//go:build cgo && unix

package main

// #include <stdlib.h>
// #include "private.h"
import "C"

import (
	"strings"
	"unsafe"
)

// arrays are the named arrays of private.h. One that is missing reads as empty.
type arrays map[string][]byte

// readArrays does not copy the caller's memory.
func readArrays(list *C.exp4_private_array) arrays {
	a := arrays{}
	for ; list.name != nil; list = &unsafe.Slice(list, 2)[1] {
		a[C.GoString(list.name)] = unsafe.Slice((*byte)(list.data), list.bytes)
	}
	return a
}

// toC makes a copy for exp4_private_free.
func (a arrays) toC() *C.exp4_private_array {
	list := make([]C.exp4_private_array, 0, len(a)+1)
	for name, data := range a {
		list = append(list, C.exp4_private_array{C.CString(name), C.CBytes(data), C.int64_t(len(data))})
	}
	return (*C.exp4_private_array)(C.CBytes(bytesOf(append(list, C.exp4_private_array{}))))
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

func (a arrays) has(name string) bool {
	_, given := a[name]
	return given
}

func (a arrays) numbers(name string) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(a[name]))), len(a[name])/8)
}

// integers reads an array of int64, which is what an int is wherever the library builds.
func (a arrays) integers(name string) []int {
	return unsafe.Slice((*int)(unsafe.Pointer(unsafe.SliceData(a[name]))), len(a[name])/8)
}

// number is the first of an array, or 0.
func (a arrays) number(name string) float64 {
	if numbers := a.numbers(name); len(numbers) > 0 {
		return numbers[0]
	}
	return 0
}

func (a arrays) texts(name string) []string {
	texts := strings.Split(string(a[name]), "\x00")
	return texts[:len(texts)-1]
}

// text is the first of an array, or empty.
func (a arrays) text(name string) string {
	first, _, _ := strings.Cut(string(a[name]), "\x00")
	return first
}

func (a arrays) addNumbers(name string, numbers ...float64) {
	a[name] = append(a[name], bytesOf(numbers)...)
}

func (a arrays) addCount(name string, count int) { a.addNumbers(name, float64(count)) }

func (a arrays) addFlag(name string, set bool) {
	if set {
		a.addCount(name, 1)
	} else {
		a.addCount(name, 0)
	}
}

func (a arrays) addTexts(name string, texts ...string) {
	for _, text := range texts {
		a[name] = append(a[name], strings.ReplaceAll(text, "\x00", "\uFFFD")+"\x00"...)
	}
}
