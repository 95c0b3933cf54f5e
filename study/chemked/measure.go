package chemked

import (
	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/units"
)

// quantity is the list of a value and its uncertainty. Either may be absent.
type quantity struct{ value, uncertainty node }

func (n node) quantity() (q quantity) {
	for _, item := range n.listed() {
		switch {
		case item.is(yaml.MappingNode) && !q.uncertainty.present():
			q.uncertainty = item
			item.mapping().expect()
		case !q.value.present():
			q.value = item
		default:
			item.fail("%s has more than one value; the decimal mark is a point", n.key)
		}
	}
	return q
}

// split reads a number and its unit. One without a unit has the unit bare, if that is not zero.
func (n node) split(kind units.Kind, bare units.Unit) (float64, units.Unit) {
	x, u, err := units.Split(n.text(), func(name string) (units.Unit, error) {
		if name == "" && bare != (units.Unit{}) {
			return bare, nil
		}
		return kind.PintUnit(name)
	})
	if err != nil {
		n.fail("%s: %v", n.key, err)
	}
	return x, u
}

// signed reads a quantity, which is zero if absent.
func (q quantity) signed(kind units.Kind) Measure {
	if !q.value.present() {
		return Measure{}
	}
	x, u := q.value.split(kind, units.Unit{})
	m := Measure{Value: u.ToSI(x)}
	below, above, how := q.uncertainty.mapping().bounds()
	relative := how.present() && how.choice("absolute", "relative") == "relative"
	width := func(n node) float64 {
		if !n.present() {
			return 0
		}
		within, bare, whole := kind, u, 1.0
		if relative {
			within, bare, whole = units.Ratio, units.Unit{}, max(m.Value, -m.Value)
		}
		x, u := n.split(within, bare)
		if x < 0 {
			n.fail("%s is negative", n.key)
		}
		return units.Tidy(x * (u.Scale * whole)) // a difference leaves out the origin
	}
	m.Below, m.Above = width(below), width(above)
	return m
}

func (q quantity) positive(kind units.Kind) Measure {
	m := q.signed(kind)
	if m.Value <= 0 {
		q.value.fail("%s must be above zero", q.value.key)
	}
	return m
}

// bounds prefers the uncertainty that the authors gave to a later estimate.
func (m mapping) bounds() (below, above, kind node) {
	const deviation = "evaluated-standard-deviation"
	switch {
	case m.get("uncertainty").present():
		return m.get("uncertainty"), m.get("uncertainty"), m.need("uncertainty-type")
	case m.get("lower-uncertainty").present(), m.get("upper-uncertainty").present():
		return m.need("lower-uncertainty"), m.need("upper-uncertainty"), m.need("uncertainty-type")
	case m.get(deviation + "-type").present():
		return m.get(deviation), m.get(deviation), m.get(deviation + "-type")
	}
	return node{}, node{}, node{}
}
