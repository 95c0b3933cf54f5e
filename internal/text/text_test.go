package text

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSavedFormsGiveTheSameLines(t *testing.T) {
	for _, saved := range []string{
		"a\né\n", "a\r\né\r\n", "a\ré\r", "\ufeffa\né\n", "\xff\xfea\x00\r\x00\n\x00\xe9\x00\n\x00", "\xfe\xff\x00a\x00\n\x00\xe9\x00\n",
	} {
		if got, err := ReadAll(strings.NewReader(saved), new(100)); got != "a\né\n" || err != nil {
			t.Errorf("%q is read as %q, %v", saved, got, err)
		}
		var got []string
		for lines := NewScanner(iotest.OneByteReader(strings.NewReader(saved)), 100); lines.Scan(); {
			got = append(got, lines.Text())
		}
		if !slices.Equal(got, []string{"a", "é"}) {
			t.Errorf("%q is scanned as %q", saved, got)
		}
	}
}

func TestALatin1ByteIsOneCharacterOrStays(t *testing.T) {
	const saved = "Sin\xe9ad"
	if got, _ := ReadAll(strings.NewReader(saved), new(100)); got != "Sin\ufffdad" {
		t.Errorf("read as %q", got)
	}
	if lines := NewScanner(strings.NewReader(saved), 100); !lines.Scan() || lines.Text() != saved {
		t.Errorf("scanned as %q", lines.Text())
	}
}

func TestFilesShareALimit(t *testing.T) {
	room := 6
	for i, want := range []error{nil, nil, ErrTooLong} {
		if _, err := ReadAll(strings.NewReader("abc"), &room); !errors.Is(err, want) {
			t.Errorf("file %d gives %v, want %v", i+1, err, want)
		}
	}
}

func TestYAMLHasOneDocumentThatIsNotEmpty(t *testing.T) {
	for _, saved := range []string{"a: 1", "%YAML 1.2\n---\na: 1\n...\n---\n", "---\n---\na: 1"} {
		if top, _, err := ParseYAML(saved, 100); err != nil || top.Content[0].Value != "a" {
			t.Errorf("%q gives %v, %v", saved, top, err)
		}
	}
	if _, line, err := ParseYAML("a: 1\n---\nb: 2", 100); err == nil || line != 2 {
		t.Errorf("a second document gives line %d, %v", line, err)
	}
}
