package mechanism

import (
	"path/filepath"
	"regexp"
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

var yamlPhasesKey = regexp.MustCompile(`^["']?phases["']?\s*:`)

func isYAML(file source) bool {
	for line := range strings.Lines(file.text) {
		if yamlPhasesKey.MatchString(line) {
			return true
		}
	}
	extension := strings.ToLower(filepath.Ext(file.path))
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

func (b *builder) read(file source, o Options) {
	whole := place{file: file.path}
	switch extension := strings.ToLower(filepath.Ext(file.path)); {
	case strings.TrimSpace(file.text) == "":
		b.refuse(whole, "the file is empty")
	case isYAML(file) && o.Thermo != "":
		b.refuse(whole, "a YAML mechanism names its own thermo data; a thermo file goes with CHEMKIN only")
	case isYAML(file):
		readYAML(b, file, o.Phase, locateAsCantera)
	case extension == ".cti" || extension == ".xml" || extension == ".ctml":
		b.refuse(whole, "Cantera's CTI and XML formats are not supported; convert with cti2yaml or ctml2yaml")
	case o.Phase != "" && o.Phase != chemkinPhase:
		b.refuse(whole, "no phase %s: a CHEMKIN file has one, called %q", quote(o.Phase), chemkinPhase)
	default:
		readChemkin(b, file, o.Thermo)
	}
}
