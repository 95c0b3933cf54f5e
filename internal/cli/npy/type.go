// Package npy reads and writes the headers and cells of NumPy's .npy files that hold
// a one-dimensional structured array.
//
// The npyio library cannot take its place: it refuses version 3 of the format, does not tell
// where a field lies in a row, and writes a header only together with the whole array.
package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"unicode/utf8"
)

// The kinds of cell, by NumPy's letters.
const (
	Float    = 'f'
	Signed   = 'i'
	Unsigned = 'u'
	Boolean  = 'b'
	Bytes    = 'S'
	Unicode  = 'U'
	padding  = 'V'
)

const characterBytes = 4

// Type is the type of a cell.
type Type struct {
	Kind      byte
	Size      int // in bytes
	BigEndian bool
}

// The types of the numbers that exp4 writes.
var (
	Float64 = Type{Kind: Float, Size: 8}
	Int64   = Type{Kind: Signed, Size: 8}
)

// Text is the type of a string of up to the given number of characters.
func Text(characters int) Type { return Type{Kind: Unicode, Size: characters * characterBytes} }

var typePattern = regexp.MustCompile(`^([<>|])(f[48]|[iu][1248]|b1|[SUV]\d{1,7})$`)

func parseType(text string) (Type, bool) {
	match := typePattern.FindStringSubmatch(text)
	if match == nil {
		return Type{}, false
	}
	t := Type{Kind: match[2][0], BigEndian: match[1] == ">"}
	t.Size, _ = strconv.Atoi(match[2][1:])
	if t.Kind == Unicode {
		t.Size *= characterBytes
	}
	return t, true
}

// String is the type as NumPy spells it, as in <f8.
func (t Type) String() string {
	order, size := '<', t.Size
	switch {
	case t.Size == 1 || t.Kind == Bytes:
		order = '|'
	case t.BigEndian:
		order = '>'
	}
	if t.Kind == Unicode {
		size /= characterBytes
	}
	return fmt.Sprintf("%c%c%d", order, t.Kind, size)
}

// IsNumber reports whether Number can read the type.
func (t Type) IsNumber() bool { return t.Kind == Float || t.Kind == Signed || t.Kind == Unsigned }

// word is the start of cell as an unsigned integer of the given size.
func (t Type) word(cell []byte, size int) uint64 {
	var x uint64
	switch size {
	case 8:
		x = binary.LittleEndian.Uint64(cell)
	case 4:
		x = uint64(binary.LittleEndian.Uint32(cell))
	case 2:
		x = uint64(binary.LittleEndian.Uint16(cell))
	default:
		x = uint64(cell[0])
	}
	if t.BigEndian {
		return bits.ReverseBytes64(x) >> (64 - 8*size)
	}
	return x
}

func (t Type) signed(word uint64) int64 { return int64(word<<(64-8*t.Size)) >> (64 - 8*t.Size) }

// AppendFloat adds a cell of a Float type.
func (t Type) AppendFloat(to []byte, x float64) []byte {
	word := math.Float64bits(x)
	if t.Size == 4 {
		word = uint64(math.Float32bits(float32(x)))
	}
	if t.BigEndian {
		word = bits.ReverseBytes64(word) >> (64 - 8*t.Size)
	}
	return binary.LittleEndian.AppendUint64(to, word)[:len(to)+t.Size]
}

// Number reads the cell at the start of the bytes.
func (t Type) Number(cell []byte) float64 {
	switch word := t.word(cell, t.Size); {
	case t.Kind == Float && t.Size == 8:
		return math.Float64frombits(word)
	case t.Kind == Float:
		return float64(math.Float32frombits(uint32(word)))
	case t.Kind == Signed:
		return float64(t.signed(word))
	default:
		return float64(word)
	}
}

// Format spells a cell that is not a Float as Python would print it.
func (t Type) Format(cell []byte) string {
	switch t.Kind {
	case Signed:
		return strconv.FormatInt(t.signed(t.word(cell, t.Size)), 10)
	case Unsigned:
		return strconv.FormatUint(t.word(cell, t.Size), 10)
	case Boolean:
		if cell[0] == 0 {
			return "False"
		}
		return "True"
	case Unicode:
		var text []byte
		for at := 0; at < t.Size; at += characterBytes {
			text = appendCharacter(text, rune(t.word(cell[at:], characterBytes)))
		}
		cell = text
	}
	return string(bytes.TrimRight(cell, "\x00"))
}

// AppendText adds a little-endian Unicode cell, which must be wide enough.
func (t Type) AppendText(to []byte, text string) []byte {
	end := len(to) + t.Size
	for text != "" && len(to) < end {
		character, size := nextCharacter(text)
		to, text = binary.LittleEndian.AppendUint32(to, uint32(character)), text[size:]
	}
	return append(to, make([]byte, end-len(to))...)
}

// A byte that is not UTF-8 is the character strayByte plus its value, as with Python's
// "surrogateescape". So text in any encoding comes back as it went in.
const strayByte = 0xdc00

func nextCharacter(text string) (character rune, size int) {
	if character, size = utf8.DecodeRuneInString(text); character == utf8.RuneError && size == 1 {
		return strayByte + rune(text[0]), 1
	}
	return character, size
}

func appendCharacter(text []byte, character rune) []byte {
	if strayByte+utf8.RuneSelf <= character && character <= strayByte+math.MaxUint8 {
		return append(text, byte(character-strayByte))
	}
	return utf8.AppendRune(text, character)
}
