// Package log holds the records that the solver keeps of its steps and its
// accuracy, and writes them as CSV.
package log

// Step is one attempted step of one system.
type Step struct {
	System int     // counted from 1, in input order
	T, H   float64 // the time at the step's start and its size, in s
	// Err is the error estimate over the tolerance, or +Inf for a step that was
	// rejected for another reason.
	Err float64
	// M, M1 and M2 are the sizes of the step's three Krylov spaces.
	M, M1, M2 int
	Accepted  bool
}
