#!/usr/bin/env bash
# usage: tests/run.sh BUILD PROGRAM...
# Runs test programs, one to a core, and ends with one line of totals.
set -u
BUILD=$(realpath "$1")
export BUILD
shift
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# OpenMP's idle threads would spin on the cores of other tests.
export OMP_WAIT_POLICY=passive

# shellcheck disable=SC2016 # for the inner shell
printf '%s\n' "$@" | xargs -P "$(nproc)" -I {} bash -c '
    log=$2/${1//\//-}
    "$1" >"$log" 2>&1
    echo $? >"$log.status"
    echo "== $1
$(grep -vE "^\[( RUN      |==========|  PASSED  )\]" "$log")"' - {} "$logs"

passed=0 failed=0 skipped=0
for program in "$@"; do
    log=$logs/${program//\//-}
    passed=$((passed + $(grep -c '^\[       OK \]' "$log")))
    skipped=$((skipped + $(grep -c '^\[  SKIPPED \]' "$log")))

    # A program that dies, or leaks, fails without naming a test.
    named=$(grep -E '^\[  FAILED  \] [a-z]' "$log" | sort -u | wc -l)
    [ "$(cat "$log.status")" = 0 ] || [ "$named" != 0 ] || named=1
    failed=$((failed + named))
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
