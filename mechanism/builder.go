package mechanism

import (
	"cmp"
	"strings"
	"unicode"
)

// builder assembles a Mechanism from what a format's reader finds, and applies the
// rules that all formats share.
type builder struct {
	report
	m            Mechanism
	elementIndex map[string]int
	speciesIndex nameIndex
	declaredAt   []place    // of each species
	equations    []equation // of each reaction
	room         int        // the bytes that may still be read
	linesRead    int
	// duplicatesAdd is for a format that has no mark for them.
	duplicatesAdd bool
}

// build returns the mechanism that read puts together, or else all its problems.
func build(o Options, read func(*builder)) (*Mechanism, error) {
	b := &builder{elementIndex: map[string]int{}, speciesIndex: newNameIndex(), room: maxBytes}
	b.untilStopped(func() {
		if read(b); !b.stopped && !b.duplicatesAdd {
			b.checkDuplicates()
		}
	})
	if len(b.refusals) == 0 {
		b.m.Warnings = b.warnings.sorted()
		return new(b.m), nil
	}
	if o.WarningsInError {
		for _, w := range b.warnings {
			b.refusals = append(b.refusals, Problem{w.File, w.Line, "warning: " + w.Message})
		}
	}
	return nil, b.refusals.sorted()
}

// namedTerm is a number that belongs to a species or an element that is yet to be looked up.
type namedTerm struct {
	name  string
	value float64
	at    place
}

// nameIndex finds a name as it is spelled, or else in another letter case if only
// one name fits.
type nameIndex struct{ exact, folded map[string]int }

func newNameIndex() nameIndex { return nameIndex{map[string]int{}, map[string]int{}} }

func (x nameIndex) add(name string, i int) {
	x.exact[name] = i
	if _, taken := x.folded[strings.ToUpper(name)]; taken {
		i = -1
	}
	x.folded[strings.ToUpper(name)] = i
}

func (x nameIndex) find(name string) (int, bool) {
	if i, ok := x.exact[name]; ok {
		return i, true
	}
	i, ok := x.folded[strings.ToUpper(name)]
	return i, ok && i >= 0
}

func (b *builder) isSpecies(name string) bool {
	_, ok := b.speciesIndex.find(name)
	return ok
}

func elementSymbol(text string) string {
	letters := []rune(strings.ToLower(text))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

// addElement declares an element. A weight of zero asks for the standard one.
func (b *builder) addElement(at place, text string, weight float64) {
	symbol := elementSymbol(text)
	if i, again := b.elementIndex[symbol]; again {
		if weight != 0 && weight != b.m.Elements[i].Weight {
			b.refuse(at, "element %s is declared again with another weight", quote(text))
		}
		return
	}
	b.enforce(at, elementLimit, len(b.m.Elements)+1)
	weight = cmp.Or(weight, atomicWeights[symbol])
	if weight <= 0 {
		b.refuse(at, "element %s needs a positive atomic weight, and has no standard one", quote(text))
	}
	b.elementIndex[symbol] = len(b.m.Elements)
	b.m.Elements = append(b.m.Elements, Element{symbol, weight})
}

// declareSpecies adds a name, and says whether it is new.
func (b *builder) declareSpecies(at place, name string) bool {
	switch k, again := b.speciesIndex.exact[name]; {
	case again:
		b.warn(at, "species %s is declared again; the first, at %s, counts", quote(name), b.declaredAt[k].from(at))
	case len(name) > maxNameLength:
		b.refuse(at, "the name %s is longer than the limit of %d bytes", quote(name), maxNameLength)
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		b.refuse(at, "%s is not a species name", quote(name))
	default:
		b.enforce(at, speciesLimit, len(b.m.Species)+1)
		b.speciesIndex.add(name, len(b.m.Species))
		b.m.Species = append(b.m.Species, Species{Name: strings.Clone(name)})
		b.declaredAt = append(b.declaredAt, at)
		return true
	}
	return false
}

// defineSpecies gives species k its data. All the elements must be declared by then.
// A species that is left undefined keeps nil Atoms.
func (b *builder) defineSpecies(at place, k int, composition []namedTerm, fits []ThermoFit) {
	s := Species{Name: b.m.Species[k].Name, Atoms: make([]float64, len(b.m.Elements)), Thermo: fits}
	for _, c := range composition {
		e, declared := b.elementIndex[elementSymbol(c.name)]
		if !declared {
			b.refuse(at, "species %s holds the undeclared element %s", quote(s.Name), quote(c.name))
			return
		}
		if c.value < 0 && b.m.Elements[e].Symbol != "E" {
			b.refuse(at, "species %s has a negative count of %s", quote(s.Name), quote(c.name))
			return
		}
		s.Atoms[e] += c.value
		s.Weight += c.value * b.m.Elements[e].Weight
	}
	b.setSpecies(at, k, s)
}

// setSpecies verifies a species and puts it in its place.
func (b *builder) setSpecies(at place, k int, s Species) {
	if err := b.m.validateSpecies(s); err != nil {
		b.refuse(at, "species %s: %v", quote(s.Name), err)
		return
	}
	if T, property, found := firstJump(s.Thermo); found {
		b.warn(at, "the %s of %s jumps where its fits meet, at %.6g K", property, quote(s.Name), T)
	}
	b.m.Species[k] = s
}
