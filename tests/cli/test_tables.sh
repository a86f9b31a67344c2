#!/usr/bin/env bash
# table's chosen columns, files, LaTeX and tidy rows, and compare's metrics, filters and counts.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

QUICKLY=(-t 1 --no-figures)
SHARED=$(mktemp -d)
trap 'rm -rf "$SHARED"' EXIT

# Makes `r`. With a margin of 1, bounded-box leaves the bridge floating, and so is not ranked.
bridges() {
    [ -e "$SHARED/r" ] || rubble run voxel/bridge -a flood,bit-runs,bounded-box --set size=32,48 \
        --set bounded-box.margin=1 -r 3 "${QUICKLY[@]}" -o "$SHARED/r" >/dev/null 2>&1
    cp -r "$SHARED/r" r
}

# usage: set_in_two_columns FILE... Sets the fragments in a two-column article that loads no package.
set_in_two_columns() {
    command -v pdflatex >/dev/null || skip "pdflatex is not installed"
    {
        printf '%s\n' '\documentclass[twocolumn]{article}' '\begin{document}' 'Text.'
        printf '\\input{%s}\n' "$@"
        printf '%s\n' '\end{document}'
    } >page.tex
    exits 0 pdflatex -no-shell-escape -interaction=nonstopmode -halt-on-error page.tex
    lacks page.log Overfull
    lacks page.log "Float too large"
    empty "$(grep -hoE '\\label\{[^}]*' "$@" | sort | uniq -d)"
    empty "$(grep -oE 'cm[a-z]+[56]\.pfb' page.log)"
}

test_data_has_exactly_the_chosen_columns() {
    bridges
    exits 0 rubble table r --columns missed_voxels,size,bounded-box.margin --columns max_ms,algorithm -f json
    same "$(ask '.[0] | keys_unsorted' out)" '["missed_voxels","size","bounded-box.margin","step_max_ms","algorithm"]'
    same "$(jq -c 'map([.size, ."bounded-box.margin"])' out)" '[[32,null],[32,null],[32,1],[48,null],[48,null],[48,1]]'
    same "$(ask 'map([.step_max_ms, .missed_voxels])' out)" "$(query r 'map([.step_max_ms, .missed_voxels])')"
    holds err "bounded-box margin=1 is not ranked"

    # Every column of the full table can be named.
    rubble table r -f csv >full.csv
    exits 0 rubble table r -f csv --columns "$(head -n 1 full.csv)"
    cmp out full.csv
    lacks err "not ranked"

    refuses "--columns: this table has no column or key 'misssed_voxels'; did you mean 'missed_voxels'" table r --columns misssed_voxels
    refuses "speedup is named twice" table r --columns speedup,speedup
    refuses "a name is missing" table r --columns speedup,,rank

    # A key has its value even where it was not overridden.
    exits 0 rubble run voronoi/impact -a clip --set sites.count=5 -r 1 "${QUICKLY[@]}" -o box
    exits 0 rubble table box --columns solid.box,sites.spread,impact -f json
    same "$(jq -c '.[0] | map(.)' out)" '["[0,0,0,1,1,1]",0.05,null]'
    holds err "none of the chosen trials has a value for impact"
}

test_people_get_one_table_that_marks_the_unranked() {
    bridges
    exits 0 rubble table r --columns step_max_ms
    holds out "Results for voxel/bridge: 1 thread"
    same "$(sed -n 2p out | xargs)" "size algorithm step_max_ms note"
    same "$(grep -c 'bounded-box margin=1 ~ .* unranked\(, busy\)\?$' out)" 2
    holds out "bounded-box margin=1 is not ranked: "

    exits 0 rubble table r --columns step_max_ms,step_max_ms_low,step_max_ms_high --where size=32 -f markdown
    holds out "size 32 voxels, 1 thread"
    holds out "| algorithm | worst step (ms) |"
    grep -qE '^\| bounded-box \(margin 1\)† \| [0-9.]+ \([0-9.]+-[0-9.]+\)†(‡)? \|$' out

    # The time is marked even where no name is.
    exits 0 rubble table r --columns step_max_ms -a bounded-box -f latex
    same "$(grep -c '^[0-9][0-9] & [0-9.]*.*dagger' out)" 2
    holds out "is not ranked: "
}

test_rows_that_look_alike_get_a_warning() {
    exits 0 rubble run voxel/bridge -a flood,bounded-box --set size=32,48 --set bounded-box.margin=1,2 \
        -r 2 "${QUICKLY[@]}" -o r
    exits 0 rubble table r --columns algorithm,step_max_ms,acceptable -f csv
    holds err "do not tell some rows apart; add size,bounded-box.margin to them"
    exits 0 rubble table r --columns algorithm,params,step_max_ms -f csv
    lacks err apart
    exits 0 rubble table r --per-step --columns algorithm,params,step_ms
    holds err "add repeat,step to them"
    exits 0 rubble table r --per-repeat -f json
    lacks err apart
    same "$(jq -c 'map(."bounded-box.margin") | unique' out)" '[null,1,2]'
}

test_notes_and_warnings_are_given_once() {
    exits 0 rubble run voxel/bridge -a flood,bounded-box --set size=32 --set bounded-box.margin=1 \
        --set seed=1,2 -r 1 -t 1,2 --no-figures -o r
    exits 0 rubble table r --across-seeds --columns step_max_ms -f latex --caption Стена
    same "$(grep -c 'is not ranked' out)" 1
    same "$(grep -cF 'such as [U+0421]' err)" 1
    exits 0 rubble table r --columns step_max_ms,speedup -f latex --caption 'Café, 3 µs'
    lacks err "U+"
    lacks out "1.00 thread"
}

test_a_failed_trial_shows_its_status() {
    exits 1 faulty run voxel/bridge --set size=32 -a flood,segfaults -r 1 "${QUICKLY[@]}" -o r
    exits 0 rubble table r --columns step_max_ms -f latex
    holds out "segfaults & crashed"
    exits 0 rubble table r --columns voxels -f markdown
    grep -q '^| segfaults |.*| crashed |$' out
    exits 0 rubble table r --per-repeat
    holds err "1 of the 2 trials failed"
}

test_the_other_tables_take_columns_too() {
    bridges
    same "$(query r 'map([.algorithm, .speedup])' --summary --columns algorithm,speedup)" "$(query r 'map([.algorithm, .speedup])' --summary)"
    exits 0 rubble table r --summary --columns passed,speedup
    grep -qE 'bounded-box margin=1 +0/2 .* unranked(, busy)?$' out
    same "$(query r 'map([.size, .missed_voxels])' --budget 100000 --columns size,missed_voxels)" '[[32,0],[48,0]]'

    exits 0 rubble run voxel/city -a flood --set size=32 --set steps=2 --set seed=1..3 -r 1 "${QUICKLY[@]}" -o seeds
    same "$(query seeds '.[0] | [.size, .seeds, .step_max_ms]' --across-seeds --columns size,seeds,step_max_ms)" \
        "$(query seeds '[32, 3, (map(.step_max_ms) | sort)[1]]')"
}

test_a_file_takes_its_format_from_its_name_and_spares_results() {
    bridges
    local pair
    for pair in txt:text csv:csv json:json md:markdown; do
        exits 0 rubble table r -o "new/t.${pair%:*}"
        same "$(cat out)" "new/t.${pair%:*}"
        rubble table r -f "${pair#*:}" | cmp - "new/t.${pair%:*}"
    done
    exits 0 rubble compare r r -o new/t.tex
    holds new/t.tex '\label{tab:t}'

    cp r/results.h5 kept.csv
    ln -s r/results.h5 link.csv
    refuses "is a name for results" table r -f csv -o r/results.h5
    refuses "holds results" table r -o kept.csv
    refuses "holds results" compare r r -o link.csv
    cmp kept.csv r/results.h5
    refuses "or give --format" table r -o t.xlsx
    refuses "is not the name of a json file" table r -f json -o t.csv
    refuses "cannot be a label" table r -o t.tex --label 'a}b'

    # A write that fails leaves the older file, and nothing else.
    cp new/t.csv before.csv
    (ulimit -f 1 && exits 1 rubble table r --per-step -o new/t.csv)
    holds err "new/t.csv: cannot be written"
    cmp new/t.csv before.csv
    same "$(find new -type f | wc -l)" 5
}

test_tidy_rows_add_up_to_the_usual_table() {
    bridges
    exits 0 rubble table r --per-repeat
    holds out "family,scenario,params,size,algorithm,bounded-box.margin,threads,acceptable,repeat,run,setup_ms,"
    same "$(wc -l <out)" 19
    # shellcheck disable=SC2016 # these are jq's variables
    local trials='[. as $all | range(0; length; 3) | $all[. : . + 3]]'
    same "$(query r "$trials | map([(map(.step_max_ms) | sort)[1], (map(.speedup) | sort)[1]])" --per-repeat)" \
        "$(query r 'map([.step_max_ms, .speedup])')"

    local one=(-a bounded-box --where size=48)
    exits 0 rubble table r "${one[@]}" --per-step -f json
    same "$(ask 'map(select(.repeat == 2)) | [(map(.islands) | add), last.missed_voxels, first.step]' out)" \
        "$(query r '.[0] | [.islands, .missed_voxels, 1]' "${one[@]}")"
    same "$(ask 'group_by(.repeat) | map(map(.step_ms) | add * 1e6 | round)' out)" \
        "$(query r 'map((.total_ms - .setup_ms) * 1e6 | round)' "${one[@]}" --per-repeat)"
    exits 0 rubble table r "${one[@]}" --per-step --columns step,size,status
    same "$(head -n 3 out | xargs)" "step,size,status 1,48,ok 2,48,ok"
    refuses "--per-step: its rows are for programs" table r --per-step -o t.tex
}

test_latex_fits_a_two_column_article() {
    bridges
    exits 0 rubble table r --columns step_max_ms,speedup,missed_voxels --caption "$HOSTILE é ² × 中" --label tab:bridge -o bridge.tex
    same "$(grep -cF "such as [U+4E2D]" err) $(wc -l <err)" "1 1"
    holds bridge.tex '\begin{table}'
    holds bridge.tex '\label{tab:bridge}'
    holds bridge.tex 'a\_b 5\% \textbackslash{}input\{x\}'
    holds bridge.tex 'Medians of 3 repeats'

    exits 0 rubble table r --columns "$(rubble table r -f csv | sed -n 1p)" -o wide.tex
    holds err "as table*"
    holds err "continued in further floats"
    exits 0 rubble table r -o usual.tex
    holds usual.tex "Machine: "
    exits 0 rubble table r --budget 1000 -o budget.tex
    exits 0 rubble table "$DATA/format-1-families.h5" -o families.tex
    exits 0 rubble table "$DATA/format-1-families.h5" --summary -o summary.tex
    exits 0 rubble compare r r -o comparison.tex

    printf 'family: voxel\nname: %s\ngenerator: bridge\nsize: 32\n' "'${HOSTILE//\'/\'\'} $(printf 'W%.0s' {1..12})'" >odd.yaml
    exits 0 rubble run odd.yaml voxel/bridge --set size=32 -a flood,bit-runs -r 1 "${QUICKLY[@]}" -o odd
    exits 0 rubble table odd -o odd-each.tex
    exits 0 rubble table odd --columns step_ms -o odd-above.tex
    exits 0 rubble table odd --columns scenario,step_ms -o odd-beside.tex
    set_in_two_columns ./*.tex
}

test_compare_judges_a_metric_by_its_values() {
    local wall=(stress/portal -r 1 "${QUICKLY[@]}")
    exits 0 rubble run "${wall[@]}" -a impulse -o a
    exits 0 rubble compare a a --column force_error --fail-if-worse 0 -f json
    same "$(jq -c '.[0] | [.a == .b, .ratio, .p_adjusted, .verdict]' out)" '[true,1,null,"same"]'
    same "$(ask '.[0].a' out)" "$(query a '.[0].force_error')"
    refuses "force_error is not a time; use --fail-if-worse" compare a a --column force_error --fail-if-slower 5
    refuses "use --fail-if-slower" compare a a --column step_ms --fail-if-worse 5
    refuses "neither more nor less of chunks is better" compare a a --column chunks --fail-if-worse 5
    refuses "did you mean 'force_error'" compare a a --column force_eror
}

test_compare_fails_a_worse_error() {
    local side
    for side in a:32 b:48; do
        printf 'family: voxel\nname: mine\ngenerator: bridge\nsize: %s\n' "${side#*:}" >mine.yaml
        exits 0 rubble run mine.yaml -a bounded-box --set bounded-box.margin=1 -r 1 "${QUICKLY[@]}" -o "${side%:*}"
    done
    exits 1 rubble compare a b --column missed_voxels --fail-if-worse 10
    holds out "Worse: 1. Better: 0."
    exits 0 rubble compare b a --column missed_voxels --fail-if-worse 10
    holds out "Worse: 0. Better: 1."
    exits 0 rubble compare a b --column missed_voxels --fail-if-worse 100000
    exits 0 rubble compare a b --column missed_voxels --noise 1000
    holds out " same"
    exits 0 rubble compare a b --column voxels
    holds out " changed"
}

test_compare_counts_absent_rows_and_filters_both_sides() {
    bridges
    exits 0 rubble run voxel/bridge -a flood,union-find --set size=32 -r 1 "${QUICKLY[@]}" -o b
    exits 0 rubble compare r b
    lacks out absent
    holds out "Not listed: 5 only in A, and 1 only in B."
    exits 0 rubble compare r b -a flood,union-find -f json
    same "$(ask 'map([.algorithm, .status_a, .status_b])' out)" '[["flood","ok","ok"],["flood","ok","absent"],["union-find","absent","ok"]]'
    exits 0 rubble compare r b --where repeats=1 -a flood -f json
    same "$(ask 'map([.status_a, .status_b])' out)" '[["ok","ok"]]'
    refuses "no chosen trial has the algorithm 'vigra'" compare r b -a vigra
}

run_tests
