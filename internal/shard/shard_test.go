package shard

import (
	"slices"
	"strings"
	"testing"
)

// The dear rows are one in every period, or else the first tenth of a sorted table.
func TestDearRowsAreSpreadEvenly(t *testing.T) {
	const dearEach = 2000
	for _, parts := range []int{2, 3, 4, 16, 25} {
		for _, period := range []int{1, 2, parts, 2 * parts, parts * parts, 64} {
			shares := make([]int, parts)
			for dear := range dearEach * parts {
				shares[owner(dear*period, parts)]++
			}
			if most := slices.Max(shares); most > dearEach*11/10 || period == 1 && most != dearEach {
				t.Errorf("with %d parts and a period of %d, the shares are %v", parts, period, shares)
			}
		}
	}
}

func TestDetect(t *testing.T) {
	const (
		script = "SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_LOCALID=0 "
		array  = "SLURM_ARRAY_TASK_ID=5 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=7 SLURM_ARRAY_TASK_STEP=2 SLURM_ARRAY_TASK_COUNT=4 "
		srun   = "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=5 SLURM_NTASKS=16 SLURM_STEP_NUM_TASKS=8 SLURM_LOCALID=1 SLURM_STEP_NUM_NODES=2 "
		ompi   = "OMPI_COMM_WORLD_RANK=4 OMPI_COMM_WORLD_SIZE=6 OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=3 "
	)
	for variables, want := range map[string]any{
		script + array: Launch{Shard{2, 4}, 1, 2},
		script + array + "CUDA_VISIBLE_DEVICES=2,3": Launch{Shard{2, 4}, 1, AllGPUs},
		srun + "CUDA_VISIBLE_DEVICES=0,1,2,3":       Launch{Shard{5, 8}, 8, 1},
		srun + "SLURM_GPUS_PER_TASK=2":              Launch{Shard{5, 8}, 8, AllGPUs},
		srun + "SLURM_STEP_NUM_NODES=8":             Launch{Shard{5, 8}, 8, AllGPUs},
		srun + array:                                Launch{Shard{21, 32}, 8, 1},
		srun + ompi + "SLURM_GPUS_PER_TASK=1":       Launch{Shard{4, 6}, 6, 2},
		"PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=0":   Launch{Shard{1, 2}, 2, 0},

		"":                                "no Slurm array, srun or mpirun",
		script + "SLURM_NTASKS=4":         "no Slurm array, srun or mpirun",
		"SLURM_ARRAY_TASK_ID=7":           "COUNT is not set",
		array + "SLURM_ARRAY_TASK_MAX=20": "gaps",
		ompi + "OMPI_COMM_WORLD_SIZE=x":   "not a count",
		ompi + "OMPI_COMM_WORLD_SIZE=4":   "no part 4",
	} {
		values := map[string]string{}
		for pair := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(pair, "=")
			values[name] = value
		}
		got, err := Detect(func(name string) string { return values[name] })
		if cause, refused := want.(string); refused != (err != nil) || refused && !strings.Contains(err.Error(), cause) || !refused && got != want {
			t.Errorf("%s gives %#v, %v; want %#v", variables, got, err, want)
		}
	}
}
