package log

import (
	"io"

	"github.com/gocarina/gocsv"
)

// Accuracy is the error and the cost of one batch at one tolerance.
type Accuracy struct {
	RTol, ATol float64
	// Median, P99 and Worst are quantiles of the systems' weighted errors.
	Median, P99, Worst float64
	WorstRow           int // counted from 1, in input order
	Failed             int // systems that did not finish
	Steps, Rejected    int // summed over the systems
	// MeanM, MeanM1 and MeanM2 are the mean sizes of a step's three Krylov spaces.
	MeanM, MeanM1, MeanM2 float64
	Seconds               float64
}

type accuracyRow struct {
	RTol     number `csv:"rtol"`
	ATol     number `csv:"atol"`
	Median   number `csv:"median_error"`
	P99      number `csv:"p99_error"`
	Worst    number `csv:"worst_error"`
	WorstRow int    `csv:"worst_row"`
	Failed   int    `csv:"failed"`
	Steps    int    `csv:"steps"`
	Rejected int    `csv:"rejected"`
	MeanM    number `csv:"mean_m"`
	MeanM1   number `csv:"mean_m1"`
	MeanM2   number `csv:"mean_m2"`
	Seconds  number `csv:"seconds"`
}

// WriteAccuracy writes a header and a row for each record.
func WriteAccuracy(w io.Writer, records []Accuracy) error {
	rows := make([]accuracyRow, len(records))
	for i, a := range records {
		rows[i] = accuracyRow{
			number(a.RTol), number(a.ATol), number(a.Median), number(a.P99), number(a.Worst),
			a.WorstRow, a.Failed, a.Steps, a.Rejected,
			number(a.MeanM), number(a.MeanM1), number(a.MeanM2), number(a.Seconds),
		}
	}
	return gocsv.Marshal(rows, w)
}
