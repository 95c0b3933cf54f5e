// Package shard deals the rows of a job to its parts, and finds a process's part under Slurm or MPI.
package shard

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// MaxParts is the most parts of one job.
const MaxParts = 100_000

// Shard is part Part of Of, counted from 0.
type Shard struct {
	Part int `json:"part"`
	Of   int `json:"of"`
}

// Parse reads I/N.
func Parse(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	part, errPart := strconv.Atoi(strings.TrimSpace(before))
	of, errOf := strconv.Atoi(strings.TrimSpace(after))
	if errPart != nil || errOf != nil {
		return Shard{}, errors.New("use I/N, as in 0/4, or auto")
	}
	s := Shard{part, of}
	return s, s.Validate()
}

// Validate refuses a part that no job has.
func (s Shard) Validate() error {
	switch {
	case s.Of < 1 || s.Of > MaxParts:
		return fmt.Errorf("a job has from 1 to %d parts, not %d", MaxParts, s.Of)
	case s.Part < 0 || s.Part >= s.Of:
		return fmt.Errorf("the parts count from 0, so there is no part %d, only 0/%d to %d/%[2]d", s.Part, s.Of, s.Of-1)
	}
	return nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Part, s.Of) }

// Label names the part in a path.
func (s Shard) Label() string { return fmt.Sprintf("part%dof%d", s.Part, s.Of) }

// FileName puts the label before a name's extension.
func (s Shard) FileName(name string) string {
	extension := filepath.Ext(name)
	return strings.TrimSuffix(name, extension) + "." + s.Label() + extension
}

// Has reports whether a row, counted from 0, is this part's.
func (s Shard) Has(row int) bool { return Owner(row, s.Of) == s.Part }

// Owner deals each run of as many rows as there are parts, one to a part. The deal starts
// at a part that looks random, so that no period in the table favours one. This is part
// of the format: merge must deal as the parts did.
func Owner(row, parts int) int {
	x := uint64(row/parts) * 0x9e3779b97f4a7c15 // SplitMix64, by Steele, Lea and Flood
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return (row + int((x^x>>31)%uint64(parts))) % parts
}
