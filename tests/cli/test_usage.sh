#!/usr/bin/env bash
# Help, lists, and the refusal of bad usage and input.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_help_and_version() {
    exits 0 rubble --version
    holds out "rubble 0."
    exits 0 rubble --help
    for command in list run table plot render export; do
        rubble --help | grep "^  $command " >/dev/null
        exits 0 rubble "$command" --help
        holds out "usage: rubble $command"
    done
    exits 2 rubble
}

test_list_shows_what_there_is() {
    exits 0 rubble list
    for name in brick-graph vigra voxel/tower-legs quick; do holds out "$name"; done
    exits 0 rubble list voxel
    for name in "size = 256" "bounded-box.margin = 16" missed_voxels; do holds out "$name"; done
    exits 0 rubble list demolition
    holds out "    angle = 30"
}

test_misspelt_names_get_a_suggestion() {
    refuses "did you mean 'table'?" tabel
    refuses "did you mean 'voxel'?" list voxl
    refuses "did you mean 'quick'?" run quik
    refuses "did you mean 'voxel/city'?" run voxel/citty
    refuses "did you mean 'voxel/noise'?" run noise
    refuses "use one of: demolition/city, route/city, voxel/city" run city
    refuses "did you mean 'bit-runs'?" run voxel -a bitruns
    refuses "did you mean 'size'?" run voxel --set sise=3
    refuses "did you mean 'bounded-box.margin'?" run voxel --set margin=3
    refuses "did you mean '--repeats'?" run voxel --repaets 3
    refuses "did you mean 'markdown'?" table . --format markdwn
}

test_bad_options_are_refused() {
    refuses "too few arguments" run
    refuses "-r needs a value" run voxel -r
    refuses "repeats is '0'" run voxel -r 0
    refuses "(if not 'all') is 'two'" run voxel -t 1,two
    refuses "timeout is '-1'" run voxel --timeout -1
    refuses "write KEY=VALUE" run voxel --set size
    refuses "set twice" run voxel --set size=8 --set size=9
    refuses "from 1 to 1280" run voxel/city --set size=100000
    refuses "applies to none" run voxel/city --set density=0.5
    refuses "applies to none" run voxel/city -a flood --set bounded-box.margin=4
    refuses "past the limit of 100000" run voxel/city --set "seed=$(seq -s, 400)" --set "size=$(seq -s, 400)"
    refuses "--input needs a family" run voxel/city --input "$DATA/two-in-a-row.vox"
    refuses "--input FILE" run "$DATA/two-in-a-row.vox"
    refuses "no such file or folder" table nowhere
    refuses "holds no results.h5" plot .
}

test_faulty_files_are_refused_with_their_place() {
    printf 'family: voxel\ngenerator: city\nsize: [\n' >a.yaml
    refuses "a.yaml:4:1: not valid YAML" run a.yaml
    printf 'family: voxle\n' >a.yaml
    refuses "a.yaml:1:9: unknown family 'voxle'; did you mean 'voxel'?" run a.yaml
    printf 'family: voxel\ngenerator: city\nexpect: {ilands: 1}\n' >a.yaml
    refuses "a.yaml:3:10: unknown metric 'ilands'; did you mean 'islands'?" run a.yaml
    printf 'family: voxel\nfile: gone.vox\n' >a.yaml
    refuses "a.yaml:2:7: gone.vox: cannot be read" run a.yaml
    printf 'runs:\n  - scenario: voxel/city\n    algorithms: [flod]\n' >a.yaml
    refuses "a.yaml:3:18: unknown algorithm 'flod'" run a.yaml
    printf 'runs:\n  - scenario: a.yaml\n' >a.yaml
    refuses "is a suite" run a.yaml
    printf 'runs: [{scenario: voxel/city}]\ntargets:\n' >a.yaml
    echo '  - {name: a, of: {scenario: voxel/city, algorithm: flod}, at_most: 1}' >>a.yaml
    refuses "a.yaml:3:5: the suite does not run 'voxel/city: flod'; did you mean 'voxel/city: flood'?" run a.yaml
    sed -i 's/flod}/flood}, column: ""/' a.yaml
    refuses "a.yaml:3:" run a.yaml
}

# Appends a little-endian number for each argument.
words() { for n in "$@"; do printf '%b' "$(printf '\\x%02x' $((n & 255)) $((n >> 8 & 255)) 0 0)"; done; }

# usage: vox_with CHUNKS_FILE. One model of one voxel, then those chunks.
vox_with() {
    printf 'VOX '; words 150; printf MAIN; words 0 $((44 + $(wc -c <"$1")))
    printf SIZE; words 12 0 1 1 1; printf XYZI; words 8 0 1; printf '\0\0\0\1'
    cat "$1"
}

test_bad_vox_files_are_refused() {
    refuses "has no voxels" run voxel --input "$DATA/empty-model.vox"
    refuses "not a MagicaVoxel file" run voxel --input "$DATA/two-posts.yaml"
    refuses "Is a directory" run voxel --input .
    head -c 100 "$DATA/pack-frames.vox" >cut.vox
    refuses "cut.vox: byte 100: the file is truncated" run voxel --input cut.vox

    { printf nGRP; words 16 0 0 0 1 0; } >chunks
    vox_with chunks >loop.vox
    refuses "the scene graph has a cycle" run voxel --input loop.vox

    {
        printf nGRP; words 20 0 0 0 2 1 2
        printf nTRN; words 46 0 1 0 2 0 0 1 1 2; printf _t; words 8; printf '9000 0 0'
        printf nSHP; words 20 0 2 0 1 0 0
    } >chunks
    vox_with chunks >wide.vox
    refuses "spans 9001 x 1 x 1 voxels, past the limit" run voxel --input wide.vox
}

run_tests
