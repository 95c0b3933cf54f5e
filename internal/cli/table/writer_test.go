package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
)

func TestRowCells(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out, Numbers("T", "Y_C3H7(1,N)"))
	if err := w.WriteRows(0, nil); err != nil || out.Len() > 0 {
		t.Fatalf("%q, %v before the first row", out.String(), err)
	}
	err := w.WriteRows(1, func(row *Row, _ int) {
		row.Floats(1013250, 1e-7, math.NaN())
		row.Int(-3)
		row.Texts("ok", `5" a;b`)
		row.Empty(1)
	})
	want := "T,\"Y_C3H7(1,N)\"\n1013250,1e-07,,-3,ok,\"5\"\" a;b\",\n"
	if err := errors.Join(err, w.Flush()); err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

// A table of many pieces and batches is written, streamed and read again.
func TestRoundTrip(t *testing.T) {
	const rows = 40000
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", "a,b", `"`, "two\n\nlines", "é;", "x\ty"}
	want := States{}
	for range rows {
		want.T = append(want.T, math.Float64frombits(1+random.Uint64N(math.Float64bits(math.MaxFloat64))))
		want.P = append(want.P, 1e7*random.Float64())
		want.Extras = append(want.Extras, texts[random.IntN(len(texts))])
	}
	fillFrom := func(s *States) Fill {
		return func(row *Row, i int) {
			row.Floats(s.T[i], s.P[i], 1)
			row.Texts(s.Extras[i])
		}
	}
	columns := Numbers("T", "P", "Y_H2", "note")
	var first, second bytes.Buffer
	chemtest.Must(t, NewWriter(&first, columns).WriteRows(rows, fillFrom(&want)))
	r, err := NewStateReader(&first, "s.csv", testMechanism, Options{})
	chemtest.Must(t, err)
	chemtest.Must(t, Stream(t.Context(), func() (*States, error) { return r.Read(15000) }, writing(&second, columns, fillFrom)))
	got, _ := mustRead(t, second.String(), Options{})
	if !slices.Equal(got.T, want.T) || !slices.Equal(got.P, want.P) || !slices.Equal(got.Extras, want.Extras) {
		t.Error("the table changed")
	}
}

// writing makes a stage of Stream from what fills in a batch's rows.
func writing(out io.Writer, columns []Column, fillFrom func(*States) Fill) Solve {
	w := NewWriter(out, columns)
	return func(_ context.Context, s *States, _ Queue) (func() error, error) {
		return func() error { return w.WriteRows(s.Len(), fillFrom(s)) }, nil
	}
}

func writingZeros(out io.Writer) Solve {
	return writing(out, Integers("n"), func(*States) Fill { return func(row *Row, _ int) { row.Int(0) } })
}

func endlessRows() (*States, error) { return &States{Batch: exp4.Batch{T: []float64{1}}}, nil }

func TestStreamStopsAtAnyError(t *testing.T) {
	failure := errors.New("failure")
	r, brokenPipe := io.Pipe()
	_ = r.CloseWithError(failure)
	for stage, err := range map[string]error{
		"read":  Stream(t.Context(), func() (*States, error) { return nil, failure }, writingZeros(io.Discard)),
		"solve": Stream(t.Context(), endlessRows, func(context.Context, *States, Queue) (func() error, error) { return nil, failure }),
		"write": Stream(t.Context(), endlessRows, writingZeros(brokenPipe)),
	} {
		if !errors.Is(err, failure) {
			t.Errorf("a failed %s gives %v", stage, err)
		}
	}
}

func TestStreamIsCancelledWhileReadAndWriteBlock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, blocked := io.Pipe()
	defer func() { _ = r.Close() }()
	reads := 0
	read := func() (*States, error) {
		if reads++; reads == 3 {
			cancel()
			<-t.Context().Done()
		}
		return endlessRows()
	}
	if err := Stream(ctx, read, writingZeros(blocked)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
