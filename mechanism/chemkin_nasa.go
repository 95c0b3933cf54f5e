package mechanism

import (
	"cmp"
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

// numbers reads count fields of the given width, from column first on.
func (e *thermoEntry) numbers(l line, first, width, count int) []float64 {
	values, err := newCard(l.text).numbers(first, width, count)
	if err != nil {
		e.fail(l, "%v", err)
	}
	return values
}

// readExtendedAtoms reads the free-format lines that replace the header's composition.
func (e *thermoEntry) readExtendedAtoms() {
	for _, l := range e.extended {
		for pair := range slices.Chunk(strings.Fields(strings.ReplaceAll(l.text, "&", " ")), 2) {
			atoms, ok := fortranNumber(pair[len(pair)-1])
			if !ok || len(pair) < 2 {
				e.fail(e.header, "%s is not a list of elements and counts", quote(l.text))
				return
			}
			e.composition = append(e.composition, namedTerm{name: pair[0], value: atoms})
		}
	}
}

func (e *thermoEntry) readHeaderAtoms(header card) {
	if err := e.readAtoms(header, 25, 5, 4); err != nil {
		e.fail(e.header, "%v", err)
	}
	// A fifth element may stand in columns 74-78 and more after column 80, but files
	// put the end of a temperature and remarks there too.
	_ = e.readAtoms(header, 74, 5, 1)
	_ = e.readAtoms(header, 81, 10, max(0, len(header)-80)/10)
	if len(e.composition) == 0 {
		e.fail(e.header, "columns 25-44 hold no elements in %s", quote(e.header.text))
	}
}

// readTemperatures returns the lowest, common and highest temperature of a header.
func (e *thermoEntry) readTemperatures(header card) (t [3]float64) {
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
			e.warning = fmt.Sprintf("has %s for its common temperature; the default, %g K, is used", quote(text), t[i])
		default:
			e.fail(e.header, "columns %d-%d must hold a temperature, not %s", span[0], span[1], quote(text))
		}
	}
	if t[0] >= t[2] {
		e.fail(e.header, "the range from %g K to %g K is empty", t[0], t[2])
	}
	return t
}

// readNASA7 reads the four-line form, which gives the upper fit first.
func (e *thermoEntry) readNASA7() (surplus []line) {
	if len(e.body) < 3 {
		e.fail(e.header, "%d of its 3 lines of coefficients follow %s", len(e.body), quote(e.header.text))
		return nil
	}
	header := newCard(e.header.text)
	if e.readExtendedAtoms(); len(e.extended) == 0 {
		e.readHeaderAtoms(header)
	}
	t := e.readTemperatures(header)
	var a []float64
	for i, count := range []int{5, 5, 4} {
		l := e.body[i]
		if mark := newCard(l.text).columns(79, 81); len(mark) == 1 && isDigit(mark[0]) && mark != strconv.Itoa(i+2) {
			e.fail(l, "line %d of the entry is numbered %s", i+2, mark)
		}
		a = append(a, e.numbers(l, 1, 15, count)...)
	}
	e.setNASA7Fits(t[0], t[1], t[2], a[7:], a[:7])
	return e.body[3:]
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
			e.warning = fmt.Sprintf("has its common temperature, %g K, outside its range", tMid)
		}
	}
}

// readNASA9 reads the form of NASA RP-1311: a line of composition, then three lines for
// each interval.
func (e *thermoEntry) readNASA9() (surplus []line) {
	c := newCard(e.body[0].text)
	count, err := strconv.Atoi(c.columns(1, 2))
	if err != nil || count < 1 || len(e.body) < 1+3*count {
		e.fail(e.body[0], "%d lines follow for %s temperature intervals", len(e.body)-1, c.columns(1, 2))
		return nil
	}
	if err := e.readAtoms(c, 11, 8, 5); err != nil {
		e.fail(e.body[0], "%v", err)
	}
	for lines := range slices.Chunk(e.body[1:1+3*count], 3) {
		e.readNASA9Interval(lines)
	}
	slices.SortStableFunc(e.fits, func(a, b ThermoFit) int { return cmp.Compare(a.TMin, b.TMin) })
	for i, next := range e.fits[1:] {
		if end := e.fits[i].TMax; math.Abs(end-next.TMin) > 0.01 {
			e.fail(e.body[3*count], "an interval ends at %g K but the next starts at %g K", end, next.TMin)
		}
	}
	giveBoundariesToUpperFits(e.fits)
	return e.body[1+3*count:]
}

func (e *thermoEntry) readNASA9Interval(lines []line) {
	c := newCard(lines[0].text)
	// Files differ by a column in where the second temperature ends.
	t, err := fortranNumbers([]string{c.columns(1, 11), c.columns(12, 22)})
	if err != nil {
		e.fail(lines[0], "%v", err)
	}
	if powers, err := c.numbers(24, 5, 7); err == nil && !slices.Equal(powers, []float64{-2, -1, 0, 1, 2, 3, 4}) {
		e.fail(lines[0], "the powers of T must be -2 to 4")
	}
	a := slices.Concat(e.numbers(lines[1], 1, 16, 5), e.numbers(lines[2], 1, 16, 2), e.numbers(lines[2], 49, 16, 2))
	e.fits = append(e.fits, nasa9Fit(t[0], t[1], a))
}
