// Package jobfile is the format on disk of the work that one run hands to another: the journal of
// an interrupted job, and the parts of a sharded one. Files that any release has written must still open.
package jobfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Version is that of the format of parts and journals.
const Version = 1

// EncodeRecord makes one line of a record: "v" and the Version, a checksum, and JSON.
func EncodeRecord(record any) ([]byte, error) {
	text, err := json.Marshal(record)
	text = bytes.ReplaceAll(text, []byte("#"), []byte(`\u0023`)) // a line is found by a mark that starts so
	return fmt.Appendf(nil, "v%d %08x %s\n", Version, ChecksumOf(text).CRC, text), err
}

// DecodeRecord fails with one of these.
var (
	ErrDamaged = errors.New("its record is damaged")
	ErrVersion = errors.New("it has format version")
)

// DecodeRecord reads a line from EncodeRecord.
func DecodeRecord(line []byte, record any) error {
	var version int
	if _, err := fmt.Fscanf(bytes.NewReader(line), "v%d ", &version); err == nil && version != Version {
		return fmt.Errorf("%w %d, and this exp4 reads version %d", ErrVersion, version, Version)
	}
	line, ended := bytes.CutSuffix(line, []byte("\n"))
	words := bytes.SplitN(line, []byte(" "), 3)
	if !ended || len(words) < 3 || version != Version ||
		string(words[1]) != fmt.Sprintf("%08x", ChecksumOf(words[2]).CRC) || json.Unmarshal(words[2], record) != nil {
		return ErrDamaged
	}
	return nil
}

// Counts are what a command reports about its systems.
type Counts struct {
	Systems     int `json:"systems"`
	Failed      int `json:"failed,omitempty"`
	NoIgnition  int `json:"no_ignition,omitempty"`
	NoEvent     int `json:"no_event,omitempty"`
	Oscillating int `json:"oscillating,omitempty"`
	// Failures describes the first few.
	Failures []string `json:"failures,omitempty"`
}
