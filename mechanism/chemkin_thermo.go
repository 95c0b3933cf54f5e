package mechanism

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// thermoEntry is a line with a name, and the lines of numbers that follow it.
type thermoEntry struct {
	name     string
	header   line
	extended []line // the composition that follows a header ending in &
	body     []line
	defaults []float64 // the section's lowest, common and highest temperatures

	composition []namedTerm
	fits        []ThermoFit
	warning     string // given if the entry is used
	fault       string // the first one
	faultAt     place
}

var (
	startsWithReal = regexp.MustCompile(`^\s*[-+]?\d*\.(\d{3}|\d*(\s|$|[eEdD][-+ \d]))`)
	// The second line of a NASA-9 entry starts with its number of intervals.
	startsNASA9 = regexp.MustCompile(`^[ \d]\d `)
)

// isThermoBody tells the lines of an entry by their look, as many files lack the
// numbers in column 80 or have stray lines between entries.
func isThermoBody(text string) bool {
	if startsWithReal.MatchString(text) || startsNASA9.MatchString(text) {
		return true
	}
	return len(text) >= 80 && text[78] == ' ' && '2' <= text[79] && text[79] <= '4'
}

func endsWithAmpersand(l line) bool { return strings.HasSuffix(strings.TrimSpace(l.text), "&") }

// defaultTemperatures reads the line of temperatures that a section may start with.
func defaultTemperatures(s section) []float64 {
	if len(s.lines) == 0 {
		return nil
	}
	fields := fortranFields(s.lines[0].text)
	temperatures, err := fortranNumbers(fields[:min(3, len(fields))])
	if err != nil || len(temperatures) < 3 {
		return nil
	}
	return temperatures
}

// thermoEntries splits the THERMO sections into entries. A section without default
// temperatures keeps the last ones seen, which are returned as well.
func thermoEntries(b *builder, sections []section, defaults []float64) (entries []*thermoEntry, _ []float64) {
	for _, s := range sections {
		if s.keyword != thermoSection {
			continue
		}
		if own := defaultTemperatures(s); own != nil {
			defaults, s.lines = own, s.lines[1:]
		}
		var e *thermoEntry
		for i, l := range s.lines {
			switch {
			case e != nil && len(e.body) == 0 && endsWithAmpersand(s.lines[i-1]) && len(strings.Fields(e.header.text)) > 1:
				e.extended = append(e.extended, l)
			case e != nil && isThermoBody(l.text):
				e.body = append(e.body, l)
			default:
				b.enforce(l.at, entryLimit, len(entries)+1)
				e = &thermoEntry{header: l, defaults: defaults}
				entries = append(entries, e)
			}
		}
	}
	return entries, defaults
}

// fail records a fault. Reading goes on, with zeros for what is unreadable.
func (e *thermoEntry) fail(l line, format string, args ...any) {
	if e.fault == "" {
		e.fault, e.faultAt = fmt.Sprintf(format, args...), l.at
	}
}

// read fills in the entry's data or its fault, and returns the lines it had no use for.
func (e *thermoEntry) read() (surplus []line) {
	e.name = strings.Fields(e.header.text)[0]
	if len(e.body) > 0 && startsNASA9.MatchString(e.body[0].text) {
		return e.readNASA9()
	}
	// The composition starts in column 25, with or without a blank before it.
	if fields := strings.Fields(newCard(e.header.text).columns(1, 24)); len(fields) > 0 {
		e.name = fields[0]
	}
	return e.readNASA7()
}

func (e *thermoEntry) isReadable() bool { return e != nil && e.fault == "" }

// readChemkinThermo defines every species from the mechanism's own entries, or failing
// those from the thermo file's.
func readChemkinThermo(b *builder, sections []section, thermoPath string) {
	var file source
	if thermoPath != "" {
		if file = b.readFile(thermoPath); file.unreadable {
			return
		}
	}
	library, defaults := thermoEntries(b, thermoFileSections(b, file), nil)
	embedded, _ := thermoEntries(b, sections, defaults)
	if len(embedded) == 0 && thermoPath == "" {
		b.refuse(b.declaredAt[0], "the file has no thermo data for %s or any other species; name a thermo file (--thermo)",
			quote(b.m.Species[0].Name))
		return
	}
	entries := append(embedded, library...)
	for _, e := range entries {
		if surplus := e.read(); len(surplus) > 0 && e.isReadable() {
			b.warn(surplus[0].at, "numbers that belong to no thermo entry are ignored: %s", quote(surplus[0].text))
		}
	}
	chosen := chooseEntries(b, entries)
	if thermoPath != "" && slices.ContainsFunc(chosen, func(e *thermoEntry) bool { return !e.isReadable() }) {
		refuseForeignThermo(b, file, library)
	}
	defineFromEntries(b, chosen, entries)
}

// refuseForeignThermo speaks for all species if the thermo file is of another kind.
func refuseForeignThermo(b *builder, file source, library []*thermoEntry) {
	if slices.ContainsFunc(library, (*thermoEntry).isReadable) {
		return
	}
	switch name := cmp.Or(identify(file.text, wrappers), identify(file.text, textFormats)); {
	case name != "" && name != thermoFormat.name:
		name, _, _ = strings.Cut(name, ";")
		b.refuseWhole(file.path, "not CHEMKIN thermo data: the file is "+name)
	case !slices.ContainsFunc(library, func(e *thermoEntry) bool { return len(e.body) >= 3 }):
		b.refuseWhole(file.path, "the file holds no CHEMKIN thermo data")
	}
}

func thermoFileSections(b *builder, file source) []section {
	sections := splitSections(b, file, thermoSection)
	for _, s := range sections {
		if s.keyword == noSection && len(s.lines) > 0 {
			b.warn(s.lines[0].at, "text after END is ignored: %s", quote(s.lines[0].text))
		}
	}
	return sections
}

func defineFromEntries(b *builder, chosen, entries []*thermoEntry) {
	used := make(map[*thermoEntry]bool, len(chosen))
	for k, e := range chosen {
		used[e] = true
		name := quote(b.m.Species[k].Name)
		switch {
		case e == nil:
			b.refuse(b.declaredAt[k], "species %s has no thermo data", name)
		case !e.isReadable():
			b.refuse(e.faultAt, "the thermo data of %s are unreadable: %v", name, e.fault)
		default:
			if e.warning != "" {
				b.warn(e.header.at, "the thermo entry of %s %s", name, e.warning)
			}
			b.defineSpecies(e.header.at, k, e.composition, e.fits)
		}
	}
	for _, e := range entries {
		k, declared := b.speciesIndex.exact[e.name]
		switch {
		case used[e]:
		case !e.isReadable():
			b.warn(e.faultAt, "the unused thermo entry %s is unreadable: %v", quote(e.name), e.fault)
		case declared && chosen[k] != nil && chosen[k].header.at.file == e.header.at.file:
			b.warn(e.header.at, "%s has another thermo entry; the first, at line %d, counts", quote(e.name), chosen[k].header.at.line)
		}
	}
}

// chooseEntries returns each species' first entry, or nil. The exact name is preferred
// to one in another letter case or run into the date, and an entry to a lone line.
func chooseEntries(b *builder, entries []*thermoEntry) []*thermoEntry {
	const nameColumns = 18
	chosen := make([]*thermoEntry, len(b.m.Species))
	ranks := make([]int, len(chosen))
	for _, e := range entries {
		rank := 0
		k, found := b.speciesIndex.exact[e.name]
		if !found {
			rank = 1
			k, found = b.speciesIndex.find(e.name)
		}
		if !found && len(e.name) > nameColumns {
			rank = 2
			k, found = b.speciesIndex.find(e.name[:nameColumns])
		}
		if len(e.body) == 0 {
			rank = 3
		}
		switch {
		case !found:
		case chosen[k] == nil || rank < ranks[k]:
			chosen[k], ranks[k] = e, rank
		case rank == 1 && ranks[k] == 1 && e.name != chosen[k].name:
			chosen[k].faultAt = chosen[k].header.at
			chosen[k].fault = fmt.Sprintf("both %s and %s could be meant", quote(chosen[k].name), quote(e.name))
		}
	}
	return chosen
}
