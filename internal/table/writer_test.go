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
)

func TestRowCells(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out, []string{"T", "Y_C3H7(1,N)"})
	if err := w.Flush(); err != nil || out.Len() > 0 {
		t.Fatalf("%q, %v before the first row", out.String(), err)
	}
	err := w.WriteRow(func(row *Row) {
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
	header := []string{"T", "P", "Y_H2", "note"}
	var first, second bytes.Buffer
	if err := NewWriter(&first, header).WriteRows(rows, fillFrom(&want)); err != nil {
		t.Fatal(err)
	}
	r, err := NewStateReader(&first, "s.csv", testMechanism, Options{})
	if err != nil {
		t.Fatal(err)
	}
	read := func() (*States, error) { return r.Read(15000) }
	solve := func(_ context.Context, s *States) (Fill, error) { return fillFrom(s), nil }
	if err := Stream(t.Context(), read, writing(solve, NewWriter(&second, header))); err != nil {
		t.Fatal(err)
	}
	got, _ := mustRead(t, second.String(), Options{})
	if !slices.Equal(got.T, want.T) || !slices.Equal(got.P, want.P) || !slices.Equal(got.Extras, want.Extras) {
		t.Error("the table changed")
	}
}

// writing makes a stage of Stream from what fills in a batch's rows.
func writing(solve func(context.Context, *States) (Fill, error), w *Writer) Solve {
	return func(ctx context.Context, s *States) (func() error, error) {
		fill, err := solve(ctx, s)
		return func() error { return w.WriteRows(s.Len(), fill) }, err
	}
}

func endlessRows() (*States, error) { return &States{Batch: exp4.Batch{T: []float64{1}}}, nil }

func solveToZero(context.Context, *States) (Fill, error) {
	return func(row *Row, _ int) { row.Int(0) }, nil
}

func TestStreamStopsAtAnyError(t *testing.T) {
	failure := errors.New("failure")
	r, brokenPipe := io.Pipe()
	_ = r.CloseWithError(failure)
	badRead := func() (*States, error) { return nil, failure }
	badSolve := func(context.Context, *States) (Fill, error) { return nil, failure }
	header := []string{"n"}
	for stage, err := range map[string]error{
		"read":  Stream(t.Context(), badRead, writing(solveToZero, NewWriter(io.Discard, header))),
		"solve": Stream(t.Context(), endlessRows, writing(badSolve, NewWriter(io.Discard, header))),
		"write": Stream(t.Context(), endlessRows, writing(solveToZero, NewWriter(brokenPipe, header))),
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
	if err := Stream(ctx, read, writing(solveToZero, NewWriter(blocked, []string{"n"}))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
