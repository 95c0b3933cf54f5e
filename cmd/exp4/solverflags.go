package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

// solverFlags become exp4.Options.
type solverFlags struct {
	exp4.Options
	method        string
	reactor       string
	volumeHistory string
}

func (f *solverFlags) defineDevice(flags *pflag.FlagSet, device string) {
	f.Device = device
	flags.Var(textValue(&f.Device, "NAME"), "device", "auto, cpu, gpu (all of them), gpu:N or gpu:N,M")
	flags.Var(countValue(&f.Threads), "threads", "CPU threads (default: one per core)")
	flags.Var(countValue(&f.Team), "team", "GPU threads per system: 1, 32, 64, 128 or 256 (default: by the mechanism's size)")
}

// define declares the flags of every command that integrates.
func (f *solverFlags) define(flags *pflag.FlagSet) {
	f.method, f.RTol, f.ATol = "exp4", exp4.DefaultRTol, exp4.DefaultATol
	defineScale(flags, &f.Multipliers)
	flags.Var(value[string]{&f.reactor, "KIND", parseReactor}, "reactor", "what stays constant: pressure (default) or volume")
	flags.BoolVar(&f.Isothermal, "isothermal", false, "hold the temperature")
	flags.Var(textValue(&f.volumeHistory, "FILE"), "volume-history", "t,V table that drives the volume")
	flags.Var(value[float64]{&f.PressureRise, "A", units.Rate.Parse}, "pressure-rise", "dP/dt over P of the unreacted gas, per second or as in 2%/ms")
	flags.Var(value[string]{&f.method, "NAME", parseMethod}, "method", "exp4 or rodas4")
	flags.Var(positiveValue(&f.RTol, "X", units.Plain), "rtol", "relative tolerance")
	flags.Var(positiveValue(&f.ATol, "X", units.Plain), "atol", "absolute tolerance on mass fractions")
	flags.Var(countValue(&f.MaxSteps), "max-steps", "attempted steps after which a system fails (default: only once it has stalled)")
	f.defineDevice(flags, "auto")
}

func parseReactor(text string) (string, error) {
	if text != "pressure" && text != "volume" {
		return "", errors.New("use pressure or volume")
	}
	return text, nil
}

var methods = map[string]exp4.Method{"exp4": exp4.MethodExp4, "rodas4": exp4.MethodRodas4}

func parseMethod(text string) (string, error) {
	if _, known := methods[text]; !known {
		return "", fmt.Errorf("there is no method %s; use exp4 or rodas4", text)
	}
	return text, nil
}

// prepare loads the mechanism, and the options to integrate it with.
func (f *solverFlags) prepare(files *files, from *mechanismFlags, path string) (*mechanism.Mechanism, exp4.Options, error) {
	o, err := f.options(files)
	if err != nil {
		return nil, o, err
	}
	m, err := from.load(files, path)
	if err != nil {
		return nil, o, err
	}
	return m, o, checkScale(m, o.Multipliers)
}

// options checks the flags against each other, and reads the volume history.
func (f *solverFlags) options(files *files) (exp4.Options, error) {
	o := f.Options
	o.Method = methods[f.method]
	switch {
	case f.volumeHistory != "" && o.PressureRise != 0:
		return o, badInputf("--volume-history and --pressure-rise both drive the volume; give one")
	case f.reactor == "pressure" && (f.volumeHistory != "" || o.PressureRise != 0):
		return o, badInputf("--reactor pressure contradicts --volume-history and --pressure-rise, which set the volume")
	case f.reactor == "volume":
		o.Reactor = exp4.ConstantVolume
	}
	if f.volumeHistory == "" {
		return o, nil
	}
	in, err := files.open(f.volumeHistory)
	if err != nil {
		return o, err
	}
	files.claim(f.volumeHistory, "the volume history")
	o.VolumeHistory, err = table.ReadVolumeHistory(in, in.name)
	return o, badInput(err)
}

// newSolver is exp4.NewSolver, but says why it passes a GPU over.
func newSolver(m *mechanism.Mechanism, o exp4.Options) (*exp4.Solver, error) {
	solver, err := exp4.NewSolver(m, o)
	if err == nil && solver.PassedOver() != nil {
		say("using %s, since no GPU is usable: %v", solver.Device(), solver.PassedOver())
	}
	return solver, err
}

// ignitionFlags say what a delay is and how long to wait for it.
type ignitionFlags struct {
	definition string
	until      float64
}

func (f *ignitionFlags) define(flags *pflag.FlagSet, definition string) {
	f.definition, f.until = definition, 10
	flags.Var(textValue(&f.definition, "DEF"), "ignition",
		"rise:KELVIN, or max-slope, peak, half-peak, extrapolated, extrapolated-fall, min, N%-peak, N%-start or Nppm of T, P or a species, as in peak:OH")
	flags.Var(timeValue(&f.until), "time", "time after which a system is no-ignition")
}
