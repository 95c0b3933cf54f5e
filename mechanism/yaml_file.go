package mechanism

import (
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/text"
	"github.com/exp4/exp4/internal/units"
)

// yamlReader reads one phase from a file and from those that the phase names.
type yamlReader struct {
	*builder
	root, phase     node
	files           map[string]node
	locate          locator
	values, aliases int // so far, against the limits
}

// parse returns the top mapping of a file, or an absent node.
func (y *yamlReader) parse(file source) node {
	at := place{file: file.path}
	// The text shows sooner than the tree that a file is past these limits.
	count := func(key string) int {
		return strings.Count(file.text, key+":") + strings.Count(file.text, `"`+key+`":`)
	}
	y.enforce(at, reactionLimit, count("equation"))
	y.enforce(at, speciesLimit, count("composition"))
	switch top, line, err := text.ParseYAML(file.text, valueLimit.most); {
	case file.unreadable:
	case err != nil:
		y.refuse(place{file.path, line}, "%v", err)
	case top == nil || top.Kind != yaml.MappingNode:
		y.refuse(at, "not a mechanism: the YAML is not a mapping")
	default:
		y.expand(file.path, top, 0)
		return node{report: &y.report, file: file.path, units: new(units.SI())}.child("the file", top)
	}
	return node{}
}

// expand replaces aliases by what they stand for, and counts every value it meets. A
// cycle ends at the limit on depth.
func (y *yamlReader) expand(file string, n *yaml.Node, depth int) {
	at := place{file, n.Line}
	y.values++
	y.enforce(at, valueLimit, y.values)
	if depth > text.MaxYAMLDepth {
		y.stop(at, "%v", text.ErrDeepYAML)
	} else if n.Tag == "!!merge" {
		y.stop(at, "merge keys (<<) are not part of Cantera's YAML")
	}
	for i, item := range n.Content {
		if item.Kind == yaml.AliasNode {
			y.aliases++
			y.enforce(at, aliasLimit, y.aliases)
			n.Content[i] = item.Alias
		}
		y.expand(file, n.Content[i], depth+1)
	}
}

// section returns the list that a phase refers to as NAME or FILE/NAME.
func (y *yamlReader) section(from node, reference string) node {
	top := y.root
	slash := strings.LastIndex(reference, "/")
	if slash >= 0 {
		if top = y.include(from, reference[:slash]); !top.present() {
			return top
		}
	}
	section := top.get(reference[slash+1:])
	if !section.present() {
		from.fail("there is no section %s", quote(reference))
	}
	return section
}

// include returns the top mapping of another file, or an absent node.
func (y *yamlReader) include(from node, name string) node {
	if top, ok := y.files[name]; ok {
		return top
	}
	y.files[name] = node{}
	y.enforce(from.place(), fileLimit, 1+len(y.files))
	if path := y.locate(y.root.file, name); path == "" {
		from.fail("no file %s is beside the mechanism, in the working directory or in CANTERA_DATA", quote(name))
	} else {
		y.files[name] = y.parse(y.readOther(from.place(), path))
	}
	return y.files[name]
}

// locator returns the path of a file that a mechanism names, or "".
type locator func(mechanismPath, name string) string

// locateAsCantera looks beside the mechanism, in the working directory, then in the
// directories of CANTERA_DATA.
func locateAsCantera(mechanismPath, name string) string {
	directories := append([]string{filepath.Dir(mechanismPath), ""}, filepath.SplitList(os.Getenv("CANTERA_DATA"))...)
	if filepath.IsAbs(name) {
		directories = []string{""}
	}
	for _, directory := range directories {
		if path := filepath.Join(directory, name); isRegularFile(path) {
			return path
		}
	}
	return ""
}
