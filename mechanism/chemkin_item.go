package mechanism

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// item is a NAME or a NAME /parameters/.
type item struct {
	at               place
	name, parameters string
	slashed          bool
	unclosed         bool // the second slash is missing
}

// cutItem takes the first item off a text that is not blank. Parameters that lack their
// closing slash end with their last number.
func cutItem(text string) (it item, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexFunc(text, func(r rune) bool { return r == '/' || unicode.IsSpace(r) })
	if end < 0 {
		return item{name: text}, ""
	}
	it.name = text[:end]
	if rest, it.slashed = strings.CutPrefix(strings.TrimSpace(text[end:]), "/"); !it.slashed {
		return it, rest
	}
	inside, after, closed := strings.Cut(rest, "/")
	end, next := numbersEnd(it.name, inside)
	// Any other word than these may be a mistyped number, and stays among the parameters.
	startsItem := closed && (takesWords(next) || startsWithNumber(after))
	if next != "" && (startsItem || isDuplicateMark(next) || !closed && !strings.ContainsAny(next, digits)) {
		it.parameters, it.unclosed = strings.TrimRight(inside[:end], separators), true
		return it, rest[end:]
	}
	if it.parameters, it.unclosed = inside, !closed; it.unclosed {
		it.parameters = strings.TrimRight(inside, separators)
	}
	return it, after
}

const digits, separators = "0123456789", " \t,;"

func startsWithNumber(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && strings.Contains(digits+".+-", text[:1])
}

// takesWords is true of the keywords whose parameters do not start with a number.
func takesWords(name string) bool {
	return slices.Contains([]string{"FORD", "RORD", "UNITS"}, strings.ToUpper(name))
}

// numbersEnd finds the first word after the numbers of an item, if it has both.
func numbersEnd(name, parameters string) (end int, next string) {
	numbers := 0
	for word := range strings.FieldsSeq(parameters) {
		start := end + strings.Index(parameters[end:], word)
		_, isNumber := fortranNumber(strings.TrimRight(word, separators))
		switch {
		case end == 0 && takesWords(name):
		case isNumber || awaitsExponent(word):
			numbers++
		case numbers > 0:
			return start, word
		default:
			return 0, ""
		}
		end = start + len(word)
	}
	return 0, ""
}

// countNumbers counts the numbers that fields start with.
func countNumbers(fields []string) int {
	for i, field := range fields {
		if _, ok := fortranNumber(field); !ok {
			return i
		}
	}
	return len(fields)
}

// numbersTaken is how many numbers a keyword or a species needs, or 0 for another word.
func (b *builder) numbersTaken(name string) int {
	keyword := strings.ToUpper(name)
	switch counts, numeric := parameterCounts[keyword]; {
	case b.isSpecies(name) || unsupportedKeywords[name] != "" || numeric && counts == nil:
		return 1
	case numeric:
		return counts[0]
	}
	return 0
}

// isUnsupported tells a keyword from a word of a remark, such as the month in "Jan 2003".
func isUnsupported(it item) bool {
	keyword := strings.ToUpper(it.name)
	return unsupportedKeywords[keyword] != "" && (it.slashed || it.name == keyword || len(keyword) > 3)
}

// isAuxiliary tells a keyword or an efficiency from words that happen to hold a slash.
func (b *builder) isAuxiliary(it item) bool {
	fields := fortranFields(it.parameters)
	switch {
	case isUnsupported(it):
		return true
	case !it.slashed:
		return isDuplicateMark(it.name)
	case b.isSpecies(it.name): // but not in H2/O2/N2
		return startsWithNumber(it.parameters) || len(fields) == 0 || len(fields) == 1 && !it.unclosed && !b.isSpecies(fields[0])
	case takesWords(it.name) || b.numbersTaken(it.name) > 0:
		return true
	}
	// Any other name with nothing but numbers after it is a slip, or an undeclared species.
	return letter.MatchString(it.name) && len(fields) > 0 && countNumbers(fields) == len(fields)
}

// isCertainData is true of a known keyword or species with its parameters.
func (b *builder) isCertainData(it item) bool {
	return (b.numbersTaken(it.name) > 0 || isUnsupported(it)) && startsWithNumber(it.parameters) || takesWords(it.name) && it.slashed && !it.unclosed
}

// slashedWord matches a word with the slash that follows it.
var slashedWord = regexp.MustCompile(`[^\s/,;#*]+\s*/`)

// isRemark says whether text after a reaction's data can be left out. It cannot if it
// holds more data, is data without their slashes, or may be the unit of a number.
func (b *builder) isRemark(text string) bool {
	fields := fortranFields(strings.ReplaceAll(text, "/", " "))
	onlyNumbers := countNumbers(fields) == len(fields) && strings.Count(text, "/") < 2 // more slashes make a date
	if len(fields) == 0 || onlyNumbers || unitIndex(strings.Trim(fields[0], "()[]")) >= 0 {
		return false
	}
	if taken := b.numbersTaken(fields[0]); taken > 0 && countNumbers(fields[1:]) >= taken {
		return false
	}
	return !slices.ContainsFunc(slashedWord.FindAllStringIndex(text, -1), func(span []int) bool {
		it, _ := cutItem(text[span[0]:])
		return b.isCertainData(it) || it.slashed && !it.unclosed && b.isAuxiliary(it)
	})
}

func (b *builder) warnUnclosed(at place, it item) {
	b.warn(at, "the closing slash is missing after %s", quote(it.name+"/"+it.parameters))
}
