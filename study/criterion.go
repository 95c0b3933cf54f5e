package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mixture"
	"github.com/exp4/exp4/study/chemked"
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
	// initial is the mole fraction that a fuel or an oxidizer starts with, which is its highest.
	// It is 0 for any other target.
	initial float64
}

// setDefinition gives a case its definition of the delay. Its error matches ErrNoDefinition,
// or exp4.ErrInput if the file is at fault.
func (p *planner) setDefinition(c *Case) (err error) {
	text := p.Ignition
	if text == "" {
		if text, err = p.translate(c.Point.Criterion, c.Nominal(), c.Y); err != nil {
			return err
		}
	}
	if c.definition, err = exp4.ParseIgnition(p.Mechanism, text); err != nil {
		return kindErrorf(ErrNoDefinition, "its ignition-type comes to %.60s, which is no event", text)
	}
	c.Ignition = text
	return nil
}

// translate writes a criterion in the grammar of exp4.ParseIgnition.
func (p *planner) translate(c chemked.Criterion, at State, y []float64) (string, error) {
	if c.Type == "1/2 max" && (c.Amount == 0 || c.Amount == 0.5) {
		c.Type, c.Amount = "relative concentration", 0.5
	}
	needsAmount := slices.Contains(typesWithAmount, c.Type)
	switch {
	case c.Line == 0:
		return "", kindErrorf(ErrNoDefinition, "it has no ignition-type")
	case !needsAmount && c.Amount != 0:
		return "", kindErrorf(ErrNoDefinition, "the ignition-type %.60s takes no amount", c.Type)
	case !needsAmount && plainTypes[c.Type] == "":
		return "", inputErrorf("%s: the ignition-type %.60q is unknown", p.file.Position(c.Line), c.Type)
	}
	watched, found := p.findTarget(c, y)
	switch {
	case !found:
		return "", kindErrorf(ErrNoDefinition, "the target %.60q is not one species", c.Target)
	case needsAmount && c.Amount == 0:
		return "", kindErrorf(ErrNoDefinition, "the ignition-type %s has no amount", c.Type)
	case c.Type == "d/dt min extrapolated" && watched.initial == 0:
		// Files from ReSpecTh have this for the onset of pressure and of emission: their min is the baseline.
		p.warn("onset", c.Line, "d/dt min extrapolated is taken as the onset of a target that rises, as d/dt max extrapolated is")
		c.Type = "d/dt max extrapolated"
	case c.Type == "concentration":
		p.warn("concentration", c.Line, "the format gives the amount of a concentration no unit; it is taken as mol/cm3")
		c.Amount *= 1e6 / at.concentration()
	}
	return kindOf(c, watched) + ":" + watched.signal, nil
}

func (p *planner) findTarget(c chemked.Criterion, y []float64) (_ target, found bool) {
	if signal, ofState := stateTargets[strings.ToLower(c.Target)]; ofState {
		return target{signal: signal}, true
	}
	k, isGroundState, err := p.names.target(c.Target)
	if err != nil {
		if !strings.EqualFold(c.Target, "soot") && !strings.ContainsAny(c.Target, ";[") {
			p.noteMissing(c.Line, c.Target, err)
		}
		return target{}, false
	}
	watched := target{signal: p.Mechanism.Species[k].Name}
	if isGroundState {
		p.warn(watched.signal, c.Line, fmt.Sprintf("the mechanism has no %s, so %s stands in for it", c.Target, watched.signal))
	}
	valence := 0.0
	for e, atoms := range p.Mechanism.Species[k].Atoms {
		valence += atoms * mixture.Valence(p.Mechanism.Elements[e].Symbol)
	}
	if valence != 0 {
		x := slices.Clone(y)
		mixture.MassToMoles(p.Mechanism, x)
		watched.initial = x[k]
	}
	return watched, true
}

// kindOf is the part of a definition before the colon. It takes the amount of a concentration as a mole fraction.
func kindOf(c chemked.Criterion, of target) string {
	percent := func(share float64, of string) string { return fmt.Sprintf("%.10g%%-%s", 100*share, of) }
	switch {
	case plainTypes[c.Type] != "":
		return plainTypes[c.Type]
	case c.Type == "relative increase":
		return percent(1+c.Amount, "start")
	case c.Type == "concentration" && of.initial > 0:
		return percent(c.Amount/of.initial, "start")
	case c.Type == "concentration":
		return fmt.Sprintf("%.6gppm", 1e6*c.Amount)
	case c.Amount == 1:
		return "peak"
	case of.initial > 0:
		return percent(c.Amount, "start")
	case c.Amount == 0.5:
		return "half-peak"
	}
	return percent(c.Amount, "peak")
}
