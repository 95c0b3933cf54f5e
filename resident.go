package exp4

import (
	"cmp"
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
)

// DeviceBatch is a Batch in the memory of one of the solver's GPUs, in its primary context, which is
// that of the CUDA runtime. A call on it follows the work on its Stream, and returns when it is done.
type DeviceBatch struct {
	Count int
	// Stream is a cudaStream_t, or 0 for the default one.
	Stream uintptr
	// Arrays has "T", "P" and "Y". It may have "step_sizes", "durations", "factors", "sources" and
	// "energy_sources", which are as in a Batch, or "common_factors", which is one row of factors for all.
	Arrays map[string]DeviceArray
	// Each of these, unless it is 0, is the address of an int32 for each system, which gets that part of its Outcome.
	Status, Steps, Rejected uintptr
}

// DeviceArray holds float64s. Entry k of system i is i·Stride + k·SpeciesStride of them after the
// Address. A stride of 0 stands for that of a Batch's slice.
type DeviceArray struct {
	Address               uintptr
	Stride, SpeciesStride int
}

// Failures is the Count of the systems that failed, the First of them, from 0, and its Outcome.
type Failures = engine.Failures

// AdvanceOnDevice is Advance on a GPU's memory, and gives the same bits. It also replaces each step size
// by the one for the next call, which is 0 after a failure. Steps are not logged, nor diagnostics measured.
func (s *Solver) AdvanceOnDevice(ctx context.Context, b DeviceBatch, dt float64) (Failures, error) {
	if _, own := b.Arrays["durations"]; own {
		dt = engine.SmallestStep
	}
	j := s.newJob(Batch{}, dt)
	j.Overwrite = true
	return s.onDevice(ctx, b, j, nil)
}

// SampleOnDevice is Sample on a GPU's memory. The times are on the host. The samples go to the
// addresses of three arrays, which are laid out as the slices T, P and Y of Sample's dst.
func (s *Solver) SampleOnDevice(ctx context.Context, b DeviceBatch, times []float64, temperatures, pressures, fractions uintptr) (Failures, error) {
	if err := CheckTimes(times, s.tables.Species); err != nil {
		return Failures{}, err
	}
	return s.onDevice(ctx, b, s.newSampleJob(Batch{}, times), map[string]uintptr{"sampled_T": temperatures, "sampled_P": pressures, "sampled_Y": fractions})
}

// EvaluateOnDevice is Evaluate on a GPU's memory, and differs from it by rounding. The rows go to the address of an array.
func (s *Solver) EvaluateOnDevice(ctx context.Context, b DeviceBatch, quantities []Quantity, values uintptr) (err error) {
	j := s.newJob(Batch{}, 0)
	if j.Quantities, err = s.formulas(quantities); err == nil {
		_, err = s.onDevice(ctx, b, j, map[string]uintptr{"values": values})
	}
	return err
}

// onDevice is given a job without systems.
func (s *Solver) onDevice(ctx context.Context, b DeviceBatch, common *engine.Job, outputs map[string]uintptr) (failures Failures, err error) {
	backend, isGPU := s.device.Backend.(engine.DeviceBackend)
	switch {
	case !isGPU:
		return failures, engine.InputErrorf("arrays in a GPU's memory need a solver on that GPU, and this one runs on %s", s.Device())
	case b.Count < 0 || b.Count > math.MaxInt32:
		return failures, engine.InputErrorf("the count %d is not between 0 and %d", b.Count, math.MaxInt32)
	case b.Count == 0:
		return failures, nil
	}
	j := &engine.DeviceJob{Job: *common, Count: b.Count, Stream: b.Stream, Outputs: outputs, Status: b.Status, Steps: b.Steps, Rejected: b.Rejected}
	if err := s.addDeviceArrays(j, b.Arrays); err != nil {
		return failures, err
	}
	if j.Quantities == nil {
		if err := s.prepareOnDevice(j); err != nil {
			return failures, err
		}
	}
	j.Refuse = func(bad Batch) error {
		copied := &engine.Job{Batch: bad, Until: j.Until}
		if j.Quantities != nil {
			copied.Batch = withStandIns(bad, s.tables.Species)
		}
		return cmp.Or(copied.Check(s.shape()), s.checkTermInputs(copied))
	}
	err = s.inTurn(new(engine.Job), func() (err error) {
		failures, err = backend.OnDevice(ctx, j)
		return err
	})
	return failures, err
}

// addDeviceArrays gives a job its inputs, in the order of their columns.
func (s *Solver) addDeviceArrays(j *engine.DeviceJob, arrays map[string]DeviceArray) error {
	left := maps.Clone(arrays)
	for _, c := range engine.Inputs {
		a, given := left[c.Name]
		if width := c.Width(s.shape()); c.Role == engine.State || given && c.Role == engine.Input && c.Bounds != nil {
			delete(left, c.Name)
			if width > 0 && (j.Overwrite || c.Name != "durations") {
				j.Inputs = append(j.Inputs, engine.Strided{
					Name: c.Name, Address: a.Address, Rows: j.Count, Columns: width, RowStride: cmp.Or(a.Stride, width), ColumnStride: cmp.Or(a.SpeciesStride, 1),
				})
			}
		}
	}
	if err := engine.CheckStrided(j.Inputs); err != nil {
		return err
	}
	if err := s.addCommonFactors(j, arrays); err != nil {
		return err
	}
	if delete(left, "common_factors"); len(left) > 0 {
		return engine.InputErrorf("a batch in a GPU's memory can have no %s", strings.Join(slices.Sorted(maps.Keys(left)), " or "))
	}
	for _, a := range j.Inputs {
		c, _ := engine.InputNamed(a.Name)
		c.In(&j.Job).Set(reflect.ValueOf([]float64{}))
	}
	for name, address := range j.Outputs {
		if address == 0 {
			return engine.InputErrorf("the place for the %s is NULL", name)
		}
	}
	return nil
}

// addCommonFactors has each system read the same row.
func (s *Solver) addCommonFactors(j *engine.DeviceJob, arrays map[string]DeviceArray) error {
	a, given := arrays["common_factors"]
	if !given || s.tables.ReactionCount == 0 {
		return nil
	}
	if _, both := arrays["factors"]; both {
		return engine.InputErrorf("the batch has both factors and common_factors; give one")
	}
	row := engine.Strided{Name: "common_factors", Address: a.Address, Rows: 1, Columns: s.tables.ReactionCount, RowStride: 1, ColumnStride: cmp.Or(a.SpeciesStride, 1)}
	err := engine.CheckStrided([]engine.Strided{row})
	row.Name, row.Rows, row.RowStride = "factors", j.Count, 0
	j.Inputs = append(j.Inputs, row)
	return err
}

// prepareOnDevice is prepare for those reactors whose terms need nothing that the host derives from the states.
func (s *Solver) prepareOnDevice(j *engine.DeviceJob) error {
	o := s.options
	switch {
	case o.PressureRise != 0 || o.Reactor == Stirred || o.Reactor == PlugFlow:
		return engine.InputErrorf("a pressure rise, a stirred reactor and a plug flow need their states in the host's memory")
	case (j.Sources != nil || j.EnergySources != nil) && !o.Sources:
		return errNoSources
	case j.ResidenceTimes != nil || j.Velocities != nil:
		return engine.InputErrorf("a closed reactor takes neither residence times nor velocities")
	}
	if j.Progress, j.Segments = o.Progress, s.path; s.path == nil && s.settings.Reactor.HasPath() {
		j.Segments = volume.History(nil)
	}
	if j.HeatLoss = o.HeatLoss; j.HeatLoss > 0 {
		wall := j.Inputs[0] // T
		if wall.Name, j.WallTemperature = "wall_temperatures", o.WallTemperature; j.WallTemperature > 0 {
			wall.Address = 0
		}
		j.Inputs = append(j.Inputs, wall)
	}
	return s.checkDuration(Batch{}, j.Until)
}
