package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0") // or else each run of exp4 waits a second under -race
	testscript.Main(m, map[string]func(){"exp4": main})
}

func TestScripts(t *testing.T) {
	mechanism, err := os.ReadFile(filepath.Join("..", "..", "testdata", "h2o2.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CUDA_VISIBLE_DEVICES", "") // the same results with and without a GPU
			return os.WriteFile(filepath.Join(env.WorkDir, "h2o2.yaml"), mechanism, 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "near": near, "tidy": tidy},
	})
}

// exits CODE ARG... runs exp4 and expects that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec("exp4", args[1:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// near FILE ROW COLUMN VALUE TOLERANCE expects a cell within a relative
// tolerance. Rows count from 1, or from -1 at the end.
func near(ts *testscript.TestScript, _ bool, args []string) {
	rows, err := csv.NewReader(strings.NewReader(ts.ReadFile(args[0]))).ReadAll()
	ts.Check(err)
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return x
	}
	row, column := int(number(args[1])), slices.Index(rows[0], args[2])
	if row < 0 {
		row += len(rows)
	}
	if column < 0 || row >= len(rows) {
		ts.Fatalf("no such cell")
	}
	if got, want := number(rows[row][column]), number(args[3]); !(math.Abs(got-want) <= number(args[4])*math.Abs(want)) {
		ts.Fatalf("the cell holds %v", got)
	}
}

// tidy expects no temporary file or journal to be left.
func tidy(ts *testscript.TestScript, _ bool, _ []string) {
	if left, _ := filepath.Glob(ts.MkAbs("*.exp4-*")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
}

func temporaryFiles(folder string) []string {
	names, _ := filepath.Glob(filepath.Join(folder, ".exp4-*"))
	return names
}
