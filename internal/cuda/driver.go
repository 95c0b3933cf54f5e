// Package cuda is the small part of the CUDA driver and of NVRTC that the GPU
// back end needs. Every call is checked, and may come from any goroutine. None changes
// its thread's current context, or uses the legacy default stream unless it is given that.
package cuda

// Pointer is an address in device memory.
type Pointer uint64

// Span is some of the host's memory, and the address of as many bytes on a device.
type Span struct {
	Address Pointer
	Host    []byte
}

// Properties describes a device and its limits.
type Properties struct {
	Name            string
	Ordinal         int // its number among the GPUs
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
	// UploadAll and DownloadAll make several copies, in any order and faster than one by one.
	UploadAll([]Span) error
	DownloadAll([]Span) error
	// OnStream lets work use a stream that the program made in the device's primary context, or a default
	// stream, and waits for what it has queued. The device must not be closed meanwhile.
	OnStream(stream uintptr, work func(Queue) error) error
	// Locate says whose memory each address is in. It may be another GPU's.
	Locate(...Pointer) ([]Allocation, error)
	// Load compiles the source for this device, or takes it from the disk cache.
	Load(Source) (Module, error)
	// Close releases the device with all its memory and modules.
	Close() error
}

// Queue puts work on a stream, after what is there already. It serves one goroutine, and its copies
// are small but not empty.
type Queue interface {
	// Upload does not wait. It has a copy of src when it returns.
	Upload(dst Pointer, src []byte) error
	// Run does not wait.
	Run(k Kernel, blocks int) error
	// Download waits for itself, and so for all before it.
	Download(dst []byte, src Pointer) error
	Wait() error
}

// OwnStreams is a Queue that does each piece of work at once, on the device's own streams.
type OwnStreams struct{ Device }

func (OwnStreams) Run(k Kernel, blocks int) error { return k.Run(blocks) }
func (OwnStreams) Wait() error                    { return nil }

// Allocation is the memory around an address.
type Allocation struct {
	// OnGPU is false for the host's memory, and for none. The other fields then mean nothing.
	OnGPU   bool
	Ordinal int
	// Foreign memory belongs to a context other than that of the device which was asked.
	Foreign bool
	// Mapped memory, such as a pool's, belongs to no context. Its End is that of a range of
	// addresses, and the program may have mapped the next range to go on from there.
	Mapped bool
	End    Pointer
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
