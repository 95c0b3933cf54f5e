//go:build linux && (amd64 || arm64)

package cudatest

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/exp4/exp4/internal/cuda"
)

var (
	//go:embed emulator/builtins.h
	builtins string
	//go:embed emulator/runtime.h
	runtimeHeader string
	//go:embed emulator/runtime.cpp
	runtimeSource string
)

var compilerVersion = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("g++", "--version").Output()
})

// building lets parallel tests of one source wait for a single build of it.
var building sync.Mutex

func buildOptions(main string) []string {
	return []string{
		"-O1", "-std=c++17", "-shared", "-fPIC", "-ffp-contract=off", "-fno-math-errno",
		// Each loaded copy keeps to its own symbols, and has them all.
		"-fno-gnu-unique", "-fno-semantic-interposition", "-Wl,-Bsymbolic", "-Wl,-z,defs",
		// A frame too large for a fiber's stack meets the guard page.
		"-fstack-clash-protection",
		fmt.Sprintf("-DPOISON=%#xull", uint64(poison)),
		fmt.Sprintf("-DGUARD_BYTES=%d", guardBytes),
		fmt.Sprintf("-DSHARED_BYTES=%d", sharedPerBlock),
		"-I.", "-o", "emulator/kernel.so", "emulator/runtime.cpp", "-x", "c++", main,
	}
}

// externVariable starts what NVRTC takes for a definition, and g++ for a mere
// declaration. Without extern "C", g++ defines a global variable by the same name.
var externVariable = regexp.MustCompile(`extern +"C" +(__device__|__constant__)`)

// withEmulator returns a source whose main file is src behind the built-ins.
func withEmulator(src cuda.Source) cuda.Source {
	whole := cuda.Source{Main: "emulator/main.cpp", Files: map[string]string{
		"emulator/builtins.h": builtins, "emulator/runtime.h": runtimeHeader, "emulator/runtime.cpp": runtimeSource,
	}}
	for name, text := range src.Files {
		whole.Files[name] = externVariable.ReplaceAllString(text, "$1")
	}
	whole.Files[whole.Main] = fmt.Sprintf("#include \"builtins.h\"\n#include \"../%s\"\n", src.Main)
	return whole
}

// build returns src as a shared library. Libraries are kept in the kernel cache,
// or else in the fallback folder.
func build(src cuda.Source, fallback string) ([]byte, error) {
	src = withEmulator(src)
	version, err := compilerVersion()
	if err != nil {
		return nil, err
	}
	cache := fallback
	if dir, err := cuda.CacheDir(); err == nil && os.MkdirAll(filepath.Join(dir, "emulated"), 0o777) == nil {
		cache = filepath.Join(dir, "emulated")
	}
	options := buildOptions(src.Main)
	path := filepath.Join(cache, src.Key(string(version), options)+".so")
	building.Lock()
	defer building.Unlock()
	if _, err := os.Stat(path); err != nil {
		if err := compile(src, options, path); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(path)
}

func compile(src cuda.Source, options []string, path string) (err error) {
	dir, err := os.MkdirTemp(filepath.Dir(path), "build")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for name, text := range src.Files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	command := exec.Command("g++", options...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("g++: %w\n%s", err, output)
	}
	return os.Rename(filepath.Join(dir, "emulator", "kernel.so"), path)
}
