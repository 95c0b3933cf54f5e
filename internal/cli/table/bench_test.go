package table

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

// BenchmarkStream copies a table of 55 full-precision columns from text to text.
func BenchmarkStream(b *testing.B) {
	const rows, species = 1 << 16, 53
	m, header := new(mechanism.Mechanism), []string{"T", "P"}
	for k := range species {
		m.Species = append(m.Species, mechanism.Species{Name: fmt.Sprint("S", k), Weight: 1})
		header = append(header, "Y_"+m.Species[k].Name)
	}
	var text bytes.Buffer
	err := NewWriter(&text, Numbers(header...)).WriteRows(rows, func(row *Row, i int) {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		for range header {
			row.Floats((1 + 1e-3*random.Float64()) / species)
		}
	})
	chemtest.Must(b, err)
	copyRows := func(s *States) Fill {
		return func(row *Row, i int) {
			row.Floats(s.T[i], s.P[i])
			row.Floats(RowOf(s.Y, i, s.Len())...)
		}
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		r, err := NewStateReader(bytes.NewReader(text.Bytes()), "s.csv", m, Options{})
		chemtest.Must(b, err)
		read := func() (*States, error) { return r.Read(rows / 4) }
		chemtest.Must(b, Stream(b.Context(), read, writing(io.Discard, Numbers(header...), copyRows)))
	}
}
