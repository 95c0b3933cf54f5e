package mechanism

import (
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/units"
)

type unitKeyword struct{ keyword, kind, unit string }

// unitKeywords may each be cut down to four letters. On the REACTIONS line, MOLE is short for MOLES.
var unitKeywords = []unitKeyword{
	{"CAL", "activation-energy", "cal/mol"},
	{"CAL/MOLES", "activation-energy", "cal/mol"},
	{"KCAL/MOLES", "activation-energy", "kcal/mol"},
	{"JOULES/MOLES", "activation-energy", "J/mol"},
	{"JOULE/MOLES", "activation-energy", "J/mol"},
	{"KJOULES/MOLES", "activation-energy", "kJ/mol"},
	{"KJOULE/MOLES", "activation-energy", "kJ/mol"},
	{"KELVINS", "activation-energy", "K"},
	{"EVOLTS", "activation-energy", "eV"},
	{"MOL", "quantity", "mol"},
	{"MOLES", "quantity", "mol"},
	{"MOLECULES", "quantity", "molec"},
}

// unitIndex finds a word among the unitKeywords, or returns -1.
func unitIndex(word string) int {
	return slices.IndexFunc(unitKeywords, func(u unitKeyword) bool { return abbreviates(word, u.keyword) })
}

// setUnits applies the keywords of a REACTIONS line or of a reaction's UNITS.
func setUnits(b *builder, system *units.System, l line) {
	given := map[string]string{}
	for word := range strings.FieldsSeq(l.text) {
		if i := unitIndex(word); i >= 0 {
			u := unitKeywords[i]
			if earlier, again := given[u.kind]; again && earlier != u.unit {
				b.refuse(l.at, "the units %s contradict each other", quote(l.text))
			}
			_ = system.Set(u.kind, u.unit) // which knows all of these
			given[u.kind] = u.unit
		} else if !strings.HasPrefix(strings.ToUpper(word), "MAXSP=") { // sizes CHEMKIN's own arrays
			b.refuse(l.at, "unknown unit keyword %s", quote(word))
		}
	}
}

// isReactionLine tells an equation from auxiliary data that name a species with = in it.
func isReactionLine(l line) bool {
	equals, slash := strings.Index(l.text, "="), strings.Index(l.text, "/")
	if equals < 0 {
		return false
	}
	if first, _ := cutItem(l.text); isDuplicateMark(first.name) && !hasRateParameters(l) {
		return false
	}
	if slash < 0 {
		return true
	}
	return equals < slash && len(strings.Fields(l.text[equals:slash])) > 3
}

// joinContinued joins, in place, each line that ends in & to the next. It leaves off once
// a line is too long for a reaction.
func joinContinued(lines []line) []line {
	joined := lines[:0]
	for len(lines) > 0 {
		var text strings.Builder
		at := lines[0].at
		for ; len(lines) > 1 && endsWithAmpersand(lines[0]); lines = lines[1:] {
			text.WriteString(strings.TrimSuffix(strings.TrimSpace(lines[0].text), "&"))
			if text.WriteByte(' '); text.Len() > reactionLength.most {
				return append(joined, line{at, text.String()})
			}
		}
		joined, lines = append(joined, line{at, text.String() + lines[0].text}), lines[1:]
	}
	return joined
}

// splitReactions groups the lines of the REACTIONS sections, and holds them to the limits.
func splitReactions(b *builder, sections []section) (reactions []chemkinReaction) {
	for _, s := range sections {
		if s.keyword != reactionsSection {
			continue
		}
		system := units.Chemkin()
		setUnits(b, &system, s.options)
		for lines := joinContinued(s.lines); len(lines) > 0; {
			b.enforce(lines[0].at, reactionLimit, len(reactions)+1)
			end := reactionEnd(b, lines)
			reactions, lines = append(reactions, chemkinReaction{builder: b, lines: lines[:end], units: system}), lines[end:]
		}
	}
	return reactions
}

// reactionEnd counts the lines of the first reaction.
func reactionEnd(b *builder, lines []line) (end int) {
	first, length, pressures := lines[0], 0, 0
	for ; end < len(lines); end++ {
		l := lines[end]
		if end > 0 && (isReactionLine(l) || hasRateParameters(l)) {
			break
		}
		length += len(l.text)
		pressures += strings.Count(strings.ToUpper(l.text), "PLOG")
		b.enforce(first.at, reactionLength, length)
		b.enforce(first.at, parameterLimit, pressures)
	}
	if len(first.text) > equationLength.most {
		text, _, _, _ := cutRateParameters(first)
		b.enforce(first.at, equationLength, len(text))
	}
	return end
}

// cutRateParameters splits a reaction's line into its equation, A, b and Ea, and any words after them.
func cutRateParameters(l line) (equation string, parameters []float64, rest string, ok bool) {
	fields := fortranFields(l.text)
	arrow := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(field, "=") })
	split := len(fields) - 3
	for i := arrow + 1; arrow >= 0 && i < split; i++ {
		// A word with a digit may be the end of a mistyped number.
		if countNumbers(fields[i:i+4]) == 3 && (!strings.ContainsAny(fields[i+3], digits) || strings.Contains(fields[i+3], "/")) {
			split = i
		}
	}
	if split < 1 {
		return "", nil, "", false
	}
	parameters, err := fortranNumbers(fields[split : split+3])
	return strings.Join(fields[:split], " "), parameters, strings.Join(fields[split+3:], " "), err == nil
}

// hasRateParameters finds a reaction whose arrow is mistyped, so that its auxiliary
// data do not pass for those of the reaction before.
func hasRateParameters(l line) bool {
	if strings.Contains(l.text, "/") {
		return false
	}
	_, _, rest, ok := cutRateParameters(l)
	return ok && rest == ""
}

// chemkinReaction gathers the lines of one reaction. Its numbers stay as they are
// written until the units and the orders are known.
type chemkinReaction struct {
	*builder
	lines []line
	eq    equation
	emits bool
	units units.System

	parameters                          []float64
	keywords                            map[string][]float64
	orders, reverseOrders, efficiencies []namedTerm
}

func (c *chemkinReaction) read(parser *equationParser) {
	c.keywords = map[string][]float64{}
	if c.attempt(func() {
		c.readEquation(parser, c.lines[0])
		for _, l := range c.lines[1:] {
			c.readAuxiliary(l, false)
		}
	}) {
		c.addReaction(&c.eq, c.complete)
	}
}

func (c *chemkinReaction) readEquation(parser *equationParser, l line) {
	text, parameters, rest, ok := cutRateParameters(l)
	if !isReactionLine(l) {
		c.refuse(l.at, "%s is not a reaction: it has none of =, <=> and =>", quote(l.text))
		return
	}
	if !ok {
		c.refuse(l.at, "%s must end in three numbers, A, b and Ea", quote(l.text))
		return
	}
	var err error
	if c.eq, c.emits, err = parser.parse(l.at, text); err != nil {
		c.refuse(l.at, "%s: %v", quote(text), err)
	}
	c.parameters = parameters
	if rest != "" {
		c.readAuxiliary(line{l.at, rest}, true)
	}
}
