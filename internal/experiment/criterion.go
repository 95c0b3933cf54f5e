package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4"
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
	typesWithAmount = []string{"concentration", "relative concentration", "relative increase"}
)

// target is what a criterion watches.
type target struct {
	signal string
	// reserve is the initial mole fraction of a fuel or an oxidiser, which is at its highest then.
	reserve float64
}

// define gives a trial its ignition definition, or else returns the reason that there is none.
func (p *planner) define(t *Trial) (obstacle string, err error) {
	definition := p.Definition
	if definition == "" {
		if definition, obstacle, err = p.translate(t); definition == "" {
			return obstacle, err
		}
	}
	if t.ignition, err = exp4.ParseIgnition(p.mech, definition); err != nil {
		return fmt.Sprintf("its ignition-type comes to %.60s, which is no event", definition), nil
	}
	t.Definition = definition
	return "", nil
}

func (p *planner) translate(t *Trial) (definition, obstacle string, err error) {
	c := t.Criterion
	if c.Type == "1/2 max" && (c.Amount == 0 || c.Amount == 0.5) {
		c.Type, c.Amount = "relative concentration", 0.5
	}
	needsAmount := slices.Contains(typesWithAmount, c.Type)
	switch {
	case c.Line == 0:
		return "", "it has no ignition-type", nil
	case !needsAmount && c.Amount != 0:
		return "", fmt.Sprintf("the ignition-type %.60s takes no amount", c.Type), nil
	case !needsAmount && plainTypes[c.Type] == "":
		return "", "", fmt.Errorf("%s: the ignition-type %.60q is unknown", p.file.Position(c.Line), c.Type)
	}
	watched, found := p.findTarget(c, t.Y)
	switch {
	case !found:
		return "", fmt.Sprintf("the target %.60q is not one species", c.Target), nil
	case needsAmount && c.Amount == 0:
		return "", fmt.Sprintf("the ignition-type %s has no amount", c.Type), nil
	case c.Type == "d/dt min extrapolated" && watched.reserve == 0:
		// Files from ReSpecTh have this for the onset of pressure and of emission: their min is the baseline.
		p.warn("onset", c.Line, "d/dt min extrapolated is taken as the onset of a target that rises, as d/dt max extrapolated is")
		c.Type = "d/dt max extrapolated"
	case c.Type == "concentration":
		p.warn("concentration", c.Line, "the format gives the amount of a concentration no unit; it is taken as mol/cm3")
		c.Amount *= 1e6 / t.Nominal().concentration()
	}
	return kindOf(c, watched) + ":" + watched.signal, "", nil
}

func (p *planner) findTarget(c chemked.Criterion, y []float64) (_ target, found bool) {
	if signal, ofState := stateTargets[strings.ToLower(c.Target)]; ofState {
		return target{signal: signal}, true
	}
	k, grounded, err := p.names.target(c.Target)
	if err != nil {
		if !strings.EqualFold(c.Target, "soot") && !strings.ContainsAny(c.Target, ";[") {
			p.lacks(c.Line, c.Target, err)
		}
		return target{}, false
	}
	watched := target{signal: p.mech.Species[k].Name}
	if grounded {
		p.warn(watched.signal, c.Line, fmt.Sprintf("the mechanism has no %s, so %s stands in for it", c.Target, watched.signal))
	}
	if p.tables.Valences[k] != 0 {
		moles := make([]float64, len(y))
		total := p.tables.Moles(moles, y)
		watched.reserve = moles[k] / total
	}
	return watched, true
}

// kindOf takes the amount of a concentration as a mole fraction.
func kindOf(c chemked.Criterion, of target) string {
	percent := func(share float64, of string) string { return fmt.Sprintf("%.10g%%-%s", 100*share, of) }
	switch {
	case plainTypes[c.Type] != "":
		return plainTypes[c.Type]
	case c.Type == "relative increase":
		return percent(1+c.Amount, "start")
	case c.Type == "concentration" && of.reserve > 0:
		return percent(c.Amount/of.reserve, "start")
	case c.Type == "concentration":
		return fmt.Sprintf("%.6gppm", 1e6*c.Amount)
	case c.Amount == 1:
		return "peak"
	case of.reserve > 0:
		return percent(c.Amount, "start")
	case c.Amount == 0.5:
		return "half-peak"
	}
	return percent(c.Amount, "peak")
}
