package mechanism

import (
	"regexp"
	"slices"
	"strings"
)

// markProse turns a title, or a note after the reactions, back into plain text where a
// sentence that starts with "Species" or "Reactions" has passed for a section.
func markProse(sections []section) {
	declared, pastReactions := false, false
	for i := 1; i < len(sections); i++ {
		s := &sections[i]
		outside := sections[i-1].keyword == noSection && (pastReactions || !declared && !s.isList())
		if outside && s.keyword != noSection && !holdsData(sections[i:]) {
			s.keyword = noSection
			s.lines = slices.Insert(s.lines, 0, line{s.options.at, s.word + s.options.text})
		}
		declared, pastReactions = declared || s.isList(), pastReactions || s.keyword == reactionsSection
	}
}

// holdsData says whether the first of the sections has what its keyword announces.
func holdsData(sections []section) bool {
	s := sections[0]
	switch s.keyword {
	case reactionsSection:
		return slices.ContainsFunc(s.lines, isWholeReaction)
	case thermoSection:
		return slices.ContainsFunc(s.lines, func(l line) bool { return isThermoBody(l.text) })
	case transportSection:
		return slices.Contains([]string{"", "ALL"}, strings.ToUpper(strings.TrimSpace(s.options.text)))
	case surfaceSection:
		return strings.Contains(s.word+s.options.text, "/") || s.word == surfaceSection
	}
	if len(sections) > 1 && !sections[1].isList() && sections[1].keyword != noSection {
		return holdsData(sections[1:2])
	}
	capitalised := s.word != strings.ToUpper(s.word) && s.word != strings.ToLower(s.word)
	return len(sections) > 1 && !capitalised
}

func isWholeReaction(l line) bool {
	_, _, _, ok := cutRateParameters(l)
	return ok && isReactionLine(l)
}

func holdsCoefficients(l line) bool {
	c := newCard(l.text)
	_, seven := c.numbers(1, 15, 4)
	_, nine := c.numbers(1, 16, 5)
	return seven == nil || nine == nil
}

// checkNotes ignores the text outside all sections, and refuses a line there that may
// be meant as part of the mechanism.
func checkNotes(b *builder, parser *equationParser, sections []section) {
	pastReactions, warned := false, false
	for i, s := range sections {
		pastReactions = pastReactions || s.keyword == reactionsSection
		if s.keyword != noSection {
			warned = false
			continue
		}
		for _, l := range s.lines {
			switch {
			case i > 0 && (b.isStrayData(parser, l, warned) || sections[i-1].isList() && !pastReactions && mayBeNames(l.text)):
				b.refuse(l.at, "%s is outside any section; move it before the END, or start it with !", quote(l.text))
			case !warned:
				b.warn(l.at, "text outside any section is ignored: %s", quote(l.text))
				warned = true
			}
		}
	}
}

// isStrayData finds a reaction of the declared species, auxiliary data and thermo data. Notes cite
// such things, so in a sentence, or below other notes, they count only if they are whole and alone.
func (b *builder) isStrayData(parser *equationParser, l line, belowNotes bool) bool {
	isSentence := plainWord.MatchString(l.text)
	cites := belowNotes || isSentence
	l.text = wrongArrow.Replace(l.text)
	if equation, _, _, ok := cutRateParameters(l); ok && isReactionLine(l) && len(equation) <= equationLength.most {
		return parser.tokenize(equation) != nil || parser.furthest > 0 && !cites
	}
	if parts := mistypedReaction.FindStringSubmatch(l.text); !cites && parts != nil && len(l.text) <= equationLength.most {
		if parser.tokenize(parts[1]) != nil {
			return true
		}
	}
	it, rest := cutItem(l.text)
	return b.isCertainData(it) && (!belowNotes || !isSentence) || rest == "" && isDuplicateMark(it.name) || holdsCoefficients(l)
}

var (
	wrongArrow = strings.NewReplacer("<->", "<=>", "->", "=>")
	// mistypedReaction has a wrong count of numbers.
	mistypedReaction = regexp.MustCompile(`^(.*=.*?)(?:\s+[-+.\d][-+.,\dEeDd]*)+\s*$`)

	letter    = regexp.MustCompile(`\pL`)
	plainWord = regexp.MustCompile(`(^|\s)\pL\p{Ll}{2,}\pP?(\s|$)`)
)

// mayBeNames tells more elements or species from a sentence or a ruled line.
func mayBeNames(text string) bool {
	return letter.MatchString(text) && !plainWord.MatchString(text)
}
