package log

import "strconv"

// number is a float in its shortest form that reads back exactly. Left to
// itself, gocsv writes 1e-300 with 300 digits.
type number float64

func (x number) MarshalCSV() (string, error) {
	return strconv.FormatFloat(float64(x), 'g', -1, 64), nil
}
