package experiment

import (
	"fmt"
	"strings"

	"github.com/exp4/exp4/internal/chemked"
)

var (
	stateTargets = map[string]string{"temperature": "T", "t": "T", "pressure": "P", "p": "P"}
	plainTypes   = map[string]string{
		"d/dt max":              "max-slope",
		"d/dt second max":       "max-slope", // which passes over a first stage
		"d/dt max extrapolated": "extrapolated",
		"d/dt min extrapolated": "extrapolated-fall",
		"max":                   "peak",
		"min":                   "min",
	}
)

// translate gives the ignition definition for a mixture, or else the reason that there is none.
func (p *planner) translate(c chemked.Criterion, y []float64) (definition, obstacle string, err error) {
	if c.Line == 0 {
		return "", "it has no ignition-type", nil
	}
	signal, ofState := stateTargets[strings.ToLower(c.Target)]
	reactant := false
	if !ofState {
		k, grounded, err := p.names.target(c.Target)
		switch {
		case err != nil && (strings.EqualFold(c.Target, "soot") || strings.ContainsAny(c.Target, ";[")):
			return "", fmt.Sprintf("the target %.60q is not one species", c.Target), nil
		case err != nil:
			return "", "", p.lacks(c.Line, c.Target, err)
		}
		signal, reactant = p.mech.Species[k].Name, y[k] > 0
		if grounded {
			p.warn(signal, c.Line, fmt.Sprintf("the mechanism has no %s, so %s stands in for it", c.Target, signal))
		}
	}
	kind := kindOf(c, reactant)
	switch {
	case kind == "" && c.Type == "concentration":
		return "", "the ignition-type concentration does not give the unit of its amount", nil
	case kind == "":
		return "", "", fmt.Errorf("%s: the ignition-type %.60q is unknown, or lacks a fitting amount", p.file.Position(c.Line), c.Type)
	case kind == "extrapolated-fall" && ofState:
		return "", fmt.Sprintf("%s asks for a fall in %s, which ignition does not give", c.Type, signal), nil
	}
	return kind + ":" + signal, "", nil
}

// kindOf is empty if there is none. A reactant is at its highest at the start.
func kindOf(c chemked.Criterion, reactant bool) string {
	percent := func(share float64, of string) string { return fmt.Sprintf("%.10g%%-%s", 100*share, of) }
	if c.Type == "1/2 max" {
		c.Type, c.Amount = "relative concentration", 0.5
	}
	switch {
	case c.Type == "relative increase" && c.Amount > 0:
		return percent(1+c.Amount, "start")
	case c.Type != "relative concentration" || c.Amount <= 0 || c.Amount > 1:
		return plainTypes[c.Type]
	case c.Amount == 1:
		return "peak"
	case reactant:
		return percent(c.Amount, "start")
	case c.Amount == 0.5:
		return "half-peak"
	}
	return percent(c.Amount, "peak")
}
