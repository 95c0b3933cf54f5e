package mechanism

import (
	"slices"
	"strings"
)

const chemkinPhase = "gas"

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
	for _, keyword := range []string{elementsSection, speciesSection, thermoSection, reactionsSection, transportSection, noSection} {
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
func splitSections(b *builder, file source, first string) ([]section, bool) {
	sections := []section{{keyword: first}}
	at, listed := place{file: file.path}, 0
	for text := range strings.Lines(file.text) {
		at.line++
		text, _, _ = strings.Cut(strings.TrimSuffix(text, "\n"), "!")
		for text != "" {
			if len(sections) > maxSections {
				return nil, b.stop(at, "%v", errManySections)
			}
			current := &sections[len(sections)-1]
			before, word, after := cutKeyword(text, current.isList())
			if current.isList() {
				if listed += len(strings.Fields(before)); listed > maxListedWords {
					return nil, b.stop(at, "%v", errLongLists)
				}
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
	return sections, true
}

func readChemkin(b *builder, file source, thermoPath string) {
	sections, ok := splitSections(b, file, noSection)
	if !ok {
		return
	}
	markProse(sections)
	if i := slices.IndexFunc(sections, func(s section) bool { return s.keyword == surfaceSection }); i >= 0 {
		b.refuse(sections[i].options.at, "surface chemistry (SITE) is not supported")
		return
	}
	if !readDeclarations(b, file.path, sections) {
		return
	}
	b.m.Phase = chemkinPhase
	judgeNotes(b, sections)
	// Input past a limit is found before the slow work on any entry or reaction.
	if reactions, ok := splitReactions(b, sections); ok {
		readChemkinThermo(b, sections, thermoPath)
		readChemkinReactions(b, reactions)
	}
}

// readDeclarations reads the elements and species, and says whether they are those of a mechanism.
func readDeclarations(b *builder, path string, sections []section) bool {
	for _, s := range sections {
		for _, l := range s.lines {
			switch {
			case b.stopped:
			case s.keyword == elementsSection:
				readElements(b, l)
			case s.keyword == speciesSection:
				readSpecies(b, l)
			}
		}
	}
	unknown := 0
	for _, e := range b.m.Elements {
		if e.Weight <= 0 {
			unknown++
		}
	}
	// Words that are mostly not elements come from some other text with that heading.
	if 2*unknown > len(b.m.Elements) || !b.stopped && (len(b.m.Elements) == 0 || len(b.m.Species) == 0) {
		b.refuseWhole(path, `not a mechanism: CHEMKIN needs ELEMENTS and SPECIES sections, and YAML needs "phases"`)
	}
	return !b.stopped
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

func readSpecies(b *builder, l line) {
	for name := range strings.FieldsSeq(l.text) {
		b.declareSpecies(l.at, name)
	}
}
