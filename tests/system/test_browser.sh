#!/usr/bin/env bash
# Works a report in headless Chromium. CHROMIUM names the browser, if it is not `chromium` on PATH.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

PLAYWRIGHT=playwright-core@1.64.1
MODULES=$BUILD/playwright
ONCE=(-r 2 -t 1 --no-figures -o r)

# gnuplot would pass the last two words into an SVG as markup.
export ODD_NAME="$HOSTILE &#xZ ]]>"
CHROMIUM=$(command -v "${CHROMIUM:-chromium}") || fail "Chromium is not installed"
export CHROMIUM

make_reports() {
    printf 'family: voxel\nname: %s\ndescription: %s\ngenerator: bridge\nsize: 32\nsteps: 2\n' \
        "'${ODD_NAME//\'/\'\'}'" "'${ODD_NAME//\'/\'\'}'" >odd.yaml
    exits 0 rubble run voxel/bridge odd.yaml -a flood,bit-runs,local-search "${ONCE[@]}" --set size=32
    exits 0 rubble run crumple/pole -a dent,xpbd --set steps=4 --set film.frames=4 "${ONCE[@]}"
    exits 0 rubble run audio/thrown-props -a merge --set count=3 "${ONCE[@]}"
    exits 0 rubble report r -o report.html
    exits 0 rubble report r --site site
}

# usage: drive file|server PATH WIDTH
drive() { NODE_PATH=$MODULES/node_modules node "$TOP/tests/system/test_browser.js" "$1" "$REPORTS/$2" "$3"; }

test_the_one_file_on_a_desktop() { drive file report.html 1280; }
test_the_one_file_on_a_phone() { drive file report.html 390; }
test_the_site_on_a_desktop() { drive server site/index.html 1280; }
test_the_site_on_a_phone() { drive server site/index.html 390; }
test_the_site_from_a_disk() { drive file site/index.html 1280; }

npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix "$MODULES" "$PLAYWRIGHT" ||
    fail "npm could not install $PLAYWRIGHT"
REPORTS=$(mktemp -d)
trap 'rm -rf "$REPORTS"' EXIT
(cd "$REPORTS" && make_reports) || exit 1
run_tests
