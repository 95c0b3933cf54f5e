#!/bin/bash
# Advances a table in four parts, and then merges them:
#
#   sbatch advance.sbatch gri30.yaml --states cells.npy --dt 1us
#
# After a time limit or a lost node, submit it again: finished parts are kept, and the
# others go on where they stopped. Delete the parts before another job in the same folder.
# Add your site's options, such as --gpus-per-node=1.
#
#SBATCH --job-name=exp4
#SBATCH --array=0-3
#SBATCH --time=4:00:00
#SBATCH --requeue
set -euo pipefail

if ((SLURM_ARRAY_TASK_ID == SLURM_ARRAY_TASK_MIN)); then
	# afterany, since a part with failed rows exits with 1. merge refuses an unfinished job.
	sbatch --job-name=exp4-merge --time=1:00:00 --dependency="afterany:$SLURM_ARRAY_JOB_ID" \
		--wrap "exp4 merge next.part*of$SLURM_ARRAY_TASK_COUNT.npy -o next.npy"
fi
exec exp4 advance "$@" --shard auto --resume -o next.npy
