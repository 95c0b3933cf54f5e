package cli

import (
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// ShowProgress shows a bar for so many systems, if standard error is a terminal. Stream calls it itself.
// The result clears the bar from the screen, and may be called more than once.
func (j *Job) ShowProgress(systems int) (stop func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	screen := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	j.screen = screen
	j.bar = screen.AddBar(0,
		mpb.PrependDecorators(decor.CurrentNoUnit("%d systems")),
		mpb.AppendDecorators(decor.Percentage(decor.WCSyncSpaceR), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	j.bar.SetTotal(int64(systems), false)
	return sync.OnceFunc(func() {
		j.bar.Abort(true)
		screen.Wait()
	})
}

// AddProgress counts systems that are done. The solver reports those that it integrates.
func (j *Job) AddProgress(finished int) {
	if j.bar != nil {
		j.bar.IncrBy(finished)
	}
}
