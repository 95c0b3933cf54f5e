package exp4

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
)

func appendTo(all *[]log.Step) func([]log.Step) error {
	return func(steps []log.Step) error {
		*all = append(*all, steps...)
		return nil
	}
}

// expectLog rebuilds the outcome of every logged system from its records.
func (r testRun) expectLog(steps []log.Step, outcomes []Outcome, offset int, logged func(system int) bool) {
	r.Helper()
	if !slices.IsSortedFunc(steps, func(a, b log.Step) int { return cmp.Compare(a.System, b.System) }) {
		r.Fatalf("the log is not in order of system")
	}
	rebuilt := make([]Outcome, len(outcomes))
	for _, s := range steps {
		o := &rebuilt[s.System-offset-1]
		if !(math.Abs(s.T-o.Time) <= 1e-14*s.T) || !(s.H > 0 && s.Err >= 0) || s.Accepted != (s.Err <= 1) || (s.M > 0) != (r.method == engine.Exp4) {
			r.Fatalf("the record %+v follows accepted steps up to %v s", s, o.Time)
		}
		if !s.Accepted {
			o.Rejected++
			continue
		}
		o.Steps, o.Time = o.Steps+1, s.T+s.H
		o.Krylov = [3]int32{o.Krylov[0] + int32(s.M), o.Krylov[1] + int32(s.M1), o.Krylov[2] + int32(s.M2)}
	}
	for i, want := range outcomes {
		if !logged(offset + i + 1) {
			want = Outcome{}
		}
		got := rebuilt[i]
		if got.Steps != want.Steps || got.Rejected != want.Rejected || got.Krylov != want.Krylov || !(math.Abs(got.Time-want.Time) <= 1e-14*want.Time) {
			r.Errorf("the log of system %d adds up to %+v, want %+v", offset+i+1, got, want)
		}
	}
}

func TestLogsAccountForEveryAttempt(t *testing.T) {
	cells := chemtest.Cells(t, "growing").Select(0, 1, 0, 2)
	cells.Offset = 10
	chosen := func(system int) bool { return system != 12 }
	everyBackend.run(t, func(r testRun) {
		var steps []log.Step
		s := r.solver(Options{RTol: 1e-2, ATol: 1e-6, Log: appendTo(&steps), LogSystems: chosen})
		_, results := r.advance(s, cells, 1e-3)
		r.expectLog(steps, results.Outcomes, cells.Offset, chosen)
		if o := results.Outcomes[0]; o.Time != 1e-3 || o.Rejected == 0 {
			r.Errorf("got %+v, want the whole interval, and a rejection to log", o)
		}
	})
}

func TestLogsOfLongBatchesComeInParts(t *testing.T) {
	cells := chemtest.Cells(t, "h2o2").Select(chemtest.Cycle(maxLogged+9, 5)...)
	hardware.run(t, func(r testRun) {
		var steps []log.Step
		s := r.solver(Options{RTol: 1e-3, Log: appendTo(&steps)})
		end, results := r.advance(s, cells, 1e-10)
		r.expectLog(steps, results.Outcomes, 0, func(int) bool { return true })
		if last := end.Len() - 1; !sameBits(end.Select(last), end.Select(last%5)) || sameBits(end.Select(last), cells.Select(last)) {
			r.Errorf("the last part was not advanced like the first")
		}
	})
}

func TestLogErrorEndsTheBatch(t *testing.T) {
	full := errors.New("the disk is full")
	cpuOnly.run(t, func(r testRun) {
		s := r.solver(Options{Log: func([]log.Step) error { return full }})
		if _, err := s.Advance(r.Context(), r.cell, shortStep); !errors.Is(err, full) || errors.Is(err, ErrInput) {
			r.Errorf("the error is %v", err)
		}
	})
}
