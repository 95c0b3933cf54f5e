package mechanism

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// entry is a key of an OpenFOAM dictionary with its value, which is either tokens or further entries.
// A nil entry is one that is absent: its methods give zero values and refuse nothing, so that a fault is reported once.
type entry struct {
	*report
	key     string
	pattern *regexp.Regexp // of a key in quotes, which stands for every key that it matches
	at      place
	merged  bool // its key came twice

	tokens []foamToken

	isDictionary bool
	entries      []*entry
	position     map[string]int
}

func (e *entry) fail(format string, args ...any) {
	if e != nil {
		e.refuse(e.at, format, args...)
	}
}

// put adds an entry. If its key is taken, two dictionaries merge, and otherwise the later value counts.
func (e *entry) put(item *entry) {
	i, taken := e.position[item.key]
	switch {
	case !taken:
		if e.position == nil {
			e.position = map[string]int{}
		}
		e.position[item.key], e.entries = len(e.entries), append(e.entries, item)
	case e.entries[i].isDictionary && item.isDictionary:
		e.entries[i].merged = true
		for _, inner := range item.entries {
			e.entries[i].put(inner)
		}
	default:
		e.entries[i] = item
	}
}

// items returns the entries of a dictionary, in their order.
func (e *entry) items() []*entry {
	if e = e.dictionary(); e == nil {
		return nil
	}
	return e.entries
}

// dictionary refuses an entry of the other kind, and then takes it for absent.
func (e *entry) dictionary() *entry {
	if e != nil && !e.isDictionary {
		e.fail("%s must be a dictionary in braces, not %s", quote(e.key), e.written())
		return nil
	}
	return e
}

// literal finds a key as it is spelled.
func (e *entry) literal(key string) *entry {
	if e != nil {
		if i, ok := e.position[key]; ok {
			return e.entries[i]
		}
	}
	return nil
}

// get finds a key, or else the last pattern that matches it.
func (e *entry) get(key string) *entry {
	if found := e.literal(key); found != nil {
		return found
	}
	for _, item := range slices.Backward(e.items()) {
		if item.pattern != nil && item.pattern.MatchString(key) {
			return item
		}
	}
	return nil
}

// need is get for a key that must be there.
func (e *entry) need(key string) *entry {
	found := e.get(key)
	if found == nil && e != nil && e.isDictionary {
		e.fail("%s lacks %q", e.name(), key)
	}
	return found
}

func (e *entry) name() string {
	if e.key == "" {
		return "the file"
	}
	return quote(e.key)
}

// written shows the start of the value in a message.
func (e *entry) written() string {
	if e.isDictionary {
		return "a dictionary"
	}
	var words []string
	for _, t := range e.tokens[:min(len(e.tokens), 12)] {
		words = append(words, t.text)
	}
	if len(e.tokens) > len(words) {
		words = append(words, "…")
	}
	return quote(strings.Join(words, " "))
}

func (e *entry) failAsNot(what string) {
	e.fail("%s must be %s, not %s", quote(e.key), what, e.written())
}

func (t foamToken) number() (float64, bool) {
	x, ok := decimal(t.text)
	return x, ok && t.kind == numberToken
}

func (t foamToken) isText() bool { return t.kind == wordToken || t.kind == stringToken }

func (e *entry) number() float64 { return e.numberOr(0) }

func (e *entry) numberOr(fallback float64) float64 {
	if e == nil {
		return fallback
	}
	if len(e.tokens) == 1 {
		if x, ok := e.tokens[0].number(); ok {
			return x
		}
	}
	e.failAsNot("one number and a semicolon")
	return fallback
}

func (e *entry) text() string {
	if e == nil {
		return ""
	}
	if len(e.tokens) != 1 || !e.tokens[0].isText() || e.tokens[0].text == "" {
		e.failAsNot("one word or quoted text, and a semicolon")
		return ""
	}
	return e.tokens[0].text
}

// list returns the items of a list in brackets, which may have its length in front. Each item has
// width tokens, and must be valid.
func (e *entry) list(what string, width int, valid func(item []foamToken) bool) (items [][]foamToken) {
	if e == nil {
		return nil
	}
	tokens, count := e.tokens, ""
	if len(tokens) > 0 && tokens[0].kind == numberToken {
		tokens, count = tokens[1:], tokens[0].text
	}
	if len(tokens) < 2 || !tokens[0].is("(") || !tokens[len(tokens)-1].is(")") {
		e.failAsNot("a list of " + what + " in brackets, and a semicolon")
		return nil
	}
	for item := range slices.Chunk(tokens[1:len(tokens)-1], width) {
		if len(item) < width || !valid(item) {
			e.refuse(item[0].at, "%s must be a list of %s, but has %s", quote(e.key), what, (&entry{tokens: item}).written())
			return nil
		}
		items = append(items, item)
	}
	if n, err := strconv.Atoi(count); count != "" && (err != nil || n != len(items)) {
		e.fail("%s has %d items, but the length %s in front", quote(e.key), len(items), quote(count))
	}
	return items
}

func (e *entry) names() []foamToken {
	return slices.Concat(e.list("names", 1, func(item []foamToken) bool { return item[0].isText() })...)
}

func (e *entry) numbers() (values []float64) {
	e.list("numbers", 1, func(item []foamToken) bool {
		x, ok := item[0].number()
		values = append(values, x)
		return ok
	})
	return values
}

// pairs reads a list such as ((H2 2.4) (AR 0.7)).
func (e *entry) pairs() (terms []namedTerm) {
	e.list("pairs (NAME NUMBER)", 4, func(item []foamToken) bool {
		x, ok := item[2].number()
		terms = append(terms, namedTerm{item[1].text, x, item[1].at})
		return ok && item[0].is("(") && item[1].isText() && item[3].is(")")
	})
	return terms
}
