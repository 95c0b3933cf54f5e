package exp4

import (
	"strconv"
	"strings"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

// Ignition is a definition of the ignition delay. The zero value is the time of
// the steepest rise in temperature.
type Ignition struct {
	event ignition.Event
	// Either of these, if not zero, moves the delay back to where the signal rose through it:
	// a share of the event's height, or a mole fraction.
	share, fraction float64
}

// level is zero if the delay is the event itself.
func (d Ignition) level(height float64) float64 {
	if d.share > 0 {
		return d.share * height
	}
	return d.fraction
}

var namedKinds = map[string]ignition.Kind{
	"max-slope": ignition.MaxSlope, "peak": ignition.Peak, "min": ignition.Minimum,
	"extrapolated": ignition.Extrapolated, "extrapolated-fall": ignition.FallExtrapolated,
}

// ParseIgnition reads a definition: rise:KELVIN, or KIND:SIGNAL as in peak:OH. A signal is T, P or a
// species. The kinds are max-slope, extrapolated, extrapolated-fall, peak, half-peak and min,
// percentages as in 90%-peak and 50%-start, and mole fractions as in 25ppm. docs/ignition.md gives their meanings.
func ParseIgnition(m *mechanism.Mechanism, text string) (Ignition, error) {
	name, subject, _ := strings.Cut(text, ":")
	name, subject = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(subject)
	if name == "rise" {
		rise, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(subject, "K")), 64)
		if err != nil || !engine.Positive(rise) {
			return Ignition{}, engine.InputErrorf("ignition %q needs a positive rise in K, as in rise:400", text)
		}
		return Ignition{event: ignition.Event{Kind: ignition.Rise, Signal: ignition.Temperature, Rise: rise}}, nil
	}
	d := parseKind(name)
	if d.event.Kind == ignition.None || subject == "" {
		return Ignition{}, engine.InputErrorf("ignition %q is none of rise:KELVIN and, with T, P or a species as in peak:OH, max-slope, "+
			"extrapolated, extrapolated-fall, peak, half-peak, min, N%%-peak with N under 100, N%%-start with N not 100, and Nppm", text)
	}
	var err error
	if d.event.Signal, err = parseSignal(m, subject); err != nil {
		return Ignition{}, engine.InputErrorf("ignition %q: %v", text, err)
	}
	switch kind := d.event.Kind; {
	case !d.event.Signal.OfState():
	case kind == ignition.FallExtrapolated:
		return Ignition{}, engine.InputErrorf("ignition %q needs a species, since T and P do not fall in an ignition", text)
	case d.fraction > 0:
		return Ignition{}, engine.InputErrorf("ignition %q needs a species, since ppm is a mole fraction", text)
	case kind == ignition.Peak, kind == ignition.PeakHeight: // without heat loss, they only level off
		d.event.Kind = ignition.Plateau
	}
	return d, nil
}

// parseKind leaves the kind None if there is no such name.
func parseKind(name string) Ignition {
	if number, inPPM := strings.CutSuffix(name, "ppm"); inPPM {
		if ppm, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && ppm/1e6 > 0 && ppm < 1e6 {
			return Ignition{event: ignition.Event{Kind: ignition.PeakHeight}, fraction: ppm / 1e6}
		}
	}
	number, of, _ := strings.Cut(strings.Replace(name, "half-", "50%-", 1), "%-")
	switch percent, err := strconv.ParseFloat(number, 64); {
	case err != nil || !engine.Positive(percent/100):
	case of == "peak" && percent < 100:
		return Ignition{event: ignition.Event{Kind: ignition.PeakHeight}, share: percent / 100}
	case of == "start" && percent != 100:
		return Ignition{event: ignition.Event{Kind: ignition.Change, Rise: percent/100 - 1}}
	}
	return Ignition{event: ignition.Event{Kind: namedKinds[name]}}
}

func parseSignal(m *mechanism.Mechanism, subject string) (ignition.Signal, error) {
	switch strings.ToUpper(subject) {
	case "T":
		return ignition.Temperature, nil
	case "P":
		return ignition.Pressure, nil
	}
	species, err := m.SpeciesIndex(subject)
	return ignition.Signal(species), err
}

// applied checks a definition against the reactor, and fills in the default.
func (s *Solver) applied(d Ignition) (Ignition, error) {
	if d.event.Kind == ignition.None {
		d.event = ignition.Event{Kind: ignition.MaxSlope, Signal: ignition.Temperature}
	}
	switch signal := d.event.Signal; {
	case s.settings.Reactor.Fed() || s.options.Reactor == PlugFlow:
		return d, engine.InputErrorf("an ignition delay needs a closed reactor, without sources")
	case signal == ignition.Temperature && s.settings.Reactor.Has(engine.Isothermal):
		return d, engine.InputErrorf("an isothermal reactor cannot ignite by its temperature; use a species, as in max-slope:OH")
	case signal == ignition.Pressure && s.settings.Reactor.Has(engine.ConstantPressure):
		return d, engine.InputErrorf("a reactor at constant pressure cannot ignite by its pressure; use constant volume")
	case int(signal) >= s.tables.Species:
		return d, engine.InputErrorf("the ignition definition is for another mechanism")
	}
	if err := mixture.CheckProgress(s.mechanism); err != nil {
		return d, engine.InputErrorf("%v", err)
	}
	return d, nil
}
