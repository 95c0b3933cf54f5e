package mixture

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

// Air is what the name air stands for, by moles.
const Air = "O2:1,N2:3.76"

// maxNameCommas bounds the search for the end of a species name.
const maxNameCommas = 16

var (
	spacedColon = regexp.MustCompile(`\s*:\s*`)
	spacedUnit  = regexp.MustCompile(`(?i)\s+([a-z]*%|pp[mb][vw]?\b)`)
	separator   = regexp.MustCompile(`\s*,\s*|\s+`)
)

// term is one NAME:AMOUNT.
type term struct {
	name string
	// gas has the fraction of each species in what the name stands for.
	gas    []float64
	amount float64
	// hasUnit says that the amount is a share of the whole, and isBalance that it is all that the others leave.
	hasUnit, isBalance bool
	isPercentage       bool
}

// termReader reads lists of terms. A name may hold commas and colons.
type termReader struct {
	mech   *mechanism.Mechanism
	byMass bool
}

func (r termReader) terms(text string) (terms []term, err error) {
	text = spacedUnit.ReplaceAllString(spacedColon.ReplaceAllString(strings.TrimSpace(text), ":"), "$1")
	if text == "" {
		return nil, errors.New("no species is given")
	}
	for pieces := separator.Split(strings.TrimSuffix(text, ","), -1); len(pieces) > 0; {
		next, used, err := r.firstTerm(pieces)
		switch {
		case err != nil:
			return nil, err
		case slices.ContainsFunc(terms, func(t term) bool { return t.name == next.name }):
			return nil, fmt.Errorf("%s is given twice", next.name)
		case next.amount < 0:
			return nil, fmt.Errorf("the amount of %s is negative", next.name)
		}
		terms, pieces = append(terms, next), pieces[used:]
	}
	return terms, nil
}

// firstTerm joins as few pieces as make a NAME:AMOUNT, and says how many.
func (r termReader) firstTerm(pieces []string) (term, int, error) {
	var firstErr error
	for used := 1; used <= min(len(pieces), maxNameCommas+1); used++ {
		if !strings.Contains(pieces[used-1], ":") {
			continue
		}
		t, err := r.term(strings.Join(pieces[:used], ","))
		if err == nil {
			return t, used, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	_, err := r.named(pieces[0])
	if err == nil {
		return term{}, 0, fmt.Errorf("%s has no amount; write it as in %[1]s:0.5", pieces[0])
	}
	if _, notNumber := units.MoleFraction.Parse(pieces[0]); notNumber == nil {
		return term{}, 0, fmt.Errorf("%.40q has no species; write NAME:AMOUNT, where the decimal mark is a point", pieces[0])
	}
	return term{}, 0, cmp.Or(firstErr, err)
}

func (r termReader) term(text string) (term, error) {
	colon := strings.LastIndexByte(text, ':')
	t, err := r.named(text[:colon])
	amount := strings.ToLower(text[colon+1:])
	if t.isBalance = slices.Contains([]string{"balance", "bal", "bal."}, amount); err != nil || t.isBalance {
		return t, err
	}
	kind := units.MoleFraction
	if r.byMass {
		kind = units.MassFraction
	}
	if t.amount, err = kind.Parse(amount); err != nil {
		return t, fmt.Errorf("the amount of %s: %w", t.name, err)
	}
	_, notBare := units.Plain.Parse(amount)
	t.hasUnit, t.isPercentage = notBare != nil, strings.Contains(amount, "%") || strings.Contains(amount, "percent")
	return t, nil
}

// named finds a species or else air, and leaves the amount open.
func (r termReader) named(name string) (term, error) {
	k, err := r.mech.SpeciesIndex(name)
	if err == nil {
		gas := make([]float64, len(r.mech.Species))
		gas[k] = 1
		return term{name: r.mech.Species[k].Name, gas: gas}, nil
	}
	if !strings.EqualFold(name, "air") {
		return term{}, err
	}
	gas, err := Parse(r.mech, Air)
	if err != nil {
		return term{}, fmt.Errorf("air is %s: %w", Air, err)
	}
	if r.byMass {
		MolesToMass(r.mech, gas)
	}
	return term{name: "air", gas: gas}, nil
}
