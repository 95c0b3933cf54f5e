package mechanism

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/exp4/exp4/internal/text"
)

// source is the text of a file, with "\n" between its lines.
type source struct {
	path, text string
	unreadable bool // which has been reported
}

func (b *builder) readFile(path string) source {
	f, err := os.Open(path)
	if err != nil {
		return b.refuseFile(path, err)
	}
	defer func() { _ = f.Close() }()
	return b.decode(path, f)
}

// readOther reads a file that the mechanism leads to from a place.
func (b *builder) readOther(at place, path string) source {
	b.m.OtherFiles = append(b.m.OtherFiles, path)
	b.enforce(at, fileLimit, 1+len(b.m.OtherFiles))
	return b.readFile(path)
}

// isRegularFile is false of a pipe or a terminal, whose reading might never end.
func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (b *builder) refuseFile(path string, err error) source {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	b.refuse(place{file: path}, "%v", err)
	return source{path: path, unreadable: true}
}

// decode turns the bytes of a file into text, and holds it to the limits.
func (b *builder) decode(path string, r io.Reader) source {
	whole, buffered := place{file: path}, bufio.NewReader(r)
	start, _ := buffered.Peek(8) // an error comes again below
	for _, f := range binaryFormats {
		if strings.HasPrefix(string(start), f.start) {
			b.stop(whole, "the file is %s", f.name)
		}
	}
	contents, err := text.ReadAll(buffered, &b.room)
	if errors.Is(err, text.ErrTooLong) {
		b.stop(whole, "the mechanism is larger than the limit of %d MiB", maxBytes>>20)
	} else if err != nil {
		return b.refuseFile(path, err)
	}
	at := whole
	for line := range strings.Lines(contents) {
		at.line++
		b.linesRead++
		b.enforce(whole, lineLimit, b.linesRead)
		b.enforce(at, lineLength, len(line))
		if strings.Contains(line, "\x00") {
			b.stop(at, "the line holds a NUL byte: the file is binary, or is text to be saved as UTF-8")
		}
	}
	return source{path: path, text: contents}
}
