package mechanism

import (
	"os"
	"slices"
	"strings"
)

// find returns the entry that a macro's name stands for, among those read so far. A plain name is
// sought from the innermost dictionary outwards. A path, as in a/b, ../a and /a, starts at the
// innermost or at the top; a.b, ..a and :a are its older spellings.
func (p *dictionaryParser) find(name string) *entry {
	if name == "" {
		return nil
	}
	for _, scope := range slices.Backward(p.scopes) {
		if found := scope.literal(name); found != nil {
			return found
		}
	}
	chain, steps := slices.Clone(p.scopes), strings.Split(name, "/")
	switch dots := len(name) - len(strings.TrimLeft(name, ".")); {
	case name[0] == '/':
		chain = chain[:1]
	case len(steps) > 1:
	case name[0] == ':' || name[0] == '^':
		chain, steps = chain[:1], strings.Split(name[1:], ".")
	case dots > 0:
		steps = append(slices.Repeat([]string{".."}, dots-1), strings.Split(name[dots:], ".")...)
	default:
		steps = strings.Split(name, ".")
	}
	for _, step := range steps {
		switch {
		case step == "" || step == ".":
		case step != "..":
			chain = append(chain, chain[len(chain)-1].literal(step))
		case len(chain) == 1:
			return nil
		default:
			chain = chain[:len(chain)-1]
		}
	}
	return chain[len(chain)-1]
}

func (p *dictionaryParser) macroName(macro foamToken) string {
	if strings.HasPrefix(macro.text, "${{") {
		p.refuseDirective(macro)
	}
	name := strings.Trim(macro.text[1:], "{}")
	if strings.Contains(name, "$") || strings.Contains(name, ":-") || strings.Contains(name, ":+") {
		p.stop(macro.at, "the macro %s is not supported: it is nested or has an alternative", quote(macro.text))
	}
	return name
}

// valueOf returns the tokens of an earlier entry, or else those of an environment variable.
func (p *dictionaryParser) valueOf(macro foamToken) (tokens []foamToken) {
	name := p.macroName(macro)
	if found := p.find(name); found == nil {
		if tokens = p.tokenize(macro.at, os.Getenv(name)); tokens == nil {
			p.stop(macro.at, "%s is neither an earlier entry nor an environment variable", quote(macro.text))
		}
	} else if tokens = found.tokens; found.isDictionary {
		p.stop(macro.at, "%s is a dictionary, so it must stand between braces", quote(macro.text))
	}
	p.spend(macro.at, len(tokens))
	return tokens
}

// insertDictionary obeys a macro in the place of a key, which stands for the entries of a dictionary.
func (p *dictionaryParser) insertDictionary(into *entry, macro foamToken) {
	found := p.find(p.macroName(macro))
	if found == nil || !found.isDictionary {
		p.stop(macro.at, "%s is not an earlier dictionary", quote(macro.text))
	}
	for _, item := range p.clone(macro.at, found, len(p.scopes)).entries {
		into.put(item)
	}
}

// clone copies an entry for a place at some depth, so that merging into it leaves the original alone.
func (p *dictionaryParser) clone(at place, e *entry, depth int) *entry {
	p.spend(at, 2+len(e.tokens))
	copied := *e
	copied.entries, copied.position = nil, nil
	for _, item := range e.entries {
		p.enforce(at, nestingLimit, depth)
		copied.put(p.clone(at, item, depth+1))
	}
	return &copied
}
