#!/usr/bin/env bash
# Shards, their merge, and the scripts for Slurm. tests/system runs those under Slurm itself.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

RUN=(voxel/bridge --set "size=32,40,48,56" -a "flood,bit-runs" -r 1 -t 1)
ROWS='map([.params, .algorithm, .status, .outcome_hash, .speedup_paired])'

shard() { exits 0 rubble run "${RUN[@]}" --no-figures --shard "$1" -o "$2"; }

test_shards_merge_into_the_whole() {
    exits 0 rubble run "${RUN[@]}" --no-figures -o whole
    for k in 1 2 3; do shard $k/3 s$k; done
    same "$(query s1 'map(.params)')" '["size=32","size=32","size=56","size=56"]'
    exits 1 rubble merge s3 s1 -o merged
    holds err "missing from shard 2/3: 2 of the 2 trials of voxel/bridge size=40"
    exits 0 rubble merge s2 s3 s1 s1 -o merged
    same "$(query merged "$ROWS")" "$(query whole "$ROWS")"
    same "$(h5dump -g /runs merged/results.h5 | grep -o 'shard [0-9]/3' | xargs)" "shard 3/3 shard 1/3 shard 2/3"
    exits 0 rubble export merged
    exits 0 rubble run "${RUN[@]}" --no-figures -o merged
    holds err "8 of 8 trials are already finished"
}

test_a_shard_may_be_empty() {
    shard 5/5 s5
    exits 1 rubble merge s5 -o merged
    same "$(grep -c missing err)" 4
    refuses "must be K/N" run voxel --shard 0/3
    refuses "must be K/N" run voxel --shard 4/3
}

test_conflicts_are_refused() {
    shard 1/2 a
    shard 1/2 b
    refuses "have different results of voxel/bridge" merge a b -o merged
    exits 0 faulty run voxel/ring --set size=32 -a flood -r 1 --no-figures -o other
    refuses "another build of Rubble" merge a other -o merged
    printf 'family: voxel\nname: same\ngenerator: city\nsize: 32\n' >same.yaml
    exits 0 rubble run same.yaml -a flood -r 1 --no-figures -o c
    echo "seed: 2" >>same.yaml
    exits 0 rubble run same.yaml -a bit-runs -r 1 --no-figures -o d
    refuses "has other settings" merge c d -o merged
    [ ! -e merged ]
    refuses "it holds other results" merge a -o b
    refuses "both a source and the output" merge a c -o ./a/
}

test_the_batch_scripts_keep_names_as_text() {
    local name=${HOSTILE//\//}
    mkdir -- "$name"
    cd -- "$name"
    cp "$DATA/two-in-a-row.vox" "./$name.vox"
    exits 0 rubble slurm voxel --input "$name.vox" --set seed=1,2,3 -a flood -r 1 --shards 2 -o "$name"
    holds "./$name/shards.sbatch" "#SBATCH --array=1-2"
    for task in 1 2; do (cd -- "$name" && SLURM_ARRAY_TASK_ID=$task exits 0 ./shards.sbatch); done
    exits 0 "./$name/merge.sbatch"
    same "$(query "./$name" 'map(.status)')" '["ok","ok","ok"]'
    empty "$(find .. -name owned)"
    refuses "is of another run" slurm voxel/city -o "$name"
}

run_tests
