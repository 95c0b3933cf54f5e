//go:build linux && (amd64 || arm64)

package cudatest

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/ebitengine/purego"

	"github.com/exp4/exp4/internal/cuda"
)

// stackBytes is twice the local memory that a thread of a GPU can have.
const stackBytes = 1 << 20

type module struct {
	device   *device
	library  uintptr
	symbols  []elf.Symbol
	shared   []byte // with its guard zones
	runBlock func(function uintptr, block, blocks uint32, threads int32, mirror bool, stacks []byte, stackBytes int) string
}

type kernel struct {
	module   *module
	name     string
	function uintptr
	threads  int
	shared   guarded
}

func (d *device) Load(src cuda.Source) (cuda.Module, error) {
	image, err := build(src, d.dir)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	m := &module{device: d}
	if m.symbols, err = file.DynamicSymbols(); err != nil {
		return nil, err
	}
	return m, d.do(func() error { return m.open(image) })
}

// open loads a copy of the library, since one file has one set of variables.
func (m *module) open(image []byte) (err error) {
	d := m.device
	path := filepath.Join(d.dir, fmt.Sprintf("module%d.so", len(d.libraries)))
	if err := os.WriteFile(path, image, 0o666); err != nil {
		return err
	}
	if m.library, err = purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL); err != nil {
		return err
	}
	d.libraries = append(d.libraries, m.library)
	purego.RegisterLibFunc(&m.runBlock, m.library, "emulator_run_block")
	shared, err := purego.Dlsym(m.library, "shared_memory")
	if err != nil {
		return err
	}
	m.shared = memoryAt(shared-guardBytes, sharedPerBlock+2*guardBytes)
	return nil
}

// find returns the memory of a variable or function that the module defines.
func (m *module) find(name string, kind elf.SymType) ([]byte, error) {
	for _, s := range m.symbols {
		if s.Name == name && s.Section != elf.SHN_UNDEF && elf.ST_TYPE(s.Info) == kind {
			address, err := purego.Dlsym(m.library, name)
			if err != nil {
				return nil, err
			}
			return memoryAt(address, int(s.Size)), nil
		}
	}
	return nil, fmt.Errorf("the module does not define %s", name)
}

func (m *module) Symbol(name string) (cuda.Pointer, int, error) {
	var memory []byte
	err := m.device.do(func() (err error) {
		if memory, err = m.find(name, elf.STT_OBJECT); err == nil {
			m.device.regions[addressOf(memory)] = memory
		}
		return err
	})
	return addressOf(memory), len(memory), err
}

func (m *module) Kernel(name string, threads, sharedBytes int) (cuda.Kernel, error) {
	var code []byte
	err := m.device.do(func() (err error) {
		code, err = m.find(name, elf.STT_FUNC)
		return errors.Join(err, m.device.properties.CheckBlock(threads, sharedBytes))
	})
	return &kernel{m, name, uintptr(addressOf(code)), threads, guarded{m.shared, sharedBytes}}, err
}

func (k *kernel) BlocksPerMultiprocessor() (int, error) { return 1, nil }

func (k *kernel) Run(blocks int) error {
	if err := k.module.device.do(func() error { return k.launch(blocks) }); err != nil {
		return fmt.Errorf("kernel %s: %w", k.name, err)
	}
	return nil
}

func (k *kernel) launch(blocks int) (err error) {
	if blocks < 1 {
		return fmt.Errorf("cannot run as %d blocks", blocks)
	}
	stacks, err := mapMemory(k.threads * stackBytes)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, syscall.Munmap(stacks)) }()
	for i := range k.threads {
		if err := syscall.Mprotect(stacks[i*stackBytes:][:os.Getpagesize()], syscall.PROT_NONE); err != nil {
			return err
		}
	}
	d := k.module.device
	for block := range blocks {
		if err := k.runBlock(block, blocks, stacks); err != nil {
			return fmt.Errorf("block %d: %w", block, err)
		}
	}
	d.launches++
	for _, memory := range d.allocations {
		err = errors.Join(err, memory.check("an allocation"))
	}
	return err
}

func (k *kernel) runBlock(block, blocks int, stacks []byte) error {
	d := k.module.device
	k.shared.poison()
	mirror := (d.launches+block)%2 == 1
	if failure := k.module.runBlock(k.function, uint32(block), uint32(blocks), int32(k.threads), mirror, stacks, stackBytes); failure != "" {
		return errors.New(failure)
	}
	d.sharedTouched = max(d.sharedTouched, k.shared.touched())
	return k.shared.check("shared memory")
}
