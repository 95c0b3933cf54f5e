package table

import (
	"cmp"
	"context"
	"errors"
	"io"
)

// Fill adds the cells of a batch's row i.
type Fill = func(row *Row, i int)

// Queue waits for the write that is under way, and starts another.
type Queue = func(write func() error) error

// Solve works on a batch, and returns what writes its results. It may queue some of them sooner.
type Solve = func(context.Context, *States, Queue) (write func() error, err error)

// Stream reads batches until io.EOF, solves them in order on the calling
// goroutine, and writes them, all three at once. It returns as soon as ctx
// ends, even if a read or a write is blocked.
func Stream(ctx context.Context, read func() (*States, error), solve Solve) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var states *States // belongs to the read that is under way
	readNext := func() (err error) {
		states, err = read()
		return err
	}
	awaitRead, awaitWrite := start(ctx, readNext), start(ctx, func() error { return nil })
	queue := func(write func() error) error {
		if err := awaitWrite(); err != nil {
			return err
		}
		awaitWrite = start(ctx, func() error {
			if err := write(); err != nil {
				cancel(err)
			}
			return nil
		})
		return nil
	}
	for {
		if err := awaitRead(); errors.Is(err, io.EOF) {
			return awaitWrite()
		} else if err != nil {
			return cmp.Or(awaitWrite(), err)
		}
		batch := states
		awaitRead = start(ctx, readNext)
		write, err := solve(ctx, batch, queue)
		if err != nil {
			return cmp.Or(awaitWrite(), err)
		}
		if err := queue(write); err != nil {
			return err
		}
	}
}

// start runs work on its own goroutine. Waiting for it gives its error, or why ctx has ended.
func start(ctx context.Context, work func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return func() (err error) {
		select {
		case err = <-done:
		case <-ctx.Done():
		}
		return cmp.Or(context.Cause(ctx), err)
	}
}
