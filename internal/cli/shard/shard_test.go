package shard

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The costly rows are one in every period, or else the first tenth of a sorted table.
func TestCostlyRowsAreSpreadEvenly(t *testing.T) {
	const costlyEach = 2000
	for _, parts := range []int{2, 3, 4, 16, 25} {
		for _, period := range []int{1, 2, parts, 2 * parts, parts * parts, 64} {
			shares := make([]int, parts)
			for costly := range costlyEach * parts {
				shares[Owner(costly*period, parts)]++
			}
			if most := slices.Max(shares); most > costlyEach*11/10 || period == 1 && most != costlyEach {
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
		// What a batch script keeps of the step that it was submitted from.
		inherited = "SLURM_GTIDS=0 SLURM_JOB_NUM_NODES=1 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 "
		oneNode   = "SLURM_STEP_NUM_NODES=1 SLURM_STEP_TASKS_PER_NODE=2 "
		twoNodes  = "SLURM_STEP_NUM_NODES=2 SLURM_STEP_TASKS_PER_NODE=1(x2) "
		perTask   = srun + "SLURM_GTIDS=4,5,6,7 SLURM_GPUS_PER_TASK=1 "
	)
	for variables, want := range map[string]string{
		script + array: "2/4 of 1 on [2]",
		script + array + "CUDA_VISIBLE_DEVICES=2,3":      "2/4 of 1 on [0 1 2 3]",
		srun + "CUDA_VISIBLE_DEVICES=0,1,2,3":            "5/8 of 8 on [1]",
		srun + "SLURM_GTIDS=4,5":                         "5/8 of 8 on [1 3]",
		srun + "SLURM_GTIDS=0,1,2,3,4,5 SLURM_LOCALID=5": "5/8 of 8 on [1]",
		srun + "SLURM_STEP_NUM_NODES=8":                  "5/8 of 8 on [0 1 2 3]",
		srun + array:                                     "21/32 of 8 on [1]",
		srun + ompi + "SLURM_GPUS_PER_TASK=1":            "4/6 of 6 on [2]",
		"PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=0":        "1/2 of 2 on [0]",

		perTask:                                       "5/8 of 8 on [0 1 2 3]",
		srun + "SLURMD_TRES_BIND=gpu:per_task:4":      "5/8 of 8 on [0 1 2 3]",
		perTask + "SLURM_GPU_BIND=none":               "5/8 of 8 on [1]",
		perTask + "SLURMD_TRES_BIND=gpu:verbose,none": "5/8 of 8 on [1]",
		perTask + "SLURM_TRES_BIND=gres/gpu:none":     "5/8 of 8 on [1]",

		script + array + inherited + oneNode:                            "2/4 of 1 on [2]",
		script + array + inherited + twoNodes:                           "2/4 of 1 on [2]",
		script + array + inherited + oneNode + "SLURM_GTIDS=0,1":        "4/8 of 2 on [0 2]",
		script + array + inherited + twoNodes + "SLURM_JOB_NUM_NODES=2": "4/8 of 2 on [0 1 2 3]",
		script + array + inherited + "SLURM_STEP_NUM_TASKS=1":           "2/4 of 1 on [2]",
		script + inherited + oneNode:                                    "no Slurm array, srun or mpirun",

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
		l, err := Detect(func(name string) string { return values[name] })
		got := fmt.Sprintf("%s of %d on %v", l.Shard, l.Ranks, l.GPUs(4))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s; want %s", variables, got, want)
		}
	}
}
