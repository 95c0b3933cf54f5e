package npy

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// escape matches what Python's repr of a string starts with a backslash.
const escape = `\\(?:[\\'"nrt]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U00[[:xdigit:]]{6})`

var (
	escapePattern = regexp.MustCompile(escape)
	// pythonToken matches a string in either kind of quotes, or the text up to one. A broken string
	// takes all the rest, which leaves the JSON unfinished.
	pythonToken   = regexp.MustCompile(`'(?:[^'\\]|` + escape + `)*'|"(?:[^"\\]|` + escape + `)*"|[^'"]+|(?s:.+)`)
	trailingComma = regexp.MustCompile(`,\s*([)\]}])`)
	jsonSpelling  = strings.NewReplacer("(", "[", ")", "]", "True", "true", "False", "false", "L", "")
)

// toJSON rewrites the Python literal of a header. Its strings keep their escapes for unescape,
// since JSON cannot hold the bytes that some of those stand for.
func toJSON(literal string) []byte {
	return []byte(pythonToken.ReplaceAllStringFunc(literal, func(token string) string {
		mark := token[:1]
		if mark != "'" && mark != `"` {
			token = strings.TrimSuffix(token, "u") // Python 2 starts a Unicode string so
			return jsonSpelling.Replace(trailingComma.ReplaceAllString(token, "$1"))
		}
		quoted, _ := json.Marshal(strings.TrimSuffix(token[1:], mark))
		return string(quoted)
	}))
}

// unescape gives the text that the inside of a Python string stands for.
func unescape(text string) string {
	return escapePattern.ReplaceAllStringFunc(text, func(escaped string) string {
		if i := strings.IndexByte("nrt", escaped[1]); i >= 0 {
			return "\n\r\t"[i : i+1]
		}
		if code, err := strconv.ParseUint(escaped[2:], 16, 31); err == nil {
			return string(appendCharacter(nil, rune(code)))
		}
		return escaped[1:]
	})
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
