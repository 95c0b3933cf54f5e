package shard

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Launch is a process's place among those that a scheduler has started.
type Launch struct {
	Shard
	// Ranks counts the processes of this one's mpirun or srun. They share standard
	// output, and one that fails may have the others killed.
	Ranks int
	// Slot picks one of the visible GPUs, modulo their number, or is AllGPUs.
	Slot int
}

// AllGPUs is the Slot of a process that does not share the GPUs that it sees.
const AllGPUs = -1

// environment reads a scheduler's variables, and remembers one that makes no sense.
type environment struct {
	get func(string) string
	err error
}

func (e *environment) number(fallback int, names ...string) int {
	for _, name := range names {
		if text := e.get(name); text != "" {
			n, err := strconv.ParseUint(text, 10, 31)
			if err != nil {
				e.err = fmt.Errorf("%s is %.40q, which is not a count", name, text)
			}
			return int(n)
		}
	}
	return fallback
}

// Detect finds the Launch in the variables of a Slurm array, srun, Open MPI, or an MPI
// with Hydra. Ranks within the tasks of an array count on from one task to the next.
func Detect(getenv func(string) string) (Launch, error) {
	e := &environment{get: getenv}
	l, hasRanks := e.rank()
	task, inArray := e.arrayTask()
	switch {
	case !hasRanks && !inArray:
		return l, errors.New("there is no Slurm array, srun or mpirun around this process; give I/N")
	case !hasRanks && getenv("CUDA_VISIBLE_DEVICES") == "":
		l.Slot = task.Part // Slurm has not handed out the GPUs
	case getenv("SLURM_GPUS_PER_TASK") != "" || strings.Contains(getenv("SLURM_TRES_PER_TASK"), "gpu"):
		if getenv("OMPI_COMM_WORLD_RANK") == "" && getenv("MPI_LOCALRANKID") == "" { // only srun binds them
			l.Slot = AllGPUs
		}
	}
	if err := cmp.Or(e.err, l.check(), task.check()); err != nil {
		return l, err
	}
	l.Ranks, l.Shard = l.Of, Shard{task.Part*l.Of + l.Part, task.Of * l.Of}
	return l, l.check()
}

// rank tries MPI first, since under mpirun Slurm's variables describe MPI's own daemon.
func (e *environment) rank() (l Launch, found bool) {
	// A batch script has a rank and a number of tasks too, but runs only once.
	inScript := e.get("SLURM_STEP_ID") == "" && (e.get("SLURM_JOB_ID") != "" || e.get("SLURM_ARRAY_TASK_ID") != "")
	var alone bool
	switch {
	case e.get("OMPI_COMM_WORLD_RANK") != "":
		l.Shard = Shard{e.number(0, "OMPI_COMM_WORLD_RANK"), e.number(0, "OMPI_COMM_WORLD_SIZE")}
		l.Slot, alone = e.number(l.Part, "OMPI_COMM_WORLD_LOCAL_RANK"), e.number(0, "OMPI_COMM_WORLD_LOCAL_SIZE") == 1
	case e.get("MPI_LOCALRANKID") != "" || e.get("PMI_RANK") != "" && e.get("SLURM_PROCID") == "":
		l.Shard = Shard{e.number(0, "PMI_RANK"), e.number(0, "PMI_SIZE")}
		l.Slot, alone = e.number(l.Part, "MPI_LOCALRANKID"), e.number(0, "MPI_LOCALNRANKS") == 1
	case e.get("SLURM_PROCID") != "" && !inScript:
		l.Shard = Shard{e.number(0, "SLURM_PROCID"), e.number(0, "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS")}
		l.Slot, alone = e.number(l.Part, "SLURM_LOCALID"), e.number(0, "SLURM_STEP_NUM_NODES") == l.Of
	default:
		return Launch{Shard: Shard{0, 1}, Slot: AllGPUs}, false
	}
	if alone {
		l.Slot = AllGPUs
	}
	return l, true
}

func (e *environment) arrayTask() (task Shard, found bool) {
	if e.get("SLURM_ARRAY_TASK_ID") == "" {
		return Shard{0, 1}, false
	}
	id, first := e.number(0, "SLURM_ARRAY_TASK_ID"), e.number(0, "SLURM_ARRAY_TASK_MIN")
	count, step := e.number(0, "SLURM_ARRAY_TASK_COUNT"), max(e.number(1, "SLURM_ARRAY_TASK_STEP"), 1)
	last := first + (count-1)*step
	if count == 0 {
		e.err = cmp.Or(e.err, errors.New("SLURM_ARRAY_TASK_COUNT is not set; give I/N"))
	} else if e.number(last, "SLURM_ARRAY_TASK_MAX") != last || (id-first)%step != 0 {
		e.err = errors.New("the array's task numbers have gaps; give the part as in --shard $SLURM_ARRAY_TASK_ID/N")
	}
	return Shard{(id - first) / step, count}, true
}
