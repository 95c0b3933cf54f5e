package study

import (
	"errors"
	"fmt"
	"math"

	"github.com/exp4/exp4"
)

// HighNoise is the noise in a sensitivity that earns a warning.
const HighNoise = 5 * NoiseGoal

// Terms are what a program's messages call the settings that its user can change, such as its flags.
type Terms struct {
	Ignition, Until string // of the Model
	Step            string // of SensitivityOptions
}

// Doubt says why some values are missing or doubtful, other than by a failure. It is empty if none is.
func (s Sensitivity) Doubt(t Terms) string {
	switch {
	case s.Oscillating > 0:
		return "the reactor oscillates, so the sensitivities are empty"
	case !s.Ignites && s.NoEvent > 0:
		return fmt.Sprintf("the mixture has reacted without the event, so the sensitivities are empty (%s)", t.Ignition)
	case !s.Ignites && s.NoIgnition > 0:
		return fmt.Sprintf("no ignition within %g s, so the sensitivities are empty (%s, %s)", s.until, t.Until, t.Ignition)
	case s.missing != "" && s.Of == IgnitionDelay:
		return fmt.Sprintf("%s; try finite differences (%s)", s.missing, t.Step)
	case s.missing != "":
		return s.missing
	case s.NoDelay() > 0:
		return fmt.Sprintf("%s gave no delay with a changed rate, which leaves sensitivities empty (%s, %s)", plural(s.NoDelay(), "system"), t.Step, t.Ignition)
	case s.Systems == 1: // the adjoint has checked its values
	case s.Ignites && math.IsNaN(s.Noise):
		return "the noise of the sensitivities is unknown, since a temperature within 0.2% of this one gives no delay"
	case s.Ignites && s.Noise > HighNoise:
		return fmt.Sprintf("the sensitivities have a noise of about %.1g; try a larger %s, tighter tolerances or a sharper %s", s.Noise, t.Step, t.Ignition)
	case len(s.Jumps) > 0:
		return fmt.Sprintf("the delay jumps with the rate of %s, such as number %d; try another %s or %s",
			plural(len(s.Jumps), "reaction"), s.Jumps[0]+1, t.Step, t.Ignition)
	}
	return ""
}

// Doubt says why a simulated case has no delay. It is empty if it has one, or if its Outcome is a failure.
func (c *Case) Doubt(t Terms) string {
	switch status := c.Status(); {
	case errors.Is(c.Unsupported, ErrNoDefinition):
		return fmt.Sprintf("%s: %v; choose a definition with %s", status, c.Unsupported, t.Ignition)
	case errors.Is(c.Unsupported, ErrPressureRise):
		return fmt.Sprintf("%s: %v; shorten %s", status, c.Unsupported, t.Until)
	case c.Unsupported != nil:
		return fmt.Sprintf("%s: %v", status, c.Unsupported)
	case status == StatusInCompression:
		return status + ": the event comes before the time from which the delay counts"
	case c.Outcome.Status == exp4.NoIgnition:
		return fmt.Sprintf("%s: %s was not found; the mixture is too slow (%s)", status, c.Ignition, t.Until)
	case c.Outcome.Status == exp4.NoEvent:
		return fmt.Sprintf("%s: the mixture has reacted without %s (%s, %s)", status, c.Ignition, t.Ignition, t.Until)
	}
	return ""
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
