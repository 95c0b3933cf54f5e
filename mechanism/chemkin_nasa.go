package mechanism

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func isSymbol(text string) bool {
	return text != "" && unicode.IsLetter([]rune(text)[0])
}

// readAtoms reads count fields of the given width, each a symbol in two columns and a number.
func (e *thermoEntry) readAtoms(c card, first, width, count int) error {
	for i := range count {
		from, to := first+i*width, first+(i+1)*width-1
		symbol, digits := c.columns(from, from+1), c.columns(from+2, to)
		atoms, ok := fortranNumber(digits)
		switch {
		case symbol == "" || digits == "" || ok && atoms == 0 || strings.Trim(symbol, "0") == "":
		case ok && isSymbol(symbol):
			e.composition = append(e.composition, namedTerm{name: symbol, value: atoms})
		default:
			return fmt.Errorf("columns %d-%d must hold an element and its count, not %s", from, to, quote(c.columns(from, to)))
		}
	}
	return nil
}

// readExtendedAtoms reads the free-format lines that replace the header's composition.
func (e *thermoEntry) readExtendedAtoms() error {
	for _, l := range e.extended {
		for pair := range slices.Chunk(strings.Fields(strings.ReplaceAll(l.text, "&", " ")), 2) {
			atoms, ok := fortranNumber(pair[len(pair)-1])
			if !ok || len(pair) < 2 {
				return fmt.Errorf("%s is not a list of elements and counts", quote(l.text))
			}
			e.composition = append(e.composition, namedTerm{name: pair[0], value: atoms})
		}
	}
	return nil
}

func (e *thermoEntry) readNASA7Atoms(header card) error {
	if len(e.extended) > 0 {
		return e.readExtendedAtoms()
	}
	if err := e.readAtoms(header, 25, 5, 4); err != nil {
		return err
	}
	// A fifth element may stand in columns 74-78 and more after column 80, but files
	// put the end of a temperature and remarks there too.
	_ = e.readAtoms(header, 74, 5, 1)
	_ = e.readAtoms(header, 81, 10, max(0, len(header)-80)/10)
	if len(e.composition) == 0 {
		return fmt.Errorf("columns 25-44 hold no elements in %s", quote(e.header.text))
	}
	return nil
}

// readTemperatures returns the lowest, common and highest temperature of a header.
func (e *thermoEntry) readTemperatures(header card) (t [3]float64, err error) {
	columns := [3][2]int{{46, 55}, {66, 75}, {56, 65}}
	if isSymbol(header.columns(74, 75)) {
		columns[1][1] = 73
	}
	for i, span := range columns {
		text := header.columns(span[0], span[1])
		var ok bool
		switch t[i], ok = fortranNumber(text); {
		case ok:
		case e.defaults != nil && text == "":
			t[i] = e.defaults[i]
		case e.defaults != nil && i == 1: // Burcat's tables have a grade and a weight here
			t[i] = e.defaults[i]
			e.oddity = fmt.Sprintf("has %s for its common temperature; the default, %g K, is used", quote(text), t[i])
		default:
			return t, fmt.Errorf("columns %d-%d must hold a temperature, not %s", span[0], span[1], quote(text))
		}
	}
	if t[0] >= t[2] {
		return t, fmt.Errorf("the range from %g K to %g K is empty", t[0], t[2])
	}
	return t, nil
}

// readNASA7 reads the four-line form, which gives the upper fit first.
func (e *thermoEntry) readNASA7() (surplus []line, err error) {
	if len(e.body) < 3 {
		return nil, fmt.Errorf("%d of its 3 lines of coefficients follow %s", len(e.body), quote(e.header.text))
	}
	header := newCard(e.header.text)
	if err := e.readNASA7Atoms(header); err != nil {
		return nil, err
	}
	t, err := e.readTemperatures(header)
	if err != nil {
		return nil, err
	}
	var a []float64
	for i, count := range []int{5, 5, 4} {
		c := newCard(e.body[i].text)
		e.faultAt = e.body[i].at
		if mark := c.columns(79, 81); len(mark) == 1 && isDigit(mark[0]) && mark != strconv.Itoa(i+2) {
			return nil, fmt.Errorf("line %d of the entry is numbered %s", i+2, mark)
		}
		row, err := c.numbers(1, 15, count)
		if err != nil {
			return nil, err
		}
		a = append(a, row...)
	}
	e.setNASA7Fits(t[0], t[1], t[2], a[7:], a[:7])
	return e.body[3:], nil
}

func (e *thermoEntry) setNASA7Fits(tMin, tMid, tMax float64, lower, upper []float64) {
	unset := func(a []float64) bool { return slices.Max(a) == 0 && slices.Min(a) == 0 }
	oneRange := tMid <= tMin || tMid >= tMax
	switch {
	case slices.Equal(lower, upper) || oneRange && unset(upper):
		e.fits = []ThermoFit{nasa7Fit(tMin, tMax, lower)}
	case oneRange && unset(lower):
		e.fits = []ThermoFit{nasa7Fit(tMin, tMax, upper)}
	default:
		e.fits = []ThermoFit{nasa7Fit(min(tMin, tMid), tMid, lower), nasa7Fit(tMid, max(tMax, tMid), upper)}
		if tMid < tMin || tMid > tMax {
			e.oddity = fmt.Sprintf("has its common temperature, %g K, outside its range", tMid)
		}
	}
}

// readNASA9 reads the form of NASA RP-1311: a line of composition, then three lines for
// each interval.
func (e *thermoEntry) readNASA9() (surplus []line, err error) {
	c := newCard(e.body[0].text)
	e.faultAt = e.body[0].at
	count, err := strconv.Atoi(c.columns(1, 2))
	if err != nil || count < 1 || len(e.body) < 1+3*count {
		return nil, fmt.Errorf("%d lines follow for %s temperature intervals", len(e.body)-1, c.columns(1, 2))
	}
	if err := e.readAtoms(c, 11, 8, 5); err != nil {
		return nil, err
	}
	for lines := range slices.Chunk(e.body[1:1+3*count], 3) {
		if err := e.readNASA9Interval(lines); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(e.fits, func(a, b ThermoFit) int { return cmp.Compare(a.TMin, b.TMin) })
	for i, next := range e.fits[1:] {
		fit := e.fits[i]
		if math.Abs(fit.TMax-next.TMin) > 0.01 {
			return nil, fmt.Errorf("an interval ends at %g K but the next starts at %g K", fit.TMax, next.TMin)
		}
	}
	yieldBoundaries(e.fits)
	return e.body[1+3*count:], nil
}

func (e *thermoEntry) readNASA9Interval(lines []line) error {
	e.faultAt = lines[0].at
	c := newCard(lines[0].text)
	// Files differ by a column in where the second temperature ends.
	t, err := fortranNumbers([]string{c.columns(1, 11), c.columns(12, 22)})
	if err != nil {
		return err
	}
	powers, err := c.numbers(24, 5, 7)
	if err == nil && !slices.Equal(powers, []float64{-2, -1, 0, 1, 2, 3, 4}) {
		return errors.New("the powers of T must be -2 to 4")
	}
	var a []float64
	for _, field := range []struct{ line, column, count int }{{1, 1, 5}, {2, 1, 2}, {2, 49, 2}} {
		e.faultAt = lines[field.line].at
		row, err := newCard(lines[field.line].text).numbers(field.column, 16, field.count)
		if err != nil {
			return err
		}
		a = append(a, row...)
	}
	e.fits = append(e.fits, nasa9Fit(t[0], t[1], a))
	return nil
}
