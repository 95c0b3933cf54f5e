package mechanism

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/units"
)

// node is a YAML value with the units in force there. Its methods report what is wrong
// and return a zero value. The zero node is an absent one, about which they say nothing.
type node struct {
	value  *yaml.Node
	key    string
	file   string
	units  *units.System
	report *report
}

func (n node) present() bool { return n.value != nil }

func (n node) is(kind yaml.Kind) bool { return n.present() && n.value.Kind == kind }

func (n node) place() place { return place{n.file, n.value.Line} }

func (n node) fail(format string, args ...any) {
	if n.present() {
		n.report.refuse(n.place(), format, args...)
	}
}

func (n node) warn(format string, args ...any) {
	if n.present() {
		n.report.warn(n.place(), format, args...)
	}
}

// expect says whether n is of a kind, and reports it if it is of another.
func (n node) expect(kind yaml.Kind) bool {
	if n.present() && !n.is(kind) {
		names := map[yaml.Kind]string{yaml.ScalarNode: "a single value", yaml.SequenceNode: "a list", yaml.MappingNode: "a mapping"}
		n.fail("%s must be %s", n.key, names[kind])
	}
	return n.is(kind)
}

// child descends to a value. Any mapping may set its own units.
func (n node) child(key string, value *yaml.Node) node {
	n.key, n.value = key, value
	if key == "units" || !n.is(yaml.MappingNode) {
		return n
	}
	if own := n.get("units"); own.present() {
		system := *n.units
		for kind, unit := range own.pairs() {
			if err := system.Set(kind, unit.text()); err != nil {
				unit.fail("%v", err)
			}
		}
		n.units = &system
	}
	return n
}

func (n node) pairs() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		if !n.expect(yaml.MappingNode) {
			return
		}
		for pair := range slices.Chunk(n.value.Content, 2) {
			if !yield(pair[0].Value, n.child(quote(pair[0].Value), pair[1])) {
				return
			}
		}
	}
}

// get returns the value of a key, which may be absent.
func (n node) get(key string) (found node) {
	if !n.expect(yaml.MappingNode) {
		return found
	}
	for i, content := 0, n.value.Content; i+1 < len(content); i += 2 {
		if content[i].Value != key {
			continue
		}
		if found.present() {
			n.report.refuse(place{n.file, content[i].Line}, "the key %s is given twice", quote(key))
		}
		found = n.child(key, content[i+1])
	}
	return found
}

// need is get for a key that must be there.
func (n node) need(key string) node {
	found := n.get(key)
	if !found.present() && n.is(yaml.MappingNode) {
		n.fail("%s lacks %s", n.key, quote(key))
	}
	return found
}

// allow refuses other keys, in a mapping where a misspelt one would pass for a default.
func (n node) allow(keys ...string) {
	for key, value := range n.pairs() {
		if key != "units" && !slices.Contains(keys, key) {
			value.fail("%s has the key %s, which is none of %s", n.key, quote(key), strings.Join(keys, ", "))
		}
	}
}

// list returns the items of a list. An item that holds only units sets them for the rest.
func (n node) list() []node {
	if !n.present() || n.value.Tag == "!!null" || !n.expect(yaml.SequenceNode) {
		return nil
	}
	items := make([]node, 0, len(n.value.Content))
	key := "an item of " + n.key
	for _, value := range n.value.Content {
		item := n.child(key, value)
		if item.is(yaml.MappingNode) && len(value.Content) == 2 && value.Content[0].Value == "units" {
			n.units = item.units
		} else {
			items = append(items, item)
		}
	}
	return items
}

func (n node) text() string {
	if !n.expect(yaml.ScalarNode) {
		return ""
	}
	return strings.TrimSpace(n.value.Value)
}

func (n node) flag() bool {
	switch text := strings.ToLower(n.text()); text {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		n.fail("%s must be true or false, not %s", n.key, quote(text))
	}
	return false
}

// measure reads "NUMBER" or "NUMBER UNIT", and converts it by the factor of either.
func (n node) measure(plain func() float64, named func(unit string) (float64, error)) float64 {
	if !n.expect(yaml.ScalarNode) {
		return 0
	}
	digits, unit, _ := strings.Cut(n.text(), " ")
	x, ok := decimal(digits)
	if !ok {
		n.fail("%s must be a number, not %s", n.key, quote(n.text()))
		return 0
	}
	if unit == "" {
		return x * plain()
	}
	factor, err := named(unit)
	if err != nil {
		n.fail("%s: %v", n.key, err)
	}
	return x * factor
}

func (n node) quantity(kind units.Kind) float64 {
	return n.measure(func() float64 { return n.units.Factor(kind) }, kind.CanteraFactor)
}

func (n node) quantityOr(kind units.Kind, fallback float64) float64 {
	if !n.present() {
		return fallback
	}
	return n.quantity(kind)
}

func (n node) number() float64 { return n.quantity(units.Plain) }

func (n node) activationTemperature() float64 {
	return n.measure(func() float64 { return n.units.Kelvins() }, units.Kelvins)
}

func (n node) quantities(kind units.Kind) (values []float64) {
	for _, item := range n.list() {
		values = append(values, item.quantity(kind))
	}
	return values
}

// namedNumbers reads a mapping from species or elements to numbers.
func (n node) namedNumbers() (terms []namedTerm) {
	for name, value := range n.pairs() {
		terms = append(terms, namedTerm{name, value.number(), value.place()})
	}
	return terms
}
