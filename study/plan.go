package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mixture"
	"github.com/exp4/exp4/study/chemked"
)

// mostMissing is the number of missing species at which the search for more ends.
const mostMissing = 20

// Plan turns every point of some files into a case, and simulates none. The files must be of
// ignition delays, and so have no OtherType. One error names all the species that the mechanism lacks, up to 20.
func (m Model) Plan(files []*chemked.File, o ValidationOptions) (v Validation, err error) {
	if _, err := m.check(); err != nil {
		return v, err
	}
	p := planner{Model: m, least: map[*exp4.VolumePoint]exp4.VolumePoint{}, said: map[string]bool{}}
	if p.names, err = newSpeciesNames(m.Mechanism, o); err != nil {
		return v, err
	}
	for _, file := range files {
		if len(file.Points) == 0 {
			return Validation{}, inputErrorf("%s holds no ignition delays, but %.60q", file.Name, file.OtherType)
		}
		p.file, p.warnings = file, append(p.warnings, file.Warnings...)
		series := make(Series, len(file.Points))
		for i := 0; i < len(series) && len(p.missing) < mostMissing; i++ {
			if series[i], err = p.newCase(i); err != nil {
				return Validation{}, err
			}
		}
		v.Series = append(v.Series, series)
	}
	if p.missing != nil {
		return Validation{}, errors.Join(p.missing...)
	}
	v.Warnings = p.warnings
	for _, name := range slices.Sorted(maps.Values(p.names.unused)) {
		v.Warnings = append(v.Warnings, fmt.Sprintf("%s names %s, which no file has", p.names.aliasTerm, name))
	}
	return v, nil
}

type planner struct {
	Model
	names speciesNames
	least map[*exp4.VolumePoint]exp4.VolumePoint // of each history, by its first point, since experiments may share one

	file     *chemked.File // the current one
	warnings []string
	missing  []error
	said     map[string]bool // the kinds of warning and the missing species so far
}

// warn says a thing of one kind once, at the first line that it holds for.
func (p *planner) warn(kind string, line int, text string) {
	if !p.said[kind] {
		p.said[kind], p.warnings = true, append(p.warnings, p.file.Position(line)+": "+text)
	}
}

func (p *planner) newCase(index int) (*Case, error) {
	point := &p.file.Points[index]
	c := &Case{
		Point: point, File: p.file, Number: index + 1, Y: p.massFractions(point.Composition),
		Start: State{point.T.Value, point.P.Value}, Compressed: State{math.NaN(), math.NaN()}, Simulated: noDelay(),
	}
	badReactor, badDefinition := cmp.Or(checkConcentration(point), p.setReactor(c)), p.setDefinition(c)
	if errors.Is(badDefinition, exp4.ErrInput) {
		return nil, badDefinition
	}
	if c.Unsupported = cmp.Or(badReactor, badDefinition); point.Refusal != "" {
		c.Unsupported = errors.New(point.Refusal)
	}
	if err := mixture.NewFitRange(p.Mechanism).Check(c.Nominal().T, c.Y); err != nil {
		p.warn("thermo", point.Line, err.Error())
	}
	return c, nil
}

// checkConcentration finds a mixture that is not the whole gas, as when its diluent is left out.
func checkConcentration(point *chemked.Point) error {
	const mostDeviation = 0.1
	listed, whole := point.Composition.Concentration, State{point.T.Value, point.P.Value}.concentration()
	if listed == 0 || math.Abs(listed/whole-1) <= mostDeviation {
		return nil
	}
	return fmt.Errorf("its species add up to %.4g mol/m3, but its temperature and pressure give %.4g", listed, whole)
}

func (p *planner) massFractions(c chemked.Composition) []float64 {
	y := make([]float64, len(p.Mechanism.Species))
	for _, amount := range c.Species {
		if len(p.missing) >= mostMissing {
			break
		}
		if k, err := p.names.index(amount.Name); err != nil {
			p.noteMissing(amount.Line, amount.Name, err)
		} else {
			y[k] += amount.Value
		}
	}
	if mixture.Normalize(y); !c.ByMass {
		mixture.MolesToMass(p.Mechanism, y)
	}
	return y
}

// noteMissing lets the planning go on, so that one error names all the missing species.
func (p *planner) noteMissing(line int, name string, cause error) {
	if key := "missing " + strings.ToUpper(name); !p.said[key] {
		err := inputErrorf("%s: %.300v; give the mechanism's name with %s %.60s=NAME", p.file.Position(line), cause, p.names.aliasTerm, name)
		p.said[key], p.missing = true, append(p.missing, err)
	}
}
