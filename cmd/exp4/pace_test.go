package main

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/table"
)

func TestBatchesAreSizedByTime(t *testing.T) {
	for each, want := range map[time.Duration]int{
		time.Microsecond: 2048, 2 * time.Millisecond: 1000, 20 * time.Millisecond: 256, 200 * time.Millisecond: 60, time.Minute: 8,
	} {
		for _, first := range []int64{8, 2048} {
			p := &pace{least: 8, ample: 256, most: 2048}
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

type describedDevice string

func (d describedDevice) Device() string { return string(d) }
func (describedDevice) BatchSize() int   { return 1 << 30 }

func TestSeveralCardsAreOneKindAndGetAShareEach(t *testing.T) {
	const one, three = "gpu:1 (Card (rev. 2), 80 GB)", "gpu:0,2,3 (Card (rev. 2), 80 GB)"
	if kind := deviceKind(one); kind != deviceKind(three) || kind == deviceKind("gpu:1 (Other (rev. 2), 80 GB)") {
		t.Errorf("one card is %q, and three are %q", kind, deviceKind(three))
	}
	a, b := newPace(describedDevice(one), 53, 0, true), newPace(describedDevice(three), 53, 0, true)
	if a.least != 512 || b.least != 3*a.least || b.ample != 3*a.ample || b.size() != 3*a.size() {
		t.Errorf("one card gets %+v, and three get %+v", a, b)
	}
}

func TestNotedSystemsAreNotSolvedAgain(t *testing.T) {
	m := chemtest.Load(t, "h2o2.yaml", "")
	solver, err := exp4.NewSolver(m, exp4.Options{Device: "cpu"})
	chemtest.Must(t, err)
	definition, err := exp4.ParseIgnition(m, "max-slope:T")
	chemtest.Must(t, err)
	mixture := mixtureFlags{temperatures: []float64{1200}, pressures: []float64{1e5}, moles: "H2:2,O2:1"}
	var s *table.States
	conditions, err := mixture.grid(m)
	if err == nil {
		s, err = conditions.Read(1)
	}
	chemtest.Must(t, err)
	notes, err := binary.Append(nil, binary.LittleEndian, []ignited{{Delay: 7}, {Status: exp4.NotFinite}})
	chemtest.Must(t, err)
	j := &job{outputs: new(outputs), pace: newPace(solver, len(m.Species), 1, true)}
	j.earlier.Notes = map[int][]byte{0: notes}
	got, err := igniter{solver, j.notesOn(s)}.Ignite(t.Context(), repeat(s.Batch, 20), definition, 1)
	chemtest.Must(t, err)
	if got.Delays[0].Main != 7 || got.Outcomes[1].Status != exp4.NotFinite || got.Delays[2] != got.Delays[19] || !(got.Delays[2].Main < 1e-3) {
		t.Errorf("got %v", got)
	}
}
