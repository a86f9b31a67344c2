#!/usr/bin/env bash
# Pictures, strips and films, laid out for a page.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

ONCE=(-r 1 -t 1 --no-figures)
STORED=$DATA/format-1-families.h5

page_mm() { pdfinfo "$1" | awk '/^Page size/ { printf "%.2f %.2f", $3 * 25.4 / 72, $5 * 25.4 / 72 }'; }
words_of() { pdftotext -raw "$1" - | tr '\n\f' '  '; }
number_at() { od -An -tu4 --endian=big -j "$2" -N 4 "$1" | tr -d ' '; }

# Prints each word that leaves the page, overlaps another, or is set smaller than 7 pt. A line of
# that size is over 8 pt high, or as wide if it reads upward.
faults_of() {
    pdftotext -bbox "$1" - | awk -F '"' '
        /<page / { width = $2; height = $4 }
        /<word / {
            n++; left[n] = $2; top[n] = $4; right[n] = $6; bottom[n] = $8
            if ($2 < 0 || $4 < -0.5 || $6 > width || $8 > height + 0.5) print "clipped", $9
            if ($8 - $4 < 8 && int($6 - $2) != 8) print "small", $9
            for (i = 1; i < n; i++)
                if (left[i] + 0.5 < $6 && $2 + 0.5 < right[i] && top[i] + 1 < $8 && $4 + 1 < bottom[i])
                    print "overlap", $9
        }
        END { if (n == 0) print "no words" }'
}

test_every_family_fits_a_column_in_grey() {
    exits 0 rubble render "$STORED" --width 85mm --greyscale --no-title --format pdf -o f
    exits 0 rubble render "$DATA/format-1.h5" --width 85mm --greyscale --no-title --format pdf -o f
    same "$(find f -name '*.pdf' | sed 's/-.*//' | sort -u | wc -l)" 8
    for file in f/*.pdf; do
        same "$(page_mm "$file" | cut -d ' ' -f 1)" 85.00
        empty "$(faults_of "$file")"
        empty "$(words_of "$file" | grep -E '[a-z]/[a-z]|[=_]')"
        empty "$(pdfimages -list "$file" | awk 'NR > 2 && ($6 != "gray" || $13 > 310 && $4 > 20)')"
    done
    same "$(pdfimages -list f/voronoi*.pdf | awk 'NR > 2 { print ($13 >= 300) }' | xargs)" "1 1"
    pdftoppm -r 30 f/route*.pdf | tail -n +4 | od -An -v -tu1 -w3 >pixels
    empty "$(awk '$1 != $2 || $2 != $3' pixels | head -n 1)"
}

test_one_file_has_exactly_the_size_asked_for() {
    local size=(--scenario cluster --width 100mm --height 2in)
    exits 0 rubble render "$STORED" "${size[@]}" -o a.pdf
    same "$(cat out)" a.pdf
    same "$(page_mm a.pdf)" "100.00 50.80"
    empty "$(faults_of a.pdf)"
    words_of a.pdf >text
    holds text "cluster/block: 2 steps, 100 leaves"
    holds text "4 clusters"
    exits 0 rubble render "$STORED" "${size[@]}" --kind level-2 -o a.svg
    grep -qE '<svg.* width="283.46[0-9]*pt" height="144pt"' a.svg

    # A PNG file has its width and height in pixels, and then its pixels to the metre.
    exits 0 rubble render "$STORED" "${size[@]}" -o a.png
    same "$(number_at a.png 16) $(number_at a.png 20) $(number_at a.png 41)" "1182 600 11820"
    exits 0 rubble render "$STORED" "${size[@]}" -o a.gif
    same "$(od -An -tu2 -j 6 -N 4 a.gif | xargs)" "567 288"
}

test_what_cannot_be_drawn_is_refused() {
    refuses "one file cannot hold 7 figures" render "$STORED" -o a.pdf
    refuses "one file cannot hold 2 figures" render "$STORED" --scenario audio --kind lanes,loudness -o a.pdf
    refuses "no figure of that kind" render "$STORED" --scenario route --kind lanes -o a.pdf
    refuses "did you mean 'strip'" render "$STORED" --kind stripe -o f
    refuses "'film' comes as gif, not as pdf" render "$STORED" --kind film -o a.pdf
    refuses "not both" render "$STORED" --times 1 --steps 2 -o f
    refuses "must rise, but 1 follows 2" render "$STORED" --times 2,1 -o f
    refuses "from 1 to 12 moments" render "$STORED" --steps 1..13 -o f
    refuses "only a strip" render "$STORED" --steps 1 --kind picture -o f
    refuses "steps of stress are not times" render "$STORED" --scenario stress --times 1 -o a.pdf
    refuses "9 s is past the end" render "$STORED" --scenario demolition --times 9 -o a.pdf
    refuses "needs a width of" render "$STORED" --scenario audio --width 20mm --font-size 20 -o a.pdf
    refuses "would be too large" render "$STORED" --scenario voronoi --width 1500mm -o a.gif
    refuses "needs a height of" render "$STORED" --scenario audio --width 85mm --height 20mm -o a.pdf
    [ ! -e a.pdf ]
    local height
    height=$(grep -o '[0-9]*mm' err)
    exits 0 rubble render "$STORED" --scenario audio --width 85mm --height "$height" -o a.pdf
    empty "$(faults_of a.pdf)"

    # In a folder, only the pictures that do not fit are left out.
    exits 0 rubble render "$STORED" --scenario audio --width 85mm --height 35mm --no-title -o f
    holds err "its 'picture' needs a height of"
    same "$(ls f)" audio-glass-pane-steps-60-count-10-lanes.png
}

test_a_strip_names_each_row_and_each_moment_once() {
    exits 0 rubble run crumple/pole -a dent,node-beam --set steps=3 --set film.frames=3 "${ONCE[@]}" -o r
    exits 0 rubble render r --no-title -o a.pdf
    same "$(words_of a.pdf | sed 's/ plastic.*//')" "0.00 s 0.02 s 0.03 s 0.05 s dent node-beam"
    exits 0 rubble render r --no-title --times 0.015,0.018,0.05s -o a.pdf
    holds err "0.018 s is left out"
    same "$(words_of a.pdf | sed 's/ plastic.*//')" "0.02 s 0.05 s dent node-beam"
    exits 0 rubble render r --no-title --steps 2 -o a.pdf
    same "$(words_of a.pdf | sed 's/ plastic.*//')" "step 2 dent node-beam"
}

test_outcomes_that_agree_share_a_panel_and_idle_pictures_are_left_out() {
    exits 0 rubble run stress/tower -a jacobi-cg,multigrid,load-path --set width=3 --set steps=1 "${ONCE[@]}" -o r
    same "$(query r 'map(.outcome_hash) | unique | length')" 3
    exits 0 rubble render r --kind picture --width 300mm -o a.pdf
    words_of a.pdf >text
    holds text "jacobi-cg, multigrid the same to 0.01%"
    same "$(pdfimages -list a.pdf | tail -n +3 | wc -l)" 3
    exits 0 rubble render r -a jacobi-cg,multigrid --width 60mm
    lacks out errors
    holds out picture.png
    exits 0 rubble render r -a jacobi-cg,multigrid --width 60mm --kind errors
    holds out errors.png
}

run_tests
