package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/units"
)

// defineSolver declares the flags of a command that integrates any kind of closed reactor. They fill in
// the job's Mechanism and Options.
func defineSolver(job *cli.Job) {
	defineMechanism(job)
	defineVolume(job)
	defineHeat(job)
	defineMethod(job)
	defineDevice(job, "auto")
}

// defineOpenSolver is defineSolver for a reactor that the gas flows through, at constant pressure.
func defineOpenSolver(job *cli.Job, reactor exp4.Reactor) {
	job.Options.Reactor = reactor
	defineMechanism(job)
	defineHeat(job)
	defineMethod(job)
	defineDevice(job, "auto")
}

func defineMethod(job *cli.Job) {
	o := &job.Options
	o.RTol, o.ATol = exp4.DefaultRTol, exp4.DefaultATol
	defineChoice(job, &o.Method, exp4.Methods(), "method", "NAME", "integration method")
	job.Flags.Var(cli.PositiveValue(&o.RTol, "X", units.Plain), "rtol", "relative tolerance")
	job.Flags.Var(cli.PositiveValue(&o.ATol, "X", units.Plain), "atol", "absolute tolerance on mass fractions")
	job.Flags.Var(cli.CountValue(&o.MaxSteps), "max-steps", "attempted steps after which a system fails (default: only once it has stalled)")
}

func defineDevice(job *cli.Job, device string) {
	o := &job.Options
	o.Device = device
	job.Flags.Var(cli.TextValue(&o.Device, "NAME"), "device", "auto, cpu, gpu (all of them), gpu:N or gpu:N,M")
	job.Suggest("device", "auto", "cpu", "gpu")
	job.Flags.Var(cli.CountValue(&o.Threads), "threads", "CPU threads (default: one per core)")
	job.Flags.Var(cli.CountValue(&o.Team), "team", "GPU threads per system: 1, 32, 64, 128 or 256 (default: by the mechanism's size)")
	job.Suggest("team", "1", "32", "64", "128", "256")
	job.LeaveOutOfIdentity("device", "threads")
}

func defineDiagnostics(job *cli.Job) {
	job.Flags.BoolVar(&job.Options.Diagnostics, "diagnostics", false, "add the columns element_drift, energy_drift and lowest_Y")
}

// defineChoice declares a flag that takes one of a few values, spelt as they print.
func defineChoice[T any](job *cli.Job, target *T, choices []T, name, placeholder, usage string) {
	var names []string
	for _, choice := range choices {
		names = append(names, fmt.Sprint(choice))
	}
	listed := strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
	job.Flags.Var(cli.Value(target, placeholder, func(text string) (T, error) {
		if i := slices.Index(names, text); i >= 0 {
			return choices[i], nil
		}
		return *target, fmt.Errorf("there is no %s %s; use %s", name, text, listed)
	}), name, usage+": "+listed)
	job.Suggest(name, names...)
}

// ignitionFlags say what a delay is and how long to wait for it.
type ignitionFlags struct {
	definition string
	until      float64
}

func (f *ignitionFlags) define(job *cli.Job, definition string) {
	f.definition, f.until = definition, 10
	job.Flags.Var(cli.TextValue(&f.definition, "DEF"), "ignition",
		"rise:KELVIN, or max-slope, peak, half-peak, extrapolated, extrapolated-fall, min,\nN%-peak, N%-start or Nppm of T, P or a species, as in peak:OH")
	job.Flags.Var(cli.TimeValue(&f.until), "time", "time after which a system is no-ignition")
}
