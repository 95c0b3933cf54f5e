package text

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// MaxYAMLDepth is the limit on the nesting of YAML.
const MaxYAMLDepth = 32

// ErrDeepYAML names that limit.
var ErrDeepYAML = fmt.Errorf("nesting is deeper than the limit of %d", MaxYAMLDepth)

// ParseYAML returns the top of the one document that is not empty, or nil if there is none.
// With an error, it returns the line of the fault, or 0.
func ParseYAML(text string, maxValues int) (top *yaml.Node, line int, err error) {
	// The values are estimated first, as a tree that is over the limit takes too much time and memory to build.
	values := 0
	for _, mark := range []string{",", "[", "{", ":", "- ", "-\n", "? "} {
		values += strings.Count(text, mark)
	}
	if values > maxValues {
		return nil, 0, fmt.Errorf("more YAML values than the limit of %d", maxValues)
	}
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxYAMLDepth {
			return ErrDeepYAML
		}
		return nil
	}))
	// The parser knows only the older directive, and scalars are interpreted by the callers, not by it.
	parsed := strings.Map(printable, strings.Replace(text, "%YAML 1.2", "%YAML 1.1", 1))
	loader, err := yaml.NewLoader(strings.NewReader(parsed), yaml.WithPlugin(limits))
	for err == nil {
		var document yaml.Node
		switch err = loader.Load(&document); {
		case err != nil || len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		case top != nil:
			return nil, document.Line, errors.New("a second YAML document starts here; remove the ---, or give each its own file")
		default:
			top = document.Content[0]
		}
	}
	if errors.Is(err, io.EOF) {
		return top, 0, nil
	}
	line, message := explain(err, text)
	return nil, line, fmt.Errorf("invalid YAML: %.500s", message)
}

// printable replaces the characters that YAML forbids or takes for the end of a line.
// Cantera lets them pass, and they are found in notes that were pasted from papers.
func printable(r rune) rune {
	if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
		return r
	}
	return unicode.ReplacementChar
}

// explain adds to the parser's error the line that it is about, and a likely cause.
func explain(err error, text string) (line int, message string) {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return 0, err.Error()
	}
	line, message = cause.Mark.Line, cause.Message
	if cause.ContextMsg != "" && cause.ContextMark.Line != line {
		message += fmt.Sprintf(" (%s from line %d)", cause.ContextMsg, cause.ContextMark.Line)
	}
	at := 0
	for written := range strings.SplitSeq(text, "\n") {
		if at++; at == line {
			message = fmt.Sprintf("%.200q: %s", strings.Join(strings.Fields(written), " "), message)
		}
	}
	if strings.Contains(text, "\n\t") {
		message += "; indent with spaces, not tabs"
	} else if strings.Contains(text, "```") {
		message += "; remove the lines of ```"
	}
	return line, message
}
