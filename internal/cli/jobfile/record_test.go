package jobfile

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEveryDamageToARecordIsSeen(t *testing.T) {
	line, err := EncodeRecord(Counts{Systems: 12, Failures: []string{"#\n"}})
	var got Counts
	if err = errors.Join(err, DecodeRecord(line, &got)); err != nil || got.Systems != 12 || got.Failures[0] != "#\n" {
		t.Fatalf("%+v, %v", got, err)
	}
	for i := range line {
		flipped := slices.Clone(line)
		flipped[i] ^= 4
		if DecodeRecord(flipped, &got) == nil || DecodeRecord(line[:i], &got) == nil {
			t.Errorf("damage at byte %d passes", i)
		}
	}
	if err := DecodeRecord([]byte("v2 anything\n"), &got); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("a later version gives %v", err)
	}
}

func TestPipesAndFilesHaveOneDigest(t *testing.T) {
	data := make([]byte, 2*blockBytes+5)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	ofFile := func() string {
		c, err := ContentsOf(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		return c.Digest()
	}
	var piped Contents
	for piece := range slices.Chunk(data, 99_999) {
		_, _ = piped.Write(piece)
	}
	if ofFile() != piped.Digest() {
		t.Error("the digests differ")
	}
	if data[blockBytes]++; ofFile() == piped.Digest() {
		t.Error("a change goes unseen")
	}
}

func TestDigestFollowsContents(t *testing.T) {
	type old struct{ A *float64 }
	type later struct {
		A     *float64
		Added []int
	}
	if Digest(old{new(1.5)}) != Digest(later{A: new(1.5)}) {
		t.Error("an address or an unset field counts")
	}
	if Digest(old{new(1.5)}) == Digest(old{new(1.5000000000000002)}) || Digest([][]int{{1}, {2}}) == Digest([][]int{{1, 2}}) {
		t.Error("different values have one digest")
	}
}
