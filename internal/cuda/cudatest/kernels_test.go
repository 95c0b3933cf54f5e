package cudatest

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cuda"
)

var (
	//go:embed testdata/kernels.cu
	kernelsText string
	//go:embed testdata/team.cuh
	teamText string

	source = cuda.Source{Main: "kernels.cu", Files: map[string]string{"kernels.cu": kernelsText, "team.cuh": teamText}}
)

// rig is the test kernels, loaded on a device.
type rig struct {
	*testing.T
	device cuda.Device
	module cuda.Module
}

type launch struct {
	kernel                            string
	blocks, threads, shared, argument int
}

func load(t *testing.T, d cuda.Device) rig {
	t.Helper()
	module, err := d.Load(source)
	chemtest.Must(t, err)
	return rig{t, d, module}
}

func (r rig) must(err error) {
	r.Helper()
	chemtest.Must(r, err)
}

func (r rig) refuses(err error, cause string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		r.Errorf("got the error %v, want one with %q", err, cause)
	}
}

func (r rig) set(symbol string, value uint64) {
	r.Helper()
	address, _, err := r.module.Symbol(symbol)
	r.must(err)
	r.must(r.device.Upload(address, binary.LittleEndian.AppendUint64(nil, value)))
}

func (r rig) download(values any, address cuda.Pointer, size int) {
	r.Helper()
	data := make([]byte, size)
	r.must(r.device.Download(data, address))
	r.must(binary.Read(bytes.NewReader(data), binary.LittleEndian, values))
}

// run returns the number that each thread gave, and their live allocation.
func (r rig) run(l launch) ([]float64, cuda.Pointer, error) {
	r.Helper()
	values := make([]float64, l.blocks*l.threads)
	output, err := r.device.Alloc(8 * len(values))
	r.must(err)
	r.set("output", uint64(output))
	r.set("argument", uint64(l.argument))
	kernel, err := r.module.Kernel(l.kernel, l.threads, l.shared)
	r.must(err)
	if resident, err := kernel.BlocksPerMultiprocessor(); resident < 1 || err != nil {
		r.Fatalf("%d resident blocks, error %v", resident, err)
	}
	err = kernel.Run(l.blocks)
	r.download(values, output, 8*len(values))
	return values, output, err
}

func (r rig) expect(l launch, want func(block, thread int) int) {
	r.Helper()
	values, output, err := r.run(l)
	r.must(err)
	for i, got := range values {
		if want := want(i/l.threads, i%l.threads); got != float64(want) {
			r.Errorf("%+v: thread %d gave %v, want %v", l, i, got, want)
			break
		}
	}
	r.must(r.device.Free(output))
}

// onEachDevice holds the emulator to what a real GPU does, where there is one.
func onEachDevice(t *testing.T, test func(rig)) {
	t.Run("emulated", func(t *testing.T) { test(load(t, Open(t, 1<<20))) })
	t.Run("real", func(t *testing.T) { test(load(t, OpenGPU(t))) })
}

func TestBarriersAndShuffles(t *testing.T) {
	onEachDevice(t, func(r rig) {
		for _, n := range []int{32, 64, 96, 256} {
			r.expect(launch{"sum", 3, n, 64, 0}, func(block, _ int) int { return 3 * (n*(n-1)/2 + n*block) })
		}
		r.expect(launch{"shuffle_integers", 2, 64, 0, 0}, func(_, i int) int { return i/32*32 + (i+1)%32 - 1000*(i/8*8+3) })
		for threads, live := range map[int]int{1: 1, 7: 7, 33: 33, 100: 45} {
			r.expect(launch{"reverse", 2, threads, 8 * live, live}, func(_, i int) int { return max(live-1-i, -1) })
		}
	})
}

func TestArithmetic(t *testing.T) {
	onEachDevice(t, func(r rig) {
		r.expect(launch{"arithmetic", 1, 9, 0, 4}, func(int, int) int { return 2 + 100 + 1000 - 15 })
	})
}

func TestAllOfSharedMemory(t *testing.T) {
	onEachDevice(t, func(r rig) {
		limit := r.device.Properties().SharedPerBlock
		r.expect(launch{"use_shared", 2, 1, limit, limit/8 - 1}, func(int, int) int { return 7 })
		_, err := r.module.Kernel("use_shared", 1, limit+1)
		r.refuses(err, "shared memory")
	})
}

func TestAtomicsOnFreshSymbols(t *testing.T) {
	onEachDevice(t, func(first rig) {
		for _, r := range []rig{first, load(first.T, first.device)} {
			r.expect(launch{"count", 3, 50, 0, 0}, func(block, i int) int { return 50*block + i })
			address, size, err := r.module.Symbol("totals")
			r.must(err)
			totals := make([]uint64, size/8)
			r.download(totals, address, size)
			if want := []uint64{150 << 33, 149 << 33}; !slices.Equal(totals, want) {
				r.Errorf("totals are %v, want %v", totals, want)
			}
		}
	})
}

func TestMisuseIsAnError(t *testing.T) {
	onEachDevice(t, func(r rig) {
		_, _, err := r.module.Symbol("absent")
		r.refuses(err, "absent")
		_, err = r.module.Kernel("tickets", 1, 0)
		r.refuses(err, "tickets")
		_, err = r.device.Alloc(2 * r.device.Properties().TotalMemory)
		r.refuses(err, "bytes")
		_, err = r.device.Load(cuda.Source{Main: "bad.cu", Files: map[string]string{"bad.cu": "int x = undeclared;"}})
		r.refuses(err, "undeclared")
		r.must(r.device.Close())
		_, err = r.device.FreeMemory()
		r.refuses(err, "closed")
	})
}

func TestKernelsCompileWithNVRTC(t *testing.T) {
	archs, err := cuda.Architectures()
	Need(t, "NVRTC", err)
	image, err := cuda.Compile(source, archs[len(archs)/2]/10, archs[len(archs)/2]%10)
	if err != nil || !bytes.Contains(image, []byte(".text.shuffle_integers")) {
		t.Errorf("no kernel in %d bytes, error %v", len(image), err)
	}
}
