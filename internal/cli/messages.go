package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/exp4/exp4"
)

// ErrSystemsFailed ends a command that has already named its failed systems.
var ErrSystemsFailed = errors.New("some systems failed")

type inputError struct{ error }

func (inputError) Is(target error) bool { return target == exp4.ErrInput }

// BadInput marks an error as the user's to mend, so that it matches exp4.ErrInput. Nil stays nil.
func BadInput(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

// BadInputf is BadInput of fmt.Errorf.
func BadInputf(format string, args ...any) error { return BadInput(fmt.Errorf(format, args...)) }

// Say writes a line to standard error.
func Say(format string, args ...any) { sayTo(os.Stderr, format, args...) }

func sayTo(screen io.Writer, format string, args ...any) {
	line := fmt.Sprintf("exp4: "+format+"\n", args...)
	if _, err := io.WriteString(screen, line); err != nil { // the progress bar has gone
		fmt.Fprint(os.Stderr, line)
	}
}

// Plural counts things whose plural takes an s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
