package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/cli/parse"
	"github.com/exp4/exp4/internal/units"
)

// Value is the value of a flag that a parser fills in. The placeholder stands for it in the help text.
func Value[T any](target *T, placeholder string, parse func(string) (T, error)) pflag.Value {
	return value[T]{target, placeholder, parse}
}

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

// String is the text in a job's identity, and the default in the help text, which leaves out an empty one.
func (v value[T]) String() string {
	if text := fmt.Sprint(*v.target); text != "[]" {
		return text
	}
	return ""
}

var errNotPositive = errors.New("it must be above zero")

// PositiveValue is a quantity above zero, with or without a unit.
func PositiveValue(target *float64, placeholder string, kind units.Kind) pflag.Value {
	return Value(target, placeholder, func(text string) (float64, error) {
		x, err := kind.Parse(text)
		if err == nil && x <= 0 {
			err = errNotPositive
		}
		return x, err
	})
}

// TimeValue is a time above zero.
func TimeValue(target *float64) pflag.Value { return PositiveValue(target, "S", units.Time) }

// CountValue is a whole number from 1 up.
func CountValue(target *int) pflag.Value { return Value(target, "N", parse.Count) }

// TextValue refuses empty text, which an unset shell variable leaves behind.
func TextValue(target *string, placeholder string) pflag.Value {
	return Value(target, placeholder, func(text string) (string, error) {
		if text == "" {
			return "", errors.New("it is empty")
		}
		return text, nil
	})
}

// GridValue is a ListValue of numbers and ranges, none of them negative.
func GridValue(target *[]float64, placeholder string, kind units.Kind, zeroAllowed bool) pflag.Value {
	return ListValue(target, placeholder, func(text string) ([]float64, error) {
		grid, err := parse.Grid(kind, text)
		for _, x := range grid {
			switch {
			case x < 0:
				return nil, fmt.Errorf("%g is negative", x)
			case x == 0 && !zeroAllowed:
				return nil, errNotPositive
			}
		}
		return grid, err
	})
}
