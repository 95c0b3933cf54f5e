package engine

import (
	"errors"
	"fmt"
)

// ErrInput matches every error that is the caller's to mend.
var ErrInput = errors.New("bad input")

type inputError string

func (e inputError) Error() string        { return string(e) }
func (e inputError) Is(target error) bool { return target == ErrInput }

// InputErrorf makes an error that matches ErrInput.
func InputErrorf(format string, args ...any) error { return inputError(fmt.Sprintf(format, args...)) }
