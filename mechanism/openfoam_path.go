package mechanism

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// constantFolder returns the folder that <constant> stands for. A running OpenFOAM program names its
// case in FOAM_CASE. Otherwise it is the nearest folder of that name above a file, or else the file's own.
func constantFolder(path string) string {
	if folder := os.Getenv("FOAM_CASE"); folder != "" {
		return filepath.Join(folder, "constant")
	}
	// The result stays relative if the path is, since messages show it.
	for folder := filepath.Dir(path); ; folder = filepath.Join(folder, "..") {
		whole, err := filepath.Abs(folder)
		if filepath.Base(whole) == "constant" {
			return folder
		} else if err != nil || whole == filepath.Dir(whole) {
			return filepath.Dir(path)
		}
	}
}

func (f *foamReader) caseFolder() string { return filepath.Join(f.constant, "..") }

// expandPath replaces the variables in a file's name and a tag at its start. A variable is an entry
// that find gives, or else one of the environment. A relative name starts from the folder base.
func (f *foamReader) expandPath(name foamToken, base string, find func(string) *entry) string {
	grown := 0
	path := os.Expand(name.text, func(variable string) string {
		value := os.Getenv(variable)
		if found := find(variable); found != nil {
			value = found.text()
		} else if variable == "FOAM_CASE" {
			value = "<case>"
		}
		if value == "" {
			f.stop(name.at, "%s has the variable %s, which is not set", quote(name.text), quote(variable))
		}
		grown += len(value)
		f.enforce(name.at, pathLength, grown)
		return value
	})
	tag, rest, _ := strings.Cut(path, "/")
	folders := map[string]string{
		"<constant>": f.constant, "<case>": f.caseFolder(), "<system>": filepath.Join(f.caseFolder(), "system"), "~": os.Getenv("HOME"),
	}
	if folder := folders[tag]; folder != "" {
		base, path = folder, rest
	} else if filepath.IsAbs(path) {
		base = ""
	}
	return filepath.Join(base, path)
}

// readNamed reads a file that a dictionary names, which must exist.
func (f *foamReader) readNamed(at place, path string) source {
	if !f.exists(path) {
		f.stop(at, "there is no file %s", quote(path))
	}
	file := f.readOther(at, path)
	if file.unreadable {
		f.stop(at, "the file %s cannot be read", quote(path))
	}
	return file
}

// include goes on with the file that follows a directive. Each file is read once, however often it is included.
func (p *dictionaryParser) include(directive foamToken, required bool) {
	name := p.take()
	if !name.isText() {
		p.stop(directive.at, "%s must be followed by a file's name in quotes", directive.text)
	}
	path := p.expandPath(name, filepath.Dir(name.at.file), p.find)
	if slices.ContainsFunc(p.open, func(file openFile) bool { return filepath.Clean(file.path) == path }) {
		p.stop(name.at, "the file %s includes itself", quote(path))
	}
	tokens, known := p.included[path]
	if !known && (required || p.exists(path)) {
		tokens = p.tokenize(place{path, 1}, p.readNamed(name.at, path).text)
		p.included[path] = tokens
	}
	p.open = append(p.open, openFile{path, tokens})
}
