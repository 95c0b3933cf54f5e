// Package text turns the bytes of a file into text: UTF-8, or UTF-16 with a byte-order mark,
// with lines that end in LF, CRLF or CR. It also parses the YAML in such text.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLong is the error of ReadAll for text that is over its limit.
var ErrTooLong = errors.New("the text is too long")

// plain undoes what other systems, and pasting from a paper, do to a file.
var plain = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u2212", "-", "\x1a", "")

// ReadAll returns a whole file, with "\n" between its lines. It takes the bytes off room,
// so that several files can share a limit.
//
// Published comments are in many encodings. A byte that is not UTF-8 becomes one
// character, which keeps fixed columns in place.
func ReadAll(r io.Reader, room *int) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(*room)+1))
	if *room -= len(data); err == nil && *room < 0 {
		return "", ErrTooLong
	}
	return plain.Replace(string(data)), err
}

// NewScanner streams the lines of a file. Bytes that are not UTF-8 stay as they are, so that
// a cell can be written again as it was read.
func NewScanner(r io.Reader, maxLineBytes int) *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 1<<16), maxLineBytes)
	lines.Split(scanLine)
	return lines
}

// scanLine is bufio.ScanLines with CR alone as a third kind of line end.
func scanLine(data []byte, atEOF bool) (int, []byte, error) {
	advance, line, err := bufio.ScanLines(data, atEOF)
	searched := line
	if advance == 0 && len(data) > 0 {
		searched = data[:len(data)-1] // an LF may yet follow a CR at the very end
	}
	if cr := bytes.IndexByte(searched, '\r'); cr >= 0 {
		return cr + 1, data[:cr], nil
	}
	return advance, line, err
}
