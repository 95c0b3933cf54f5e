package main

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/exp4/exp4/internal/outfile"
)

// progress is a bar on standard error. A nil one shows nothing.
type progress struct {
	screen *mpb.Progress
	bar    *mpb.Bar
	once   sync.Once
}

// newProgress returns nil unless standard error is a terminal.
func newProgress() *progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	screen := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	bar := screen.AddBar(0,
		mpb.PrependDecorators(decor.CurrentNoUnit("%d systems")),
		mpb.AppendDecorators(decor.Percentage(decor.WCSyncSpaceR), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	return &progress{screen: screen, bar: bar}
}

func (p *progress) expect(systems int) {
	if p != nil {
		p.bar.SetTotal(int64(systems), false)
	}
}

func (p *progress) add(finished int) {
	if p != nil {
		p.bar.IncrBy(finished)
	}
}

// stop clears the bar from the screen. It may be called more than once.
func (p *progress) stop() {
	if p != nil {
		p.once.Do(func() {
			p.bar.Abort(true)
			p.screen.Wait()
		})
	}
}

// yieldTo returns a writer that clears the bar before rows appear on its
// terminal, directly or through a pipe.
func (p *progress) yieldTo(out *outfile.File) io.Writer {
	if out.IsRegular() {
		return out
	}
	return yieldingWriter{p, out}
}

type yieldingWriter struct {
	progress *progress
	out      io.Writer
}

func (w yieldingWriter) Write(text []byte) (int, error) {
	w.progress.stop()
	return w.out.Write(text)
}
