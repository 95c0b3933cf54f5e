package chemked

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/text"
)

// decode returns the text of a file, and holds it to the limit.
func (r *reader) decode(in io.Reader, name string) string {
	contents, err := text.ReadAll(in, &r.room)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if errors.Is(err, text.ErrTooLong) {
		err = fmt.Errorf("larger than the limit of %d MiB", maxBytes>>20)
	}
	if err != nil {
		r.failAt(name, 0, "%v", err)
		return ""
	}
	return strings.Map(plainSpace, contents)
}

// plainSpace replaces the typeset spaces that come with pasting from a paper.
func plainSpace(c rune) rune {
	if unicode.IsSpace(c) && c != '\n' && c != '\t' {
		return ' '
	}
	return c
}

// parse returns the top of the file's one document.
func (r *reader) parse(in io.Reader) node {
	name := r.file.Name
	switch top, line, err := text.ParseYAML(r.decode(in, name), maxValues); {
	case err != nil:
		r.failAt(name, line, "%v", err)
	case top == nil || top.Kind != yaml.MappingNode:
		r.failAt(name, 0, "not a ChemKED file, which is a YAML mapping with datapoints")
	default:
		return node{r, top, "the file"}
	}
	return node{}
}
