package table

import (
	"context"
	"errors"
	"io"
)

// Fill adds the cells of a batch's row i.
type Fill = func(row *Row, i int)

// Solve works on a batch, and returns what writes its results.
type Solve = func(context.Context, *States) (write func() error, err error)

// Stream reads batches until io.EOF, solves them in order on the calling
// goroutine, and writes them, all three at once. It returns as soon as ctx
// ends, even if a read or a write is blocked.
func Stream(ctx context.Context, read func() (*States, error), solve Solve) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	batches := readAhead(ctx, read)
	written := make(chan struct{}, 1) // holds a token while no write is under way
	written <- struct{}{}
	for {
		next, err := receive(ctx, batches)
		if err != nil {
			return err
		}
		ended := errors.Is(next.err, io.EOF)
		var write func() error
		if next.err == nil {
			write, next.err = solve(ctx, next.states)
		}
		if _, err := receive(ctx, written); err != nil || ended {
			return err
		}
		if next.err != nil {
			return next.err
		}
		go func() {
			if err := write(); err != nil {
				cancel(err)
			}
			written <- struct{}{}
		}()
	}
}

type readResult struct {
	states *States
	err    error
}

// readAhead stays one batch ahead of its receiver.
func readAhead(ctx context.Context, read func() (*States, error)) <-chan readResult {
	results := make(chan readResult)
	go func() {
		for {
			states, err := read()
			select {
			case results <- readResult{states, err}:
			case <-ctx.Done():
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return results
}

// receive waits for a value, and also returns why ctx ended if it has.
func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, context.Cause(ctx)
}
