package shard

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/npy"
	"github.com/exp4/exp4/internal/table"
)

// Set is all the parts of one job, in order.
type Set struct {
	Parts []*Part
	head  []byte
	// rowBytes is 0 in CSV.
	rowBytes int
}

// NewSet refuses parts that are repeated or of another job, and the lack of one.
func NewSet(parts []*Part) (*Set, error) {
	s := new(Set)
	if err := s.readHeads(parts); err != nil {
		return nil, err
	}
	model := mostTypical(parts)
	s.Parts = make([]*Part, model.Of)
	for _, p := range parts {
		if why := p.differences(model); why != "" {
			return nil, fmt.Errorf("%s is from another job than %s: %s", p.name, model.name, why)
		}
		if twin := s.Parts[p.Part]; twin != nil {
			return nil, fmt.Errorf("part %s is repeated: %s and %s", p.Shard, twin.name, p.name)
		}
		s.Parts[p.Part] = p
	}
	if err := s.checkComplete(); err != nil {
		return nil, err
	}
	return s, s.countRows()
}

// mostTypical is a part of the job that most belong to, so that the odd one gets the blame.
func mostTypical(parts []*Part) (model *Part) {
	lead := 0
	for _, p := range slices.Backward(parts) {
		if lead == 0 {
			model = p
		}
		if lead++; p.differences(model) != "" {
			lead -= 2
		}
	}
	if lead == 0 {
		return parts[0]
	}
	return model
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

func (s *Set) checkComplete() error {
	const named = 10
	var missing []string
	for i, p := range s.Parts {
		if p == nil {
			missing = append(missing, Shard{i, len(s.Parts)}.String())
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
func (s *Set) readHeads(parts []*Part) error {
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
func (s *Set) countRows() error {
	if !bytes.HasPrefix(s.head, []byte(npy.Magic)) {
		return nil
	}
	last := s.Parts[len(s.Parts)-1]
	header, _, err := npy.ReadHeader(bytes.NewReader(s.head))
	if err != nil {
		return fmt.Errorf("%s: %w", last.name, err)
	}
	header.Rows = last.Rows * last.RowsEach
	s.head, s.rowBytes = header.Encode(), header.RowBytes
	return nil
}

// IsArray reports whether the parts are .npy.
func (s *Set) IsArray() bool { return s.rowBytes > 0 }

// IsDamage reports whether an error of Merge is a part's fault.
func IsDamage(err error) bool { return errors.Is(err, errChanged) }

// Merge writes the table of the whole job. It finds damage to a part's rows only
// after it has written them.
func (s *Set) Merge(to io.Writer) error {
	const allBuffers, leastBuffer, mostBuffer = 1 << 28, 1 << 12, 1 << 20
	bodies := make([]*rows, len(s.Parts))
	for i, p := range s.Parts {
		bodies[i] = p.rows(min(max(allBuffers/len(s.Parts), leastBuffer), mostBuffer))
	}
	out := bufio.NewWriterSize(to, mostBuffer)
	_, err := out.Write(s.head)
	for row := 0; row < s.Parts[0].Rows && err == nil; row++ {
		from := bodies[owner(row, len(bodies))]
		for k := 0; k < from.part.RowsEach && err == nil; k++ {
			err = s.copyRow(out, from.Reader)
		}
		if errors.Is(err, io.EOF) {
			err = from.part.damaged()
		}
	}
	for i := 0; i < len(bodies) && err == nil; i++ {
		var left int64
		if left, err = bodies[i].verify(); left > 0 {
			err = cmp.Or(err, s.Parts[i].damaged())
		}
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func (s *Set) copyRow(to *bufio.Writer, from *bufio.Reader) error {
	if s.IsArray() {
		row := slices.Grow(to.AvailableBuffer(), s.rowBytes)[:s.rowBytes]
		if _, err := io.ReadFull(from, row); errors.Is(err, io.ErrUnexpectedEOF) {
			return io.EOF
		} else if err != nil {
			return err
		}
		_, err := to.Write(row)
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
