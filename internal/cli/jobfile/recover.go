package jobfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
)

// Recovery is what an interrupted run has left.
type Recovery struct {
	Job Identity
	// Checkpoint is the last one whose checksum the table has, or zero.
	Checkpoint
	// History has the Saved of all checkpoints up to that one.
	History []map[string][]byte
	// Notes has those on each unfinished row, joined.
	Notes map[int][]byte
	// Committed says that the table is complete and already has its name.
	Committed bool

	end int64 // of the journal's lines that are valid
}

// Recover reads the journal and the table, and changes neither. It returns nil if
// there is nothing to resume.
func (j *Journal) Recover() (*Recovery, error) {
	lines := bufio.NewReader(io.NewSectionReader(j.file, 0, math.MaxInt64))
	line, err := lines.ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	var first record
	if err == nil {
		err = DecodeRecord(line, &first)
	}
	if err == nil && first.Job == nil {
		err = ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.Name, err)
	}
	r := &Recovery{Job: *first.Job, Notes: map[int][]byte{}, end: int64(len(line))}
	rows, err := os.Open(j.partialTable)
	renamed := errors.Is(err, fs.ErrNotExist)
	if renamed {
		rows, err = os.Open(j.out.Target())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	if err := r.replay(lines, rows); err != nil {
		return nil, err
	}
	if r.Committed = renamed && r.Last; renamed && !r.Last {
		r = &Recovery{Job: r.Job, end: int64(len(line))}
	}
	return r, nil
}

// replay takes in lines until one is torn or untrue.
func (r *Recovery) replay(lines *bufio.Reader, rows io.ReaderAt) error {
	var sum Checksum
	buffer := make([]byte, 1<<20)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		var next record
		if DecodeRecord(line, &next) != nil {
			return nil
		}
		if c := next.Checkpoint; c != nil {
			added := io.NewSectionReader(rows, c.HeadBytes+sum.Bytes, max(c.Body.Bytes-sum.Bytes, 0))
			if _, err := io.CopyBuffer(&sum, added, buffer); err != nil || sum != c.Body {
				return err
			}
			r.Checkpoint, r.History = *c, append(r.History, c.Saved)
			maps.DeleteFunc(r.Notes, func(row int, _ []byte) bool { return row < c.Next })
		}
		if n := next.Note; n != nil && n.Row >= r.Next {
			r.Notes[n.Row] = append(r.Notes[n.Row], n.Data...)
		}
		r.end += int64(len(line))
	}
}

// Resume goes on from a Recovery, in the place of Start, and cuts off what came after it.
func (j *Journal) Resume(r *Recovery) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.begun, j.holdsWork, j.end = true, len(r.History)+len(r.Notes) > 0, r.end
	if r.Committed {
		return nil
	}
	if err := j.file.Truncate(j.end); err != nil {
		return j.out.Explain(err)
	}
	if r.Body.Bytes == 0 {
		return j.out.StageIn(j.partialTable, 0) // the header comes with the first row
	}
	return j.out.StageIn(j.partialTable, r.HeadBytes+r.Body.Bytes)
}
