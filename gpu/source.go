package gpu

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
)

//go:embed kernel
var kernelFiles embed.FS

// variant is what a kernel is compiled for, on any device.
type variant struct {
	*plan
	entry        string // the name of the function and of its file
	interpolates bool   // it finds events, or stores each step's dense output
	samples      bool   // it samples the dense output
	readsSpecies bool   // it checks the dense output, since species are read from it
	durations    bool   // each system has an end of its own
	scalable     bool   // it looks for multipliers; unrolled code is much shorter without
}

func newVariant(entry string, p *plan, j *engine.Job) variant {
	return variant{
		plan: p, entry: entry, interpolates: j.Events != nil || j.OnInterpolant != nil,
		samples: j.SampleTimes != nil, readsSpecies: j.ReadsSpecies(), durations: j.Durations != nil, scalable: j.Scaled() || !p.unrolled,
	}
}

// kernelSource gives the files that are written by hand.
func kernelSource(main string) (src cuda.Source, err error) {
	src = cuda.Source{Main: main + ".cu", Files: map[string]string{}}
	files, err := fs.ReadDir(kernelFiles, "kernel")
	if err != nil {
		return src, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(kernelFiles, "kernel/"+file.Name())
		if err != nil {
			return src, err
		}
		src.Files[file.Name()] = string(text)
	}
	return src, nil
}

// source gives the kernel's files, and the tables that must be uploaded once it is loaded.
func (v variant) source(where placement, tensorCores bool) (src cuda.Source, uploads []table, err error) {
	if src, err = kernelSource(v.entry); err != nil {
		return src, nil, err
	}
	src.Files["constants.h"] = constantsHeader(slices.Concat(
		sharedConstants, kindConstants, formConstants(v.tables), reactorConstants(v.reactor), methodConstants(v.method), v.sizeConstants(), where.memory.offsets, []constant{
			{"INTERPOLATES", v.interpolates}, {"SAMPLED", v.samples}, {"READS_SPECIES", v.readsSpecies},
			{"DURATIONS", v.durations}, {"SCALABLE", v.scalable},
			{"NEAR_DOUBLES", where.memory.near}, {"SOLVER_DOUBLES", where.memory.doubles}, {"RESIDENT_BLOCKS", where.resident},
			{"ON_CHIP_DOUBLES", where.onChip.doubles}, {"TENSOR_CORES", tensorCores},
		}))
	src.Files["columns.h"] = columnsHeader()

	var header strings.Builder
	for _, t := range v.kernelTables(where.onChip) {
		if t.storage == uploaded && v.unrolled {
			t.storage = compiledIn
		} else if t.storage == uploaded {
			uploads = append(uploads, t)
		}
		header.WriteString(t.declaration())
	}
	src.Files["tables.h"] = header.String()
	return src, uploads, nil
}
