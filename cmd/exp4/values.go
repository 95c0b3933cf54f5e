package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/exp4/exp4/internal/units"
)

// value is a pflag.Value that a parser fills in.
type value[T any] struct {
	target      *T
	placeholder string
	parse       func(string) (T, error)
}

func (v value[T]) Set(text string) (err error) {
	*v.target, err = v.parse(text)
	return err
}

func (v value[T]) Type() string { return v.placeholder }

// String gives the help text its default, which is left out if empty.
func (v value[T]) String() string {
	if text := fmt.Sprint(*v.target); text != "[]" {
		return text
	}
	return ""
}

var errNotPositive = errors.New("it must be above zero")

func positiveValue(target *float64, placeholder string, kind units.Kind) value[float64] {
	return value[float64]{target, placeholder, func(text string) (float64, error) {
		x, err := kind.Parse(text)
		if err == nil && x <= 0 {
			err = errNotPositive
		}
		return x, err
	}}
}

func timeValue(target *float64) value[float64] { return positiveValue(target, "S", units.Time) }

func countValue(target *int) value[int] { return value[int]{target, "N", units.ParseCount} }

// textValue refuses empty text, which an unset shell variable leaves behind.
func textValue(target *string, placeholder string) value[string] {
	return value[string]{target, placeholder, func(text string) (string, error) {
		if text == "" {
			return "", errors.New("it is empty")
		}
		return text, nil
	}}
}

func gridValue(target *[]float64, placeholder string, kind units.Kind, zeroAllowed bool) list {
	var given []string // read as one list, so that a unit in one is seen beside a bare number in another
	return list{value[[]float64]{target, placeholder, func(text string) ([]float64, error) {
		given = append(given, text)
		grid, err := kind.ParseGrid(strings.Join(given, ","))
		for _, x := range grid {
			switch {
			case x < 0:
				return nil, fmt.Errorf("%g is negative", x)
			case x == 0 && !zeroAllowed:
				return nil, errNotPositive
			}
		}
		return grid, err
	}}}
}
