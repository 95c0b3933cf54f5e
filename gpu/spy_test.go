package gpu

import (
	"sync"

	"github.com/exp4/exp4/internal/cuda"
)

// spy is a device that records how it is used, and can pretend to be a smaller one.
type spy struct {
	cuda.Device
	noShared bool // it has too little shared memory for any solver
	plain    bool // it has no tensor cores for doubles
	free     int  // if positive, all the memory that it has
	// onLoad may change a source, or refuse it.
	onLoad   func(*cuda.Source) error
	onLaunch func()
	// onResults may hold up a download of results, or fail it.
	onResults func() error

	counting                         sync.Mutex
	module                           cuda.Module
	sharedBytes, allocated, launches int
}

func (s *spy) Properties() cuda.Properties {
	p := s.Device.Properties()
	if s.noShared {
		p.SharedPerBlock, p.SharedPerMultiprocessor = 1024, 2048
	}
	if s.plain {
		p.Major, p.Minor = 8, 6
	}
	return p
}

func (s *spy) FreeMemory() (int, error) {
	if s.free > 0 {
		return s.free - s.allocated, nil
	}
	return s.Device.FreeMemory()
}

// Alloc counts on the back end keeping one allocation at a time.
func (s *spy) Alloc(bytes int) (cuda.Pointer, error) {
	s.allocated = bytes
	return s.Device.Alloc(bytes)
}

func (s *spy) DownloadAll(spans []cuda.Span) error {
	if s.onResults != nil && len(spans) > 0 {
		if err := s.onResults(); err != nil {
			return err
		}
	}
	return s.Device.DownloadAll(spans)
}

func (s *spy) Load(src cuda.Source) (module cuda.Module, err error) {
	if s.onLoad != nil {
		if err := s.onLoad(&src); err != nil {
			return nil, err
		}
	}
	s.module, err = s.Device.Load(src)
	return spiedModule{s.module, s}, err
}

type spiedModule struct {
	cuda.Module
	spy *spy
}

func (m spiedModule) Kernel(name string, threads, sharedBytes int) (cuda.Kernel, error) {
	m.spy.sharedBytes = sharedBytes
	k, err := m.Module.Kernel(name, threads, sharedBytes)
	return spiedKernel{k, m.spy}, err
}

type spiedKernel struct {
	cuda.Kernel
	spy *spy
}

func (k spiedKernel) Run(blocks int) error {
	k.spy.counting.Lock()
	k.spy.launches++
	k.spy.counting.Unlock()
	if k.spy.onLaunch != nil {
		k.spy.onLaunch()
	}
	return k.Kernel.Run(blocks)
}
