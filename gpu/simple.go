package gpu

import "github.com/exp4/exp4/internal/cuda"

// A simple kernel knows no mechanism. Each of its threads takes entries by itself, as in grid.cuh.
const simpleBlock = 128

func sourceWith(main string, constants ...constant) (cuda.Source, error) {
	src, err := kernelSource(main)
	src.Files["constants.h"] = constantsHeader(constants)
	return src, err
}

// loadSimpleKernels also finds their symbol "arguments", which has some size.
func loadSimpleKernels(device cuda.Device, source func() (cuda.Source, error), size uintptr, names ...string) ([]cuda.Kernel, cuda.Pointer, error) {
	src, err := source()
	if err != nil {
		return nil, 0, err
	}
	module, err := device.Load(src)
	if err != nil {
		return nil, 0, err
	}
	kernels := make([]cuda.Kernel, len(names))
	for i, name := range names {
		if kernels[i], err = module.Kernel(name, simpleBlock, 0); err != nil {
			return nil, 0, err
		}
	}
	arguments, err := symbol(module, "arguments", size)
	return kernels, arguments, err
}

// blocksFor is enough blocks to give each of some entries a thread, or to fill the device.
func blocksFor(device cuda.Device, entries int) int {
	const perMultiprocessor = 16
	return min(ceilDiv(entries, simpleBlock), perMultiprocessor*device.Properties().Multiprocessors)
}
