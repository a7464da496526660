#!/usr/bin/env bash
#SBATCH --job-name=coppice-merge
#SBATCH --output=merge-%j.log
# Joins one array's exports into corpus.db, in the results folder. The work is done on the node's own disk.
set -euo pipefail
shopt -s nullglob
array=$1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export COPPICE_DB=$scratch/merged.db
exports=(shard-"$array"-*.db)

"$COPPICE" merge corpus.db
status=0
for file in "${exports[@]}"; do
  "$COPPICE" merge "$file" || status=$? # A damaged shard must not cost the finds of the others.
done
"$COPPICE" gc
"$COPPICE" export corpus.db
((status != 0)) || rm -f -- "${exports[@]}"
"$COPPICE" list
exit "$status"
