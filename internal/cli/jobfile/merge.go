package jobfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/cli/npy"
	"github.com/exp4/exp4/internal/cli/shard"
	"github.com/exp4/exp4/internal/cli/table"
)

// PartSet is all the parts of one job, in order.
type PartSet struct {
	Parts []*Part
	head  []byte
	// rowBytes is 0 in CSV.
	rowBytes int
}

// NewPartSet refuses parts that are repeated or of another job, and the lack of one.
func NewPartSet(parts []*Part) (*PartSet, error) {
	s := new(PartSet)
	if err := s.readHeads(parts); err != nil {
		return nil, err
	}
	typical := mostTypical(parts)
	s.Parts = make([]*Part, typical.Of)
	for _, p := range parts {
		if why := p.differences(typical); why != "" {
			return nil, fmt.Errorf("%s is from another job than %s: %s", p.name, typical.name, why)
		}
		if other := s.Parts[p.Part]; other != nil {
			return nil, fmt.Errorf("part %s is repeated: %s and %s", p.Shard, other.name, p.name)
		}
		s.Parts[p.Part] = p
	}
	if err := s.checkComplete(); err != nil {
		return nil, err
	}
	return s, s.countRows()
}

// mostTypical is a part of the job that most belong to, so that the odd one gets the blame.
func mostTypical(parts []*Part) (typical *Part) {
	lead := 0
	for _, p := range slices.Backward(parts) {
		if lead == 0 {
			typical = p
		}
		if lead++; p.differences(typical) != "" {
			lead -= 2
		}
	}
	if lead == 0 {
		return parts[0]
	}
	return typical
}

func (p *Part) differences(other *Part) string {
	why := p.Job.Differences(other.Job)
	switch {
	case why != "":
		return why
	case p.Of != other.Of:
		return fmt.Sprintf("it is one of %d parts, not of %d", p.Of, other.Of)
	case p.Rows != other.Rows || p.RowsEach != other.RowsEach || p.headWidth != other.headWidth:
		return "its table has another shape"
	}
	return ""
}

func (s *PartSet) checkComplete() error {
	const named = 10
	var missing []string
	for i, p := range s.Parts {
		if p == nil {
			missing = append(missing, shard.Shard{Part: i, Of: len(s.Parts)}.String())
		}
	}
	switch n := len(missing); {
	case n == 0:
		return nil
	case n == 1:
		return fmt.Errorf("part %s is missing", missing[0])
	case n > named:
		missing = append(missing[:named], fmt.Sprintf("and %d more", n-named))
	}
	return fmt.Errorf("parts are missing: %s", strings.Join(missing, ", "))
}

// readHeads keeps the longest. Those of one job may differ in the marks that some releases put before text.
func (s *PartSet) readHeads(parts []*Part) error {
	for _, p := range parts {
		head, err := p.readHead()
		if err != nil {
			return err
		}
		if p.headWidth = len(head) - bytes.Count(head, []byte(table.TextMark)); len(head) > len(s.head) {
			s.head = head
		}
	}
	return nil
}

// countRows gives a .npy header the rows of the whole job.
func (s *PartSet) countRows() error {
	if !bytes.HasPrefix(s.head, []byte(npy.Magic)) {
		return nil
	}
	last := s.Parts[len(s.Parts)-1]
	header, _, err := npy.ReadHeader(bytes.NewReader(s.head))
	if err != nil {
		return fmt.Errorf("%s: %w", last.name, err)
	}
	header.Rows = 0
	for _, p := range s.Parts {
		header.Rows += int(p.Body.Bytes) / max(header.RowBytes, 1)
	}
	s.head, s.rowBytes = header.Encode(), header.RowBytes
	return nil
}

// IsArray reports whether the parts are .npy.
func (s *PartSet) IsArray() bool { return s.rowBytes > 0 }

// Merge writes the table of the whole job. It finds damage to a part's rows only
// after it has written them.
func (s *PartSet) Merge(to io.Writer) error {
	const allBuffers, leastBuffer, mostBuffer = 1 << 28, 1 << 12, 1 << 20
	bufferBytes := min(max(allBuffers/len(s.Parts), leastBuffer), mostBuffer)
	bodies, sums := make([]*bufio.Reader, len(s.Parts)), make([]Checksum, len(s.Parts))
	for i, p := range s.Parts {
		bodies[i] = bufio.NewReaderSize(io.TeeReader(p.body(), &sums[i]), bufferBytes)
	}
	out := bufio.NewWriterSize(to, mostBuffer)
	_, _ = out.Write(s.head) // it keeps an error for the next call
	for index := range s.Parts[0].Rows {
		i := shard.Owner(index, len(bodies))
		if err := s.copyRowsOf(index, out, bodies[i]); errors.Is(err, io.EOF) {
			return s.Parts[i].damaged()
		} else if err != nil {
			return err
		}
	}
	for i, p := range s.Parts {
		if left, err := io.Copy(io.Discard, bodies[i]); err != nil || left > 0 || sums[i] != p.Body {
			return cmp.Or(err, p.damaged())
		}
	}
	return out.Flush()
}

// copyRowsOf copies the results for one row of the source.
func (s *PartSet) copyRowsOf(index int, to *bufio.Writer, from *bufio.Reader) (err error) {
	job := s.Parts[0]
	switch {
	case job.RowsEach != AnyRows:
		for n := 0; n < job.RowsEach && err == nil; n++ {
			err = s.copyRow(to, from)
		}
		return err
	case job.Rows == 1:
		_, err = io.Copy(to, from)
		return err
	}
	firstCell := fmt.Appendf(nil, "%d,", index+1)
	if s.IsArray() {
		firstCell = binary.LittleEndian.AppendUint64(nil, uint64(index+1))
	}
	for err == nil {
		if next, err := from.Peek(len(firstCell)); errors.Is(err, io.EOF) {
			return nil
		} else if !bytes.Equal(next, firstCell) {
			return err
		}
		err = s.copyRow(to, from)
	}
	return err
}

func (s *PartSet) copyRow(to *bufio.Writer, from *bufio.Reader) error {
	if s.IsArray() {
		_, err := io.CopyN(to, from, int64(s.rowBytes))
		return err
	}
	for quotes := 0; ; {
		piece, err := from.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		quotes += bytes.Count(piece, []byte{'"'})
		ended := err == nil && quotes%2 == 0 // a line end between quotes is part of a cell
		if _, err := to.Write(piece); err != nil || ended {
			return err
		}
	}
}
