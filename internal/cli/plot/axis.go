package plot

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// axis places values on a linear scale of positions. On a logarithmic axis a
// position is log₁₀ of the value.
type axis struct {
	label       string
	logarithmic bool
	whole       bool    // the values are counts, shown from zero
	factor      float64 // from the unit of the values to that of the label, if they differ
	// categories, if any, name the positions 0, −1, −2 and so on.
	categories []string
	// covers has values that an x axis reaches with or without data, so that panels line up.
	covers []float64
}

// position is NaN for a value that the axis cannot show.
func (a axis) position(value float64) float64 {
	const largest = 1e300 // leaves room for margins
	switch {
	case math.Abs(value) > largest, a.logarithmic && value < 1/largest:
		return math.NaN()
	case a.logarithmic:
		return math.Log10(value * cmp.Or(a.factor, 1))
	}
	return value * cmp.Or(a.factor, 1)
}

// span is a range of positions. It is empty while low > high.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s *span) include(x float64) {
	if !math.IsNaN(x) {
		s.low, s.high = min(s.low, x), max(s.high, x)
	}
}

func (s span) width() float64 { return s.high - s.low }

// around returns the range to draw for data in s.
func (a axis) around(s span) span {
	size := max(math.Abs(s.low), math.Abs(s.high))
	if a.logarithmic {
		size = 1
	}
	switch {
	case s.low > s.high:
		s = span{0, 1}
	case a.categories != nil:
		return s
	case a.whole:
		s = span{0, max(s.high, 1)}
	case s.width() > max(1e-6*size, 1e-200): // else the data is constant but for rounding
	case a.logarithmic || size < 1e-100:
		s = span{s.low - 0.5, s.high + 0.5}
	default:
		s = span{s.low - size/10, s.high + size/10}
	}
	margin := 0.04 * s.width()
	return span{s.low - margin, s.high + margin}
}

// Ticks implements plot.Ticker.
func (a axis) Ticks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	if a.categories != nil {
		for i, name := range a.categories {
			ticks = append(ticks, plot.Tick{Value: -float64(i), Label: name})
		}
		return ticks
	}
	if !a.logarithmic {
		return evenTicks(low, high, a.whole)
	}
	if high-low < 1 {
		ticks = evenTicks(math.Pow(10, low), math.Pow(10, high), false)
		for i := range ticks {
			ticks[i].Value = math.Log10(ticks[i].Value)
		}
	} else {
		ticks = decadeTicks(low, high)
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return !(t.Value >= low && t.Value <= high) })
}

// evenTicks labels the multiples of 1, 2 or 5 times a power of ten.
func evenTicks(low, high float64, whole bool) (ticks []plot.Tick) {
	const maxLabels = 7
	least := (high - low) / maxLabels
	if whole {
		least = max(least, 1)
	}
	exponent := int(math.Floor(math.Log10(least)))
	step, parts := math.Pow10(exponent), int64(5)
	switch {
	case least > 5*step:
		step, exponent = 10*step, exponent+1
	case least > 2*step:
		step *= 5
	case least > step:
		step, parts = 2*step, 2
	}
	if whole && step < float64(parts) {
		parts = 1
	}
	minor := step / float64(parts)
	for i := int64(math.Ceil(low / minor)); float64(i)*minor <= high; i++ {
		tick := plot.Tick{Value: float64(i) * minor}
		if i%parts == 0 {
			tick.Label = formatNumber(tick.Value, exponent)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

func decadeTicks(low, high float64) (ticks []plot.Tick) {
	const maxLabels = 7
	decades := high - low
	stride := int(math.Ceil(decades / maxLabels))
	for exponent := int(math.Floor(low)); float64(exponent) <= high; exponent++ {
		for digit := 1; digit < 10 && (digit == 1 || stride == 1); digit++ {
			tick := plot.Tick{Value: float64(exponent) + math.Log10(float64(digit))}
			switch {
			case decades < 2 && (digit == 1 || digit == 2 || digit == 5):
				tick.Label = formatNumber(math.Pow(10, tick.Value), exponent)
				if low < -3 || high > 4 {
					tick.Label = scientific(math.Pow(10, tick.Value))
				}
			case digit == 1 && exponent%stride == 0:
				tick.Label = powerOfTen(exponent)
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

func powerOfTen(exponent int) string { return "10" + raise + withMinus(strconv.Itoa(exponent)) }

func withMinus(number string) string { return strings.ReplaceAll(number, "-", "−") }

// formatNumber writes x down to the digit of 10^last.
func formatNumber(x float64, last int) string {
	text := strconv.FormatFloat(x, 'f', max(-last, 0), 64)
	if last < -4 || math.Abs(x) >= 1e6 {
		text = scientific(x)
	}
	return withMinus(text)
}

func scientific(x float64) string {
	if x == 0 {
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 8, 64), "e")
	power, _ := strconv.Atoi(exponent)
	mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	if mantissa == "1" || mantissa == "-1" {
		return strings.TrimSuffix(mantissa, "1") + powerOfTen(power)
	}
	return mantissa + "×" + powerOfTen(power)
}
