package mechanism

import (
	"fmt"
	"strconv"
	"strings"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// decimal reads a finite number in the usual notation, and none of Go's others.
func decimal(text string) (float64, bool) {
	if strings.ContainsAny(text, "xXiInN_") {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// fortranNumber also reads the exponents 1.0D+03, 1.0E 03 and 1.0+03.
func fortranNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if x, ok := decimal(text); ok || text == "" {
		return x, ok
	}
	if i := strings.IndexAny(text, "eEdD"); i >= 0 {
		return decimal(text[:i] + "e" + strings.TrimPrefix(text[i+1:], " "))
	}
	if i := strings.LastIndexAny(text, "+-"); i > 0 {
		return decimal(text[:i] + "e" + text[i:])
	}
	return 0, false
}

// fortranFields splits free-format text at blanks, except for one that stands for the
// sign of an exponent. A comma before a blank is part of the separator.
func fortranFields(text string) (fields []string) {
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ", ", " ")) {
		if last := len(fields) - 1; last >= 0 && isDigit(field[0]) && awaitsExponent(fields[last]) {
			fields[last] += "+" + field
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

func awaitsExponent(field string) bool {
	mantissa := strings.TrimRight(field, "eEdD")
	_, ok := decimal(mantissa)
	return ok && len(mantissa) == len(field)-1 && strings.Contains(mantissa, ".")
}

func fortranNumbers(fields []string) ([]float64, error) {
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		var ok bool
		if numbers[i], ok = fortranNumber(field); !ok {
			return numbers, fmt.Errorf("%s is not a number", quote(field))
		}
	}
	return numbers, nil
}

// card is a line in fixed columns.
type card []rune

// newCard expands tabs to every eighth column, and drops what is far beyond any field.
func newCard(text string) card {
	const widest = 400
	c := make(card, 0, 80)
	for _, r := range text {
		if len(c) >= widest {
			break
		}
		if r == '\t' {
			c = append(c, []rune("        ")[len(c)%8:]...)
		} else {
			c = append(c, r)
		}
	}
	return c
}

// columns returns the trimmed text from column first to last, counted from 1.
func (c card) columns(first, last int) string {
	return strings.TrimSpace(string(c[min(first-1, len(c)):min(last, len(c))]))
}

// numbers reads count fields of the given width, from column first on.
func (c card) numbers(first, width, count int) ([]float64, error) {
	values := make([]float64, count)
	for i := range values {
		from, to := first+i*width, first+(i+1)*width-1
		var ok bool
		if values[i], ok = fortranNumber(c.columns(from, to)); !ok || len(c) < to {
			return values, fmt.Errorf("columns %d-%d must hold a whole field with one number, not %s",
				from, to, quote(c.columns(from, to)))
		}
	}
	return values, nil
}
