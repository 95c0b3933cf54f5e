package shard

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/exp4/exp4/internal/stamp"
	"github.com/exp4/exp4/internal/table"
)

// maxSealBytes is far more than a seal takes.
const maxSealBytes = 1 << 16

// Seal is the line that follows the table of a finished part.
type Seal struct {
	Shard
	Job stamp.Job `json:"job"`
	// Rows counts those of the whole job's source, for each of which a part has RowsEach.
	Rows     int           `json:"rows"`
	RowsEach int           `json:"rows_each"`
	Head     stamp.Sum     `json:"head"`
	Body     stamp.Sum     `json:"body"`
	Account  stamp.Account `json:"account"`
}

// Encode gives the bytes that end the part.
func (s Seal) Encode() ([]byte, error) {
	line, err := stamp.Encode(s)
	return append([]byte(table.SealMark), line...), err
}

// Part is an open part whose seal has been read.
type Part struct {
	Seal
	name string
	file *os.File
	// headWidth is set by NewSet.
	headWidth int
}

// Open refuses a file that is not a finished part, but does not yet read the rows.
func Open(name string) (*Part, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	p := &Part{name: name, file: file}
	if err := p.readSeal(); err != nil {
		p.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// Close cannot fail in a way that matters to a reader.
func (p *Part) Close() { _ = p.file.Close() }

var errChanged = errors.New("the part is damaged: its table has changed since it was written")

func (p *Part) readSeal() error {
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("a part must be a regular file, since its last line is read first")
	}
	end := make([]byte, min(info.Size(), maxSealBytes))
	if _, err := p.file.ReadAt(end, info.Size()-int64(len(end))); err != nil {
		return err
	}
	at := bytes.LastIndex(end, []byte(table.SealMark))
	if at < 0 || !bytes.HasSuffix(end, []byte("\n")) {
		return errors.New("the part is unfinished or cut short, or was not written with --shard")
	}
	switch err := stamp.Decode(end[at+len(table.SealMark):], &p.Seal); {
	case errors.Is(err, stamp.ErrDamaged), err == nil && (p.check() != nil || p.RowsEach < 1 || p.Head.Bytes < 0 || p.Body.Bytes < 0):
		return errors.New("the part is damaged: its last line has changed since it was written")
	case err != nil:
		return err
	case p.Head.Bytes+p.Body.Bytes+int64(len(end)-at) != info.Size():
		return errChanged
	}
	return nil
}

func (p *Part) damaged() error { return fmt.Errorf("%s: %w", p.name, errChanged) }

func (p *Part) readHead() ([]byte, error) {
	head, err := io.ReadAll(io.NewSectionReader(p.file, 0, p.Head.Bytes))
	if err == nil && stamp.SumOf(head) != p.Head {
		err = p.damaged()
	}
	return head, err
}

// rows reads a part's body, and sums it on the way.
type rows struct {
	*bufio.Reader
	part *Part
	sum  stamp.Sum
}

func (p *Part) rows(bufferBytes int) *rows {
	r := &rows{part: p}
	r.Reader = bufio.NewReaderSize(io.TeeReader(io.NewSectionReader(p.file, p.Head.Bytes, p.Body.Bytes), &r.sum), bufferBytes)
	return r
}

// verify reads what is left, and returns its length.
func (r *rows) verify() (int64, error) {
	left, err := io.Copy(io.Discard, r)
	if err == nil && r.sum != r.part.Body {
		err = r.part.damaged()
	}
	return left, err
}

// Verify reads the whole table, and compares it with the seal.
func (p *Part) Verify() error {
	if _, err := p.readHead(); err != nil {
		return err
	}
	_, err := p.rows(1 << 20).verify()
	return err
}
