package mechanism

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/exp4/exp4/mechanism/internal/units"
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
	if err := y.checkSize(file.text); err != nil {
		y.stop(at, "%v", err)
		return node{}
	}
	document, ok := y.loadDocument(file)
	if !ok {
		return node{}
	}
	top := document
	if top.Kind == yaml.DocumentNode && len(top.Content) == 1 {
		top = top.Content[0]
	}
	if !y.expand(file.path, top, 0) {
		return node{}
	}
	if top.Kind != yaml.MappingNode {
		y.refuse(at, "not a mechanism: the YAML is not a mapping")
		return node{}
	}
	return node{report: &y.report, file: file.path, units: new(units.SI())}.child("the file", top)
}

// loadDocument parses the one document of a file, which only empty ones may follow.
func (y *yamlReader) loadDocument(file source) (document *yaml.Node, ok bool) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > maxYAMLDepth {
			return errDeepYAML
		}
		return nil
	}))
	// The parser knows only the older directive, and scalars are interpreted here, not by it.
	text := strings.Replace(file.text, "%YAML 1.2", "%YAML 1.1", 1)
	loader, err := yaml.NewLoader(strings.NewReader(strings.Map(printable, text)), yaml.WithPlugin(limits))
	document = new(yaml.Node)
	if err == nil {
		err = loader.Load(document)
	}
	for err == nil {
		var next yaml.Node
		if err = loader.Load(&next); err == nil && slices.ContainsFunc(next.Content, func(n *yaml.Node) bool { return n.Tag != "!!null" }) {
			return nil, y.refuse(place{file.path, next.Line}, "a second YAML document starts here; remove the ---")
		}
	}
	if !errors.Is(err, io.EOF) {
		y.refuseSyntax(file, err)
		return nil, false
	}
	return document, true
}

// printable replaces the characters that YAML forbids or takes for the end of a line.
// Cantera lets them pass, and they are found in notes that were pasted from papers.
func printable(r rune) rune {
	if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
		return r
	}
	return unicode.ReplacementChar
}

func (y *yamlReader) refuseSyntax(file source, err error) {
	at := place{file: file.path}
	if several, ok := errors.AsType[*yaml.LoadErrors](err); ok && len(several.Errors) > 0 {
		err = several.Errors[0]
	}
	message := err.Error()
	if cause, ok := errors.AsType[*yaml.LoadError](err); ok {
		at.line, message = cause.Mark.Line, cause.Message
		if cause.ContextMsg != "" && cause.ContextMark.Line != at.line {
			message += fmt.Sprintf(" (%s from line %d)", cause.ContextMsg, cause.ContextMark.Line)
		}
	}
	if lines := strings.Split(file.text, "\n"); at.line >= 1 && at.line <= len(lines) {
		message = quote(lines[at.line-1]) + ": " + message
	}
	y.refuse(at, "invalid YAML: %.500s", message)
}

// checkSize estimates from the text what parsing would find, as a tree that is over the
// limits takes too much time and memory to build.
func (y *yamlReader) checkSize(text string) error {
	count := func(patterns ...string) (n int) {
		for _, p := range patterns {
			n += strings.Count(text, p)
		}
		return n
	}
	switch {
	case count("equation:", `"equation":`) > maxReactions:
		return errManyReactions
	case count("composition:", `"composition":`) > maxSpecies:
		return errManySpecies
	case y.values+count(",", "[", "{", ":", "- ", "-\n", "? ") > maxYAMLValues:
		return errManyValues
	}
	return nil
}

// expand replaces aliases by what they stand for, and counts every value it meets. A
// cycle ends at the limit on depth.
func (y *yamlReader) expand(file string, n *yaml.Node, depth int) bool {
	at := place{file, n.Line}
	switch y.values++; {
	case y.values > maxYAMLValues:
		return y.stop(at, "%v", errManyValues)
	case depth > maxYAMLDepth:
		return y.stop(at, "%v", errDeepYAML)
	case n.Tag == "!!merge":
		return y.stop(at, "merge keys (<<) are not part of Cantera's YAML")
	}
	for i, item := range n.Content {
		if item.Kind == yaml.AliasNode {
			if y.aliases++; y.aliases > maxYAMLAliases {
				return y.stop(at, "%v", errManyAliases)
			}
			n.Content[i] = item.Alias
		}
		if !y.expand(file, n.Content[i], depth+1) {
			return false
		}
	}
	return true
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
	if len(y.files)+1 == maxFiles {
		y.stop(from.place(), "more files than the limit of %d", maxFiles)
		return node{}
	}
	y.files[name] = node{}
	if path := y.locate(y.root.file, name); path == "" {
		from.fail("no file %s is beside the mechanism, in the working directory or in CANTERA_DATA", quote(name))
	} else if file, ok := y.readFile(path); ok {
		y.files[name] = y.parse(file)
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
		path := filepath.Join(directory, name)
		// Reading a pipe or a terminal might never end.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}
