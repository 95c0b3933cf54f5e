package chemked

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// text decodes a file, and holds it to the limit.
func (r *reader) text(in io.Reader, name string) string {
	decoded := transform.NewReader(in, encoding.BOMOverride(encoding.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(maxBytes-r.bytes+1)))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if r.bytes += len(data); err == nil && r.bytes > maxBytes {
		err = fmt.Errorf("larger than the limit of %d MiB", maxBytes>>20)
	}
	if err != nil {
		r.failAt(name, 0, "%v", err)
		return ""
	}
	return strings.Map(typed, string(data))
}

// typed gives what a keyboard has for characters that come with pasting from a paper.
func typed(c rune) rune {
	switch {
	case c == '\n', c == '\r', c == '\t':
		return c
	case c == '\u2212':
		return '-'
	case unicode.IsSpace(c):
		return ' '
	case !unicode.IsGraphic(c):
		return unicode.ReplacementChar
	}
	return c
}

var errDeep = fmt.Errorf("nesting is deeper than the limit of %d", maxDepth)

// parse returns the top of the file's one document.
func (r *reader) parse(in io.Reader) (top node) {
	name := r.file.Name
	text := r.text(in, name)
	// A tree that is over the limit would take too long to build.
	marks := 0
	for _, mark := range []string{",", "[", "{", ":", "- ", "-\n", "-\r", "? "} {
		marks += strings.Count(text, mark)
	}
	if marks > maxValues {
		r.failAt(name, 0, "more YAML values than the limit of %d", maxValues)
	}
	depth := loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > maxDepth {
			return errDeep
		}
		return nil
	})
	text = strings.Replace(text, "%YAML 1.2", "%YAML 1.1", 1) // the parser knows only the older directive
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithPlugin(loaderlimits.New(depth)))
	for err == nil && r.err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 {
			continue
		}
		switch next := (node{reader: r}).child("the file", document.Content[0]); {
		case next.present() && top.present():
			next.fail("a second YAML document starts here; give each its own file")
		case next.present():
			top = next
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.failSyntax(err, text)
	}
	if !top.is(yaml.MappingNode) {
		r.failAt(name, 0, "not a ChemKED file, which is a YAML mapping with datapoints")
	}
	return top
}

func (r *reader) failSyntax(err error, text string) {
	if cause, ok := errors.AsType[*yaml.LoadError](err); ok {
		hint := ""
		if strings.Contains(text, "\n\t") {
			hint = "; indent with spaces, not tabs"
		} else if strings.Contains(text, "```") {
			hint = "; remove the lines of ```"
		}
		r.failAt(r.file.Name, cause.Mark.Line, "invalid YAML: %.300s%s", cause.Message, hint)
	}
	r.failAt(r.file.Name, 0, "invalid YAML: %.300v", err)
}
