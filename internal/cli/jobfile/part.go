package jobfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/exp4/exp4/internal/cli/shard"
	"github.com/exp4/exp4/internal/cli/table"
)

// maxTrailerBytes is far more than a trailer takes.
const maxTrailerBytes = 1 << 16

// AnyRows is the RowsEach of a table in which a row of the source has any number of rows. Their
// first column is its number, from 1, unless the source has no other row.
const AnyRows = -1

// Trailer is the line that follows the table of a finished part.
type Trailer struct {
	shard.Shard
	Job Identity `json:"job"`
	// Rows counts those of the whole job's source, for each of which a part has RowsEach.
	Rows     int      `json:"rows"`
	RowsEach int      `json:"rows_each"`
	Head     Checksum `json:"head"`
	Body     Checksum `json:"body"`
	Counts   Counts   `json:"account"`
}

// Encode gives the bytes that end the part.
func (t Trailer) Encode() ([]byte, error) {
	line, err := EncodeRecord(t)
	return append([]byte(table.TrailerMark), line...), err
}

// Part is an open part whose trailer has been read.
type Part struct {
	Trailer
	name string
	file *os.File
	// headWidth is set by NewPartSet.
	headWidth int
}

// OpenPart refuses a file that is not a finished part, but does not yet read the rows.
func OpenPart(name string) (*Part, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	p := &Part{name: name, file: file}
	if err := p.readTrailer(); err != nil {
		p.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// Close cannot fail in a way that matters to a reader.
func (p *Part) Close() { _ = p.file.Close() }

// ErrChanged is a fault of the part, and not of the disk.
var ErrChanged = errors.New("the part is damaged: its table has changed since it was written")

func (p *Part) readTrailer() error {
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("a part must be a regular file, since its last line is read first")
	}
	end := make([]byte, min(info.Size(), maxTrailerBytes))
	if _, err := p.file.ReadAt(end, info.Size()-int64(len(end))); err != nil {
		return err
	}
	at := bytes.LastIndex(end, []byte(table.TrailerMark))
	if at < 0 || !bytes.HasSuffix(end, []byte("\n")) {
		return errors.New("the part is unfinished or cut short, or was not written with --shard")
	}
	switch err := DecodeRecord(end[at+len(table.TrailerMark):], &p.Trailer); {
	case errors.Is(err, ErrDamaged), err == nil && (p.Validate() != nil || p.RowsEach < 1 && p.RowsEach != AnyRows || p.Head.Bytes < 0 || p.Body.Bytes < 0):
		return errors.New("the part is damaged: its last line has changed since it was written")
	case err != nil:
		return err
	case p.Head.Bytes+p.Body.Bytes+int64(len(end)-at) != info.Size():
		return ErrChanged
	}
	return nil
}

func (p *Part) damaged() error { return fmt.Errorf("%s: %w", p.name, ErrChanged) }

func (p *Part) readHead() ([]byte, error) {
	head, err := io.ReadAll(io.NewSectionReader(p.file, 0, p.Head.Bytes))
	if err == nil && ChecksumOf(head) != p.Head {
		err = p.damaged()
	}
	return head, err
}

func (p *Part) body() io.Reader { return io.NewSectionReader(p.file, p.Head.Bytes, p.Body.Bytes) }

// Verify reads the whole table, and compares it with the trailer.
func (p *Part) Verify() error {
	if _, err := p.readHead(); err != nil {
		return err
	}
	var sum Checksum
	_, err := io.Copy(&sum, p.body())
	if err == nil && sum != p.Body {
		err = p.damaged()
	}
	return err
}
