package cli

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
)

func TestBatchesAreSizedByTime(t *testing.T) {
	for each, want := range map[time.Duration]int{
		time.Microsecond: 2048, 2 * time.Millisecond: 1000, 20 * time.Millisecond: 256, 200 * time.Millisecond: 60, time.Minute: 8,
	} {
		for _, first := range []int64{8, 2048} {
			p := &batchSizer{least: 8, ample: 256, most: 2048}
			p.next.Store(first)
			for range 3 {
				p.observe(p.size(), time.Duration(p.size())*each)
			}
			if p.observe(1, each); p.size() < want-1 || p.size() > want {
				t.Errorf("at %v a system, a batch has %d, want %d", each, p.size(), want)
			}
		}
	}
}

func TestSeveralCardsGetAShareEach(t *testing.T) {
	a, b := newBatchSizer(1, 0, 53, 1<<30, true), newBatchSizer(3, 0, 53, 1<<30, true)
	if a.least != 512 || b.least != 3*a.least || b.ample != 3*a.ample || b.size() != 3*a.size() {
		t.Errorf("one card gets %+v, and three get %+v", a, b)
	}
}

func TestBatchesShrinkAsSystemsGrow(t *testing.T) {
	for _, c := range []struct{ gpus, valuesEach, want int }{
		{0, 10, 4096}, {0, 1 << 10, 512}, {0, 1 << 18, 16}, {0, 1 << 24, 2}, {0, 1 << 27, 1}, {1, 1 << 10, 4096}, {2, 1 << 16, 1024},
	} {
		b := newBatchSizer(c.gpus, 2, 10, 4096, false)
		b.holdValues(c.valuesEach)
		first := b.size()
		if b.observe(first, time.Millisecond); first != c.want || b.size() != c.want {
			t.Errorf("%+v: batches of %d and %d", c, first, b.size())
		}
	}
}

func TestNotedSystemsAreNotSolvedAgain(t *testing.T) {
	m := chemtest.Load(t, "h2o2.yaml", "")
	solver, err := exp4.NewSolver(m, exp4.Options{Device: "cpu"})
	chemtest.Must(t, err)
	definition, err := exp4.ParseIgnition(m, "max-slope:T")
	chemtest.Must(t, err)
	s := exp4.Batch{T: []float64{1200}, P: []float64{1e5}, Y: make([]float64, len(m.Species))}
	s.Y[0], s.Y[3] = 1.0/9, 8.0/9 // H2 and O2
	notes, err := binary.Append(nil, binary.LittleEndian, []notedSystem{{Delay: 7}, {Status: exp4.NotFinite}})
	chemtest.Must(t, err)
	j := &Job{sizer: newBatchSizer(0, 1, len(m.Species), solver.BatchSize(), true), unusedNotes: notes}
	got, err := ResumableSolver{solver, j}.Ignite(t.Context(), s.Select(make([]int, 20)...), definition, 1)
	chemtest.Must(t, err)
	if got.Delays[0].Main != 7 || got.Outcomes[1].Status != exp4.NotFinite || got.Delays[2] != got.Delays[19] || !(got.Delays[2].Main < 1e-3) {
		t.Errorf("got %v", got)
	}
}
