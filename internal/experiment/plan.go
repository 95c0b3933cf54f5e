package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/mixture"
	"github.com/exp4/exp4/mechanism"
)

// Options are the user's choices.
type Options struct {
	// Aliases maps names in files, in any letter case, to the mechanism's.
	Aliases map[string]string
	// Definition, if set, replaces every point's ignition-type.
	Definition string
	Until      float64
}

// mostMissing is the number of missing species at which the search for more ends.
const mostMissing = 20

// Plan turns files into trials, and says what it had to assume.
func Plan(m *mechanism.Mechanism, files []*chemked.File, o Options) (all []Series, warnings []string, err error) {
	p := planner{Options: o, mech: m, tables: kinetics.New(m), strokes: map[*chemked.Sample]stroke{}, warned: map[string]bool{}, missing: map[string]error{}}
	if p.names, err = newNames(m, o.Aliases); err != nil {
		return nil, nil, err
	}
	if o.Definition != "" {
		if _, err := exp4.ParseIgnition(m, o.Definition); err != nil {
			return nil, nil, err
		}
	}
	for _, file := range files {
		p.file, p.warnings = file, append(p.warnings, file.Warnings...)
		s := Series{File: file}
		for i := range file.Points {
			t, err := p.trial(&file.Points[i])
			if err != nil {
				return nil, nil, err
			}
			if s.Trials = append(s.Trials, t); len(p.missing) >= mostMissing {
				return nil, nil, p.lacking()
			}
		}
		all = append(all, s)
	}
	if len(p.missing) > 0 {
		return nil, nil, p.lacking()
	}
	for _, name := range slices.Sorted(maps.Values(p.names.unused)) {
		p.warnings = append(p.warnings, fmt.Sprintf("--species names %s, which no file has", name))
	}
	return all, p.warnings, nil
}

type planner struct {
	Options
	mech    *mechanism.Mechanism
	tables  *kinetics.Tables
	names   names
	strokes map[*chemked.Sample]stroke

	file     *chemked.File // the current one
	warnings []string
	warned   map[string]bool
	missing  map[string]error // by the name in upper case
}

// warn says a thing of one kind once, at the first line that it holds for.
func (p *planner) warn(kind string, line int, text string) {
	if !p.warned[kind] {
		p.warned[kind], p.warnings = true, append(p.warnings, p.file.Position(line)+": "+text)
	}
}

func (p *planner) trial(point *chemked.Point) (t *Trial, err error) {
	none := math.NaN()
	t = &Trial{Point: point, Start: State{point.T.Value, point.P.Value}, Compressed: State{none, none}, Simulated: exp4.Delay{Main: none, FirstStage: none}}
	t.Y = p.massFractions(point.Composition)
	undriven := cmp.Or(point.Refusal, checkConcentration(point), p.drive(t))
	undefined, err := p.define(t)
	if err != nil {
		return nil, err
	}
	if t.Obstacle = undriven; undriven == "" && undefined != "" {
		t.Obstacle = undefined + "; choose a definition with --ignition"
	}
	if err := mixture.NewFitRange(p.mech).Check(t.Nominal().T, t.Y); err != nil {
		p.warn("thermo", point.Line, err.Error())
	}
	return t, nil
}

// checkConcentration finds a mixture that is not the whole gas, as when its diluent is left out.
func checkConcentration(point *chemked.Point) (obstacle string) {
	const mostDeviation = 0.1
	listed, whole := point.Composition.Concentration, State{point.T.Value, point.P.Value}.concentration()
	if listed == 0 || math.Abs(listed/whole-1) <= mostDeviation {
		return ""
	}
	return fmt.Sprintf("its species add up to %.4g mol/m3, but its temperature and pressure give %.4g", listed, whole)
}

func (p *planner) massFractions(c chemked.Composition) []float64 {
	y := make([]float64, len(p.mech.Species))
	for _, amount := range c.Species {
		if len(p.missing) >= mostMissing {
			break
		}
		if k, err := p.names.index(amount.Name); err != nil {
			p.lacks(amount.Line, amount.Name, err)
		} else {
			y[k] += amount.Value
		}
	}
	if mixture.Normalize(y); !c.ByMass {
		mixture.MolesToMass(p.mech, y)
	}
	return y
}

// lacks notes a missing species and goes on, so that one run names them all.
func (p *planner) lacks(line int, name string, cause error) {
	if key := strings.ToUpper(name); p.missing[key] == nil {
		p.missing[key] = fmt.Errorf("%s: %.300v; give the mechanism's name with --species %.60s=NAME", p.file.Position(line), cause, name)
	}
}

func (p *planner) lacking() error {
	var all []error
	for _, key := range slices.Sorted(maps.Keys(p.missing)) {
		all = append(all, p.missing[key])
	}
	return errors.Join(all...)
}
