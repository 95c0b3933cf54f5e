package npy

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxDepth is far beyond the nesting of any table's header.
const maxDepth = 16

// literal parses the Python that a header is written in. A value is a string, a bool,
// an int, a []any for a list or a tuple, or a map[string]any.
type literal struct {
	rest   string
	broken bool
}

func parseLiteral(text string) (value any, ok bool) {
	l := literal{rest: text}
	value = l.value(0)
	return value, !l.broken && strings.TrimSpace(l.rest) == ""
}

func (l *literal) take(token string) (found bool) {
	l.rest, found = strings.CutPrefix(strings.TrimLeft(l.rest, " \t\r\n"), token)
	return found
}

var integerPattern = regexp.MustCompile(`^(\d{1,18})L?`)

func (l *literal) value(depth int) any {
	switch {
	case depth > maxDepth:
	case l.take("{"):
		return l.dictionary(depth)
	case l.take("["):
		return l.sequence("]", depth)
	case l.take("("):
		return l.sequence(")", depth)
	case l.take("'"), l.take("u'"):
		return l.text('\'')
	case l.take(`"`):
		return l.text('"')
	case l.take("True"):
		return true
	case l.take("False"):
		return false
	default:
		if match := integerPattern.FindStringSubmatch(l.rest); match != nil {
			l.rest = l.rest[len(match[0]):]
			n, _ := strconv.Atoi(match[1])
			return n
		}
	}
	l.broken = true
	return nil
}

// items calls item for each of those before the closing bracket.
func (l *literal) items(closing string, item func()) {
	for !l.broken && !l.take(closing) {
		item()
		if !l.take(",") && !strings.HasPrefix(l.rest, closing) {
			l.broken = true
		}
	}
}

func (l *literal) sequence(closing string, depth int) []any {
	values := []any{}
	l.items(closing, func() { values = append(values, l.value(depth+1)) })
	return values
}

func (l *literal) dictionary(depth int) map[string]any {
	values := map[string]any{}
	l.items("}", func() {
		key, isText := l.value(depth + 1).(string)
		l.broken = l.broken || !isText || !l.take(":")
		values[key] = l.value(depth + 1)
	})
	return values
}

func (l *literal) text(quote byte) string {
	var text []byte
	for l.rest != "" && !l.broken {
		c := l.rest[0]
		switch l.rest = l.rest[1:]; c {
		case quote:
			return string(text)
		case '\\':
			text = appendCharacter(text, l.escape())
		default:
			text = append(text, c)
		}
	}
	l.broken = true
	return ""
}

// escape reads what follows a backslash in Python's repr of a string.
func (l *literal) escape() rune {
	if l.rest != "" {
		if i := strings.IndexByte(`\'"nrt`, l.rest[0]); i >= 0 {
			l.rest = l.rest[1:]
			return rune("\\'\"\n\r\t"[i])
		}
		if digits := 1 << (1 + strings.IndexByte("xuU", l.rest[0])); digits > 1 && len(l.rest) > digits {
			code, err := strconv.ParseUint(l.rest[1:1+digits], 16, 31)
			l.rest, l.broken = l.rest[1+digits:], err != nil
			return rune(code)
		}
	}
	l.broken = true
	return 0
}

// quote spells text as a Python string in ASCII, which every version of the format can hold.
func quote(text string) string {
	quoted := []byte{'\''}
	for text != "" {
		character, size := nextCharacter(text)
		if text = text[size:]; character < ' ' || character > '~' || character == '\'' || character == '\\' {
			quoted = fmt.Appendf(quoted, `\U%08x`, character)
		} else {
			quoted = append(quoted, byte(character))
		}
	}
	return string(quoted) + "'"
}
