#!/usr/bin/env bash
# What `report` writes. tests/system/test_browser.sh works the page in a browser.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

ONCE=(-r 1 -t 1 --no-figures)
TINY=(voxel/bridge --set size=32 --set steps=2)

# usage: urls_of PAGE. Prints whatever the page would load.
urls_of() { grep -oE '( src| srcset|<data id="[^"]*" value)="[^"]*' "$1" | sed 's/.*="//'; }

types_in() { urls_of "$1" | sed 's/;.*//' | sort -u | xargs; }

test_a_report_is_one_page_with_everything() {
    exits 0 rubble run "${TINY[@]}" audio/thrown-props --set count=3 -a flood,bit-runs,merge "${ONCE[@]}" -o r
    mkdir scratch
    TMPDIR=$PWD/scratch exits 0 rubble report r
    rmdir scratch
    same "$(cat out)" r/report.html
    same "$(types_in r/report.html)" "data:application/zlib data:audio/ogg data:image/webp"
    same "$(grep -oE '<section class="view[^>]* id="[a-z]*' r/report.html | cut -d '"' -f 4 | xargs)" \
        "overview family case family case findings failures provenance"
    holds r/report.html "default-src 'none'"
    holds r/report.html "scanline flood fill from the ground (exact)"
    holds r/report.html "The fastest exact algorithm is"
    holds r/report.html '<span class="scene"'
    lacks r/report.html 'class="left-out"'

    # Every link leads to a view.
    grep -o '<a [^>]*href="[^"]*' r/report.html | sed 's/.*href="#//' | sort -u | while read -r id; do
        holds r/report.html " id=\"$id\""
    done

    exits 0 rubble report r --figures films --scenario voxel -o film.html
    same "$(types_in film.html)" data:image/gif
    RUBBLE_THREE_JS=nowhere exits 0 rubble report r --figures pictures --scenario voxel -o flat.html
    holds err "the 3D viewer is left out"
    same "$(types_in flat.html)" data:image/webp
    refuses "the page cannot go there" report r -o r/results.h5
}

test_failures_and_plugins_are_described() {
    exits 1 rubble run voxel/bridge -a flood --timeout 0.001 "${ONCE[@]}" -o failed
    exits 0 rubble report failed --figures time
    holds failed/report.html "passed 0.001 s"
    holds failed/report.html "<b>1</b> failed"

    rubble new voxel mine >/dev/null 2>&1
    sed -i 's/\.summary = "[^"]*"/.summary = "my <own> idea"/' mine.c
    build_plugin mine.c
    exits 0 rubble run "${TINY[@]}" --plugin mine.so -a mine "${ONCE[@]}" -o r
    exits 0 rubble report r --figures threads
    holds r/report.html "my &lt;own&gt; idea (exact, plug-in)"
}

test_the_one_file_keeps_within_its_size() {
    exits 0 rubble run "${TINY[@]}" --set seed=1,2 -a flood "${ONCE[@]}" -o r
    exits 0 rubble report r --figures time,pictures --max-size 0.2
    holds err "to stay within 0.2 MB, the report leaves out some"
    [ "$(wc -c <r/report.html)" -le 200000 ] || fail "it has $(wc -c <r/report.html) bytes"
    holds r/report.html '<figure class="chart"'
    holds r/report.html "3D scenes. <code>rubble report --site</code> writes everything"
    lacks r/report.html '<span class="scene"'
    OMP_NUM_THREADS=1 exits 0 rubble report r --figures time,pictures --max-size 0.2 -o serial.html
    cmp r/report.html serial.html
    refuses "--max-size" report r --max-size 0
    refuses "give only one of the two" report r --site s --max-size 5
    refuses "give only one of the two" report r --site s -o page.html
}

test_a_site_replaces_only_its_own_files() {
    exits 0 rubble run "${TINY[@]}" -a flood "${ONCE[@]}" -o r
    exits 0 rubble report r --figures time,films --site s
    same "$(cat out)" s/index.html
    same "$(urls_of s/index.html | sort -u | xargs)" "$(cd s && echo rubble-media/*)"

    film=$(cd s/rubble-media && echo *.gif)
    cp "s/rubble-media/$film" "s/rubble-media/kept-$film"
    echo mine | tee s/CNAME s/rubble-media/notes.0123456789abcdef.txt >/dev/null
    exits 0 rubble report r --figures time --site s
    [ ! -e "s/rubble-media/$film" ] || fail "the earlier site's film is still there"
    ls s/CNAME "s/rubble-media/kept-$film" s/rubble-media/notes.0123456789abcdef.txt

    sed -i 's/<h1>/<h1>Our /' s/index.html
    refuses "it has been edited since Rubble wrote it" report r --site s
    holds s/index.html "<h1>Our "
    mkdir theirs
    echo mine >theirs/index.html
    refuses "Rubble did not write it" report r --site theirs
    same "$(ls theirs) $(cat theirs/index.html)" "index.html mine"
    refuses "the site cannot go there" report r --site theirs/index.html
}

test_a_site_that_fails_leaves_the_earlier_one() {
    exits 0 rubble run "${TINY[@]}" -a flood "${ONCE[@]}" -o r
    exits 0 rubble report r --figures time --site s
    cp -r s before
    PATH=/nowhere exits 1 rubble report r --figures steps --site s
    holds err "gnuplot could not be started"
    diff -r before s
}

run_tests
