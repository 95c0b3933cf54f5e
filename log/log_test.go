package log

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const header = "system,t,h,err,m,m1,m2\n"

func expectFile(t *testing.T, dir, name, want string) {
	t.Helper()
	got, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil || string(got) != want {
		t.Errorf("%s holds %q (error %v), want %q", name, got, err, want)
	}
}

func TestStepsStreamToTheirFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "logs")
	dir, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	expectFile(t, path, "steps.csv", header)
	expectFile(t, path, "rejects.csv", header)
	for _, steps := range [][]Step{
		{{1, 0, 1e-300, 0.5, 5, 3, 1, true}, {2, 1e-7, 2e-6, math.Inf(1), 9, 0, 0, false}},
		nil,
		{{2, math.Nextafter(0.3, 1), 1.0 / 3, 0, 4, 2, 2, true}},
	} {
		if err := dir.Write(steps); err != nil {
			t.Fatal(err)
		}
	}
	expectFile(t, path, "steps.csv", header+"1,0,1e-300,0.5,5,3,1\n2,0.30000000000000004,0.3333333333333333,0,4,2,2\n")
	expectFile(t, path, "rejects.csv", header+"2,1e-07,2e-06,+Inf,9,0,0\n")
	if err := dir.Close(); err != nil {
		t.Fatal(err)
	}
	for _, accepted := range []bool{true, false} {
		if err := dir.Write([]Step{{Accepted: accepted}}); !errors.Is(err, os.ErrClosed) {
			t.Errorf("a failed write gave %v", err)
		}
	}
}

func TestCreateNamesTheFileInTheWay(t *testing.T) {
	path := t.TempDir()
	if err := os.Mkdir(filepath.Join(path, "rejects.csv"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := Create(path); err == nil || !strings.Contains(err.Error(), "rejects.csv") {
		t.Errorf("got %v", err)
	}
}

func TestWriteAccuracy(t *testing.T) {
	var got strings.Builder
	err := WriteAccuracy(&got, []Accuracy{{
		RTol: 1e-6, ATol: 1e-12, Median: 0.25, P99: 3, Worst: 40, WorstRow: 343, Failed: 1,
		Steps: 900, Rejected: 7, MeanM: 5.5, MeanM1: 4, MeanM2: 2, Seconds: 0.125,
	}})
	want := "rtol,atol,median_error,p99_error,worst_error,worst_row,failed,steps,rejected,mean_m,mean_m1,mean_m2,seconds\n" +
		"1e-06,1e-12,0.25,3,40,343,1,900,7,5.5,4,2,0.125\n"
	if err != nil || got.String() != want {
		t.Errorf("got %q (error %v), want %q", got.String(), err, want)
	}
}
