#!/usr/bin/env bash
# The route family, from the command line.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

ONCE=(-r 1 -t 1 --no-figures)

test_the_last_path_is_kept_open() {
    exits 0 rubble run route/last-path route/replay "${ONCE[@]}" -o r
    same "$(query r 'map(select(.scenario | contains("last")) | [.fences_refused > 0, .rubble_dissolved > 0, .units_lost > 0]) | unique')" \
        "[[true,true,true]]"
    same "$(query r 'map(.distance_error) | unique')" "[0]"
    exits 0 rubble render r
    same "$(find r/figures -name '*.png' | wc -l)" 2
}

# Two cells of the road are left beside the heap, so the fence across them is refused.
test_the_manuals_log_reads_as_a_spreadsheet_saves_it() {
    blocks_of csv "$TOP/docs/route.md" >plain.csv
    { printf '\xef\xbb\xbfMy town;;\r\n\r\n' && tr 'a-z,.' 'A-Z;,' <plain.csv | sed 's/$/\r/'; } >saved.csv
    for name in plain saved; do
        exits 0 rubble run route --input $name.csv "${ONCE[@]}" -o $name
        same "$(query $name 'map([.fences_refused, .route_cost]) | unique')" "[[1,40.6]]"
    done
    sed -i 's/fence/rubble/; s/1,2,$/1,2,1.5/' plain.csv
    exits 0 rubble run route --input plain.csv "${ONCE[@]}" -o heap
    same "$(query heap 'map(.rubble_dissolved) | unique')" "[1.5]"
    sed -i 's/1,2,1.5$/1,2,0.96/' plain.csv
    exits 0 rubble run route --input plain.csv "${ONCE[@]}" -o low
    same "$(query low 'map(.rubble_dissolved) | unique')" "[0]"
}

test_a_bad_log_is_refused_with_its_line() {
    while IFS='|' read -r change words; do
        blocks_of csv "$TOP/docs/route.md" | sed "$change" >bad.csv
        refuses "$words" run route --input bad.csv
    done <<'END'
s/rubble/rumble/|bad.csv:5
s/2\.5$//|for rubble
s/0,39,2,core/0,39,9,core/|bad.csv:4: this core is not on a road
s/^0,0,2,spawn.*/&\n0,9,0,water,1,6,/|bad.csv:3: this spawn has no road to the core
s/^2,21/2,210/|bad.csv:6: this event is off the map
s/spawn,,/spawn,1,2/|this is one cell
/core/d|it has 0 core
s/road,40/road,9000/|from 1 to 8192
END
}

test_seeds_are_pooled() {
    exits 0 rubble run route/last-path --set seed=3..8 --set steps=6 -r 1 -o r
    holds out "time across 6 seeds"
    ls r/figures/*seeds.png
    exits 0 rubble table r --across-seeds --format json
    same "$(ask 'map(select(.column == "units_arrived" and .algorithm == "a-star") | [.seeds, (.value * 6 | round)])' out)" \
        "[[6,$(query r 'map(select(.algorithm == "a-star") | .units_arrived) | add')]]"
    refuses "must rise" run route/city --set seed=8..3
}

run_tests
