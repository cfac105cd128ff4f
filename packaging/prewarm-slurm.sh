#!/usr/bin/env bash
# One task of a Slurm job array that pre-warms a world. After `terrablock prewarm DIR AREA --prepare`:
#
#   sbatch --array=0-63 prewarm-slurm.sh 64 DIR AREA
#
# The count of shards is written out, because the array is smaller when only failed tasks are submitted again.
#SBATCH --job-name=terrablock
#SBATCH --requeue
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "Usage: sbatch --array=0-LAST prewarm-slurm.sh COUNT DIR (--bbox BOX | --radius METRES | --area FILE)" >&2
    exit 2
fi
exec "${TERRABLOCK:-terrablock}" prewarm "${@:2}" --shard "$SLURM_ARRAY_TASK_ID/$1" --threads "${SLURM_CPUS_PER_TASK:-1}"
