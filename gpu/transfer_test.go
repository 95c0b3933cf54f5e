package gpu

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
)

// inPortions makes a job with samples, of so many brief systems that they take the device several portions.
func inPortions(t *testing.T, device *spy) (engine.Backend, *engine.Job) {
	const until = 1e-10
	cells := hydrogenCells(t, 14*16*device.Properties().Multiprocessors)
	j := &engine.Job{Batch: cells, Until: until, Outcomes: make([]engine.Outcome, cells.Len())}
	withSamples(j, 0, until/2, until)
	return hydrogen(t, 32).limited(limits{systemsPerTeam: 1}, device), j
}

// await fails a test that would hang.
func await(t *testing.T, event <-chan struct{}) {
	select {
	case <-event:
	case <-time.After(time.Minute):
		t.Error("the launches and the downloads are not in step")
	}
}

// The last launches wait for a download to begin, and that waits for them to end.
func TestSamplesAreDownloadedBesideLaunches(t *testing.T) {
	onEachDevice(t, "team32", func(t *testing.T, open opener) {
		device := &spy{Device: open(t)}
		b, got := inPortions(t, device)
		_, want := inPortions(t, device)
		chemtest.Must(t, hydrogen(t, 32).on(open(t)).Integrate(t.Context(), want))

		began, ended := make(chan struct{}), make(chan struct{})
		begin, finished, overlapped := sync.OnceFunc(func() { close(began) }), 0, false
		got.Progress = func(more int) {
			if finished += more; finished == got.Len() {
				close(ended)
			}
		}
		device.onLaunch = func() {
			if finished > got.Len()/4 {
				await(t, began)
				overlapped = true
			}
		}
		device.onResults = func() error {
			begin()
			await(t, ended)
			return nil
		}
		chemtest.Must(t, b.Integrate(t.Context(), got))
		if got.Progress = nil; !overlapped || !reflect.DeepEqual(got, want) {
			t.Errorf("a download overlapped a launch: %v; the results are the same: %v", overlapped, reflect.DeepEqual(got, want))
		}
	})
}

// duringFirstDownload integrates a job whose first download of results is sure to come before its last launch.
func duringFirstDownload(ctx context.Context, t *testing.T, interfere func() error) error {
	device := &spy{Device: emulator(t)}
	b, j := inPortions(t, device)
	began, finished := make(chan struct{}), 0
	j.Progress = func(more int) { finished += more }
	device.onLaunch = func() {
		if finished > j.Len()/4 {
			await(t, began)
		}
	}
	var downloads atomic.Int32
	device.onResults = func() error {
		if downloads.Add(1) > 1 {
			return nil
		}
		close(began)
		return interfere()
	}
	return b.Integrate(ctx, j)
}

func TestOneFailedDownloadFailsTheJob(t *testing.T) {
	broken := errors.New("broken")
	if err := duringFirstDownload(t.Context(), t, func() error { return broken }); !errors.Is(err, broken) {
		t.Errorf("the error is %v", err)
	}
}

func TestNoDownloadOutlivesACancelledJob(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var outlasted atomic.Bool
	err := duringFirstDownload(ctx, t, func() error {
		cancel()
		time.Sleep(100 * time.Millisecond) // for a job that does not wait to return
		outlasted.Store(true)
		return nil
	})
	if !outlasted.Load() {
		t.Errorf("the job returned %v during a download", err)
	}
}
