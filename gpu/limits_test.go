package gpu

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/job"
)

// briefStep, in s, takes each hydrogen cell a few steps.
const briefStep = 2e-8

func hydrogen(t *testing.T, team int) setup { return common(chemtest.Load(t, "h2o2.yaml", ""), team) }

func hydrogenCells(t *testing.T, count int) job.States {
	return chemtest.Pick(chemtest.Cells(t, "h2o2"), chemtest.Cycle(count, 5)...)
}

func onLoneAndTeam(t *testing.T, test func(t *testing.T, open opener, s setup)) {
	for _, team := range []int{1, 32} {
		t.Run(fmt.Sprint("team", team), func(t *testing.T) {
			onEachDevice(t, func(t *testing.T, open opener) { test(t, open, hydrogen(t, team)) })
		})
	}
}

func TestLimitsChangeNoBit(t *testing.T) {
	onLoneAndTeam(t, func(t *testing.T, open opener, s setup) {
		cells, roomy := hydrogenCells(t, 7), &spy{Device: open(t)}
		want := advance(t, s.on(roomy), cells, briefStep)
		for _, limit := range []squeeze{
			{slice: 150_000}, {logCapacity: 1}, {logCapacity: 5}, {chunkBytes: 1}, {chunkBytes: 250},
			{slice: 350_000, logCapacity: 4, chunkBytes: 400},
		} {
			device := &spy{Device: open(t)}
			b := s.on(device)
			limit.apply(b)
			if got := advance(t, b, cells, briefStep); !reflect.DeepEqual(got, want) || device.launches <= roomy.launches {
				t.Errorf("%+v took %d launches for %d, and gave\n%+v, want\n%+v", limit, device.launches, roomy.launches, got, want)
			}
		}
	})
}

func TestLoneThreadsNeedNoSharedMemory(t *testing.T) {
	onEachDevice(t, func(t *testing.T, open opener) {
		s, cells, small := hydrogen(t, 1), hydrogenCells(t, 7), &spy{Device: open(t), noShared: true}
		got, want := advance(t, s.on(small), cells, briefStep), advance(t, s.on(open(t)), cells, briefStep)
		if err := chemtest.WeightedError(got.States, want.States); !(err < 1e-3) || small.sharedBytes != 0 {
			t.Errorf("with %d bytes of it, the result is %g tolerances off", small.sharedBytes, err)
		}
	})
}

func TestLittleMemoryChangesNoBit(t *testing.T) {
	onLoneAndTeam(t, func(t *testing.T, open opener, s setup) {
		cells, roomy := hydrogenCells(t, 70), &spy{Device: open(t)}
		want := advance(t, s.on(roomy), cells, 1e-10)
		small := &spy{Device: open(t), free: roomy.allocated}
		b := s.on(small)
		for range 2 { // the second time, it holds memory already
			small.launches = 0
			if got := advance(t, b, cells, 1e-10); !reflect.DeepEqual(got, want) || small.launches < 2 || small.allocated > small.free {
				t.Errorf("the result differs, after %d launches in %d of %d bytes", small.launches, small.allocated, small.free)
			}
		}
		j := job.Job{States: cells, Until: 1, Outcomes: make([]job.Outcome, cells.Len())}
		if err := s.on(&spy{Device: open(t), free: 500}).Integrate(t.Context(), &j); err == nil || !strings.Contains(err.Error(), "memory") {
			t.Errorf("with no room for one system, the error is %v", err)
		}
	})
}

// filling is a number of systems that takes a device several portions.
func filling(device cuda.Device, s setup) int {
	count := 7 * device.Properties().Multiprocessors * 16
	if s.team == 1 {
		count *= 16
	}
	return count
}

// Systems of a few steps are parked whenever a portion runs out.
func TestPortionsAndDevicesChangeNoBit(t *testing.T) {
	const dt = 1e-10
	onLoneAndTeam(t, func(t *testing.T, open opener, s setup) {
		few := advance(t, s.on(open(t)), hydrogenCells(t, 5), dt)
		for _, count := range []int{1, 2} {
			var devices []cuda.Device
			for range count {
				devices = append(devices, &spy{Device: open(t)})
			}
			b, systems := s.on(devices...), filling(devices[0], s)
			squeeze{systemsPerTeam: 1}.apply(b)
			advance(t, b, hydrogenCells(t, 5), dt) // so that no worker is still loading its kernel
			got := advance(t, b, hydrogenCells(t, systems), dt)
			if !reflect.DeepEqual(got.States, chemtest.Pick(few.States, chemtest.Cycle(systems, 5)...)) || got.Worst != few.Worst {
				t.Errorf("the results of %d devices differ", count)
			}
			for i, device := range devices {
				if launches := device.(*spy).launches; launches < 5-count {
					t.Errorf("device %d of %d made only %d launches", i+1, count, launches)
				}
			}
		}
	})
}

func TestOneFailingDeviceFailsTheJob(t *testing.T) {
	for _, onLoad := range []func(*cuda.Source) error{
		func(*cuda.Source) error { return errors.New("broken") }, func(*cuda.Source) error { panic("broken") },
	} {
		b := hydrogen(t, 32).on(emulator(t), &spy{Device: emulator(t), onLoad: onLoad})
		j := job.Job{States: hydrogenCells(t, 9), Until: 1e-10, Outcomes: make([]job.Outcome, 9)}
		if err := b.Integrate(t.Context(), &j); err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("the error is %v", err)
		}
	}
}

// The counts lie around a warp and a block, and past what the emulator has resident.
func TestPaddingNeverShows(t *testing.T) {
	onLoneAndTeam(t, func(t *testing.T, open opener, s setup) {
		b := s.on(open(t))
		want := advance(t, b, hydrogenCells(t, 5), 1e-11)
		for _, count := range []int{1, 33, 64, 65, 131, 2} {
			got := advance(t, b, hydrogenCells(t, count), 1e-11)
			if !reflect.DeepEqual(got.States, chemtest.Pick(want.States, chemtest.Cycle(count, 5)...)) || count > 5 && got.Worst != want.Worst {
				t.Errorf("a batch of %d differs", count)
			}
		}
	})
}

func TestFullArcBufferLosesNoStep(t *testing.T) {
	onLoneAndTeam(t, func(t *testing.T, open opener, s setup) {
		follow := func(limit squeeze) (arcs [][]float64) {
			b := s.on(open(t))
			limit.apply(b)
			j := job.Job{States: hydrogenCells(t, 2).Slice(1, 2), Until: 10 * briefStep, Outcomes: make([]job.Outcome, 1)}
			j.OnArc = func(a job.Arc) error {
				arcs = append(arcs, slices.Concat([]float64{a.Start, a.H, a.End}, slices.Concat(a.Cubic[:]...), a.Last))
				return nil
			}
			chemtest.Must(t, b.Integrate(t.Context(), &j))
			if steps := int(j.Outcomes[0].Steps); len(arcs) != steps || steps < 7 {
				t.Errorf("%+v gave %d arcs of %d steps", limit, len(arcs), steps)
			}
			return arcs
		}
		want := follow(squeeze{})
		for _, limit := range []squeeze{{arcCapacity: 1}, {arcCapacity: 3, slice: 250_000}} {
			if !reflect.DeepEqual(follow(limit), want) {
				t.Errorf("%+v changes the arcs", limit)
			}
		}
	})
}
