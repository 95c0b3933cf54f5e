package mechanism

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// propertiesFile is the dictionary in which an OpenFOAM case names its reactions and its thermo data.
const propertiesFile = "thermophysicalProperties"

// foamFormat has a sign for each way in which a dictionary may start, since its header is optional.
var foamFormat = textFormat{
	regexp.MustCompile(`(?m)(^|[;{])\s*(` +
		`(FoamFile|thermoType|reactions|specie)(\s|//.*)*\{|` +
		`(species|elements)\s*\d*\s*\([^=;]*\)\s*;|` +
		`#s?include\w*\s*"|(foamChemistry|CHEMKIN)File\s+")`),
	"an OpenFOAM dictionary, which does not mix with files of other formats",
}

func isFoam(file source) bool { return identify(file.text, []textFormat{foamFormat}) != "" }

// foamReader reads the two dictionaries of an OpenFOAM mechanism.
type foamReader struct {
	*builder
	exists               func(path string) bool
	constant             string // the case's folder of that name
	included             map[string][]foamToken
	tokensUsed, patterns int // so far, against the limits
}

// propertiesOf returns the properties file of a case, or of its constant folder, or else "".
func propertiesOf(path string) string {
	for _, folder := range []string{filepath.Join(path, "constant"), path} {
		if file := filepath.Join(folder, propertiesFile); isRegularFile(file) {
			return file
		}
	}
	return ""
}

func newFoamReader(b *builder, file source, exists func(path string) bool) *foamReader {
	b.m.Phase, b.duplicatesAdd = solePhase, true
	return &foamReader{builder: b, exists: exists, constant: constantFolder(file.path), included: map[string][]foamToken{}}
}

// read starts from a dictionary of reactions, or from the properties file that names one.
func (f *foamReader) read(file source, thermoPath string) {
	var properties *entry
	chemistry := f.parse(file)
	if chemistry.get("reactions") == nil {
		properties = chemistry
		f.checkKind(properties)
		chemistry = f.parse(f.readNamed(f.pathAt(properties, "foamChemistryFile")))
	} else if thermoPath == "" {
		properties = f.propertiesBeside(file.path)
	}
	model := f.chosenModel(properties)
	f.readMechanism(chemistry, f.readThermoFile(thermoPath, properties), model)
}

func (f *foamReader) readMechanism(chemistry, thermo *entry, model *thermoModel) {
	if !f.attempt(func() {
		for _, name := range chemistry.need("species").names() {
			f.declareSpecies(name.at, name.text)
		}
	}) {
		return
	} else if len(f.m.Species) == 0 {
		f.stop(chemistry.get("species").at, "the list of species is empty")
	}
	f.readThermo(thermo, model)
	f.readReactions(chemistry.need("reactions"))
	if len(f.refusals) == 0 {
		f.assignElements(chemistry.get("elements"), thermo)
		f.checkEquilibriumConstants()
	}
}

// checkKind stops at a dictionary that neither has reactions nor names a file of them.
func (f *foamReader) checkKind(d *entry) {
	switch reader := d.get("chemistryReader").text(); {
	case d.get("CHEMKINFile") != nil && reader != "foamChemistryReader":
		f.stop(d.get("CHEMKINFile").at, "the case's mechanism is in CHEMKIN files; give those, or what chemkinToFoam makes of them")
	case d.get("foamChemistryFile") != nil:
	case d.get("thermoType") != nil:
		f.stop(d.at, `the case has no mechanism: the file lacks "foamChemistryFile"`)
	case slices.ContainsFunc(d.entries, func(e *entry) bool { return e.literal("thermodynamics") != nil }):
		f.stop(d.at, "the file is OpenFOAM thermo data; give it with --thermo, beside the file of species and reactions")
	default:
		f.stop(d.at, `not a mechanism: the OpenFOAM dictionary has neither "reactions" nor "foamChemistryFile"`)
	}
}

// pathAt returns the file that a key of the properties names, and the place of that key.
func (f *foamReader) pathAt(properties *entry, key string) (place, string) {
	e := properties.get(key)
	if e == nil || len(e.tokens) != 1 || !e.tokens[0].isText() {
		f.stop(properties.at, "the file must have %q, with a file's name in quotes", key)
	}
	return e.at, f.expandPath(e.tokens[0], f.caseFolder(), func(string) *entry { return nil })
}

// propertiesBeside reads the properties that go with a file of reactions. In a case
// of several phases, both have the phase's name as their extension.
func (f *foamReader) propertiesBeside(reactions string) *entry {
	whole := place{file: reactions}
	for _, name := range []string{propertiesFile + filepath.Ext(reactions), propertiesFile} {
		path := filepath.Join(filepath.Dir(reactions), name)
		if !f.exists(path) {
			continue
		}
		properties := f.parse(f.readNamed(whole, path))
		if properties.get("foamChemistryFile") == nil {
			break
		}
		if at, named := f.pathAt(properties, "foamChemistryFile"); !isSameFile(named, reactions) {
			f.warn(at, "the case has other reactions, in %s; its thermo data count, unless --thermo gives others", quote(named))
		}
		return properties
	}
	f.stop(whole, "the thermo data are missing: give them with --thermo, since no %s beside the file names them", propertiesFile)
	return nil
}

func isSameFile(path, other string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(other)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// readThermoFile reads the file at a path, or else the one that the properties name.
func (f *foamReader) readThermoFile(path string, properties *entry) *entry {
	var file source
	if path == "" {
		file = f.readNamed(f.pathAt(properties, "foamChemistryThermoFile"))
	} else if file = f.readFile(path); file.unreadable {
		return nil
	}
	var thermo *entry
	if isFoam(file) {
		thermo = f.parse(file)
	}
	if !slices.ContainsFunc(thermo.items(), func(e *entry) bool { return e.literal("specie") != nil }) {
		f.stop(place{file: file.path}, `the file holds no OpenFOAM thermo data, which are a dictionary with "specie" for each species`)
	}
	return thermo
}
