package exp4

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/mechanism"
)

// Ignition is a definition of the ignition delay. The zero value is the time of
// the steepest rise in temperature.
type Ignition struct{ event ignition.Event }

var summitKinds = map[string]ignition.Kind{
	"max-slope": ignition.MaxSlope, "peak": ignition.Peak, "half-peak": ignition.Height, "extrapolated": ignition.Extrapolated,
}

// ParseIgnition reads a definition: max-slope:T, max-slope:P, rise:KELVIN, or one of
// max-slope, peak, half-peak and extrapolated with a species, as in peak:OH.
func ParseIgnition(m *mechanism.Mechanism, text string) (Ignition, error) {
	name, subject, _ := strings.Cut(text, ":")
	name, subject = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(subject)
	if name == "rise" {
		rise, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(subject, "K")), 64)
		if err != nil || !positive(rise) {
			return Ignition{}, inputErrorf("ignition %q needs a positive rise in K, as in rise:400", text)
		}
		return Ignition{event: ignition.Event{Kind: ignition.Rise, Signal: ignition.Temperature, Rise: rise}}, nil
	}
	kind, known := summitKinds[name]
	if !known || subject == "" {
		return Ignition{}, inputErrorf("ignition %q is none of max-slope:T, max-slope:P, max-slope:SPECIES, "+
			"peak:SPECIES, half-peak:SPECIES, extrapolated:SPECIES and rise:KELVIN", text)
	}
	signal, err := parseSignal(m, kind, subject)
	if err != nil {
		return Ignition{}, inputErrorf("ignition %q: %v", text, err)
	}
	return Ignition{event: ignition.Event{Kind: kind, Signal: signal}}, nil
}

func parseSignal(m *mechanism.Mechanism, kind ignition.Kind, subject string) (ignition.Signal, error) {
	signal, ofState := map[string]ignition.Signal{"T": ignition.Temperature, "P": ignition.Pressure}[strings.ToUpper(subject)]
	if ofState && kind == ignition.MaxSlope {
		return signal, nil
	}
	species, err := m.SpeciesIndex(subject)
	if err != nil && ofState {
		return 0, inputErrorf("only max-slope applies to T and P")
	}
	return ignition.Signal(species), err
}

// Ignite finds each system's ignition delay, within until seconds. A system stops
// as soon as its delay is certain. Negative fractions count as zero. The batch is not changed.
func (s *Solver) Ignite(ctx context.Context, b Batch, definition Ignition, until float64) (results Results, err error) {
	event, err := s.event(definition)
	if err != nil {
		return Results{}, err
	}
	err = s.inTurn(b, func() error {
		var findings []ignition.Finding
		if results, findings, err = s.integrate(ctx, b, job.Job{Until: until, Event: event}, true); err != nil {
			return err
		}
		results.Delays = make([]Delay, b.Len())
		for i, found := range findings {
			results.Delays[i] = Delay{found.Delay, found.FirstStage}
			if results.Outcomes[i].Status.Failed() {
				results.Delays[i] = Delay{math.NaN(), math.NaN()}
			}
		}
		if event.Kind == ignition.Height {
			return s.findHalves(ctx, b, job.Job{Until: until, Event: event}, findings, results)
		}
		return nil
	})
	return results, err
}

func (s *Solver) event(definition Ignition) (ignition.Event, error) {
	event := definition.event
	if event.Kind == ignition.None {
		event = ignition.Event{Kind: ignition.MaxSlope, Signal: ignition.Temperature}
	}
	switch {
	case event.Signal == ignition.Temperature && s.settings.Isothermal:
		return event, inputErrorf("an isothermal reactor cannot ignite by its temperature; use a species, as in max-slope:OH")
	case event.Signal == ignition.Pressure && !s.settings.ConstantVolume:
		return event, inputErrorf("a reactor at constant pressure cannot ignite by its pressure; use constant volume")
	case int(event.Signal) >= s.tables.Species:
		return event, inputErrorf("the ignition definition is for another mechanism")
	}
	return event, nil
}

// findHalves integrates to each peak again, now that its height is known, since
// no trajectory is stored.
func (s *Solver) findHalves(ctx context.Context, b Batch, again job.Job, peaks []ignition.Finding, results Results) error {
	again.Event.Kind, again.Targets = ignition.LastCrossing, make([]ignition.Target, b.Len())
	for i, peak := range peaks {
		again.Targets[i] = ignition.Target{Event: again.Event, Until: job.SmallestStep}
		if results.Outcomes[i].Status == OK {
			again.Targets[i] = ignition.Target{Event: again.Event, Level: peak.Peak / 2, Until: peak.Delay}
		}
	}
	second, halves, err := s.integrate(ctx, b, again, false)
	for i, half := range halves {
		if outcome := &results.Outcomes[i]; outcome.Status == OK {
			outcome.Status, results.Delays[i].Main = second.Outcomes[i].Status, half.Delay
			if outcome.Status != OK {
				results.Delays[i] = Delay{math.NaN(), math.NaN()}
			}
		}
	}
	return err
}
