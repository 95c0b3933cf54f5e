package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
)

// ErrNoDriver marks a machine that is not set up for any GPU, as opposed to one whose GPU is unusable.
var ErrNoDriver = errors.New("no NVIDIA driver was found")

var startDriver = sync.OnceValues(func() (*driver, error) {
	d, err := openDriver()
	if err != nil {
		return nil, err
	}
	code := d.init(0)
	err = d.check("cuInit", code)
	switch code {
	case 0:
		return d, nil
	case resultNoDevice:
		return nil, fmt.Errorf("the NVIDIA driver finds no GPU, or CUDA_VISIBLE_DEVICES hides them all: %w", err)
	case resultStubLibrary:
		return nil, fmt.Errorf("libcuda.so.1 is the toolkit's stub, not an NVIDIA driver: %w", err)
	case resultDriverMismatch:
		return nil, fmt.Errorf("the NVIDIA driver's library and kernel module differ in version, as after an upgrade without a reboot: %w", err)
	}
	return nil, fmt.Errorf("the NVIDIA driver does not start: %w", err)
})

// Count returns the number of GPUs, or else why there is none.
func Count() (int, error) {
	d, err := startDriver()
	if err != nil {
		return 0, err
	}
	var count int32
	if err := d.check("cuDeviceGetCount", d.deviceGetCount(&count)); err != nil {
		return 0, err
	}
	if count == 0 {
		return 0, errors.New("the NVIDIA driver finds no GPU")
	}
	return int(count), nil
}

// Open returns the GPU with the given number, from 0. It fails unless an NVRTC
// that suits both the card and the driver is installed.
func Open(ordinal int) (Device, error) {
	count, err := Count()
	if err != nil {
		return nil, err
	}
	if ordinal < 0 || ordinal >= count {
		return nil, fmt.Errorf("there is no GPU %d: the NVIDIA driver finds %d, numbered from 0", ordinal, count)
	}
	d := &device{allocations: map[Pointer]bool{}}
	if d.driver, err = startDriver(); err != nil {
		return nil, err
	}
	if err := d.identify(ordinal); err != nil {
		return nil, err
	}
	if err := d.chooseCompiler(); err != nil {
		return nil, fmt.Errorf("%s: %w", d.properties.Name, err)
	}
	if err := d.check("cuDevicePrimaryCtxRetain", d.primaryCtxRetain(&d.context, d.id)); err != nil {
		return nil, fmt.Errorf("%s is full, busy or barred from computing: %w", d.properties.Name, err)
	}
	if _, d.properties.TotalMemory, err = d.memory(); err != nil {
		return nil, cmp.Or(err, d.Close())
	}
	return d, nil
}

// identify finds the properties that need no context.
func (d *device) identify(ordinal int) error {
	if err := d.check("cuDeviceGet", d.deviceGet(&d.id, int32(ordinal))); err != nil {
		return err
	}
	var name [256]byte
	if err := d.check("cuDeviceGetName", d.deviceGetName(name[:], int32(len(name)-1), d.id)); err != nil {
		return err
	}
	p := &d.properties
	p.Name, p.Ordinal = goString(&name[0]), ordinal
	for attribute, field := range map[int32]*int{
		deviceMajor:                   &p.Major,
		deviceMinor:                   &p.Minor,
		deviceMultiprocessors:         &p.Multiprocessors,
		deviceSharedPerBlockOptIn:     &p.SharedPerBlock,
		deviceSharedPerMultiprocessor: &p.SharedPerMultiprocessor,
	} {
		var value int32
		if err := d.check("cuDeviceGetAttribute", d.deviceGetAttribute(&value, attribute, d.id)); err != nil {
			return err
		}
		*field = int(value)
	}
	return nil
}

func (d *device) chooseCompiler() (err error) {
	var version int32 // 1000 major + 10 minor
	if err := d.check("cuDriverGetVersion", d.driverGetVersion(&version)); err != nil {
		return err
	}
	d.compiler, err = findCompiler(func(c *compiler) error {
		// A driver runs the machine code of every toolkit of its own major version.
		if c.major > version/1000 {
			return fmt.Errorf("%v is too new for the NVIDIA driver, which runs CUDA %d.%d at most: update the driver, or install NVRTC %[2]d",
				c, version/1000, version%1000/10)
		}
		return c.targets(d.properties.Major, d.properties.Minor)
	})
	return err
}
