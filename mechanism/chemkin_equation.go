package mechanism

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const photon = "HV"

// equationParser splits CHEMKIN equations. Blanks are optional there, and names may
// start with a digit or hold +, = and brackets, so only the declared names tell where
// a term ends. The longest name that lets the rest be read wins.
type equationParser struct {
	species     nameIndex
	longestName int

	text     string
	deadEnds map[int]bool // positions from which the text is known to be unreadable
	furthest int          // the start of the last term tried
}

func newEquationParser(b *builder) *equationParser {
	p := &equationParser{species: b.speciesIndex, longestName: len(photon), deadEnds: map[int]bool{}}
	for _, s := range b.m.Species {
		p.longestName = max(p.longestName, len(s.Name))
	}
	return p
}

// token is a term, with what follows it: "+", an arrow, or "" at the end.
type token struct {
	namedTerm
	enclosed  string // the X of a (+X) after the term
	separator string
}

// parse returns an equation, and whether it emits a photon.
func (p *equationParser) parse(at place, text string) (eq equation, emits bool, err error) {
	tokens := p.tokenize(text)
	if tokens == nil {
		err = p.explain()
		if tokens = p.tokenize(strings.ReplaceAll(text, " ", "")); tokens == nil {
			return eq, false, err
		}
	}
	eq = equation{text: text, at: at}
	emits, err = p.assemble(&eq, tokens)
	return eq, emits, err
}

func (p *equationParser) tokenize(text string) []token {
	p.text, p.furthest = text, 0
	clear(p.deadEnds)
	tokens := p.tokensFrom(0)
	slices.Reverse(tokens)
	return tokens
}

// tokensFrom returns the tokens from a position to the end, last first, or nil.
func (p *equationParser) tokensFrom(start int) []token {
	const longestCoefficient = 24
	start = p.skipBlanks(start)
	if p.deadEnds[start] {
		return nil
	}
	p.furthest = max(p.furthest, start)
	if tokens := p.tokensFromName(start, 1); tokens != nil {
		return tokens
	}
	for end := start + 1; end <= min(len(p.text), start+longestCoefficient); end++ {
		if coefficient, ok := decimal(p.text[start:end]); ok && p.text[start] != '-' && p.text[start] != '+' {
			if tokens := p.tokensFromName(p.skipBlanks(end), coefficient); tokens != nil {
				return tokens
			}
		}
	}
	p.deadEnds[start] = true
	return nil
}

func (p *equationParser) tokensFromName(start int, coefficient float64) []token {
	for end := min(len(p.text), start+p.longestName); end > start; end-- {
		if end < len(p.text) && !strings.Contains(" +(<=", p.text[end:end+1]) {
			continue
		}
		name, known := p.resolve(p.text[start:end])
		if !known {
			continue
		}
		t := token{namedTerm: namedTerm{name: name, value: coefficient}}
		if tokens := p.tokensAfter(t, end); tokens != nil {
			return tokens
		}
	}
	return nil
}

// tokensAfter completes a token whose name ends at the given position.
func (p *equationParser) tokensAfter(t token, end int) []token {
	t.enclosed, end = p.enclosedCollider(p.skipBlanks(end))
	if end == len(p.text) {
		return []token{t}
	}
	for _, t.separator = range []string{"+", "<=>", "=>", "="} {
		if strings.HasPrefix(p.text[end:], t.separator) {
			if rest := p.tokensFrom(end + len(t.separator)); rest != nil {
				return append(rest, t)
			}
			break
		}
	}
	return nil
}

// enclosedCollider reads a (+X) if there is one, and returns the position after it.
func (p *equationParser) enclosedCollider(start int) (name string, end int) {
	if !strings.HasPrefix(p.text[start:], "(") {
		return "", start
	}
	plus := p.skipBlanks(start + 1)
	if !strings.HasPrefix(p.text[plus:], "+") {
		return "", start
	}
	first := p.skipBlanks(plus + 1)
	for end := min(len(p.text)-1, first+p.longestName+1); end > first; end-- {
		if p.text[end] != ')' {
			continue
		}
		if name, known := p.resolve(strings.TrimSpace(p.text[first:end])); known {
			return name, p.skipBlanks(end + 1)
		}
	}
	p.furthest = max(p.furthest, first)
	return "", start
}

func (p *equationParser) skipBlanks(i int) int {
	for i < len(p.text) && p.text[i] == ' ' {
		i++
	}
	return i
}

// resolve returns the spelling to keep for a species, M or a photon.
func (p *equationParser) resolve(name string) (string, bool) {
	if _, declared := p.species.find(name); declared {
		return name, true
	}
	upper := strings.ToUpper(name)
	return upper, upper == anySpecies || upper == photon
}

// explain names the term at which tokenize gave up.
func (p *equationParser) explain() error {
	term := p.text[p.furthest:]
	if end := strings.IndexAny(term, "+<="); end >= 0 {
		term = strings.TrimSuffix(term[:end], "(")
	}
	if strings.Count(term, ")") > strings.Count(term, "(") {
		term = strings.TrimSuffix(strings.TrimSpace(term), ")")
	}
	if _, known := p.resolve(strings.TrimSpace(strings.TrimLeft(term, "0123456789."))); known || strings.TrimSpace(term) == "" {
		return errors.New("the equation is not understood; terms are joined by +, and sides by =, <=> or =>")
	}
	return fmt.Errorf("undeclared species %s", quote(term))
}

// assemble sorts tokens into the sides of an equation.
func (p *equationParser) assemble(eq *equation, tokens []token) (emits bool, err error) {
	current, arrows := &eq.reactants, 0
	for _, t := range tokens {
		_, declared := p.species.find(t.name)
		switch {
		case t.name == anySpecies && t.value != 1:
			err = errors.New("the third body M cannot have a coefficient")
		case t.name == anySpecies:
			err = current.setCollider(thirdBody{name: anySpecies})
		case declared:
			current.terms = append(current.terms, t.namedTerm)
		case arrows == 0:
			err = errors.New("a photon as a reactant (photolysis) is not supported")
		default:
			emits = true
		}
		if err == nil && t.enclosed != "" {
			err = current.setCollider(thirdBody{t.enclosed, true})
		}
		if err != nil {
			return false, err
		}
		if strings.Contains(t.separator, "=") {
			current, eq.reversible = &eq.products, t.separator != "=>"
			arrows++
		}
	}
	if arrows != 1 {
		return false, errors.New("an equation needs exactly one of =, <=> and =>")
	}
	return emits, nil
}
