//go:build linux && (amd64 || arm64)

package cuda_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/cuda/cudatest"
)

// withFakeDriver runs test in a new process, since a process loads its driver
// once. There, testdata/driver.cpp is the driver and settings are in the environment.
func withFakeDriver(t *testing.T, test func(), settings ...string) {
	t.Helper()
	if os.Getenv("FAKE_DRIVER") != "" {
		test()
		return
	}
	dir := filepath.Dir(emptyCache(t))
	_, err := exec.LookPath("g++")
	cudatest.Need(t, "g++", err)
	run := func(command *exec.Cmd) []byte {
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return output
	}
	run(exec.Command("g++", "-shared", "-fPIC", "-o", filepath.Join(dir, "libcuda.so.1"), "testdata/driver.cpp"))
	child := exec.Command(must(os.Executable()), "-test.v", "-test.run=^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$")
	child.Env = append(os.Environ(), "FAKE_DRIVER=1", "LD_LIBRARY_PATH="+strings.TrimSuffix(dir+":"+os.Getenv("LD_LIBRARY_PATH"), ":"))
	child.Env = append(child.Env, settings...)
	if output := run(child); !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("the test did not run:\n%s", output)
	}
}

func TestMemoryFromManyGoroutines(t *testing.T) {
	withFakeDriver(t, func() {
		d := must(cuda.Open(0))
		want := cuda.Properties{
			Name: "Fake H100", Major: 9, Multiprocessors: 132, TotalMemory: 80 << 30,
			SharedPerBlock: 227 << 10, SharedPerMultiprocessor: 228 << 10,
		}
		if free := must(d.FreeMemory()); d.Properties() != want || free != 40<<30 {
			t.Errorf("got %+v with %d bytes free", d.Properties(), free)
		}
		var group sync.WaitGroup
		for size := range 50 {
			group.Go(func() {
				address := must(d.Alloc(size))
				sent, received := bytes.Repeat([]byte{byte(size)}, size), make([]byte, size)
				succeeds(t, d.Upload(address, sent))
				succeeds(t, d.Download(received, address))
				if !bytes.Equal(sent, received) {
					t.Errorf("sent %v and received %v", sent, received)
				}
				if size%2 == 0 {
					succeeds(t, d.Free(address))
				}
			})
		}
		group.Wait()
		_, err := d.Alloc(81 << 30)
		fails(t, err, "86973087744 bytes", "cuMemAlloc: CUDA_ERROR_FAKE (2)")
		succeeds(t, d.Close()) // the driver refuses to release a context that holds anything
		succeeds(t, d.Close())
		_, err = d.Alloc(1)
		fails(t, err, "closed")
	})
}

func TestLaunches(t *testing.T) {
	withFakeDriver(t, func() {
		d := must(cuda.Open(0))
		module := must(d.Load(program("2")))
		large := must(module.Kernel("twice", 64, 100<<10))
		must(module.Kernel("twice", 64, 50<<10)) // must not lower the limit again
		succeeds(t, large.Run(70000))
		address, size, err := module.Symbol("last_launch")
		succeeds(t, err)
		got := make([]byte, size)
		succeeds(t, d.Download(got, address))
		if want := must(binary.Append(nil, binary.LittleEndian, []uint32{70000, 64, 100 << 10})); !bytes.Equal(got, want) {
			t.Errorf("the driver saw the launch %v, want %v", got, want)
		}
		if blocks := must(large.BlocksPerMultiprocessor()); blocks != 2 {
			t.Errorf("%d blocks are resident, want 2", blocks)
		}
		fails(t, large.Run(0), "0 blocks")
		fails(t, large.Run(13), "cuStreamSynchronize after twice", "(700)")
		_, err = module.Kernel("absent", 64, 0)
		fails(t, err, "cuModuleGetFunction of absent", "(500)")
		succeeds(t, d.Close())
	})
}

type refusal struct {
	setting string
	ordinal int
	cause   string
}

func testRefusals(t *testing.T, refusals ...refusal) {
	for _, r := range refusals {
		t.Run(r.setting, func(t *testing.T) {
			withFakeDriver(t, func() {
				_, err := cuda.Open(r.ordinal)
				fails(t, err, r.cause)
			}, r.setting)
		})
	}
}

func TestOpenSaysWhyNot(t *testing.T) {
	testRefusals(t,
		refusal{"FAKE_INIT=0", 1, "there is no GPU 1"},
		refusal{"FAKE_VERSION=11080", 0, "too new for the NVIDIA driver, which runs CUDA 11.8 at most: update the driver, or install NVRTC 11"},
		refusal{"FAKE_MAJOR=2", 0, "too new for compute capability 2.0"},
		refusal{"FAKE_MAJOR=99", 0, "too old for compute capability 99.0"},
	)
}
