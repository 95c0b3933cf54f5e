package mechanism

import (
	"slices"
	"strings"
)

// line is a line of a CHEMKIN file without its comment.
type line struct {
	at   place
	text string
}

// The keywords of sections. Each may be cut down to four letters.
const (
	elementsSection  = "ELEMENTS"
	speciesSection   = "SPECIES"
	thermoSection    = "THERMODYNAMICS"
	reactionsSection = "REACTIONS"
	transportSection = "TRANSPORT"
	surfaceSection   = "SITE"
	noSection        = "END"
)

// section is the text from one keyword to the next.
type section struct {
	keyword string
	word    string // the keyword as it is written
	options line   // the rest of the keyword's line, unless the section is a list
	lines   []line
}

func (s section) isList() bool { return s.keyword == elementsSection || s.keyword == speciesSection }

// abbreviates says whether word is the first four or more letters of keyword.
func abbreviates(word, keyword string) bool {
	return len(word) >= min(4, len(keyword)) && len(word) <= len(keyword) && strings.EqualFold(word, keyword[:len(word)])
}

func sectionKeyword(word string) string {
	if !strings.ContainsAny(word[:1], "ERSTerst") { // spares most words the comparisons
		return ""
	}
	if name, _, _ := strings.Cut(word, "/"); strings.EqualFold(name, surfaceSection) {
		return surfaceSection
	}
	if strings.EqualFold(word, "ENDOFDATA") || strings.EqualFold(strings.TrimRight(word, ".,;:"), noSection) {
		return noSection
	}
	for _, keyword := range []string{elementsSection, speciesSection, thermoSection, reactionsSection, transportSection} {
		if abbreviates(word, keyword) {
			return keyword
		}
	}
	return ""
}

// cutKeyword finds the keyword that a line starts with or, in a list, holds anywhere.
func cutKeyword(text string, anywhere bool) (before, word, after string) {
	end := 0
	for word := range strings.FieldsSeq(text) {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		if sectionKeyword(word) != "" {
			return text[:start], word, text[end:]
		}
		if !anywhere {
			break
		}
	}
	return text, "", ""
}

// splitSections gives the text before the first keyword to a section of the kind first.
// Text after an END is in a section of the kind noSection.
func splitSections(b *builder, file source, first string) []section {
	sections := []section{{keyword: first}}
	at, listed := place{file: file.path}, 0
	for text := range strings.Lines(file.text) {
		at.line++
		text, _, _ = strings.Cut(strings.TrimSuffix(text, "\n"), "!")
		for text != "" {
			b.enforce(at, sectionLimit, len(sections))
			current := &sections[len(sections)-1]
			before, word, after := cutKeyword(text, current.isList())
			if current.isList() {
				listed += len(strings.Fields(before))
				b.enforce(at, wordLimit, listed)
			}
			if strings.TrimSpace(before) != "" {
				current.lines = append(current.lines, line{at, before})
			}
			if text = after; word == "" {
				break
			}
			next := section{keyword: sectionKeyword(word), word: word, options: line{at: at}}
			if !next.isList() && (next.keyword != noSection || !current.isList()) {
				next.options.text, text = after, ""
			}
			sections = append(sections, next)
		}
	}
	return sections
}

func readChemkin(b *builder, file source, thermoPath string) {
	sections := splitSections(b, file, noSection)
	markProse(sections)
	if i := slices.IndexFunc(sections, func(s section) bool { return s.keyword == surfaceSection }); i >= 0 {
		b.stop(sections[i].options.at, "surface chemistry (SITE) is not supported")
	}
	b.untilStopped(func() { readDeclarations(b, sections) })
	// Words that are mostly not elements come from some other text with that heading.
	known := slices.DeleteFunc(slices.Clone(b.m.Elements), func(e Element) bool { return e.Weight <= 0 })
	if 2*len(known) < len(b.m.Elements) || !b.stopped && (len(known) == 0 || len(b.m.Species) == 0) {
		b.refuseWhole(file.path, `not a mechanism: CHEMKIN needs ELEMENTS and SPECIES sections, and YAML needs "phases"`)
	} else if b.stopped {
		return
	}
	b.m.Phase = solePhase
	parser := newEquationParser(b)
	checkNotes(b, parser, sections)
	// Input past a limit is found before the slow work on any entry or reaction.
	reactions := splitReactions(b, sections)
	readChemkinThermo(b, sections, thermoPath)
	for _, c := range reactions {
		c.read(parser)
	}
}

func readDeclarations(b *builder, sections []section) {
	for _, s := range sections {
		for _, l := range s.lines {
			switch s.keyword {
			case elementsSection:
				readElements(b, l)
			case speciesSection:
				for name := range strings.FieldsSeq(l.text) {
					b.declareSpecies(l.at, name)
				}
			}
		}
	}
}

func readElements(b *builder, l line) {
	for rest := l.text; strings.TrimSpace(rest) != ""; {
		var it item
		it, rest = cutItem(rest)
		weight, ok := fortranNumber(it.parameters)
		switch {
		case it.name == "":
			b.refuse(l.at, "the line is not understood: %s", quote(l.text))
			return
		case it.slashed && (!ok || weight <= 0):
			b.refuse(l.at, "the atomic weight of %s must be a positive number, not %s", quote(it.name), quote(it.parameters))
		case it.unclosed:
			b.warnUnclosed(l.at, it)
		}
		b.addElement(l.at, it.name, weight)
	}
}
