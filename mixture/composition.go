package mixture

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
)

// Parse returns the mole fractions of a gas whose text gives moles.
func Parse(m *mechanism.Mechanism, text string) ([]float64, error) {
	return termReader{mech: m}.composition(text)
}

func (r termReader) composition(text string) ([]float64, error) {
	if pure, err := r.named(strings.TrimSpace(text)); err == nil || strings.EqualFold(text, "air") {
		return pure.gas, err
	}
	terms, err := r.terms(text)
	if err != nil {
		return nil, err
	}
	if err := complete(terms); err != nil {
		return nil, err
	}
	amounts := addUp(terms)
	if sum := floats.Sum(amounts); !(sum > 0 && sum <= math.MaxFloat64) {
		return nil, fmt.Errorf("the amounts add up to %g", sum)
	}
	Normalize(amounts)
	return amounts, nil
}

func isBalance(t term) bool { return t.isBalance }

// complete gives the balance its amount. Without one, amounts with a unit must make up the whole,
// since dividing them by their sum would change what they say.
func complete(terms []term) error {
	// Shares are published to as few as two digits.
	const publishedRounding, rounding = 0.01, 1e-12
	sum, rest := floats.Sum(addUp(terms)), slices.IndexFunc(terms, isBalance)
	switch {
	case rest < 0 && slices.ContainsFunc(terms, func(t term) bool { return t.hasUnit }) && math.Abs(sum-1) > publishedRounding+rounding:
		return fmt.Errorf("the amounts add up to %.6g%%; with a unit they must make 100%%, or leave the rest to a gas, as in N2:balance", 100*sum)
	case rest < 0:
		return nil
	case slices.ContainsFunc(terms[rest+1:], isBalance):
		return errors.New("only one gas can be the balance")
	case sum > 1+rounding:
		return fmt.Errorf("the other amounts add up to %.6g%%, which leaves no balance; beside one, 0.02 means 2%%", 100*sum)
	}
	terms[rest].amount = max(1-sum, 0)
	return refuseBareBesidePercentage(terms)
}

// refuseBareBesidePercentage is for shares whose sum does not show whether 0.5 is a half or 0.5%.
func refuseBareBesidePercentage(terms []term) error {
	bare := slices.IndexFunc(terms, func(t term) bool { return !t.hasUnit && !t.isBalance && t.amount != 0 })
	if bare >= 0 && slices.ContainsFunc(terms, func(t term) bool { return t.isPercentage }) {
		return fmt.Errorf("the bare amount of %s is ambiguous beside a percentage; write the unit after each number", terms[bare].name)
	}
	return nil
}

// addUp returns the amount of each species.
func addUp(terms []term) []float64 {
	amounts := make([]float64, len(terms[0].gas))
	for _, t := range terms {
		floats.AddScaled(amounts, t.amount, t.gas)
	}
	return amounts
}
