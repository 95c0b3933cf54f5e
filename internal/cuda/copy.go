package cuda

import (
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/exp4/exp4/internal/engine"
)

// The driver moves pageable memory on one core, at a fraction of the bus's rate. So a long copy
// goes in pieces, through the page-locked memory of several copiers.
const pieceBytes = 2 << 20

// Results, such as samples, can be many times as long as their input.
var (
	toDevice = direction{longUploads, 8, (*copier).startUpload, (*copier).uploadStaged}
	toHost   = direction{longDownloads, 16, (*copier).startDownload, (*copier).downloadStaged}
)

// direction has the two ways to copy to the device, or from it.
type direction struct {
	pool       pool
	maxCopiers int
	start      func(c *copier, address Pointer, host []byte) error
	staged     func(c *copier, pieces iter.Seq[Span]) error
}

func cut(spans []Span) (pieces []Span, bytes int) {
	for _, s := range spans {
		for start := 0; start < len(s.Host); start += pieceBytes {
			pieces = append(pieces, Span{s.Address + Pointer(start), s.Host[start:min(start+pieceBytes, len(s.Host))]})
		}
		bytes += len(s.Host)
	}
	return pieces, bytes
}

// shared gives each piece once, to whichever goroutine asks first.
func shared(pieces []Span) iter.Seq[Span] {
	var taken atomic.Int64
	return func(yield func(Span) bool) {
		for {
			if i := int(taken.Add(1)) - 1; i >= len(pieces) || !yield(pieces[i]) {
				return
			}
		}
	}
}

func (d *device) transfer(spans []Span, way direction) error {
	pieces, bytes := cut(spans)
	if bytes == 0 {
		return nil
	}
	var pinner runtime.Pinner // the driver may use the memory after its call has returned
	defer pinner.Unpin()
	for _, piece := range pieces {
		pinner.Pin(&piece.Host[0])
	}
	left := shared(pieces)
	directly := func(c *copier) error { return c.copyDirectly(left, way.start) }
	if bytes <= pieceBytes {
		return d.withCopier(shortCopies, directly)
	}
	return engine.InParallel(min(way.maxCopiers, runtime.GOMAXPROCS(0), bytes/pieceBytes), func(int) error {
		return d.withCopier(way.pool, func(c *copier) error {
			if !c.lockMemory() {
				return directly(c)
			}
			return way.staged(c, left)
		})
	})
}

func (d *device) UploadAll(spans []Span) error   { return d.transfer(spans, toDevice) }
func (d *device) DownloadAll(spans []Span) error { return d.transfer(spans, toHost) }

func (d *device) Upload(dst Pointer, src []byte) error   { return d.UploadAll([]Span{{dst, src}}) }
func (d *device) Download(dst []byte, src Pointer) error { return d.DownloadAll([]Span{{src, dst}}) }
