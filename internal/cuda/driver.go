// Package cuda is the small part of the CUDA driver and of NVRTC that the GPU
// back end needs. Every call is checked, and may come from any goroutine. None changes
// its thread's current context, or uses the legacy default stream.
package cuda

// Pointer is an address in device memory.
type Pointer uint64

// Properties describes a device and its limits.
type Properties struct {
	Name            string
	Major, Minor    int // compute capability
	Multiprocessors int
	TotalMemory     int
	// SharedPerBlock is the most shared memory that a block can opt in to.
	SharedPerBlock          int
	SharedPerMultiprocessor int
}

// Source is a program: Files[Main], which includes the other Files by name.
type Source struct {
	Main  string
	Files map[string]string
}

// Device is one open GPU. Copies and launches return when they are done; those of
// different goroutines and kernels overlap.
type Device interface {
	Properties() Properties
	FreeMemory() (int, error)
	Alloc(bytes int) (Pointer, error)
	Free(Pointer) error
	Upload(dst Pointer, src []byte) error
	Download(dst []byte, src Pointer) error
	// Load compiles the source for this device, or takes it from the disk cache.
	Load(Source) (Module, error)
	// Close releases the device with all its memory and modules.
	Close() error
}

// Module is a loaded program.
type Module interface {
	// Symbol finds an extern "C" __device__ or __constant__ variable.
	Symbol(name string) (address Pointer, bytes int, err error)
	// Kernel finds an extern "C" __global__ function without parameters, to be
	// launched with the given block size and dynamic shared memory.
	Kernel(name string, threads, sharedBytes int) (Kernel, error)
}

// Kernel takes its arguments from the module's symbols.
type Kernel interface {
	// BlocksPerMultiprocessor is how many blocks can be resident at once.
	BlocksPerMultiprocessor() (int, error)
	// Run launches the blocks and waits for them.
	Run(blocks int) error
}
