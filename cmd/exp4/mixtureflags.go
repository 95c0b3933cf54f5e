package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/mixture"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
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
	temperatures, pressures, phis          []float64
	fuel, oxidizer, moles, masses, diluent string
}

func (f *mixtureFlags) define(flags *pflag.FlagSet, placeholder string) {
	flags.VarP(gridValue(&f.temperatures, placeholder, units.Temperature, false), "temperature", "T", "initial temperature")
	flags.VarP(gridValue(&f.pressures, placeholder, units.Pressure, false), "pressure", "P", "initial pressure, as in 10atm")
	flags.Var(gridValue(&f.phis, placeholder, units.Plain, true), "phi", "equivalence ratio")
	flags.Var(textValue(&f.fuel, "MIX"), "fuel", "a species, or moles as in CH4:0.9,C2H6:0.1")
	flags.Var(textValue(&f.oxidizer, "MIX"), "oxidizer", "a species, moles, or air, which is "+mixture.Air+" (default air)")
	flags.VarP(textValue(&f.moles, "MIX"), "mole-fractions", "X", "the whole mixture by moles, as in CH4:1,O2:2,N2:7.52")
	flags.VarP(textValue(&f.masses, "MIX"), "mass-fractions", "Y", "the whole mixture by mass")
	flags.Var(textValue(&f.diluent, "MIX"), "diluent", "a gas and its share of all the moles, as in AR:0.9")
}

func (f *mixtureFlags) byRatio() bool { return f.phis != nil || f.fuel != "" || f.oxidizer != "" }

func (f *mixtureFlags) given() bool {
	return f.temperatures != nil || f.pressures != nil || f.byRatio() || f.moles != "" || f.masses != "" || f.diluent != ""
}

func (f *mixtureFlags) points() float64 {
	return float64(len(f.temperatures)) * float64(len(f.pressures)) * float64(max(len(f.phis), 1))
}

// check finds what is wrong without the mechanism.
func (f *mixtureFlags) check() error {
	whole := f.moles != "" || f.masses != ""
	switch {
	case f.temperatures == nil:
		return badInputf("the mixture needs a temperature, as in -T 1200")
	case f.pressures == nil:
		return badInputf("the mixture needs a pressure, as in -P 1atm")
	case whole && f.byRatio(), f.moles != "" && f.masses != "":
		return badInputf("give the composition in one way: -X, or -Y, or --phi with --fuel and --oxidizer")
	case !whole && (f.phis == nil || f.fuel == ""):
		return badInputf("the mixture needs both --phi and --fuel, or else -X or -Y")
	case f.points() > maxGridPoints:
		return badInputf("the grid has %.0f points, more than the limit of %d", f.points(), maxGridPoints)
	}
	if lowest := slices.Min(f.pressures); lowest < lowPressure {
		say("warning: a pressure is only %g Pa; for another unit write it after each number, as in -P %[1]gatm", lowest)
	}
	return nil
}

// checkOrStates is check for a command that takes either a mixture or a table of states.
func (f *mixtureFlags) checkOrStates(command, states string) error {
	switch {
	case f.given() == (states != ""):
		return badInputf("%s needs either a mixture (-T, -P and a composition) or --states", command)
	case states != "":
		return nil
	}
	return f.check()
}

// composition returns what fills in the mass fractions at an equivalence ratio.
func (f *mixtureFlags) composition(m *mechanism.Mechanism) (func(phi float64, y []float64), error) {
	compose, err := f.undiluted(m)
	if err != nil || f.diluent == "" {
		return compose, err
	}
	diluent, err := mixture.ParseDiluent(m, f.diluent)
	if err != nil {
		return nil, badInputf("--diluent: %v", err)
	}
	return func(phi float64, y []float64) {
		compose(phi, y)
		diluent.Dilute(y)
	}, nil
}

func (f *mixtureFlags) undiluted(m *mechanism.Mechanism) (func(phi float64, y []float64), error) {
	if !f.byRatio() {
		flag, text, parse := "-Y", f.masses, mixture.ParseByMass
		if f.moles != "" {
			flag, text, parse = "-X", f.moles, mixture.Parse
		}
		fractions, err := parse(m, text)
		if err != nil {
			return nil, badInputf("%s: %v", flag, err)
		}
		if f.moles != "" {
			mixture.MolesToMass(m, fractions)
		}
		return func(_ float64, y []float64) { copy(y, fractions) }, nil
	}
	fuel, err := mixture.Parse(m, f.fuel)
	if err != nil {
		return nil, badInputf("--fuel: %v", err)
	}
	flag, text := "--oxidizer", f.oxidizer
	if text == "" {
		flag, text = "--oxidizer is needed, since the mechanism cannot make air", mixture.Air
	}
	oxidizer, err := mixture.Parse(m, text)
	if err != nil {
		return nil, badInputf("%s: %v", flag, err)
	}
	blend, err := mixture.NewBlend(m, fuel, oxidizer)
	if err != nil {
		return nil, badInputf("%v; give the mixture with -X", err)
	}
	return blend.MassFractions, nil
}

// grid is a source of all combinations: T changes fastest, then P, then phi.
type grid struct {
	*mixtureFlags
	species int
	compose func(phi float64, y []float64)
	next    int
}

func (f *mixtureFlags) grid(m *mechanism.Mechanism) (*grid, error) {
	compose, err := f.composition(m)
	return &grid{mixtureFlags: f, species: len(m.Species), compose: compose}, err
}

func (g *grid) ConditionNames() []string {
	if g.byRatio() {
		return []string{"T", "P", "phi"}
	}
	return []string{"T", "P"}
}

func (g *grid) ExtraNames() []string { return nil }
func (g *grid) Warnings() []string   { return nil }
func (g *grid) Expected() int        { return int(g.points()) }

// point returns the condition of a system, counted from 0; phi is 0 with -X or -Y.
func (g *grid) point(i int) (temperature, pressure, phi float64) {
	curve := i / len(g.temperatures)
	if g.byRatio() {
		phi = g.phis[curve/len(g.pressures)]
	}
	return g.temperatures[i%len(g.temperatures)], g.pressures[curve%len(g.pressures)], phi
}

func (g *grid) Read(limit int) (*table.States, error) {
	rows := min(limit, g.Expected()-g.next)
	if rows == 0 {
		return nil, io.EOF
	}
	s := new(table.States)
	s.Offset, s.Y = g.next, make([]float64, rows*g.species)
	for i := range rows {
		temperature, pressure, phi := g.point(g.next + i)
		s.T, s.P = append(s.T, temperature), append(s.P, pressure)
		g.compose(phi, table.RowOf(s.Y, i, rows))
		s.Conditions = append(s.Conditions, temperature, pressure)
		if g.byRatio() {
			s.Conditions = append(s.Conditions, phi)
		}
	}
	g.next += rows
	return s, nil
}

func (g *grid) locate(s *table.States, i int) string {
	temperature, pressure, phi := g.point(s.Offset + i)
	text := fmt.Sprintf("%g K, %.9g Pa", temperature, pressure)
	if g.byRatio() {
		text += fmt.Sprintf(", phi %g", phi)
	}
	return text
}
