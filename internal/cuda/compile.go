package cuda

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// compiler is one NVRTC library, with what it says of itself.
type compiler struct {
	*nvrtc
	major, minor  int32
	architectures []int
}

// Compile returns the machine code (CUBIN) of src for a compute capability,
// from the disk cache if it is there. It needs NVRTC, but no GPU or driver.
func Compile(src Source, major, minor int) (image []byte, err error) {
	c, err := findCompiler(func(c *compiler) error { return c.targets(major, minor) })
	if err != nil {
		return nil, err
	}
	err = c.withImage(src, major, minor, func(compiled []byte) error {
		image = compiled
		return nil
	})
	return image, err
}

// Architectures returns the compute capabilities that the first NVRTC found
// compiles for, in rising order, each as 10 major + minor.
func Architectures() ([]int, error) {
	c, err := findCompiler(func(*compiler) error { return nil })
	if err != nil {
		return nil, err
	}
	return c.architectures, nil
}

// findCompiler returns the first NVRTC that passes a check, or else
// what was wrong with the first one.
func findCompiler(check func(*compiler) error) (*compiler, error) {
	var unsuitable, unloadable error
	for library, err := range nvrtcLibraries {
		c := &compiler{nvrtc: library}
		if err == nil {
			err = c.identify()
		}
		if err != nil {
			unloadable = cmp.Or(unloadable, err)
			continue
		}
		if err = check(c); err == nil {
			return c, nil
		}
		unsuitable = cmp.Or(unsuitable, err)
	}
	return nil, cmp.Or(unsuitable, unloadable)
}

func (c *compiler) identify() error {
	if err := c.check("nvrtcVersion", c.version(&c.major, &c.minor)); err != nil {
		return err
	}
	var count int32
	if err := c.check("nvrtcGetNumSupportedArchs", c.getNumSupportedArchs(&count)); err != nil {
		return err
	}
	archs := make([]int32, count)
	if err := c.check("nvrtcGetSupportedArchs", c.getSupportedArchs(archs)); err != nil {
		return err
	}
	for _, arch := range archs {
		c.architectures = append(c.architectures, int(arch))
	}
	return nil
}

func (c *compiler) String() string { return fmt.Sprintf("NVRTC %d.%d", c.major, c.minor) }

// targets says why c cannot compile for a compute capability.
func (c *compiler) targets(major, minor int) error {
	arch := 10*major + minor
	position, found := slices.BinarySearch(c.architectures, arch)
	switch {
	case found:
		return nil
	case position == 0:
		return fmt.Errorf("%v is too new for compute capability %d.%d: install an older NVRTC (12 goes down to 5.0)", c, major, minor)
	}
	return fmt.Errorf("%v is too old for compute capability %d.%d: install a newer NVRTC", c, major, minor)
}

func compileOptions(major, minor int) []string {
	options := []string{"-std=c++17", "-default-device", fmt.Sprintf("-arch=sm_%d%d", major, minor)}
	if os.Getenv("EXP4_LINEINFO") != "" {
		options = append(options, "-lineinfo")
	}
	return options
}

func (c *compiler) compile(src Source, options []string) (image []byte, err error) {
	var headers, names []string
	for _, name := range slices.Sorted(maps.Keys(src.Files)) {
		if name != src.Main {
			headers, names = append(headers, src.Files[name]), append(names, name)
		}
	}
	text, ok := src.Files[src.Main]
	if !ok {
		return nil, fmt.Errorf("the source lacks its main file %q", src.Main)
	}
	var program handle
	if err := c.check("nvrtcCreateProgram", c.createProgram(&program, text, src.Main, headers, names)); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, c.check("nvrtcDestroyProgram", c.destroyProgram(&program))) }()

	if err := c.check("nvrtcCompileProgram", c.compileProgram(program, options)); err != nil {
		log, logErr := c.fetch(program, "nvrtcGetProgramLog", c.getProgramLogSize, c.getProgramLog)
		if logErr != nil {
			log = []byte(logErr.Error())
		}
		return nil, fmt.Errorf("compiling %s with %v: %w\n%s", src.Main, c, err, strings.TrimRight(string(log), "\x00\n"))
	}
	return c.fetch(program, "nvrtcGetCUBIN", c.getCUBINSize, c.getCUBIN)
}

// fetch reads an output that NVRTC gives in two calls, the first for its size.
func (c *compiler) fetch(program handle, call string, getSize func(handle, *int) result, get func(handle, []byte) result) ([]byte, error) {
	var size int
	if err := c.check(call+"Size", getSize(program, &size)); err != nil {
		return nil, err
	}
	output := make([]byte, size)
	if err := c.check(call, get(program, output)); err != nil {
		return nil, err
	}
	return output, nil
}
