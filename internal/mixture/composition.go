// Package mixture builds gas compositions from text and equivalence ratios.
package mixture

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

// maxNameCommas bounds the search for the end of a species name.
const maxNameCommas = 16

var (
	spacedColon = regexp.MustCompile(`\s*:\s*`)
	separator   = regexp.MustCompile(`\s*,\s*|\s+`)
)

// Parse reads one species name, or amounts as in "CH4:1,O2:2,N2:7.52", and
// returns a fraction per species. A name may hold commas and colons.
func Parse(m *mechanism.Mechanism, text string) ([]float64, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, errors.New("no species is given")
	}
	amounts := make([]float64, len(m.Species))
	if k, err := m.SpeciesIndex(text); err == nil {
		amounts[k] = 1
		return amounts, nil
	}
	given := make([]bool, len(m.Species))
	pieces := separator.Split(spacedColon.ReplaceAllString(strings.TrimSuffix(text, ","), ":"), -1)
	for len(pieces) > 0 {
		term, used, err := firstTerm(m, pieces)
		if err != nil {
			return nil, err
		}
		switch name := m.Species[term.Species].Name; {
		case given[term.Species]:
			return nil, fmt.Errorf("%s is given twice", name)
		case term.Value < 0:
			return nil, fmt.Errorf("the amount of %s is negative", name)
		}
		given[term.Species], amounts[term.Species] = true, term.Value
		pieces = pieces[used:]
	}
	if sum := floats.Sum(amounts); sum == 0 || math.IsInf(sum, 0) {
		return nil, fmt.Errorf("the amounts add up to %g", sum)
	}
	Normalize(amounts)
	return amounts, nil
}

// firstTerm joins as few pieces as make a NAME:AMOUNT, and says how many.
func firstTerm(m *mechanism.Mechanism, pieces []string) (mechanism.Term, int, error) {
	var firstErr error
	for used := 1; used <= min(len(pieces), maxNameCommas+1); used++ {
		if !strings.Contains(pieces[used-1], ":") {
			continue
		}
		term, err := parseTerm(m, strings.Join(pieces[:used], ","))
		if err == nil {
			return term, used, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	_, err := m.SpeciesIndex(pieces[0])
	if err == nil {
		return mechanism.Term{}, 0, fmt.Errorf("%s has no amount; write %[1]s:1", pieces[0])
	}
	if _, notNumber := units.Plain.Parse(pieces[0]); notNumber == nil {
		return mechanism.Term{}, 0, fmt.Errorf("%.40q has no species; the decimal mark is a point", pieces[0])
	}
	if firstErr != nil {
		err = firstErr
	}
	return mechanism.Term{}, 0, err
}

func parseTerm(m *mechanism.Mechanism, text string) (mechanism.Term, error) {
	colon := strings.LastIndexByte(text, ':')
	k, err := m.SpeciesIndex(text[:colon])
	if err != nil {
		return mechanism.Term{}, err
	}
	amount, err := units.Plain.Parse(text[colon+1:])
	if err != nil {
		return mechanism.Term{}, fmt.Errorf("the amount of %s: %w", text[:colon], err)
	}
	return mechanism.Term{Species: k, Value: amount}, nil
}

// Normalize divides fractions by their sum.
func Normalize(fractions []float64) {
	sum := floats.Sum(fractions)
	for k := range fractions {
		fractions[k] /= sum
	}
}

// MolesToMass turns amounts in moles into mass fractions, in place.
func MolesToMass(m *mechanism.Mechanism, fractions []float64) {
	for k := range fractions {
		fractions[k] *= m.Species[k].Weight
	}
	Normalize(fractions)
}

// Pressure is that of an ideal gas with mass fractions y, whatever their sum.
func Pressure(m *mechanism.Mechanism, temperature, density float64, y []float64) float64 {
	moles := 0.0
	for k, fraction := range y {
		moles += fraction / m.Species[k].Weight
	}
	return density * mechanism.GasConstant * temperature * moles / floats.Sum(y)
}
