package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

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

// Plan turns files into trials, and says what it had to assume.
func Plan(m *mechanism.Mechanism, files []*chemked.File, o Options) (all []Series, warnings []string, err error) {
	p := planner{Options: o, mech: m, tables: kinetics.New(m), strokes: map[*chemked.Sample]stroke{}, warned: map[string]bool{}}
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
			s.Trials = append(s.Trials, t)
		}
		all = append(all, s)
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
	if t.Y, err = p.massFractions(point.Composition); err != nil {
		return nil, err
	}
	if t.Definition = p.Definition; t.Definition == "" {
		if t.Definition, t.Obstacle, err = p.translate(point.Criterion, t.Y); err != nil {
			return nil, err
		}
	}
	if t.Obstacle == "" {
		if t.ignition, err = exp4.ParseIgnition(p.mech, t.Definition); err != nil {
			return nil, fmt.Errorf("%s: %w", p.file.Position(point.Criterion.Line), err)
		}
	} else {
		t.Obstacle += "; choose a definition with --ignition"
	}
	t.Obstacle = cmp.Or(p.drive(t), t.Obstacle)
	if err := mixture.NewFitRange(p.mech).Check(t.Nominal().T, t.Y); err != nil {
		p.warn("thermo", point.Line, err.Error())
	}
	return t, nil
}

func (p *planner) massFractions(c chemked.Composition) ([]float64, error) {
	y := make([]float64, len(p.mech.Species))
	for _, amount := range c.Species {
		k, err := p.names.index(amount.Name)
		switch {
		case err == nil:
			y[k] += amount.Value
		case amount.Value > 0:
			return nil, p.lacks(amount.Line, amount.Name, err)
		}
	}
	if mixture.Normalize(y); !c.ByMass {
		mixture.MolesToMass(p.mech, y)
	}
	return y, nil
}

func (p *planner) lacks(line int, name string, cause error) error {
	return fmt.Errorf("%s: %.300v; give the mechanism's name with --species %.60s=NAME", p.file.Position(line), cause, name)
}
