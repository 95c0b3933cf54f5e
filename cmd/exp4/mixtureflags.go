package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

const (
	// maxGridPoints bounds the combinations of -T, -P and --phi.
	maxGridPoints = 10_000_000
	// lowPressure, in Pa, is below any reactor's and above most typed in bar or atm.
	lowPressure = 100

	mixtureHelp = `MIXTURE is -T and -P, with either --phi and --fuel (and --oxidizer), or -X, or -Y; --diluent may
be added. An amount may be in % or ppm, or be the balance: CH4:500ppm,O2:1%,AR:balance.
Bare numbers are SI; K, Pa, kPa, MPa, bar, atm, torr, s, ms, us or ns may follow.`
	gridHelp = "A GRID is a list of values and start:stop:step ranges, stop included. All combinations are run."
)

// mixtureFlags are the MIXTURE of the synopses.
type mixtureFlags struct {
	temperatures, pressures, phis []float64
	spec                          mixture.Spec
}

func (f *mixtureFlags) define(job *cli.Job, placeholder string) {
	job.Flags.VarP(cli.GridValue(&f.temperatures, placeholder, units.Temperature, false), "temperature", "T", "initial temperature")
	job.Flags.VarP(cli.GridValue(&f.pressures, placeholder, units.Pressure, false), "pressure", "P", "initial pressure, as in 10atm")
	job.Flags.Var(cli.GridValue(&f.phis, placeholder, units.Plain, true), "phi", "equivalence ratio")
	job.Flags.Var(cli.TextValue(&f.spec.Fuel, "MIX"), "fuel", "a species, or moles as in CH4:0.9,C2H6:0.1")
	job.Flags.Var(cli.TextValue(&f.spec.Oxidizer, "MIX"), "oxidizer", "a species, moles, or air")
	job.Flags.Lookup("oxidizer").DefValue = mixture.Air // the variable stays empty, to tell whether it is given
	job.Flags.VarP(cli.TextValue(&f.spec.Moles, "MIX"), "mole-fractions", "X", "the whole mixture by moles, as in CH4:1,O2:2,N2:7.52")
	job.Flags.VarP(cli.TextValue(&f.spec.Masses, "MIX"), "mass-fractions", "Y", "the whole mixture by mass")
	job.Flags.Var(cli.TextValue(&f.spec.Diluent, "MIX"), "diluent", "a gas and its share of all the moles, as in AR:0.9")
}

func (f *mixtureFlags) byRatio() bool {
	return f.phis != nil || f.spec.Fuel != "" || f.spec.Oxidizer != ""
}

func (f *mixtureFlags) given() bool {
	return f.temperatures != nil || f.pressures != nil || f.phis != nil || f.spec != mixture.Spec{}
}

func (f *mixtureFlags) points() float64 {
	return float64(len(f.temperatures)) * float64(len(f.pressures)) * float64(max(len(f.phis), 1))
}

// check finds what is wrong without the mechanism.
func (f *mixtureFlags) check() error {
	whole := f.spec.Moles != "" || f.spec.Masses != ""
	switch {
	case f.temperatures == nil:
		return cli.BadInputf("the mixture needs a temperature, as in -T 1200")
	case f.pressures == nil:
		return cli.BadInputf("the mixture needs a pressure, as in -P 1atm")
	case whole && f.byRatio(), f.spec.Moles != "" && f.spec.Masses != "":
		return cli.BadInputf("give the composition in one way: -X, or -Y, or --phi with --fuel and --oxidizer")
	case !whole && (f.phis == nil || f.spec.Fuel == ""):
		return cli.BadInputf("the mixture needs both --phi and --fuel, or else -X or -Y")
	case f.points() > maxGridPoints:
		return cli.BadInputf("the grid has %.0f points, more than the limit of %d", f.points(), maxGridPoints)
	}
	if lowest := slices.Min(f.pressures); lowest < lowPressure {
		cli.Say("warning: a pressure is only %g Pa; for another unit write it after each number, as in -P %[1]gatm", lowest)
	}
	return nil
}

// specFlags are the flags of the fields of a mixture.Spec.
var specFlags = map[string]string{"Fuel": "--fuel", "Oxidizer": "--oxidizer", "Moles": "-X", "Masses": "-Y", "Diluent": "--diluent"}

// grid is a source of all combinations: T changes fastest, then P, then phi.
func (f *mixtureFlags) grid(m *mechanism.Mechanism) (*cli.Generator, error) {
	gas, err := mixture.New(m, f.spec)
	switch bad, inText := errors.AsType[*mixture.SpecError](err); {
	case err == nil:
	case !inText:
		return nil, cli.BadInputf("%v; give the mixture with -X", err)
	case bad.Field == "Oxidizer" && f.spec.Oxidizer == "":
		return nil, cli.BadInputf("--oxidizer is needed, since the mechanism cannot make air: %v", bad.Err)
	default:
		return nil, cli.BadInputf("%s: %v", specFlags[bad.Field], bad.Err)
	}
	g := &cli.Generator{Rows: int(f.points()), Species: len(m.Species), Conditions: []string{"T", "P"}, Describe: f.describe}
	if f.byRatio() {
		g.Conditions = append(g.Conditions, "phi")
	}
	g.Append = func(s *table.States, index int) {
		temperature, pressure, phi := f.point(index)
		s.T, s.P = append(s.T, temperature), append(s.P, pressure)
		s.Y = append(s.Y, gas.MassFractions(phi)...)
		s.Conditions = append(s.Conditions, temperature, pressure)
		if f.byRatio() {
			s.Conditions = append(s.Conditions, phi)
		}
	}
	return g, nil
}

// point returns a condition of the grid, counted from 0; phi is 0 with -X or -Y.
func (f *mixtureFlags) point(index int) (temperature, pressure, phi float64) {
	curve := index / len(f.temperatures)
	if f.byRatio() {
		phi = f.phis[curve/len(f.pressures)]
	}
	return f.temperatures[index%len(f.temperatures)], f.pressures[curve%len(f.pressures)], phi
}

func (f *mixtureFlags) describe(index int) string {
	temperature, pressure, phi := f.point(index)
	text := fmt.Sprintf("%g K, %.9g Pa", temperature, pressure)
	if f.byRatio() {
		text += fmt.Sprintf(", phi %g", phi)
	}
	return text
}
