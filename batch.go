package exp4

import (
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/volume"
)

// Batch is a set of independent systems. Each slice has an equal part for every system.
//
//	T, P   []float64  in K and Pa
//	Y      []float64  a row of mass fractions in the mechanism's order, which is divided by its sum
//	Offset int        the number of systems before this batch; logs and errors count from Offset+1
//
// [engine.Batch] describes the optional slices, such as Multipliers and StepSizes, and the
// methods Len, Slice and Select.
type Batch = engine.Batch

// LowestFraction is the most negative mass fraction that a state may hold. CFD codes produce
// small negative ones. The solver sets them to zero, and restores the elements by the least
// relative change of the other species.
const LowestFraction = engine.LowestFraction

// Multiplier scales the forward and reverse rate of a Reaction, counted from 0, by a Factor,
// as Cantera's set_multiplier does. Several on one reaction multiply.
type Multiplier = engine.Multiplier

// Volume drives one system by a History or a PressureRise, as their namesakes in
// Options drive all. With neither, the volume is constant.
type Volume = engine.Volume

// VolumePoint is a row of a volume history, with a Time and a V. Only ratios of V matter.
type VolumePoint = volume.Point

// ErrInput matches, with errors.Is, every error that is the caller's to mend:
// a bad option, state or ignition definition. Any other error comes from the
// device, the context or a callback.
var ErrInput = engine.ErrInput
