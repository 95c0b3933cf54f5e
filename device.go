package exp4

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/exp4/exp4/gpu"
	"github.com/exp4/exp4/internal/cpu"
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

const maxGPUs = 64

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
	engine.Backend
	host        *cpu.Backend // evaluates quantities and Jacobians
	gpuModels   []string     // of each card
	description string
	passedOver  error
}

// arithmetic is stored in parts and journals, so its text must not change.
func (d device) arithmetic() string {
	switch {
	case len(d.gpuModels) > 0:
		return "gpu (" + distinctModels(d.gpuModels) + ")"
	case lanes.Active == lanes.Go:
		return "cpu (" + runtime.GOARCH + ")"
	}
	return "cpu (" + runtime.GOARCH + " with AVX)"
}

func distinctModels(models []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(models))), ", ")
}

func openDevice(tables *kinetics.Tables, settings engine.Settings, o Options) (device, error) {
	threads := cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	host := cpu.New(tables, settings, threads)
	processor := device{Backend: host, host: host, description: fmt.Sprintf("cpu (%s)", threadCount(threads))}
	name := cmp.Or(strings.ToLower(o.Device), "auto")
	if name == "cpu" {
		return processor, nil
	}
	wanted, err := gpuOrdinals(name)
	if err != nil {
		return device{}, err
	}
	cards, ordinals, err := openGPUs(wanted)
	if err != nil && name == "auto" {
		if !errors.Is(err, cuda.ErrNoDriver) { // such a machine has no GPU to pass over
			processor.passedOver = err
		}
		return processor, nil
	} else if err != nil {
		return device{}, fmt.Errorf("no usable GPU: %w", err)
	}
	var models []string
	for _, card := range cards {
		models = append(models, card.Properties().Name)
	}
	description := fmt.Sprintf("gpu:%s (%s)", strings.Join(ordinals, ","), distinctModels(models))
	return device{Backend: gpu.New(tables, settings, o.Team, cards...), host: host, gpuModels: models, description: description}, nil
}

// gpuOrdinals gives the GPUs that a name lists, or nil for all.
func gpuOrdinals(name string) (ordinals []int, err error) {
	if name == "auto" || name == "gpu" {
		return nil, nil
	}
	list, listed := strings.CutPrefix(name, "gpu:")
	for number := range strings.SplitSeq(list, ",") {
		ordinal, err := strconv.Atoi(number)
		if !listed || err != nil || ordinal < 0 || len(ordinals) == maxGPUs {
			return nil, engine.InputErrorf("the device %q is none of auto, cpu, gpu, gpu:N and a list of up to %d, as in gpu:0,1", name, maxGPUs)
		}
		ordinals = append(ordinals, ordinal)
	}
	return ordinals, nil
}

// openGPUs opens all that are wanted or, without a list, all that are usable.
func openGPUs(wanted []int) (cards []cuda.Device, ordinals []string, err error) {
	count, err := countGPUs()
	if err != nil {
		return nil, nil, err
	}
	if len(wanted) > 0 && slices.Max(wanted) >= count {
		return nil, nil, fmt.Errorf("there is no gpu:%d; the last is gpu:%d", slices.Max(wanted), count-1)
	}
	tried := wanted
	for ordinal := 0; wanted == nil && ordinal < count; ordinal++ {
		tried = append(tried, ordinal)
	}
	for _, ordinal := range tried {
		card, reason := cuda.Open(ordinal)
		if reason != nil {
			err = errors.Join(err, fmt.Errorf("gpu:%d: %w", ordinal, reason))
			continue
		}
		cards, ordinals = append(cards, card), append(ordinals, strconv.Itoa(ordinal))
	}
	if len(cards) < max(len(wanted), 1) {
		for _, card := range cards {
			err = errors.Join(err, card.Close())
		}
		return nil, nil, err
	}
	return cards, ordinals, nil
}
