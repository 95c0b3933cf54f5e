package table

import "github.com/exp4/exp4/internal/cli/npy"

// Kind says what a column of an output table holds.
type Kind int

// Row.Floats and Row.Empty fill a Number, Row.Int an Integer, and Row.Texts a Text.
const (
	Number Kind = iota
	Integer
	Text
	stored // the bytes of a .npy file's cell
)

// Column is a column of an output table.
type Column struct {
	Name  string
	Kind  Kind
	Width int // the most characters in a Text

	stored npy.Type
}

func (c *Column) arrayType() npy.Type {
	return [...]npy.Type{Number: npy.Float64, Integer: npy.Int64, Text: npy.Text(c.Width), stored: c.stored}[c.Kind]
}

// Numbers makes columns of floating-point numbers.
func Numbers(names ...string) []Column { return columnsOf(Number, names) }

// Integers makes columns of whole numbers.
func Integers(names ...string) []Column { return columnsOf(Integer, names) }

func columnsOf(kind Kind, names []string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Kind: kind}
	}
	return columns
}

// TextOf makes one column that can hold any of the given cells.
func TextOf(name string, cells ...string) []Column {
	width := 1
	for _, cell := range cells {
		width = max(width, len([]rune(cell)))
	}
	return []Column{{Name: name, Kind: Text, Width: width}}
}

// Names lists the names of columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}
