#!/usr/bin/env bash
# The filters, charts of a user's own design, and figure files.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

measure() {
    exits 0 rubble run voxel/ring voxel/tower-legs --set size=16,24,32 --set steps=3 --set bounded-box.margin=1,40 \
        -a flood,bounded-box -t 1 -r 2 --no-figures -o r
}

# usage: kept OPTION... Prints how many trials the filters keep.
kept() { query r length "$@"; }

test_filters_choose_trials() {
    measure
    same "$(kept)" 18
    same "$(kept --scenario voxel/ring) $(kept --scenario 'RING,*legs') $(kept --scenario '* size=16*')" "9 18 6"
    same "$(kept -a flood) $(kept -a 'bounded*') $(kept -a 'bounded-box margin=1') $(kept -t 1)" "6 12 6 18"
    same "$(kept --where size=16,32) $(kept --where 'size>16' --where 'size!=32') $(kept --where 'size <= 24')" "12 6 12"
    same "$(kept --where connectivity=6) $(kept --where generator=ring) $(kept --where bounded-box.margin=40)" "18 9 12"
    same "$(kept --where acceptable=1)" "$(query r 'map(select(.acceptable == 1)) | length')"
    [ "$(kept --where acceptable=1)" -lt 18 ]

    same "$(kept --where 'speedup>1' --where 'algorithm!=flood')" "$(kept --where 'algorithm!=flood' --where 'speedup>1')"
    same "$(query r 'map(.speedup >= 1) | all' --where 'speedup>1')" true

    # Those that are left are ranked among themselves.
    same "$(query r 'map([.rank, .baseline]) | unique' -a flood)" '[[1,"flood"]]'
    exits 0 rubble reproduce r -r 1 --scenario ring --where size=16 -a flood -o again
    same "$(query again 'map(.scenario + " " + .algorithm)')" '["ring flood"]'
    exits 0 rubble export r --scenario ring --where size=16 -a flood
    lacks out bounded-box
    lacks out size-24
}

test_a_filter_that_matches_nothing_says_what_there_is() {
    measure
    for command in table plot render export report reproduce; do
        refuses "did you mean 'voxel/ring'?" $command r --scenario voxel/rnig
    done
    refuses "algorithm 'flod'; did you mean 'flood'?" table r -a flood,flod
    refuses "thread count '2'; use one of: 1" table r -t 2
    refuses "the values of size include 16, 24, 32" table r --where size=64
    refuses "no key or column 'sise'; did you mean 'size'?" table r --where sise=16
    refuses "'size' is not a condition" table r --where size
    refuses "must be followed by one number" table r --where 'size>big'
    refuses "no algorithm 'flood'" table r -a bounded-box --baseline flood
}

test_a_chart_has_the_tables_values_at_the_size_asked_for() {
    measure
    exits 0 rubble plot r --scenario ring -a flood --x size --y voxels --width 85mm --height 2in --no-title \
        --y-label "$HOSTILE" --font-size 8 --y-range 0: --height 9cm -o 'my "own" chart.v2.pdf'
    same "$(cat out)" 'my "own" chart.v2.pdf'
    same "$(awk '/^[0-9]/ { print $2 }' my*.dat | xargs)" "$(query r 'map(.voxels) | join(" ")' --scenario ring -a flood)"
    pdfinfo my*.pdf >info
    holds info "240 x 255 pts"
    same "$(smallest_font my*.pdf)" 8
    pdftotext -raw my*.pdf - | tr -d ' \n' >text
    holds text "${HOSTILE// /}"
    lacks text voxel/ring
    [ ! -e owned ]
}

test_every_kind_is_drawn_in_grey_without_a_warning() {
    measure
    exits 0 rubble plot r --where size=32 --scenario ring --kind time,setup,steps,distribution,error --greyscale -f svg -o f
    exits 0 rubble plot r --kind overview,heat-map,profile,bars,growth --greyscale -f svg -o f
    exits 0 rubble plot r --kind lines,scatter,bars --x bounded-box.margin --y missed_voxels --where size=32 --greyscale -f svg -o f
    same "$(find f -name '*.svg' | wc -l)" 17
    empty "$(grep -ohE 'rgb\( *[0-9]+, *[0-9]+, *[0-9]+\)' f/*.svg | tr -d ' rgb()' | awk -F, '$1 != $2 || $2 != $3')"
    for script in f/*.gp; do empty "$(LC_ALL=C.UTF-8 gnuplot "$script" 2>&1)"; done
}

test_a_chart_that_cannot_be_made_is_refused() {
    measure
    refuses "one file cannot hold 6 figures" plot r --kind time -o a.pdf
    refuses "no column 'total'; did you mean 'total_ms'?" plot r --y total -o a.pdf
    refuses "none of the chosen scenarios has two values of steps" plot r --x steps -o a.pdf
    refuses "nothing for such a chart" plot r --kind threads -o a.pdf
    refuses "only the kinds lines" plot r --kind time --x size
    refuses "needs a height of at least" plot r --x size --width 85mm --height 20mm -o a.pdf
    refuses "'85' is not a length" plot r --width 85
    refuses "the low end must be under the high one" plot r --x size --y-range 5:1
    refuses "a.pdf is not the name of a png file" plot r -f png -o a.pdf
    refuses "writes no .eps files" plot r -o a.eps
    refuses "has no point within that --y-range" plot r --kind profile --y-range 200: -o a.pdf
    refuses "has no scale along y" plot r --kind heat-map --y-scale log -o a.pdf
    empty "$(find . -name 'a.*')"
    echo mine >a.dat
    exits 1 rubble plot r -o a.PDF
    holds err "a.dat: the chart needs this name"
    same "$(ls a.*) $(cat a.dat)" "a.dat mine"
    exits 0 rubble plot r -o b.PDF
    same "$(cat out) $(head -c 4 b.PDF)" "b.PDF %PDF"
}

test_an_overview_leaves_out_an_algorithm_with_no_rival() {
    printf 'repeats: 1\nthreads: 1\nruns:\n- {scenario: voxel/ring, algorithms: [flood, bit-runs], set: {size: [8, 12]}}\n' >s.yaml
    echo '- {scenario: voxel/noise, algorithms: union-find, set: {size: 8}}' >>s.yaml
    exits 0 rubble run s.yaml -o r
    lacks r/figures/voxel-overview.gp union-find
    exits 0 rubble plot r --y rank --kind heat-map -o rank.png
}

test_a_run_draws_its_highlights_in_words() {
    exits 0 rubble run voronoi/impact --set sites.count=10,20,40 --set snapshot_limit=100000 -a clip,baked -t 1 -r 1 -o r
    same "$(cd r/figures && printf '%s\n' ./*.png | sed 's/.*-100000//' | LC_ALL=C sort | xargs)" \
        "-growth-sites-count.png -picture.png ./voronoi-overview.png"
    holds err "Start with r/figures/voronoi-overview.png"
    exits 0 rubble plot r -f svg -o f
    holds f/*growth*.svg "number of sites"
    holds f/*count-40*-time.svg "voronoi/impact: 40 sites"
    empty "$(grep -E '>[^<]*(sites\.count|snapshot|_ms|=)[^<]*</t(ext|span)>' f/*.svg)"
}

test_a_suite_makes_its_outputs_and_figures_makes_them_again() {
    mkdir papers
    cat >papers/suite.yaml <<END
repeats: 1
figures: []
runs:
  - {scenario: voxel/ring, algorithms: flood, threads: 1, set: {size: [16, 24]}}
layout: {width: 85mm, no_title: yes}
outputs:
  - {file: a.pdf, plot: {x: size, where: ["size>1"], x-range: [10, 30]}}
  - {file: b.pdf, plot: {x: size, width: 2in, no-title: false}}
  - {file: more/c.csv, table: {where: {size: [16, 99]}, columns: [size, voxels]}}
END
    exits 0 rubble run papers/suite.yaml -o r
    exits 0 rubble figures papers/suite.yaml r -o again
    for folder in r/figures again; do
        pdfinfo $folder/a.pdf >info && holds info " 240 x"
        pdfinfo $folder/b.pdf >info && holds info " 144 x"
        pdftotext $folder/a.pdf text && lacks text voxel/ring
        pdftotext $folder/b.pdf text && holds text voxel/ring
        same "$(wc -l <$folder/more/c.csv)" 2
    done

    # A fault in a key is found before anything runs. One that only the results show stops no other output.
    sed 's/x-range/x-rnage/' papers/suite.yaml >bad.yaml
    refuses "bad.yaml:7:54: plot has no key 'x-rnage'; did you mean 'x-range'?" run bad.yaml
    sed 's/2in/2/' papers/suite.yaml >bad.yaml
    refuses "bad.yaml:8:42: '2' is not a length" run bad.yaml
    sed 's|b.pdf|../b.pdf|' papers/suite.yaml >bad.yaml
    refuses "not a name within the output folder" figures bad.yaml r
    sed 's|b.pdf|./a.pdf|' papers/suite.yaml >bad.yaml
    refuses "an earlier output is called" figures bad.yaml r
    sed 's|b.pdf|a.png|' papers/suite.yaml >bad.yaml
    refuses "an earlier chart has the script a.gp too" figures bad.yaml r
    refuses "plot needs one results folder" figures papers/suite.yaml
    sed 's/size>1/size>99/' papers/suite.yaml >bad.yaml
    exits 1 rubble figures bad.yaml r -o some
    holds err "bad.yaml:7:"
    holds err "1 of the 3 outputs"
    ls some/b.pdf some/more/c.csv
}

run_tests
