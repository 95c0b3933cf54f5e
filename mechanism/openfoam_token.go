package mechanism

import (
	"strings"
	"unicode"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	numberToken // or whatever else starts like one
	stringToken // without its quotes
	punctuationToken
	macroToken     // $name
	directiveToken // #name
)

// foamToken is a piece of an OpenFOAM dictionary.
type foamToken struct {
	kind tokenKind
	text string
	at   place
}

func (t foamToken) is(punctuation string) bool {
	return t.kind == punctuationToken && t.text == punctuation
}

// tokenize splits text that starts at a place, and drops its comments.
func (r *report) tokenize(at place, text string) (tokens []foamToken) {
	for text != "" {
		kind, length := nextToken(text)
		if length < 0 {
			first, _, _ := strings.Cut(text, "\n")
			r.stop(at, "%s is not closed", quote(first))
		}
		t := foamToken{kind, text[:length], at}
		at.line += strings.Count(t.text, "\n")
		text = text[length:]
		if kind == stringToken {
			t.text = unescape.Replace(t.text[1 : length-1])
		}
		if kind != endToken {
			r.enforce(t.at, tokenLength, len(t.text))
			tokens = append(tokens, t)
			r.enforce(at, tokenLimit, len(tokens))
		}
	}
	return tokens
}

var unescape = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

// nextToken measures the token that text starts with. Blanks and comments are of the kind
// endToken. The length is negative if the token has no end.
func nextToken(text string) (kind tokenKind, length int) {
	through := func(end string) int {
		if i := strings.Index(text[2:], end); i >= 0 {
			return 2 + i + len(end)
		}
		return -1
	}
	switch blanks := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)); {
	case blanks > 0:
		return endToken, blanks
	case strings.HasPrefix(text, "//"):
		comment, _, _ := strings.Cut(text, "\n")
		return endToken, len(comment)
	case strings.HasPrefix(text, "/*"):
		return endToken, through("*/")
	case strings.HasPrefix(text, "#{"):
		return directiveToken, through("#}")
	case strings.HasPrefix(text, "${"):
		return macroToken, through("}")
	case text[0] == '"':
		return stringToken, stringLength(text)
	case text[0] == '$':
		return macroToken, wordLength(text, `"';{}`)
	case text[0] == '#':
		return directiveToken, wordLength(text, `"';{}/`)
	case strings.Contains(digits+"+-.", text[:1]):
		return numberToken, len(text) - len(strings.TrimLeft(text, digits+"+-.eE"))
	case strings.Contains(`;(){}[]:,=*/'`, text[:1]):
		return punctuationToken, 1
	}
	return wordToken, wordLength(text, `"';{}/`)
}

func stringLength(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}

// wordLength counts a closing bracket only if the word has opened it, so that (CH2(S)) is a list of one name.
func wordLength(text, enders string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || unicode.IsSpace(c) || strings.ContainsRune(enders, c) {
			return i
		}
	}
	return len(text)
}
