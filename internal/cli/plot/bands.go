package plot

import (
	"image/color"
	"math"
	"slices"
)

// Band is the spread of the delay at one condition.
type Band struct {
	Condition
	// Seconds are the quantiles at 2.5, 16, 50, 84 and 97.5%. +Inf is one beyond the time limit.
	Seconds [5]float64
}

// Bands draws the median delay over 1000/T within its 68% and 95% bands, in a colour for each
// pressure and equivalence ratio. A band that reaches beyond the time limit is cut off there.
func Bands(bands []Band, limit float64) Figure {
	var curves [len(Band{}.Seconds)][][]Delay // by quantile, then by pressure and ratio
	for q := range curves {
		var delays []Delay
		for _, b := range bands {
			delays = append(delays, Delay{b.T, b.P, b.Phi, b.Seconds[q]})
		}
		curves[q] = groupByCondition(delays)
	}
	medians := curves[2]
	var conditions []Condition
	for _, curve := range medians {
		conditions = append(conditions, Condition{math.NaN(), curve[0].P, curve[0].Phi})
	}
	common, names := nameConditions(conditions)
	p := panel{title: common, key: bandKey(len(medians))}
	var lines []series // to lie on top of all bands
	for i, curve := range medians {
		colour := nthColour(i, len(medians))
		p.series = slices.Concat(p.series, shade(curves[0][i], curves[4][i], limit, colour), shade(curves[1][i], curves[3][i], limit, colour))
		median := series{style: style{colour: colour, line: isCurve(curve), marker: markers[i%len(markers)]}, points: pointsOf(curve, Delay.point)}
		const mostNames = 14
		if i%(1+(len(medians)-1)/mostNames) == 0 {
			median.name = names[i]
		}
		lines = append(lines, median)
	}
	p.series = append(p.series, lines...)
	return arrhenius(p)
}

// opacity is that of one band. The inner one lies on top of the outer one.
const opacity = 0.22

func bandKey(curves int) []series {
	var colour color.Color = color.Gray{Y: 90}
	if curves == 1 {
		colour = nthColour(0, 1)
	}
	return []series{
		{name: "median", style: style{colour: colour, line: true}},
		{name: "16 to 84%", style: style{colour: translucent(colour, opacity*(2-opacity)), filled: true}},
		{name: "2.5 to 97.5%", style: style{colour: translucent(colour, opacity), filled: true}},
	}
}

func translucent(c color.Color, alpha float64) color.Color {
	faint := color.NRGBAModel.Convert(c).(color.NRGBA)
	faint.A = uint8(255 * alpha)
	return faint
}

// shade fills the space between two curves. A point without a neighbour gets an upright line.
func shade(low, high []Delay, limit float64, colour color.Color) (shapes []series) {
	known := func(i int) bool { return i < len(low) && low[i].Seconds > 0 && low[i].Seconds <= limit }
	joined := isCurve(low)
	var lower, upper []point
	for i, d := range low {
		if !known(i) {
			continue
		}
		lower, upper = append(lower, d.point()), append(upper, point{1000 / d.T, min(high[i].Seconds, limit)})
		if joined && known(i+1) {
			continue
		}
		look := style{colour: translucent(colour, opacity), filled: true}
		if len(lower) == 1 {
			look = style{colour: translucent(colour, 2*opacity), line: true}
		}
		slices.Reverse(upper)
		shapes = append(shapes, series{style: look, points: slices.Concat(lower, upper)})
		lower, upper = nil, nil
	}
	return shapes
}
