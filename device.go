package exp4

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/exp4/exp4/gpu"
	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
)

// DeviceInfo describes something that a Solver might run on.
type DeviceInfo struct {
	Name        string // as in Options.Device
	Description string
	Unusable    error // why it cannot be used, or nil
}

// Devices lists the CPU and every GPU. Where no GPU can be found, one entry
// named "gpu" says why.
func Devices() []DeviceInfo {
	devices := []DeviceInfo{{Name: "cpu", Description: fmt.Sprintf("%s, %s", runtime.GOARCH, threadCount(runtime.GOMAXPROCS(0)))}}
	count, err := countGPUs()
	if err != nil {
		return append(devices, DeviceInfo{Name: "gpu", Unusable: err})
	}
	for ordinal := range count {
		info := DeviceInfo{Name: fmt.Sprintf("gpu:%d", ordinal)}
		card, err := cuda.Open(ordinal)
		if err == nil {
			p := card.Properties()
			info.Description = fmt.Sprintf("%s, compute capability %d.%d, %d multiprocessors, %.0f GiB",
				p.Name, p.Major, p.Minor, p.Multiprocessors, float64(p.TotalMemory)/(1<<30))
			err = card.Close()
		}
		info.Unusable = err
		devices = append(devices, info)
	}
	return devices
}

func countGPUs() (int, error) {
	count, err := cuda.Count()
	if err == nil && count == 0 {
		err = errors.New("the CUDA driver reports no device")
	}
	return count, err
}

func threadCount(threads int) string {
	if threads == 1 {
		return "1 thread"
	}
	return fmt.Sprintf("%d threads", threads)
}

// device is the back end that was chosen.
type device struct {
	job.Backend
	description string
	passedOver  error
}

func openDevice(tables *kinetics.Tables, settings job.Settings, o Options) (device, error) {
	threads := cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	processor := device{Backend: cpu.New(tables, settings, threads), description: fmt.Sprintf("cpu (%s)", threadCount(threads))}
	name := cmp.Or(strings.ToLower(o.Device), "auto")
	if name == "cpu" {
		return processor, nil
	}
	wanted, err := gpuOrdinal(name)
	if err != nil {
		return device{}, err
	}
	card, ordinal, err := openGPU(wanted)
	if err != nil && name == "auto" {
		processor.passedOver = err
		return processor, nil
	} else if err != nil {
		return device{}, fmt.Errorf("no usable GPU: %w", err)
	}
	return device{
		Backend: gpu.New(card, tables, settings, o.Team), description: fmt.Sprintf("gpu:%d (%s)", ordinal, card.Properties().Name),
	}, nil
}

const anyGPU = -1

func gpuOrdinal(name string) (int, error) {
	if name == "auto" || name == "gpu" {
		return anyGPU, nil
	}
	number, numbered := strings.CutPrefix(name, "gpu:")
	ordinal, err := strconv.Atoi(number)
	if !numbered || err != nil || ordinal < 0 {
		return 0, inputErrorf("the device %q is none of auto, cpu, gpu and gpu:N", name)
	}
	return ordinal, nil
}

// openGPU opens the wanted GPU, or the first that is usable.
func openGPU(wanted int) (card cuda.Device, ordinal int, err error) {
	count, err := countGPUs()
	if err != nil {
		return nil, 0, err
	}
	if wanted >= count {
		return nil, 0, fmt.Errorf("there is no gpu:%d; the last is gpu:%d", wanted, count-1)
	}
	var reasons []error
	for ordinal := range count {
		if wanted != anyGPU && ordinal != wanted {
			continue
		}
		if card, err = cuda.Open(ordinal); err == nil {
			return card, ordinal, nil
		}
		reasons = append(reasons, fmt.Errorf("gpu:%d: %w", ordinal, err))
	}
	return nil, 0, errors.Join(reasons...)
}
