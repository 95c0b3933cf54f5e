package mechanism

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// parseYAMLEquation reads an equation whose coefficients, names and signs are all
// set off by blanks.
func parseYAMLEquation(at place, text string) (eq equation, err error) {
	isArrow := func(word string) bool { return word == "=" || word == "<=>" || word == "=>" }
	words := strings.Fields(text)
	arrow := slices.IndexFunc(words, isArrow)
	if arrow < 0 || slices.ContainsFunc(words[arrow+1:], isArrow) {
		return eq, errors.New("an equation needs exactly one of =, <=> and =>, with blanks around it")
	}
	eq = equation{text: text, at: at, reversible: words[arrow] != "=>"}
	if eq.reactants, err = parseYAMLSide(words[:arrow]); err == nil {
		eq.products, err = parseYAMLSide(words[arrow+1:])
	}
	return eq, err
}

func parseYAMLSide(words []string) (s side, err error) {
	if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "(+") }); i > 0 {
		name, closed := strings.CutSuffix(strings.Join(words[i:], "")[2:], ")")
		if !closed || name == "" {
			return s, errors.New("a third body in brackets must end its side")
		}
		s.collider, words = thirdBody{name, true}, words[:i]
	}
	for term := range strings.SplitSeq(strings.Join(words, " "), " + ") {
		digits, name, counted := strings.Cut(term, " ")
		if !counted {
			digits, name = "1", term
		}
		coefficient, ok := decimal(digits)
		switch {
		case !ok || coefficient < 0 || name == "" || strings.Contains(name, " ") || name == anySpecies && coefficient != 1:
			return s, fmt.Errorf("the term %s is not a species with an optional coefficient", quote(term))
		case name != anySpecies:
			s.terms = append(s.terms, namedTerm{name: name, value: coefficient})
		default:
			if err := s.setCollider(thirdBody{name: anySpecies}); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

func (s side) coefficient(name string) (sum float64) {
	for _, t := range s.terms {
		if t.name == name {
			sum += t.value
		}
	}
	return sum
}

// molecules counts a side's molecules, or returns NaN if a coefficient is fractional.
func (s side) molecules() (sum float64) {
	for _, t := range s.terms {
		if t.value != math.Trunc(t.value) {
			return math.NaN()
		}
		sum += t.value
	}
	return sum
}

// spectator returns the species that Cantera takes for the third body of an equation
// such as H + O2 + AR <=> HO2 + AR, or "". It stays an ordinary reactant here, which
// gives the same rate, but some options single it out.
func (eq equation) spectator() (name string) {
	left, right := eq.reactants.molecules(), eq.products.molecules()
	if eq.reactants.collider.name != "" || !finite(left, right) || left != 3 && right != 3 {
		return ""
	}
	for _, t := range eq.reactants.terms {
		shared := min(eq.reactants.coefficient(t.name), eq.products.coefficient(t.name))
		if shared > 1 || shared == 1 && name != "" && name != t.name {
			return ""
		}
		if shared == 1 {
			name = t.name
		}
	}
	return name
}
