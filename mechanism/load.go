package mechanism

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// solePhase is the name of the phase in a format that has only one.
const solePhase = "gas"

// Options says which parts of which files make up a mechanism.
type Options struct {
	// Phase names the phase of a YAML file; the default is the first.
	Phase string
	// Thermo is the path of the thermodynamic data of a CHEMKIN file or of OpenFOAM's reactions.
	// For the latter, the default is the file that the case's thermophysicalProperties names.
	Thermo string
	// WarningsInError lists the warnings among the Problems of a refused file,
	// each with a message that starts "warning: ".
	WarningsInError bool
}

// Load reads and verifies a mechanism: a Cantera YAML or CHEMKIN file, or an OpenFOAM dictionary of
// reactions, for which its case or that case's thermophysicalProperties may stand. Its error is of type
// Problems and holds every fault that one pass can find.
func Load(path string, o Options) (*Mechanism, error) {
	return build(o, func(b *builder) {
		if properties := propertiesOf(path); properties != "" {
			b.read(b.readOther(place{file: path}, properties), o)
		} else {
			b.read(b.readFile(path), o)
		}
	})
}

// Read is Load for a mechanism that comes from r, such as an embedded file. The name
// stands for its path: in messages, and as the place to look for other files that it names.
func Read(name string, r io.Reader, o Options) (*Mechanism, error) {
	return build(o, func(b *builder) { b.read(b.decode(name, r), o) })
}

var (
	phasesKey    = regexp.MustCompile(`^["']?phases["']?\s*:`)
	chemkinStart = regexp.MustCompile(`(?i)\A(\s*!.*\n)*\s*ELEM(ENTS?)?\s`)
)

func hasPhases(file source) bool {
	if strings.HasPrefix(strings.TrimSpace(file.text), "{") && strings.Contains(file.text, `"phases"`) {
		return true
	}
	for line := range strings.Lines(file.text) {
		if phasesKey.MatchString(line) {
			return true
		}
	}
	return false
}

func (b *builder) read(file source, o Options) {
	whole, phased := place{file: file.path}, hasPhases(file)
	isYAML := phased || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file.path))) && !chemkinStart.MatchString(file.text)
	switch {
	case file.unreadable:
	case strings.TrimSpace(file.text) == "":
		b.refuse(whole, "the file is empty")
	case !phased && isFoam(file):
		isYAML = false
		b.untilStopped(func() { newFoamReader(b, file, isRegularFile).read(file, o.Thermo) })
	case isYAML && o.Thermo != "":
		b.refuse(whole, "a YAML mechanism names its own thermo data; a thermo file goes with OpenFOAM or CHEMKIN only")
	case isYAML:
		b.untilStopped(func() { readYAML(b, file, o.Phase, locateAsCantera) })
	default:
		b.untilStopped(func() { readChemkin(b, file, o.Thermo) })
	}
	// Only a file that is refused anyway is taken for another format.
	if len(b.refusals) > 0 {
		name := identify(file.text, wrappers)
		if name == "" && !phased && b.m.Phase == "" {
			name = identify(file.text, textFormats)
		}
		if name != "" {
			b.refuseWhole(file.path, "not a mechanism that can be read: the file is "+name)
		}
	} else if !isYAML && o.Phase != "" && o.Phase != solePhase {
		b.refuse(whole, "no phase %s: a file that is not YAML has one, called %q", quote(o.Phase), solePhase)
	}
}
