//go:build linux && (amd64 || arm64)

package cuda_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/cuda/cudatest"
)

func run(t *testing.T, command *exec.Cmd) []byte {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return output
}

func buildLibrary(t *testing.T, path string, arguments ...string) {
	t.Helper()
	_, err := exec.LookPath("g++")
	cudatest.Need(t, "g++", err)
	succeeds(t, os.MkdirAll(filepath.Dir(path), 0o777))
	run(t, exec.Command("g++", append([]string{"-shared", "-fPIC", "-o", path, "-Wl,-soname," + filepath.Base(path)}, arguments...)...))
}

// withFakeDriver runs test in a new process, since a process loads its driver
// once. There, testdata/driver.cpp is the driver and settings are in the environment.
func withFakeDriver(t *testing.T, test func(), settings ...string) {
	t.Helper()
	if os.Getenv("FAKE_DRIVER") != "" {
		test()
		return
	}
	dir := filepath.Dir(emptyCache(t))
	buildLibrary(t, filepath.Join(dir, "libcuda.so.1"), "testdata/driver.cpp")
	child := exec.Command(must(os.Executable()), "-test.v", "-test.run=^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$")
	child.Env = append(os.Environ(), "FAKE_DRIVER=1", "LD_LIBRARY_PATH="+strings.TrimSuffix(dir+":"+os.Getenv("LD_LIBRARY_PATH"), ":"))
	child.Env = append(child.Env, settings...)
	if output := run(t, child); !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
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

func TestLongCopiesArriveWhole(t *testing.T) {
	for _, setting := range []string{"FAKE_LOCKS=1", "FAKE_LOCKS=0"} {
		t.Run(setting, func(t *testing.T) { copyInPieces(t, setting) })
	}
}

func copyInPieces(t *testing.T, setting string) {
	withFakeDriver(t, func() {
		d := must(cuda.Open(0))
		var group sync.WaitGroup
		for _, size := range []int{cuda.PieceBytes, cuda.PieceBytes + 1, 3 * cuda.PieceBytes, 21*cuda.PieceBytes - 1} {
			address := must(d.Alloc(size))
			group.Go(func() {
				sent, received := make([]byte, size), make([]byte, size+1)
				must(rand.NewChaCha8([32]byte{byte(size)}).Read(sent))
				succeeds(t, d.Upload(address, sent))
				succeeds(t, d.Download(received[:size], address))
				if !bytes.Equal(sent, received[:size]) || received[size] != 0 {
					t.Errorf("%d bytes came back changed", size)
				}
			})
		}
		group.Wait()
		copyScattered(t, d)
		untouched := make([]byte, cuda.PieceBytes+1)
		if fails(t, d.Download(untouched, 0), "cuMemcpyDtoHAsync"); slices.Max(untouched) != 0 {
			t.Error("a copy that failed left bytes of an earlier one")
		}
		succeeds(t, d.Close())
	}, setting)
}

// copyScattered sends one run of bytes as spans, of which some are empty and some are longer than a piece.
func copyScattered(t *testing.T, d cuda.Device) {
	for _, unit := range []int{1, cuda.PieceBytes/3 + 1} {
		sent, received := make([]byte, 30*unit), make([]byte, 30*unit)
		must(rand.NewChaCha8([32]byte{}).Read(sent))
		address := must(d.Alloc(len(sent)))
		spansOf := func(host []byte, cuts ...int) (spans []cuda.Span) {
			for i, end := range cuts[1:] {
				spans = append(spans, cuda.Span{Address: address + cuda.Pointer(cuts[i]*unit), Host: host[cuts[i]*unit : end*unit]})
			}
			return spans
		}
		succeeds(t, d.UploadAll(spansOf(sent, 0, 1, 1, 17, 19, 30)))
		succeeds(t, d.DownloadAll(spansOf(received, 0, 0, 13, 14, 29, 30)))
		if !bytes.Equal(sent, received) {
			t.Errorf("%d bytes in spans came back changed", len(sent))
		}
	}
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

// The driver has one piece of work in flight at a time, so this also shows that OnStream waits.
func TestAProgramsStreamCopiesAnyMemory(t *testing.T) {
	withFakeDriver(t, func() {
		d := must(cuda.Open(0))
		stream, address := must(cuda.NewStream(d)), must(d.Alloc(2))
		got := &struct {
			bytes   [2]byte
			pointer *int // which cgo would refuse to show the driver
		}{pointer: new(int)}
		succeeds(t, d.OnStream(stream, func(q cuda.Queue) error {
			sent := []byte{1, 2}
			defer clear(sent)
			return q.Upload(address, sent)
		}))
		succeeds(t, d.OnStream(stream, func(q cuda.Queue) error { return q.Download(got.bytes[:], address) }))
		if got.bytes != [2]byte{1, 2} {
			t.Errorf("received %v", got.bytes)
		}
		succeeds(t, d.Close())
		fails(t, d.OnStream(stream, cuda.Queue.Wait), "closed")
	})
}

func TestTheCallersContextStaysCurrent(t *testing.T) {
	withFakeDriver(t, func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		useDevice := func() {
			d := must(cuda.Open(0))
			address := must(d.Alloc(1))
			succeeds(t, d.Upload(address, []byte{1}))
			kernel := must(must(d.Load(program("2"))).Kernel("twice", 64, 0))
			succeeds(t, kernel.Run(1))
			fails(t, kernel.Run(13), "(700)")
			succeeds(t, d.Download([]byte{0}, address))
			succeeds(t, d.Close())
		}
		useDevice()
		const callers = 0xc0ffee0
		succeeds(t, cuda.PushContext(callers))
		useDevice()
		if context := must(cuda.PopContext()); context != callers {
			t.Errorf("the current context is %#x, not the caller's", context)
		}
		if context, err := cuda.PopContext(); err == nil {
			t.Errorf("a thread that had no context was left with %#x", context)
		}
	})
}

func TestCachedKernelThatDoesNotLoadIsCompiledAfresh(t *testing.T) {
	withFakeDriver(t, func() {
		compiled()
		dir := must(cuda.CacheDir())
		path := filepath.Join(dir, must(os.ReadDir(dir))[0].Name())
		intact, foreign := must(os.ReadFile(path)), make([]byte, 100)
		sum := sha256.Sum256(foreign)
		succeeds(t, os.WriteFile(path, slices.Concat(foreign, sum[:]), 0o666))
		d := must(cuda.Open(0))
		must(d.Load(program("2")))
		if !bytes.Equal(must(os.ReadFile(path)), intact) {
			t.Error("the entry was not replaced")
		}
		succeeds(t, d.Close())
	})
}

func TestCacheFollowsTheUmask(t *testing.T) {
	for _, mask := range []int{0o002, 0o077} {
		dir := emptyCache(t)
		before := syscall.Umask(mask)
		compiled()
		syscall.Umask(before)
		folder, file := must(os.Stat(dir)).Mode().Perm(), must(must(os.ReadDir(dir))[0].Info()).Mode().Perm()
		if int(folder) != 0o777&^mask || int(file) != 0o666&^mask {
			t.Errorf("with the umask %03o the folder is %v and the file %v", mask, folder, file)
		}
	}
}

// openFails expects an error from Open, with a setting in the environment.
func openFails(t *testing.T, setting string, ordinal int, cause string) {
	t.Run(setting, func(t *testing.T) {
		withFakeDriver(t, func() {
			_, err := cuda.Open(ordinal)
			fails(t, err, cause)
		}, setting)
	})
}

func TestOpenSaysWhyNot(t *testing.T) {
	openFails(t, "FAKE_INIT=0", 1, "there is no GPU 1")
	openFails(t, "FAKE_VERSION=11080", 0, "too new for the NVIDIA driver, which runs CUDA 11.8 at most: update the driver, or install NVRTC 11")
	openFails(t, "FAKE_MAJOR=2", 0, "too new for compute capability 2.0")
	openFails(t, "FAKE_MAJOR=99", 0, "too old for compute capability 99.0")
}
