// Package stamp has what parts and journals keep on disk beside a table's rows: which job
// they belong to, checksums, and the account of the systems.
package stamp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is that of the format of parts and journals.
const Version = 1

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Sum is the length and the CRC-32C of what is written to it.
type Sum struct {
	Bytes int64  `json:"bytes"`
	CRC   uint32 `json:"crc"`
}

// Write never fails.
func (s *Sum) Write(data []byte) (int, error) {
	s.Bytes += int64(len(data))
	s.CRC = crc32.Update(s.CRC, castagnoli, data)
	return len(data), nil
}

// SumOf is the Sum of data alone.
func SumOf(data []byte) Sum { return Sum{int64(len(data)), crc32.Checksum(data, castagnoli)} }

// Encode makes one line of a record: "v" and the Version, a checksum, and JSON.
func Encode(record any) ([]byte, error) {
	text, err := json.Marshal(record)
	text = bytes.ReplaceAll(text, []byte("#"), []byte(`\u0023`)) // a line is found by a mark that starts so
	return fmt.Appendf(nil, "v%d %08x %s\n", Version, SumOf(text).CRC, text), err
}

// Decode fails with one of these.
var (
	ErrDamaged = errors.New("its record is damaged")
	ErrVersion = errors.New("it has format version")
)

// Decode reads a line from Encode.
func Decode(line []byte, record any) error {
	var version int
	if _, err := fmt.Fscanf(bytes.NewReader(line), "v%d ", &version); err == nil && version != Version {
		return fmt.Errorf("%w %d, and this exp4 reads version %d", ErrVersion, version, Version)
	}
	line, ended := bytes.CutSuffix(line, []byte("\n"))
	words := bytes.SplitN(line, []byte(" "), 3)
	if !ended || len(words) < 3 || version != Version ||
		string(words[1]) != fmt.Sprintf("%08x", SumOf(words[2]).CRC) || json.Unmarshal(words[2], record) != nil {
		return ErrDamaged
	}
	return nil
}

// Account is what a command reports about its systems.
type Account struct {
	Systems    int `json:"systems"`
	Failed     int `json:"failed,omitempty"`
	NoIgnition int `json:"no_ignition,omitempty"`
	NoEvent    int `json:"no_event,omitempty"`
	// Failures describes the first few.
	Failures []string `json:"failures,omitempty"`
}
