package mechanism

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// source is the text of a file, with "\n" between its lines.
type source struct{ path, text string }

// plainText undoes what other systems, and pasting from a paper, do to a file.
var plainText = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u2212", "-", "\x1a", "")

func (b *builder) readFile(path string) (source, bool) {
	f, err := os.Open(path)
	if err != nil {
		return source{}, b.refuseFile(path, err)
	}
	defer func() { _ = f.Close() }()
	return b.decode(path, f)
}

func (b *builder) refuseFile(path string, err error) bool {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return b.refuse(place{file: path}, "%v", err)
}

// decode turns the bytes of a file into text, and holds it to the limits.
func (b *builder) decode(path string, r io.Reader) (source, bool) {
	buffered := bufio.NewReader(r)
	start, _ := buffered.Peek(8) // an error comes again below
	if name := binaryFormat(start); name != "" {
		return source{}, b.stop(place{file: path}, "the file is %s", name)
	}
	// Published comments are in many encodings. A byte that is not UTF-8 becomes one
	// character, which keeps the columns of a thermo entry in place.
	r = transform.NewReader(buffered, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes-b.bytesRead+1)))
	if err != nil {
		return source{}, b.refuseFile(path, err)
	}
	whole := place{file: path}
	if b.bytesRead += len(data); b.bytesRead > maxBytes {
		return source{}, b.stop(whole, "the mechanism is larger than the limit of %d MiB", maxBytes>>20)
	}
	file := source{path, plainText.Replace(string(data))}
	at := whole
	for line := range strings.Lines(file.text) {
		at.line++
		b.linesRead++
		switch {
		case b.linesRead > maxLines:
			return source{}, b.stop(whole, "the mechanism is longer than the limit of %d lines", maxLines)
		case len(line) > maxLineLength:
			return source{}, b.stop(at, "the line is longer than the limit of %d bytes", maxLineLength)
		case strings.Contains(line, "\x00"):
			return source{}, b.stop(at, "the line holds a NUL byte: the file is binary, or is text to be saved as UTF-8")
		}
	}
	return file, true
}
