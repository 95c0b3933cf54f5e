package engine

import (
	"errors"
	"sort"

	"github.com/exp4/exp4/internal/engine/ignition"
	"github.com/exp4/exp4/internal/engine/volume"
)

// DefaultStoredValues is the usual Settings.StoredValues. A value takes 28 bytes, and garbage as much again at most.
const DefaultStoredValues = 1 << 24

// ErrHistoriesFull ends a job of several systems whose Histories pass Settings.StoredValues.
var ErrHistoriesFull = errors.New("the stored steps take too much memory")

// History is the dense output of all of a system's accepted steps, which an Adjoint goes back over.
type History struct {
	Steps []StoredStep
	// Last is the state at the end.
	Last []float64
	// In a job with Events, Tracker is the system's at t = 0, and Watched what it saw of each step.
	Tracker ignition.Tracker
	Watched []ignition.Step
}

// StoredStep is an Interpolant in little memory.
type StoredStep struct {
	Start, H float64
	Segment  volume.Segment
	State    []float64
	// Changes has the coefficients of θ, then those of θ², and so on. Single precision is far within their error.
	Changes []float32
	// ProgressWeights are the derivatives of the ignition's progress by each −z, in a job with Events.
	ProgressWeights []float32
}

// Find gives the step that a time lies in or ends.
func (h *History) Find(t float64) *StoredStep { return &h.Steps[h.Index(t)] }

// Index is that of Find.
func (h *History) Index(t float64) int {
	return max(sort.Search(len(h.Steps), func(i int) bool { return h.Steps[i].Start >= t })-1, 0)
}

// At sets the state to that at a time.
func (s *StoredStep) At(state []float64, t float64) {
	theta, n := (t-s.Start)/s.H, len(s.State)
	clear(state)
	for end := len(s.Changes); end > 0; end -= n {
		for i, c := range s.Changes[end-n : end] {
			state[i] = theta * (state[i] + float64(c))
		}
	}
	for i, y := range s.State {
		state[i] += y
	}
}
