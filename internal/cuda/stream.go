package cuda

import "runtime"

// newStream makes a stream that neither waits for the legacy default stream nor holds it up.
func (d *device) newStream() (stream handle, err error) {
	if err := d.check("cuStreamCreate", d.streamCreate(&stream, streamNonBlocking)); err != nil {
		return 0, err
	}
	d.streams = append(d.streams, stream)
	return stream, nil
}

// borrowStream gives each copy in flight a stream to itself, so that copies overlap.
func (d *device) borrowStream() (handle, error) {
	d.copying.Lock()
	defer d.copying.Unlock()
	last := len(d.idleStreams) - 1
	if last < 0 {
		return d.newStream()
	}
	stream := d.idleStreams[last]
	d.idleStreams = d.idleStreams[:last]
	return stream, nil
}

func (d *device) returnStream(stream handle) {
	d.copying.Lock()
	defer d.copying.Unlock()
	d.idleStreams = append(d.idleStreams, stream)
}

// transfer starts a copy to or from some host memory, and waits for it.
func (d *device) transfer(call string, host []byte, start func(stream handle) result) error {
	if len(host) == 0 {
		return nil
	}
	var pinner runtime.Pinner // the driver may use the memory after start has returned
	pinner.Pin(&host[0])
	defer pinner.Unpin()
	return d.share(func() error {
		stream, err := d.borrowStream()
		if err != nil {
			return err
		}
		defer d.returnStream(stream)
		if err := d.check(call, start(stream)); err != nil {
			return err
		}
		return d.check("cuStreamSynchronize after "+call, d.streamSynchronize(stream))
	})
}

func (d *device) Upload(dst Pointer, src []byte) error {
	return d.transfer("cuMemcpyHtoDAsync", src, func(stream handle) result { return d.memcpyHtoDAsync(dst, src, len(src), stream) })
}

func (d *device) Download(dst []byte, src Pointer) error {
	return d.transfer("cuMemcpyDtoHAsync", dst, func(stream handle) result { return d.memcpyDtoHAsync(dst, src, len(dst), stream) })
}
