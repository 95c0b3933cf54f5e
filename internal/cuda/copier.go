package cuda

import (
	"iter"
	"unsafe"
)

// copier serves one goroutine at a time. It has a stream to itself, so that copies overlap.
type copier struct {
	*device
	stream handle
	locked []byte // room for two pieces, once it has had any
}

// pool names the copiers that serve one kind of copy. Locking memory takes milliseconds, and with the
// kinds apart, no copy has to lock more because another has borrowed the rooms that it left.
type pool int

const (
	shortCopies pool = iota
	longUploads
	longDownloads
	pools
)

func (d *device) borrowCopier(p pool) (*copier, error) {
	d.copying.Lock()
	defer d.copying.Unlock()
	idle := d.idleCopiers[p]
	if len(idle) == 0 {
		stream, err := d.newStream()
		return &copier{device: d, stream: stream}, err
	}
	d.idleCopiers[p] = idle[1:]
	return idle[0], nil
}

func (d *device) withCopier(p pool, work func(*copier) error) error {
	return d.share(func() error {
		c, err := d.borrowCopier(p)
		if err != nil {
			return err
		}
		defer func() {
			d.copying.Lock()
			defer d.copying.Unlock()
			d.idleCopiers[p] = append(d.idleCopiers[p], c)
		}()
		return work(c)
	})
}

// lockMemory reports whether the copier has its room. The host may have none to lock.
func (c *copier) lockMemory() bool {
	if first := (*byte)(nil); c.locked == nil && c.memAllocHost(&first, 2*pieceBytes) == 0 {
		c.locked = unsafe.Slice(first, 2*pieceBytes)
	}
	return c.locked != nil
}

func (c *copier) startUpload(dst Pointer, src []byte) error {
	return c.check("cuMemcpyHtoDAsync", c.memcpyHtoDAsync(dst, src, len(src), c.stream))
}

func (c *copier) startDownload(src Pointer, dst []byte) error {
	return c.check("cuMemcpyDtoHAsync", c.memcpyDtoHAsync(dst, src, len(dst), c.stream))
}

func (c *copier) wait() error {
	return c.check("cuStreamSynchronize after a copy", c.streamSynchronize(c.stream))
}

// copyDirectly leaves the host's memory to the driver.
func (c *copier) copyDirectly(pieces iter.Seq[Span], start func(*copier, Pointer, []byte) error) error {
	for piece := range pieces {
		if err := start(c, piece.Address, piece.Host); err != nil {
			return err
		}
		if err := c.wait(); err != nil {
			return err
		}
	}
	return nil
}

// uploadStaged fills one half of the copier's room while the bus empties the other.
func (c *copier) uploadStaged(pieces iter.Seq[Span]) error {
	room, other, busy := c.locked[:pieceBytes], c.locked[pieceBytes:], false
	catchUp := func() error {
		if !busy {
			return nil
		}
		return c.wait()
	}
	for piece := range pieces {
		staged := room[:copy(room, piece.Host)]
		if err := catchUp(); err != nil {
			return err
		}
		if err := c.startUpload(piece.Address, staged); err != nil {
			return err
		}
		room, other, busy = other, room, true
	}
	return catchUp()
}

// downloadStaged empties one half of the copier's room while the bus fills the other.
func (c *copier) downloadStaged(pieces iter.Seq[Span]) error {
	room, other := c.locked[:pieceBytes], c.locked[pieceBytes:]
	var arrived Span // its bytes are in the other half
	for piece := range pieces {
		if err := c.startDownload(piece.Address, room[:len(piece.Host)]); err != nil {
			return err
		}
		copy(arrived.Host, other)
		if err := c.wait(); err != nil {
			return err
		}
		room, other, arrived = other, room, piece
	}
	copy(arrived.Host, other)
	return nil
}
