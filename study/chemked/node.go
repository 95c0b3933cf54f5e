package chemked

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/text"
	"github.com/exp4/exp4/internal/units"
)

// node is a YAML value. Its methods report what is wrong and return a zero value.
// The zero node is an absent one, about which they say nothing.
type node struct {
	*reader
	value *yaml.Node
	key   string
}

func (n node) present() bool { return n.value != nil && n.err == nil }

func (n node) is(kind yaml.Kind) bool { return n.present() && n.value.Kind == kind }

func (n node) line() int {
	if n.value == nil {
		return 0
	}
	return n.value.Line
}

func (n node) fail(format string, args ...any) {
	if n.present() {
		n.failAt(n.file.Name, n.line(), format, args...)
	}
}

// warn says a thing once, however many points it holds for.
func (n node) warn(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); n.present() && !n.warned[message] && len(n.warned) < maxWarnings {
		n.warned[message] = true
		n.file.Warnings = append(n.file.Warnings, n.file.Position(n.line())+": "+message)
	}
}

// child follows an alias, and takes null for absent.
func (n node) child(key string, value *yaml.Node) node {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	// Long text costs as much to read again as many values do.
	if n.visits += 1 + (len(key)+len(value.Value))/32; n.visits > maxVisits {
		n.failAt(n.file.Name, value.Line, "aliases expand to more values than the limit of %d", maxVisits)
	}
	if value.Tag == "!!null" {
		return node{}
	}
	return node{n.reader, value, key}
}

func (n node) list() (items []node) {
	if !n.is(yaml.SequenceNode) {
		n.fail("%s must be a list", n.key)
		return nil
	}
	for _, value := range n.value.Content {
		item := n.child(n.key, value)
		if !item.present() {
			n.failAt(n.file.Name, value.Line, "%s has an empty item", n.key)
			return nil
		}
		items = append(items, item)
	}
	return items
}

// listed is list, but lets a single item go without its brackets.
func (n node) listed() []node {
	if n.present() && !n.is(yaml.SequenceNode) {
		return []node{n}
	}
	return n.list()
}

func (n node) text() string {
	if n.is(yaml.SequenceNode) && len(n.value.Content) == 1 {
		n = n.child(n.key, n.value.Content[0])
	}
	if !n.is(yaml.ScalarNode) {
		n.fail("%s must be a single value", n.key)
		return ""
	}
	return strings.TrimSpace(n.value.Value)
}

// phrase is text in lower case, with single spaces.
func (n node) phrase() string { return strings.Join(strings.Fields(strings.ToLower(n.text())), " ") }

// choice is the phrase, which must be one of those allowed.
func (n node) choice(allowed ...string) string {
	phrase := n.phrase()
	if !slices.Contains(allowed, phrase) {
		n.fail("%s is %.60q, which is none of: %s", n.key, phrase, strings.Join(allowed, ", "))
	}
	return phrase
}

// number is a plain one that is not negative.
func (n node) number() float64 {
	x, err := units.Plain.Parse(n.text())
	switch {
	case err != nil:
		n.fail("%s: %v", n.key, err)
	case x < 0:
		n.fail("%s is negative", n.key)
	}
	return x
}

// mapping has its merge keys resolved.
type mapping struct {
	node
	fields map[string]node
}

func (n node) mapping() mapping { return mapping{n, n.merged(0)} }

func (n node) merged(depth int) map[string]node {
	if depth > text.MaxYAMLDepth {
		n.fail("%v", text.ErrDeepYAML)
	}
	if !n.is(yaml.MappingNode) {
		n.fail("%s must be a mapping", n.key)
		return nil
	}
	fields, sources := map[string]node{}, []node(nil)
	for pair := range slices.Chunk(n.value.Content, 2) {
		// Published files have compressed_pressure as well as compressed-pressure.
		key := strings.ReplaceAll(strings.ToLower(pair[0].Value), "_", "-")
		_, twice := fields[key]
		switch value := n.child(key, pair[1]); {
		case key == "<<":
			sources = append(sources, value.listed()...)
		case twice:
			n.failAt(n.file.Name, pair[0].Line, "the key %.60q is given twice", key)
		default:
			fields[key] = value
		}
	}
	for _, source := range sources {
		for key, value := range source.merged(depth + 1) {
			if _, own := fields[key]; !own {
				fields[key] = value
			}
		}
	}
	return fields
}

func (m mapping) get(key string) node { return m.fields[key] }

// need is get for a key that must be there.
func (m mapping) need(key string) node {
	if !m.get(key).present() {
		m.fail("%s lacks %s", m.key, key)
	}
	return m.get(key)
}
