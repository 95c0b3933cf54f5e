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
	options line // the rest of the keyword's line, unless the section is a list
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
	if strings.EqualFold(word, "ENDOFDATA") {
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
func cutKeyword(text string, anywhere bool) (before, keyword, after string) {
	end := 0
	for word := range strings.FieldsSeq(text) {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		if keyword := sectionKeyword(word); keyword != "" {
			return text[:start], keyword, text[end:]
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
			before, keyword, after := cutKeyword(text, current.isList())
			if current.isList() {
				if listed += len(strings.Fields(before)); listed > maxListedWords {
					return nil, b.stop(at, "%v", errLongLists)
				}
			}
			if strings.TrimSpace(before) != "" {
				current.lines = append(current.lines, line{at, before})
			}
			if text = after; keyword == "" {
				break
			}
			next := section{keyword: keyword, options: line{at: at}}
			if !next.isList() && (keyword != noSection || !current.isList()) {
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
	if i := slices.IndexFunc(sections, func(s section) bool { return s.keyword == surfaceSection }); i >= 0 {
		b.refuse(sections[i].options.at, "surface chemistry (SITE) is not supported")
		return
	}
	b.m.Phase = chemkinPhase
	if !readDeclarations(b, sections) {
		return
	}
	if len(b.m.Species) == 0 || len(b.m.Elements) == 0 {
		b.refuse(place{file: file.path}, "not a mechanism: CHEMKIN needs ELEMENTS and SPECIES sections, and YAML needs \"phases\"")
		return
	}
	// Input past a limit is found before the slow work on any entry or reaction.
	if reactions, ok := splitReactions(b, sections); ok {
		readChemkinThermo(b, sections, thermoPath)
		readChemkinReactions(b, reactions)
	}
}

// readDeclarations reads the elements and species, and judges the text between sections.
func readDeclarations(b *builder, sections []section) bool {
	pastReactions := false
	for i, s := range sections {
		pastReactions = pastReactions || s.keyword == reactionsSection
		for j, l := range s.lines {
			switch {
			case b.stopped:
				return false
			case s.keyword == elementsSection:
				readElements(b, l)
			case s.keyword == speciesSection:
				readSpecies(b, l)
			case s.keyword != noSection:
			// A title, or a note after the reactions, cannot change the answer.
			case i > 0 && (!pastReactions || strings.ContainsAny(l.text, "=/") || isDuplicateMark(strings.TrimSpace(l.text))):
				b.refuse(l.at, "%s is outside any section, after the END at %s", quote(l.text), s.options.at.from(l.at))
			case j == 0:
				b.warn(l.at, "text outside any section is ignored: %s", quote(l.text))
			}
		}
	}
	return !b.stopped
}

func readElements(b *builder, l line) {
	items, ok := splitItems(l.text)
	if !ok {
		b.refuse(l.at, "the line is not understood: %s", quote(l.text))
	}
	for _, item := range items {
		weight, ok := fortranNumber(item.parameters)
		if item.slashed && (!ok || weight <= 0) {
			b.refuse(l.at, "the atomic weight of %s must be a positive number, not %s", quote(item.name), quote(item.parameters))
		}
		b.addElement(l.at, item.name, weight)
	}
}

func readSpecies(b *builder, l line) {
	for name := range strings.FieldsSeq(l.text) {
		b.declareSpecies(l.at, name)
	}
}

// item is a NAME or a NAME /parameters/.
type item struct {
	at               place
	name, parameters string
	slashed          bool
}

func splitItems(text string) (items []item, ok bool) {
	for {
		names, rest, slashed := strings.Cut(text, "/")
		before := len(items)
		for name := range strings.FieldsSeq(names) {
			items = append(items, item{name: name})
		}
		if !slashed {
			return items, true
		}
		parameters, rest, closed := strings.Cut(rest, "/")
		if !closed || len(items) == before {
			return nil, false
		}
		last := &items[len(items)-1]
		last.parameters, last.slashed, text = parameters, true, rest
	}
}
