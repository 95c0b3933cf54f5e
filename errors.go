package exp4

import (
	"errors"
	"fmt"
)

// ErrInput matches, with errors.Is, every error that is the caller's to mend:
// a bad option, state or ignition definition. Any other error comes from the
// device, the context or a callback.
var ErrInput = errors.New("bad input")

type inputError string

func (e inputError) Error() string        { return string(e) }
func (e inputError) Is(target error) bool { return target == ErrInput }

func inputErrorf(format string, args ...any) error {
	return inputError(fmt.Sprintf(format, args...))
}
