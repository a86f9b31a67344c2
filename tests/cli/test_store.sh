#!/usr/bin/env bash
# No finished trial is lost, and results never mix or go stale.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

RUN=(run voxel/city voxel/noise -a "flood,brick-graph" -r 4 --set size=40 --set steps=5 --no-figures)

# A line for each timed pass so far: the trial, the repeat, and the time of its setup.
passes() {
    local file
    for file in "$1"/results.h5 "$1"/pending/trials-*.h5; do
        [ -e "$file" ] || continue
        h5dump -g /trials -m %.17g -y -w 1 "$file" 2>/dev/null |
            awk '/^   GROUP/ {trial = $2} /DATASET/ {wanted = /"setup_ms"/; repeat = 0}
                wanted && /^ +[0-9.e-]+,?$/ {sub(",", ""); print trial, ++repeat, $1}' || true
    done | sort -u
}

# usage: completes DIR. The same command finishes the run, keeping every pass in the file `kept`.
completes() {
    exits 0 rubble "${RUN[@]}" -o "$1"
    same "$(query "$1" 'map([.status, .repeats]) | [length, unique]')" '[4,[["ok",4]]]'
    [ ! -e "$1/pending" ]
    passes "$1" >final
    same "$(wc -l <final)" 16
    empty "$(sort -u kept | comm -23 - final)"
}

wait_for() {
    for _ in $(seq 3000); do
        ! compgen -G "$1" >/dev/null || return 0
        sleep 0.01
    done
    fail "$1 never appeared"
}

test_sigkill_at_random_moments_loses_nothing() {
    local start=$EPOCHREALTIME span kills=0
    rubble "${RUN[@]}" -o timing >/dev/null 2>&1
    span=$(((${EPOCHREALTIME//[.,]/} - ${start//[.,]/}) / 1000))
    RANDOM=1
    for folder in $(seq "${KILL_ROUNDS:-3}"); do
        : >kept
        for _ in 1 2 3 4 5; do
            "$BUILD/rubble" "${RUN[@]}" -o "$folder" >/dev/null 2>&1 &
            sleep "$((RANDOM % (span * 2 / 5 + 1)))e-3"
            kill -KILL $! 2>/dev/null || true
            wait $! || kills=$((kills + 1))
            passes "$folder" >>kept
        done
        completes "$folder"
    done
    echo "$kills kills"
    [ "$kills" -gt 0 ]
}

test_an_interrupt_merges_what_is_done() {
    "$BUILD/rubble" "${RUN[@]}" -r 500 -o r >out 2>err &
    wait_for 'r/pending/trials-*'
    kill -TERM $!
    local status=0
    wait $! || status=$?
    same "$status" 143
    holds err "the same command resumes"
    [ -s r/results.h5 ]
    same "$(query r 'map(select(.status != "ok")) | length')" 0
}

test_a_file_size_limit_loses_nothing() {
    : >kept
    for kilobytes in 8 16 64; do
        (
            ulimit -f $kilobytes
            exits 1 rubble "${RUN[@]}" -o r
        )
        holds err "cannot be written: File too large"
        passes r >>kept
    done
    same "$(query r length)" 4
    completes r
}

test_a_full_disk_loses_nothing() {
    mkdir disk
    if [ -z "${IN_NAMESPACE:-}" ]; then
        unshare -rm mount -t tmpfs none disk 2>/dev/null || skip "cannot mount a small disk here"
        IN_NAMESPACE=1 unshare -rm bash -c "$(declare -p RUN BUILD TOP; declare -f); set -eo pipefail; rmdir disk; ${FUNCNAME[0]}"
        return
    fi
    : >kept
    mount -t tmpfs -o size=16k none disk

    # The disk grows until the run fits, so it fills at each stage in turn, the merge included.
    for ((size = 16; size < 4000; size += 24)); do
        mount -o remount,size=${size}k none disk
        ! rubble "${RUN[@]}" -o disk/r >out 2>err || break
        holds err "No space left on device"
        passes disk/r >>kept
    done
    same "$(sort -u kept | wc -l)" 16
    completes disk/r
}

test_two_runs_into_one_folder_take_turns() {
    rubble "${RUN[@]}" -o r >/dev/null 2>first &
    rubble "${RUN[@]}" -o r >/dev/null 2>second
    wait $!
    cat first second >both
    holds both "4 of 4 trials are already finished"
    passes r >kept
    completes r

    rubble "${RUN[@]}" -o s >/dev/null 2>first &
    rubble "${RUN[@]}" -a bit-runs -t 1 -o s >/dev/null 2>second
    wait $!
    cat first second >both
    holds both "this run adds to them"
    same "$(query s 'map(.repeats)')" "[4,4,4,4,4,4]"
}

test_a_limit_passed_while_adding_repeats_spares_the_finished_ones() {
    local run=(run voxel/city --set size=100 -a flood --no-figures -o r) before
    exits 0 rubble "${run[@]}" -r 2
    before=$(query r .)
    exits 1 rubble "${run[@]}" -r 3 --timeout 0.001
    holds err "its earlier repeats stand"
    holds err "looser limits"
    same "$(query r .)" "$before"
}

test_repeats_on_other_cores_are_not_pooled() {
    [ "$(nproc)" -gt 1 ] || skip "one core"
    local run=(run voxel/ring --set size=8 -a flood --no-figures -o r) cpu
    cpu=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
    exits 0 taskset -c "$cpu" "$BUILD/rubble" "${run[@]}" -r 1
    exits 2 rubble "${run[@]}" -r 2
    holds err "another number of usable cores"
}

test_times_from_different_runs_are_marked() {
    exits 0 rubble run voxel/ring --set size=16 -a flood -r 2 --no-figures -o r
    exits 0 rubble run voxel/ring --set size=16 -a brick-graph -r 2 --no-figures -o r
    holds out "not timed in one run"
    same "$(query r 'map(.speedup_paired)')" "[1,0]"
}

test_stale_results_never_pass_as_fresh() {
    local run=(run voxel --input a.vox -a flood -r 1 --no-figures)
    cp "$DATA/two-in-a-row.vox" a.vox
    exits 0 rubble "${run[@]}"
    cp results/voxel-a/results.h5 before.h5
    exits 2 faulty "${run[@]}" -o results/voxel-a
    holds err "another build"

    cp -f "$DATA/pack-frames.vox" a.vox
    exits 2 rubble "${run[@]}" -o results/voxel-a
    holds err "other settings or another input"
    exits 0 rubble "${run[@]}"
    same "$(query results/voxel-a-2 '.[0].components')" 1
    cmp before.h5 results/voxel-a/results.h5
}

test_another_commit_of_the_same_code_resumes() {
    local run=(run voxel/ring --set size=8 -a flood --no-figures -o r) commit
    commit=$(rubble --version | sed 's/.*(commit \([0-9a-z]*\).*/\1/')
    LC_ALL=C sed "s/$commit\x00\x00/${commit//?/7}\x00\x00/" "$BUILD/rubble" >later
    chmod +x later
    strip --strip-debug later
    ./later --version | grep -q "commit 7777777"
    exits 0 rubble "${run[@]}" -r 1
    exits 0 ./later "${run[@]}" -r 2
    same "$(query r 'map(.repeats)')" "[2]"
}

test_a_foreign_or_damaged_file_is_left_alone() {
    mkdir r
    head -c 5000 "$DATA/format-1.h5" >r/results.h5
    refuses "cut short" "${RUN[@]}" -o r
    refuses "cut short" table r
    same "$(wc -c <r/results.h5)" 5000
}

test_without_flock_runs_still_take_turns() {
    printf '#include <errno.h>\nint flock(int file, int how) { errno = ENOSYS; return -1; }\n' >noflock.c
    cc -shared -fPIC noflock.c -o noflock.so
    local run=(env "LD_PRELOAD=$PWD/noflock.so" "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0"
        "$BUILD/rubble" run voxel/bridge --set size=32 -t 1 --no-figures -o r)
    "${run[@]}" -a flood -r 1000 >/dev/null 2>&1 &
    local first=$!
    wait_for 'r/pending/trials-*'
    kill -STOP $first
    "${run[@]}" -a bit-runs -r 2 >/dev/null 2>second &
    local second=$!
    until grep -qs "waiting for it to end" second; do kill -0 $second && sleep 0.05; done
    kill -KILL $first
    wait $first || true
    wait $second
    same "$(query r 'map(select(.algorithm == "bit-runs") | .repeats)')" "[2]"
    [ ! -L r/.claim ]

    ln -s "node17 process 5" r/.claim
    exits 2 "${run[@]}" -a vigra
    holds err "a run on another machine (node17 process 5) is writing to it; if that has ended, remove r/.claim"
    [ -L r/.claim ]
}

# One file of each released format, with the table that its release printed. The worst steps and the
# speed-ups are worked out by today's rules, from the same stored times.
test_every_format_version_opens_whole() {
    for file in "$DATA"/format-*.h5; do
        rubble table "$file" --format json >now.json
        # shellcheck disable=SC2016 # jq's variables
        same "$(ask '. as $old | $now[0] | length == ($old | length) and ([to_entries[] | .value as $new |
            $old[.key] | to_entries[] | .key as $name | ($new | has($name)) and
            (($name | test("^(step_p99|step_max|speedup|frames_over)")) or $new[$name] == .value)] | all)' \
            "${file%.h5}.json" --slurpfile now now.json)" true
        same "$(ask 'map(select(.status == "ok")) | all(.step_max_ms >= .step_p99_ms and .speedup > 0)' now.json)" true
        exits 0 rubble table "$file" --summary
        holds out "Summary of"
        for command in plot render export; do
            exits 0 rubble $command "$file" -o files
            [ -s out ]
        done
    done
}

run_tests
