package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

// NamedFailures is how many failed systems get a line of their own.
const NamedFailures = 5

// Summary gathers what standard error says once the work is done.
type Summary struct {
	jobfile.Counts
	// Noun is what the summary calls a system, if not that.
	Noun string
	// Details, if set, prints what comes before the summary, in the place of the first failures.
	Details func()
	// Along is what the solver steps along.
	Along plot.Coordinate

	source  Source
	started time.Time
	fits    mixture.FitRange
	// numbered says that the table goes by the systems' numbers, and has no column for their status.
	// So messages give the number, and every failure is named, as it comes.
	numbered bool
	// screen is standard error, or what writes there above the progress bar.
	screen io.Writer

	extrapolation string
	rescaled      table.Rescaled
	negative      table.Negative
	worst         *exp4.Diagnostics
}

func newSummary(m *mechanism.Mechanism, from Source) Summary {
	return Summary{Along: plot.Time, source: from, started: time.Now(), fits: mixture.NewFitRange(m), screen: os.Stderr}
}

// Locate tells the user where row i of a batch came from.
func (s *Summary) Locate(batch *table.States, i int) string {
	if s.numbered {
		return fmt.Sprintf("system %d (%s)", batch.Index(i)+1, s.source.Locate(batch, i))
	}
	return s.source.Locate(batch, i)
}

// Restart forgets all systems and the time they took.
func (s *Summary) Restart() {
	*s = Summary{Along: s.Along, source: s.source, started: time.Now(), fits: s.fits, screen: s.screen}
}

// CheckRange remembers the first state that lies past a thermo fit.
func (s *Summary) CheckRange(batch *table.States) {
	for i := 0; i < batch.Len() && s.extrapolation == ""; i++ {
		s.CheckState(batch.T[i], table.RowOf(batch.Y, i, batch.Len()), func() string { return s.Locate(batch, i) })
	}
}

// CheckState is CheckRange for one state.
func (s *Summary) CheckState(temperature float64, y []float64, where func() string) {
	if s.extrapolation != "" {
		return
	}
	if err := s.fits.Check(temperature, y); err != nil {
		s.extrapolation = fmt.Sprintf("%s: %v", where(), err)
	}
}

// Count takes in the results for the rows of a batch, which may have been repeated.
func (s *Summary) Count(batch *table.States, results exp4.Results) {
	s.Systems += len(results.Outcomes)
	failedBefore := s.Failed
	for i, o := range results.Outcomes {
		if s.CountStatus(o.Status); o.Status.Failed() {
			s.Fail(batch, i%batch.Len(), func() string { return describeFailure(o, s.Along) })
		}
	}
	if results.Diagnostics != nil && s.Failed-failedBefore < len(results.Outcomes) {
		worst := results.Worst
		if s.worst != nil {
			worst.ElementDrift = max(worst.ElementDrift, s.worst.ElementDrift)
			worst.EnergyDrift = max(worst.EnergyDrift, s.worst.EnergyDrift)
			worst.LowestY = min(worst.LowestY, s.worst.LowestY)
		}
		s.worst = &worst
	}
}

// CountStatus counts a system that has no delay or state though it did not fail.
func (s *Summary) CountStatus(status exp4.Status) {
	switch status {
	case exp4.NoIgnition:
		s.NoIgnition++
	case exp4.NoEvent:
		s.NoEvent++
	case exp4.Oscillating:
		s.Oscillating++
	}
}

// Fail counts a failure in row i of a batch, and describes it if it is among the first.
func (s *Summary) Fail(batch *table.States, i int, why func() string) {
	s.Failed++
	if len(s.Failures) < NamedFailures {
		s.Failures = append(s.Failures, s.Locate(batch, i)+": "+why())
	}
	if s.numbered {
		sayTo(s.screen, "%s: %s", s.Locate(batch, i), why())
	}
}

// add takes in the systems of another run.
func (s *Summary) add(a jobfile.Counts) {
	s.Systems, s.Failed = s.Systems+a.Systems, s.Failed+a.Failed
	s.NoIgnition, s.NoEvent, s.Oscillating = s.NoIgnition+a.NoIgnition, s.NoEvent+a.NoEvent, s.Oscillating+a.Oscillating
	s.Failures = append(s.Failures, a.Failures[:min(len(a.Failures), NamedFailures-len(s.Failures))]...)
}

// DescribeFailure says where a system stopped, and what may help.
func DescribeFailure(o exp4.Outcome) string { return describeFailure(o, plot.Time) }

func describeFailure(o exp4.Outcome, along plot.Coordinate) string {
	if o.Status == exp4.NotConverged {
		return fmt.Sprintf("%s: %s", o.Status, o.Status.Remedy())
	}
	text := fmt.Sprintf("%s at %s = %.6g %s, h = %.3g %[4]s: %[6]s", o.Status, along.Symbol, o.Time, along.Unit, o.StepSize, o.Status.Remedy())
	if o.Status == exp4.TooManySteps {
		text += " (--max-steps, --rtol, --atol)"
	}
	return text
}

// report prints the warnings, the failures and the summary.
func (s *Summary) report(device string) error {
	for _, warning := range append(s.source.Warnings(), s.extrapolation) {
		if warning != "" {
			Say("warning: %s", warning)
		}
	}
	return s.conclude(fmt.Sprintf("on %s in %.3f s", device, time.Since(s.started).Seconds()))
}

// conclude prints the failures, and a summary that says how the systems were solved.
func (s *Summary) conclude(how string) error {
	if s.Details != nil {
		s.Details()
	} else if !s.numbered {
		s.nameFailures()
	}
	Say("%s", s.line(how))
	if s.Failed > 0 {
		return ErrSystemsFailed
	}
	return nil
}

func (s *Summary) nameFailures() {
	for _, failure := range s.Failures {
		Say("%s", failure)
	}
	if more := s.Failed - len(s.Failures); more > 0 {
		Say("and %d more failed", more)
	}
}

func (s *Summary) line(how string) string {
	text := fmt.Sprintf("%s %s, %d failed", Plural(s.Systems, cmp.Or(s.Noun, "system")), how, s.Failed)
	if s.NoIgnition > 0 {
		text += fmt.Sprintf(", %d without ignition", s.NoIgnition)
	}
	if s.NoEvent > 0 {
		text += fmt.Sprintf(", %d without the event", s.NoEvent)
	}
	if s.Oscillating > 0 {
		text += fmt.Sprintf(", %d oscillating", s.Oscillating)
	}
	if s.worst != nil {
		text += "; "
		if !math.IsNaN(s.worst.ElementDrift) {
			text += fmt.Sprintf("worst element drift %.2g, ", s.worst.ElementDrift)
		}
		if !math.IsNaN(s.worst.EnergyDrift) {
			text += fmt.Sprintf("energy drift %.2g, ", s.worst.EnergyDrift)
		}
		text += fmt.Sprintf("lowest Y %.2g", s.worst.LowestY)
	}
	return text
}
