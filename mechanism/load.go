package mechanism

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Options says which parts of which files make up a mechanism.
type Options struct {
	// Phase names the phase of a YAML file; the default is the first.
	Phase string
	// Thermo is the path of a CHEMKIN file's thermodynamic data.
	Thermo string
	// WarningsInError lists the warnings among the Problems of a refused file,
	// each with a message that starts "warning: ".
	WarningsInError bool
}

// Load reads and verifies a Cantera YAML or CHEMKIN mechanism. Its error is of type
// Problems and holds every fault that one pass can find.
func Load(path string, o Options) (*Mechanism, error) {
	b := newBuilder()
	if file, ok := b.readFile(path); ok {
		b.read(file, o)
	}
	return b.finish(o)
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
	case strings.TrimSpace(file.text) == "":
		b.refuse(whole, "the file is empty")
	case isYAML && o.Thermo != "":
		b.refuse(whole, "a YAML mechanism names its own thermo data; a thermo file goes with CHEMKIN only")
	case isYAML:
		readYAML(b, file, o.Phase, locateAsCantera)
	default:
		readChemkin(b, file, o.Thermo)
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
	} else if !isYAML && o.Phase != "" && o.Phase != chemkinPhase {
		b.refuse(whole, "no phase %s: a CHEMKIN file has one, called %q", quote(o.Phase), chemkinPhase)
	}
}
