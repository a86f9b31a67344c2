#!/usr/bin/env bash
# compare, table --budget and reproduce, and the text of users in them and in a report.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

ONCE=(-r 1 -t 1 --no-figures)
TINY=(voxel/bridge --set size=32)

hostile_results() {
    printf 'family: voxel\nname: %s\ndescription: %s\nfile: a.vox\nsteps: 2\n' "'${HOSTILE//\'/\'\'}'" "'${HOSTILE//\'/\'\'}'" >odd.yaml
    cp "$DATA/two-in-a-row.vox" a.vox
    exits 0 rubble run odd.yaml -a flood,bounded-box "${ONCE[@]}" -o r
}

test_compare_gates_on_a_slower_or_broken_plugin() {
    rubble new voxel mine >/dev/null 2>&1
    build_plugin mine.c
    exits 0 rubble run "${TINY[@]}" --set steps=1 --plugin mine.so -a mine -r 4 --no-figures -o a
    exits 0 rubble compare a a --fail-if-slower 10 -f json
    same "$(ask '.[0] | [.outcome, (.verdict | IN("tie", "machine busy")), (.ratio - 1 | fabs) < 1e-9]' out)" '["identical",true,true]'

    # Far too slow for any noise to hide it.
    sed -i '1i #include <unistd.h>
        s/detached->carved = /usleep(200000); &/' mine.c
    build_plugin mine.c
    exits 0 rubble run "${TINY[@]}" --set steps=1 --plugin mine.so -a mine -r 4 --no-figures -o b
    exits 1 rubble compare a b --fail-if-slower 10
    holds err "different build of a plug-in"
    holds out "Slower: 1."
    exits 0 rubble compare b a --fail-if-slower 10
    holds out "Faster: 1."
    exits 1 rubble run "${TINY[@]}" --set steps=1 --plugin mine.so -a mine --timeout 0.05 --no-figures -o c
    exits 1 rubble compare a c --fail-if-slower 10
    holds err "broken"
}

test_a_gate_that_could_not_close_is_an_error() {
    exits 0 rubble run "${TINY[@]}" -a flood,bit-runs "${ONCE[@]}" -o a
    exits 0 rubble run voxel/ring --set size=32 -a flood --simd portable "${ONCE[@]}" -o b
    exits 2 rubble compare a a --fail-if-slower 10
    holds err "run both with -r 5 or more"
    exits 2 rubble compare a b --fail-if-slower 10
    holds err "no trial is ok in both"
    holds out "On one side only: 3."
    refuses "did you mean 'setup_ms'" compare a b --column setup
}

test_a_budget_names_an_algorithm_or_says_why_not() {
    exits 0 rubble run "${TINY[@]}" -a flood,bounded-box "${ONCE[@]}" -o r
    exits 0 rubble table r --budget 100000 -f json
    same "$(ask '.[0] | [.algorithm, .exact, .error]' out)" '["flood",1,0]'
    exits 0 rubble table r --budget 0.000001
    holds out "none fits"
    refuses "--budget" table r --budget soon
}

test_results_are_reproduced_from_their_file_alone() {
    cp "$DATA/events.csv" "$DATA/ping.wav" "$DATA/dumbbell.graph" .
    printf 'family: audio\nevents: events.csv\ncues: [{material: wood, file: ping.wav}]\n' >own.yaml
    printf 'runs:\n  - {scenario: own.yaml, algorithms: masking, set: {masking.threshold: [1, 9], voices: [1, 2]}}
  - {scenario: cluster/block, algorithms: [grid, multilevel], set: {structure.graph: dumbbell.graph, levels: 2}}\n' >suite.yaml
    exits 0 rubble run suite.yaml -r 2 -t 1 --no-figures -o r
    mv r/results.h5 kept.h5
    rm -r r ./*.yaml events.csv ping.wav dumbbell.graph
    exits 0 rubble reproduce kept.h5 -o again
    holds out "5 bit-identical, 0 different"
    holds out "The ranking "
    same "$(query again 'map(.params)')" "$(query kept.h5 'map(select(.status == "ok") | .params)')"
    refuses "holds the stored results themselves" reproduce again -o again
}

test_another_outcome_fails_a_reproduction() {
    rubble new audio mine >/dev/null 2>&1
    build_plugin mine.c
    exits 0 rubble run audio/thrown-props --set count=30 --set voices=2 --plugin mine.so -a mine "${ONCE[@]}" -o r
    sed -i 's/score + self->margin/score + 30/' mine.c
    build_plugin mine.c
    exits 1 rubble reproduce r --plugin mine.so
    holds out "0 bit-identical, 1 different"
}

test_names_stay_text() {
    hostile_results
    exits 0 rubble report r --figures time
    holds r/report.html "&lt;script&gt;alert(1)&lt;/script&gt;"
    same "$(grep -c '<script' r/report.html)" 1
    exits 0 rubble table r -f csv
    holds out "\"'=<script>"
    exits 0 rubble compare r r -f json
    same "$(ask '.[0].scenario' out)" "voxel/$HOSTILE"
    exits 0 "$BUILD/rubble-paper" r paper
    holds paper/results.tex '\textless{}script\textgreater{}'
    holds paper/results.tex 'a\_b 5\% \textbackslash{}input\{x\}'
    [ ! -e owned ]
}

run_tests
