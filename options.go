package exp4

import (
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/log"
)

// Method is an integration method. All have the same step control.
type Method int

const (
	// MethodExp4 is the Krylov exponential method of Hochbruck, Lubich and Selhofer, of order 4.
	MethodExp4 Method = iota
	// MethodRodas4 is the Rosenbrock method of Hairer and Wanner, of order 4.
	MethodRodas4
	// MethodRodas5P is the Rosenbrock method of Steinebach, of order 5.
	MethodRodas5P
)

// Methods lists every method, the default first.
func Methods() (all []Method) {
	for i := range engine.Methods {
		all = append(all, Method(i))
	}
	return all
}

// String is the name that the commands know the method by.
func (m Method) String() string {
	if !slices.Contains(Methods(), m) {
		return "unknown"
	}
	return engine.Methods[m].Name
}

// The values that a zero in Options stands for. DefaultMaxSteps counts only the
// attempts that make no headway, so a system that needs many steps is not given up.
const (
	DefaultRTol     = 1e-6
	DefaultATol     = 1e-12
	DefaultMaxSteps = engine.MaxStalled
)

// Options configures a Solver. The zero value integrates adiabatic reactors at
// constant pressure, on a GPU if one is usable.
type Options struct {
	// Device is "auto" (or empty), "cpu", "gpu" for every usable GPU, "gpu:N", or a
	// list such as "gpu:0,2".
	Device string
	// Threads is the number of CPU workers; 0 means one per core.
	Threads int
	// Team is the number of GPU threads that share a system: 1, 32, 64, 128 or
	// 256. With 0 it follows from the size of the mechanism.
	Team int

	Method     Method
	Reactor    Reactor
	Isothermal bool
	// VolumeHistory drives the volume, linearly between its points and not at
	// all outside them. It implies ConstantVolume.
	VolumeHistory []VolumePoint
	// PressureRise drives the volume so that the unreacted mixture would follow
	// P0 (1 + PressureRise·t) isentropically. It implies ConstantVolume.
	PressureRise float64
	// TemperatureProfile sets T along a PlugFlow, linearly between its points and constant outside them.
	TemperatureProfile []ProfilePoint
	// HeatLoss takes that many watts from each m³ of gas, for each kelvin that it is above the
	// WallTemperature. With 0, that is each system's starting T, or the InletT of a Stirred one.
	HeatLoss, WallTemperature float64
	// Sources makes the systems follow Batch.Sources and Batch.EnergySources.
	Sources bool
	// Multipliers scale reactions in every system.
	Multipliers []Multiplier

	// RTol and ATol bound each step's error in T and the mass fractions. The solver is stricter
	// where the answer needs it; docs/method.md says where.
	RTol, ATol float64
	// MaxSteps bounds the accepted and rejected steps of one system. With 0, a system is given
	// up only once it has stalled.
	MaxSteps int

	// Diagnostics fills Results.Diagnostics and Results.Worst.
	Diagnostics bool
	// Log receives every attempted step, ordered by system and then by attempt.
	// The slice is only valid during the call. An error ends the batch.
	Log func([]log.Step) error
	// LogSystems limits Log to the systems for which it is true.
	LogSystems func(system int) bool
	// Progress is told, from one goroutine at a time, how many more systems
	// have finished.
	Progress func(finished int)
}
