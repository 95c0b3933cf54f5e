package cuda_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/cuda/cudatest"
)

func program(factor string) cuda.Source {
	return cuda.Source{Main: "twice.cu", Files: map[string]string{
		"twice.cu":   "#include \"factor.cuh\"\n__device__ double x;\nextern \"C\" __global__ void twice() { x *= factor(); }",
		"factor.cuh": "double factor() { return " + factor + "; }",
	}}
}

func compiled() []byte { return must(cuda.Compile(program("2"), 9, 0)) }

// emptyCache needs NVRTC, and gives the test a kernel cache of its own.
func emptyCache(t *testing.T) string {
	t.Helper()
	_, err := cuda.Architectures()
	cudatest.Need(t, "NVRTC", err)
	dir := filepath.Join(t.TempDir(), "cache")
	t.Setenv("EXP4_CACHE", dir)
	t.Setenv("EXP4_LINEINFO", "")
	return dir
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func fails(t *testing.T, err error, causes ...string) {
	t.Helper()
	for _, cause := range causes {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got the error %v, want one with %q", err, cause)
		}
	}
}

func TestCompileErrorsNameTheirCause(t *testing.T) {
	emptyCache(t)
	_, err := cuda.Compile(program("undeclared"), 9, 0)
	fails(t, err, "nvrtcCompileProgram: NVRTC_ERROR_COMPILATION (6)", "factor.cuh(1)", "undeclared")
	_, err = cuda.Compile(program("2"), 2, 0)
	fails(t, err, "too new for compute capability 2.0")
	_, err = cuda.Compile(program("2"), 99, 0)
	fails(t, err, "too old for compute capability 99.0")
	if archs := must(cuda.Architectures()); !slices.IsSorted(archs) || !slices.Contains(archs, 90) {
		t.Errorf("the architectures are %v", archs)
	}
}

func TestCacheTellsProgramsApart(t *testing.T) {
	emptyCache(t)
	images := map[string]bool{}
	add := func(src cuda.Source, major int) { images[string(must(cuda.Compile(src, major, 0)))] = true }
	add(program("2"), 9)
	add(program("3"), 9)
	add(program("2"), 8)
	t.Setenv("EXP4_LINEINFO", "1")
	add(program("2"), 9)
	if len(images) != 4 {
		t.Errorf("4 programs gave %d images", len(images))
	}
}

func TestCacheIsReadAndRepaired(t *testing.T) {
	dir := emptyCache(t)
	image := compiled()
	files := must(os.ReadDir(dir))
	if len(files) != 1 || !bytes.HasPrefix(image, []byte("\x7fELF")) {
		t.Fatalf("the cache holds %v, and the image starts with %.4q", files, image)
	}
	path := filepath.Join(dir, files[0].Name())
	intact, written := must(os.ReadFile(path)), must(os.Stat(path))
	if !bytes.Equal(compiled(), image) || !os.SameFile(written, must(os.Stat(path))) {
		t.Error("the second call did not use the entry")
	}
	flipped := bytes.Clone(intact)
	flipped[len(flipped)/2] ^= 1
	for _, damaged := range [][]byte{nil, intact[:len(intact)/2], flipped} {
		succeeds(t, os.WriteFile(path, damaged, 0o666))
		if !bytes.Equal(compiled(), image) || !bytes.Equal(must(os.ReadFile(path)), intact) {
			t.Errorf("a damaged entry of %d bytes was not replaced", len(damaged))
		}
	}
}

func TestUnwritableCacheIsNoError(t *testing.T) {
	succeeds(t, os.WriteFile(emptyCache(t), []byte("a file in the folder's place"), 0o666))
	if len(compiled()) == 0 {
		t.Error("the image is empty")
	}
}
