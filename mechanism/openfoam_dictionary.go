package mechanism

import (
	"regexp"
	"slices"
	"strings"
)

// dictionaryParser turns a file, and those that it includes, into entries.
type dictionaryParser struct {
	*foamReader
	open   []openFile // the last is included by the one before it
	scopes []*entry   // the dictionaries that are being read, from the file's own inwards
}

type openFile struct {
	path string
	rest []foamToken
}

// parse returns the dictionary that a file is. A fault of syntax stops the reading.
func (f *foamReader) parse(file source) *entry {
	p := dictionaryParser{foamReader: f, open: []openFile{{file.path, f.tokenize(place{file.path, 1}, file.text)}}}
	top := &entry{report: &f.report, at: place{file: file.path}}
	p.readEntries(top)
	return top
}

// spend counts tokens against their limit, which so bounds what includes and macros can multiply.
func (f *foamReader) spend(at place, tokens int) {
	f.tokensUsed += tokens
	f.enforce(at, tokenLimit, f.tokensUsed)
}

// take returns the next token as it is written.
func (p *dictionaryParser) take() foamToken {
	for len(p.open) > 0 {
		if file := &p.open[len(p.open)-1]; len(file.rest) > 0 {
			t := file.rest[0]
			file.rest = file.rest[1:]
			p.spend(t.at, 1)
			return t
		}
		p.open = p.open[:len(p.open)-1]
	}
	return foamToken{}
}

// next returns the next token, and obeys the directives before it.
func (p *dictionaryParser) next() foamToken {
	for {
		t := p.take()
		if t.kind != directiveToken {
			return t
		}
		switch t.text {
		case "#include":
			p.include(t, true)
		case "#sinclude", "#includeIfPresent":
			p.include(t, false)
		case "#inputMode":
			if mode := p.take(); mode.text != "merge" {
				p.stop(t.at, "#inputMode %s is not supported; only merge is", quote(mode.text))
			}
		default:
			p.refuseDirective(t)
		}
	}
}

func (p *dictionaryParser) refuseDirective(t foamToken) {
	const advice = "write its result in its place, as foamDictionary -expand does"
	if slices.ContainsFunc([]string{"#calc", "#code", "#eval", "#{", "${{"}, func(start string) bool { return strings.HasPrefix(t.text, start) }) {
		p.stop(t.at, "%s is code, which is never run; %s", quote(t.text), advice)
	}
	p.stop(t.at, "the directive %s is not supported; %s", quote(t.text), advice)
}

// readEntries fills a dictionary, up to its closing brace or the end of the file.
func (p *dictionaryParser) readEntries(d *entry) {
	d.isDictionary, p.scopes = true, append(p.scopes, d)
	p.enforce(d.at, nestingLimit, len(p.scopes))
	for nested := len(p.scopes) > 1; ; {
		switch t := p.next(); {
		case t.kind == endToken && nested:
			p.stop(d.at, "the dictionary %s has no closing brace", quote(d.key))
		case t.kind == endToken, t.is("}") && nested:
			p.scopes = p.scopes[:len(p.scopes)-1]
			return
		case t.is(";"):
		case t.kind == macroToken:
			p.insertDictionary(d, t)
		case t.isText():
			d.put(p.readEntry(t))
		default:
			p.stop(t.at, "%s stands where a key should", quote(t.text))
		}
	}
}

func (p *dictionaryParser) readEntry(key foamToken) *entry {
	e := &entry{report: &p.report, key: key.text, at: key.at}
	if key.kind == stringToken {
		e.pattern = p.compile(key)
	}
	t := p.next()
	if t.is("{") {
		p.readEntries(e)
		return e
	}
	for depth := 0; depth > 0 || !t.is(";"); t = p.next() {
		if t.is("(") || t.is("{") {
			depth++
		} else if t.is(")") || t.is("}") {
			depth--
		}
		switch {
		case t.kind == endToken && depth > 0:
			p.stop(key.at, "the value of %s has a bracket that is not closed", quote(key.text))
		case t.kind == endToken || depth < 0:
			p.stop(key.at, "the value of %s does not end in a semicolon", quote(key.text))
		case t.kind == macroToken:
			e.tokens = append(e.tokens, p.valueOf(t)...)
		default:
			e.tokens = append(e.tokens, t)
		}
	}
	return e
}

// compile returns the regular expression that a key in quotes is, or nil if it can only match itself.
func (p *dictionaryParser) compile(key foamToken) *regexp.Regexp {
	if strings.Contains(key.text, "/") {
		p.stop(key.at, "the key %s is a path, which is not supported; nest the dictionaries", quote(key.text))
	}
	if regexp.QuoteMeta(key.text) == key.text {
		return nil
	}
	p.patterns++
	p.enforce(key.at, patternLimit, p.patterns)
	pattern, err := regexp.Compile("^(?:" + key.text + ")$")
	if err != nil || len(key.text) > maxNameLength {
		p.stop(key.at, "the key %s is not a regular expression of at most %d bytes", quote(key.text), maxNameLength)
	}
	return pattern
}
