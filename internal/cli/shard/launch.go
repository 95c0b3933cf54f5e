package shard

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Launch is a process's place among those that a scheduler has started.
type Launch struct {
	Shard
	// Ranks counts the processes of this one's mpirun or srun. They share standard
	// output, and one that fails may have the others killed.
	Ranks int
	// Local is the process's place among those that see the same GPUs. Its Of is 0 if their number is unknown.
	Local Shard
}

var wholeJob = Shard{0, 1}

// GPUs deals the visible GPUs out, and returns the numbers of this process's. It gets one if the others
// are many or uncounted.
func (l Launch) GPUs(visible int) (own []string) {
	shares := min(cmp.Or(l.Local.Of, visible), visible)
	for gpu := range visible {
		if gpu%shares == l.Local.Part%shares {
			own = append(own, strconv.Itoa(gpu))
		}
	}
	return own
}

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
	case inArray && l.Of == 1 && getenv("CUDA_VISIBLE_DEVICES") == "":
		l.Local = Shard{Part: task.Part} // Slurm has not handed out the GPUs
	}
	if err := cmp.Or(e.err, l.Validate(), task.Validate()); err != nil {
		return l, err
	}
	l.Ranks, l.Shard = l.Of, Shard{task.Part*l.Of + l.Part, task.Of * l.Of}
	return l, l.Validate()
}

// rank tries MPI first, since under mpirun Slurm's variables describe MPI's own daemon.
func (e *environment) rank() (l Launch, found bool) {
	switch {
	case e.get("OMPI_COMM_WORLD_RANK") != "":
		l.Shard = Shard{e.number(0, "OMPI_COMM_WORLD_RANK"), e.number(0, "OMPI_COMM_WORLD_SIZE")}
		l.Local = Shard{e.number(l.Part, "OMPI_COMM_WORLD_LOCAL_RANK"), e.number(0, "OMPI_COMM_WORLD_LOCAL_SIZE")}
	case e.get("MPI_LOCALRANKID") != "" || e.get("PMI_RANK") != "" && e.get("SLURM_PROCID") == "":
		l.Shard = Shard{e.number(0, "PMI_RANK"), e.number(0, "PMI_SIZE")}
		l.Local = Shard{e.number(l.Part, "MPI_LOCALRANKID"), e.number(0, "MPI_LOCALNRANKS")}
	case e.get("SLURM_PROCID") != "" && !e.inBatchScript():
		l.Shard = Shard{e.number(0, "SLURM_PROCID"), e.number(0, "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS")}
		l.Local = Shard{e.number(l.Part, "SLURM_LOCALID"), len(strings.FieldsFunc(e.get("SLURM_GTIDS"), isComma))}
		if e.number(0, "SLURM_STEP_NUM_NODES") == l.Of || e.hasOwnGPUs() {
			l.Local = wholeJob
		}
	default:
		return Launch{Shard: wholeJob, Local: wholeJob}, false
	}
	return l, true
}

func isComma(r rune) bool { return r == ',' }

// oneTaskFirst matches a list of tasks per node, such as "1(x2),3", whose first node has one.
var oneTaskFirst = regexp.MustCompile(`^1\b`)

// inBatchScript tells a batch script, which has a rank too but runs only once, from a task of srun.
// A script that was submitted from such a task inherits the description of its step. But Slurm makes
// the script task 0 and the only one on its node, and so that description does not fit.
func (e *environment) inBatchScript() bool {
	if e.get("SLURM_STEP_ID") == "" {
		return e.get("SLURM_JOB_ID") != "" || e.get("SLURM_ARRAY_TASK_ID") != ""
	}
	nodes := e.number(0, "SLURM_STEP_NUM_NODES")
	fits := oneTaskFirst.MatchString(cmp.Or(e.get("SLURM_STEP_TASKS_PER_NODE"), "1")) && nodes <= e.number(nodes, "SLURM_JOB_NUM_NODES")
	return e.get("SLURM_GTIDS") == "0" && !fits
}

// gpuBinding finds the type in "none", "gpu:verbose,none" or "gres/gpu:per_task:2".
var gpuBinding = regexp.MustCompile(`(?:^|gpu:)(?:verbose,)?(none|per_task)\b`)

// hasOwnGPUs reports whether srun shows a task only GPUs that no other task sees.
func (e *environment) hasOwnGPUs() bool {
	// The first is the binding in force, and the others are what the job has asked for.
	binding := cmp.Or(e.get("SLURMD_TRES_BIND"), e.get("SLURM_GPU_BIND"), e.get("SLURM_TRES_BIND"))
	if match := gpuBinding.FindStringSubmatch(binding); match != nil {
		return match[1] == "per_task"
	}
	return e.get("SLURM_GPUS_PER_TASK") != "" || strings.Contains(e.get("SLURM_TRES_PER_TASK"), "gpu")
}

func (e *environment) arrayTask() (task Shard, found bool) {
	if e.get("SLURM_ARRAY_TASK_ID") == "" {
		return wholeJob, false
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
