package main

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/mixture"
	"github.com/exp4/exp4/internal/stamp"
	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

// namedFailures is how many failed systems get a line of their own.
const namedFailures = 5

// tally gathers what standard error says once the work is done.
type tally struct {
	source  source
	started time.Time
	fits    mixture.FitRange
	// circumstance goes before the description of a failure.
	circumstance string
	// noun is what the summary calls a system, if not that.
	noun string
	// details, if set, prints what comes before the summary, in the place of the first failures.
	details func()

	systems, failed, noIgnition, noEvent int
	failures                             []string
	extrapolation                        string
	rescaled                             table.Rescaled
	negative                             table.Negative
	worst                                *exp4.Diagnostics
}

func newTally(m *mechanism.Mechanism, from source) *tally {
	return &tally{source: from, started: time.Now(), fits: mixture.NewFitRange(m)}
}

// restart forgets all systems and the time they took.
func (t *tally) restart() { *t = tally{source: t.source, started: time.Now(), fits: t.fits} }

// checkRange remembers the first state that lies past a thermo fit.
func (t *tally) checkRange(s *table.States) {
	for i := 0; i < s.Len() && t.extrapolation == ""; i++ {
		t.checkState(s.T[i], table.RowOf(s.Y, i, s.Len()), func() string { return t.source.locate(s, i) })
	}
}

func (t *tally) checkState(temperature float64, y []float64, where func() string) {
	if t.extrapolation != "" {
		return
	}
	if err := t.fits.Check(temperature, y); err != nil {
		t.extrapolation = fmt.Sprintf("%s: %v", where(), err)
	}
}

// count takes in the results for the rows of s, which may have been repeated.
func (t *tally) count(s *table.States, results exp4.Results) {
	t.countVariants(s, results, func(system int) (int, string) { return system % s.Len(), "" })
}

// countVariants takes in the results for systems that were derived from the rows of
// s. For one that failed, origin gives its row and words such as "with reaction 3 doubled, ".
func (t *tally) countVariants(s *table.States, results exp4.Results, origin func(system int) (row int, variant string)) {
	t.systems += len(results.Outcomes)
	failedBefore := t.failed
	for i, o := range results.Outcomes {
		if t.countStatus(o.Status); o.Status.Failed() {
			row, variant := origin(i)
			t.fail(s, row, func() string { return variant + describeFailure(o) })
		}
	}
	if results.Diagnostics != nil && t.failed-failedBefore < len(results.Outcomes) {
		worst := results.Worst
		if t.worst != nil {
			worst.ElementDrift = max(worst.ElementDrift, t.worst.ElementDrift)
			worst.EnergyDrift = max(worst.EnergyDrift, t.worst.EnergyDrift)
			worst.LowestY = min(worst.LowestY, t.worst.LowestY)
		}
		t.worst = &worst
	}
}

func (t *tally) countStatus(status exp4.Status) {
	switch status {
	case exp4.NoIgnition:
		t.noIgnition++
	case exp4.NoEvent:
		t.noEvent++
	}
}

func (t *tally) fail(s *table.States, i int, why func() string) {
	t.failed++
	if len(t.failures) < namedFailures {
		t.failures = append(t.failures, t.source.locate(s, i)+": "+t.circumstance+why())
	}
}

func (t *tally) account() stamp.Account {
	return stamp.Account{Systems: t.systems, Failed: t.failed, NoIgnition: t.noIgnition, NoEvent: t.noEvent, Failures: t.failures}
}

// add takes in the systems of another run.
func (t *tally) add(a stamp.Account) {
	t.systems, t.failed = t.systems+a.Systems, t.failed+a.Failed
	t.noIgnition, t.noEvent = t.noIgnition+a.NoIgnition, t.noEvent+a.NoEvent
	t.failures = append(t.failures, a.Failures[:min(len(a.Failures), namedFailures-len(t.failures))]...)
}

func describeFailure(o exp4.Outcome) string {
	text := fmt.Sprintf("%s at t = %.6g s, h = %.3g s: %s", o.Status, o.Time, o.StepSize, o.Status.Remedy())
	if o.Status == exp4.TooManySteps {
		text += " (--max-steps, --rtol, --atol)"
	}
	return text
}

// report prints the warnings, the failures and the summary.
func (t *tally) report(device string) error {
	for _, warning := range append(t.source.Warnings(), t.extrapolation) {
		if warning != "" {
			say("warning: %s", warning)
		}
	}
	return t.conclude(fmt.Sprintf("on %s in %.3f s", device, time.Since(t.started).Seconds()))
}

// conclude prints the failures, and a summary that says how the systems were solved.
func (t *tally) conclude(how string) error {
	if t.details != nil {
		t.details()
	} else {
		t.nameFailures()
	}
	say("%s", t.summary(how))
	if t.failed > 0 {
		return errSystemsFailed
	}
	return nil
}

func (t *tally) nameFailures() {
	for _, failure := range t.failures {
		say("%s", failure)
	}
	if more := t.failed - len(t.failures); more > 0 {
		say("and %d more failed", more)
	}
}

func (t *tally) summary(how string) string {
	text := fmt.Sprintf("%s %s, %d failed", plural(t.systems, cmp.Or(t.noun, "system")), how, t.failed)
	if t.noIgnition > 0 {
		text += fmt.Sprintf(", %d without ignition", t.noIgnition)
	}
	if t.noEvent > 0 {
		text += fmt.Sprintf(", %d without the event", t.noEvent)
	}
	if t.worst != nil {
		text += fmt.Sprintf("; worst element drift %.2g", t.worst.ElementDrift)
		if !math.IsNaN(t.worst.EnergyDrift) {
			text += fmt.Sprintf(", energy drift %.2g", t.worst.EnergyDrift)
		}
		text += fmt.Sprintf(", lowest Y %.2g", t.worst.LowestY)
	}
	return text
}
