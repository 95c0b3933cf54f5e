package mechanism

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String returns "file:line: message", without the line if there is none.
func (p Problem) String() string {
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", p.File, p.Message)
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is the error that Load returns for a file it refuses.
type Problems []Problem

// Error returns a line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// place is a line of a file, or with line 0 the whole of it.
type place struct {
	file string
	line int
}

// from describes p in a message about the place other.
func (p place) from(other place) string {
	if p.file == other.file {
		return fmt.Sprintf("line %d", p.line)
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

// report collects problems, so that reading can go on past each.
type report struct {
	refusals, warnings Problems
	stopped            bool
}

// refuse records a fault.
func (r *report) refuse(at place, format string, args ...any) {
	if len(r.refusals) == maxRefusals {
		r.stop(at, "reading stopped after %d faults", maxRefusals)
	}
	r.refusals = append(r.refusals, Problem{at.file, at.line, fmt.Sprintf(format, args...)})
}

// stop records a fault that ends the reading. It does not return: as in Go's own parser, a
// panic leaves the reader, and untilStopped recovers from it.
func (r *report) stop(at place, format string, args ...any) {
	r.refusals, r.stopped = append(r.refusals, Problem{at.file, at.line, fmt.Sprintf(format, args...)}), true
	panic(r)
}

// untilStopped runs read to its end or to a stop.
func (r *report) untilStopped(read func()) {
	defer func() {
		if cause := recover(); cause != nil && cause != r {
			panic(cause)
		}
	}()
	read()
}

func (r *report) warn(at place, format string, args ...any) {
	switch n := len(r.warnings); {
	case n < maxWarnings:
		r.warnings = append(r.warnings, Problem{at.file, at.line, fmt.Sprintf(format, args...)})
	case n == maxWarnings:
		r.warnings = append(r.warnings, Problem{at.file, 0, "further warnings are not listed"})
	}
}

// attempt runs read and says whether it refused nothing.
func (r *report) attempt(read func()) bool {
	before := len(r.refusals)
	read()
	return len(r.refusals) == before
}

// sorted returns the problems by file and line, without repeats.
func (ps Problems) sorted() Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(ps)
}

// quote makes a piece of the user's file fit for one line of a message.
func quote(text string) string {
	const longest = 200
	if text = strings.TrimSpace(text); len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strconv.Quote(strings.Join(strings.Fields(text), " "))
}
