package cli

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cli/table"
)

// Bad input would discard the work so far, and a torn number would pass for a state.
func TestAFailedReadIsNeitherBadInputNorARow(t *testing.T) {
	m := chemtest.Load(t, "h2o2.yaml", "")
	for _, torn := range []string{"1,1e5", "1,1e5,12"} {
		text := "Y_H2,P,T\n" + strings.Repeat("1,1e5,1200\n", 9) + torn
		in := &Input{Name: "cells.csv", Reader: io.MultiReader(strings.NewReader(text), iotest.ErrReader(&fs.PathError{Err: syscall.EIO}))}
		reader, err := table.NewStateReader(in, in.Name, m, table.Options{})
		chemtest.Must(t, err)
		if _, err = (&StateTable{StateReader: reader, Input: in}).Read(10); !errors.Is(err, syscall.EIO) || errors.Is(err, exp4.ErrInput) {
			t.Errorf("a failure after %q gives %v", torn, err)
		}
	}
}
