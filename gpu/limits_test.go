package gpu

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
)

// briefStep, in s, takes each hydrogen cell a few steps.
const briefStep = 2e-8

func hydrogen(t *testing.T, team int) setup { return common(chemtest.Load(t, "h2o2.yaml", ""), team) }

func hydrogenCells(t *testing.T, count int) engine.Batch {
	return chemtest.Cells(t, "h2o2").Select(chemtest.Cycle(count, 5)...)
}

func onThreadAndTeam(t *testing.T, test func(t *testing.T, open opener, s setup)) {
	for _, team := range []int{1, 32} {
		onEachDevice(t, fmt.Sprint("team", team), func(t *testing.T, open opener) { test(t, open, hydrogen(t, team)) })
	}
}

func expectFailure(t *testing.T, b engine.Backend, cells engine.Batch, cause string) {
	j := engine.Job{Batch: cells, Until: 1e-10, Outcomes: make([]engine.Outcome, cells.Len())}
	if err := b.Integrate(t.Context(), &j); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v, want one with %q", err, cause)
	}
}

func TestLimitsChangeNoBit(t *testing.T) {
	onThreadAndTeam(t, func(t *testing.T, open opener, s setup) {
		cells, roomy := hydrogenCells(t, 7), &spy{Device: open(t)}
		want := advance(t, s.on(roomy), cells, briefStep)
		for _, limit := range []limits{
			{slice: 150_000}, {logCapacity: 1}, {logCapacity: 5}, {chunkBytes: 1}, {chunkBytes: 250},
			{slice: 350_000, logCapacity: 4, chunkBytes: 400},
		} {
			device := &spy{Device: open(t)}
			if got := advance(t, s.limited(limit, device), cells, briefStep); !reflect.DeepEqual(got, want) || device.launches <= roomy.launches {
				t.Errorf("%+v took %d launches for %d, and gave\n%+v, want\n%+v", limit, device.launches, roomy.launches, got, want)
			}
		}
	})
}

func TestSingleThreadsNeedNoSharedMemory(t *testing.T) {
	onEachDevice(t, "team1", func(t *testing.T, open opener) {
		s, cells, small := hydrogen(t, 1), hydrogenCells(t, 7), &spy{Device: open(t), noShared: true}
		got, want := advance(t, s.on(small), cells, briefStep), advance(t, s.on(open(t)), cells, briefStep)
		if err := chemtest.WeightedError(got.Batch, want.Batch); !(err < 1e-3) || small.sharedBytes != 0 {
			t.Errorf("with %d bytes of it, the result is %g tolerances off", small.sharedBytes, err)
		}
	})
}

func TestLittleMemoryChangesNoBit(t *testing.T) {
	onThreadAndTeam(t, func(t *testing.T, open opener, s setup) {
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
		expectFailure(t, s.on(&spy{Device: open(t), free: 500}), cells, "memory") // it has no room for one system
	})
}

// Systems of a few steps are parked whenever a portion runs out.
func TestPortionsAndDevicesChangeNoBit(t *testing.T) {
	const dt = 1e-10
	onThreadAndTeam(t, func(t *testing.T, open opener, s setup) {
		few := advance(t, s.on(open(t)), hydrogenCells(t, 5), dt)
		for _, count := range []int{1, 2} {
			var devices []cuda.Device
			for range count {
				devices = append(devices, &spy{Device: open(t)})
			}
			// This many systems take a device several portions.
			b, systems := s.limited(limits{systemsPerTeam: 1}, devices...), 7*16*devices[0].Properties().Multiprocessors
			if s.team == 1 {
				systems *= 16
			}
			// Which device takes a chunk is up to the scheduler, so each waits until all have one.
			var idle sync.WaitGroup
			var launches atomic.Int32
			idle.Add(count)
			for _, device := range devices {
				start := sync.OnceFunc(idle.Done)
				device.(*spy).onLaunch = func() {
					launches.Add(1)
					start()
					idle.Wait()
				}
			}
			got := advance(t, b, hydrogenCells(t, systems), dt)
			if !reflect.DeepEqual(got.Batch, few.Select(chemtest.Cycle(systems, 5)...)) {
				t.Errorf("the results of %d devices differ", count)
			}
			if int(launches.Load()) < 3*count {
				t.Errorf("%d devices made only %d launches", count, launches.Load())
			}
		}
	})
}

func TestOneFailingDeviceFailsTheJob(t *testing.T) {
	for _, onLoad := range []func(*cuda.Source) error{
		func(*cuda.Source) error { return errors.New("broken") }, func(*cuda.Source) error { panic("broken") },
	} {
		b := hydrogen(t, 32).on(emulator(t), &spy{Device: emulator(t), onLoad: onLoad})
		expectFailure(t, b, hydrogenCells(t, 9), "broken")
	}
}

// The counts lie around a warp and a block, and past what the emulator has resident.
func TestPaddingNeverShows(t *testing.T) {
	onThreadAndTeam(t, func(t *testing.T, open opener, s setup) {
		b := s.on(open(t))
		want := advance(t, b, hydrogenCells(t, 5), 1e-11)
		for _, count := range []int{1, 33, 64, 65, 131, 2} {
			got := advance(t, b, hydrogenCells(t, count), 1e-11)
			if !reflect.DeepEqual(got.Batch, want.Select(chemtest.Cycle(count, 5)...)) {
				t.Errorf("a batch of %d differs", count)
			}
		}
	})
}

func TestFullInterpolantBufferLosesNoStep(t *testing.T) {
	onThreadAndTeam(t, func(t *testing.T, open opener, s setup) {
		follow := func(limit limits) (interpolants [][]float64) {
			j := engine.Job{Batch: hydrogenCells(t, 2).Slice(1, 2), Until: 10 * briefStep, Outcomes: make([]engine.Outcome, 1)}
			j.OnInterpolant = func(a engine.Interpolant) error {
				interpolants = append(interpolants, slices.Concat([]float64{a.Start, a.H, a.End}, slices.Concat(a.Coefficients...), a.Last))
				return nil
			}
			chemtest.Must(t, s.limited(limit, open(t)).Integrate(t.Context(), &j))
			if steps := int(j.Outcomes[0].Steps); len(interpolants) != steps || steps < 7 {
				t.Errorf("%+v gave %d interpolants of %d steps", limit, len(interpolants), steps)
			}
			return interpolants
		}
		want := follow(limits{})
		for _, limit := range []limits{{interpolantCapacity: 1}, {interpolantCapacity: 3, slice: 250_000}} {
			if !reflect.DeepEqual(follow(limit), want) {
				t.Errorf("%+v changes the interpolants", limit)
			}
		}
	})
}
