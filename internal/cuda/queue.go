package cuda

import (
	"cmp"
	"runtime"
	"slices"
)

// queue is a stream of the program's. The driver is given only copies of the host's memory,
// since cgo refuses bytes that lie in a struct with pointers.
type queue struct {
	*device
	stream handle
	busy   bool
	// held keeps those copies in place until the stream has caught up.
	held runtime.Pinner
}

// OnStream makes the context current once for all the work. It holds no lock, since the work may allocate and load.
func (d *device) OnStream(stream uintptr, work func(Queue) error) error {
	d.mutex.RLock()
	closed := d.context == 0
	d.mutex.RUnlock()
	if closed {
		return errClosed
	}
	return d.inContext(func() (err error) {
		q := &queue{device: d, stream: handle(stream)}
		defer func() {
			if q.busy {
				err = cmp.Or(err, q.Wait())
			}
		}()
		return work(q)
	})
}

func (q *queue) Upload(dst Pointer, src []byte) error {
	return q.check("cuMemcpyHtoDAsync", q.memcpyHtoDAsync(dst, q.hold(src), len(src), q.stream))
}

func (q *queue) Download(dst []byte, src Pointer) error {
	held := q.hold(dst)
	err := cmp.Or(q.check("cuMemcpyDtoHAsync", q.memcpyDtoHAsync(held, src, len(held), q.stream)), q.Wait())
	copy(dst, held)
	return err
}

func (q *queue) hold(host []byte) []byte {
	held := slices.Clone(host)
	q.held.Pin(&held[0])
	q.busy = true
	return held
}

func (q *queue) Run(k Kernel, blocks int) error {
	q.busy = true
	return k.(*kernel).launch(q.stream, blocks)
}

func (q *queue) Wait() error {
	q.busy = false
	defer q.held.Unpin()
	return q.check("cuStreamSynchronize", q.streamSynchronize(q.stream))
}
