#!/usr/bin/env bash
#SBATCH --job-name=coppice-shard
#SBATCH --output=shard-%A-%a.log
#SBATCH --open-mode=append
# One shard, run in the results folder. Its database is on the node's own disk: only exports cross the network.
set -euo pipefail
build=$1 shards=$2 budget=$3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap : TERM # Slurm signals coppice too, which then stops and exports. The folder must last until it has.

export_file=shard-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.db
from=(--from corpus.db)
[[ ! -e $export_file ]] || from+=(--from "$export_file") # A requeued job resumes.

"$COPPICE" fuzz "$build" --shard "$SLURM_ARRAY_TASK_ID/$shards" --budget "$budget" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" --db "$scratch/shard.db" "${from[@]}" --export "$export_file"
