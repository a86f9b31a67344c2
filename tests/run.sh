#!/usr/bin/env bash
# usage: tests/run.sh BUILD PROGRAM...
# Runs test programs, one to a core, and ends with one line of totals.
# With EXPECTED_SKIPS naming a file, a skipped test fails unless a line there starts with its name.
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
    while read -r name; do
        skipped=$((skipped + 1))
        if [ -n "${EXPECTED_SKIPS:-}" ] && ! grep -q "^$name " "$EXPECTED_SKIPS"; then
            echo "$program skipped $name, which $EXPECTED_SKIPS does not list"
            failed=$((failed + 1))
        fi
    done < <(sed -nE 's/^\[  SKIPPED \] ([a-z][a-z0-9_]*)(: .*)?$/\1/p' "$log" | grep -vx tests | sort -u)

    # A program that dies, or leaks, fails without naming a test.
    named=$(grep -E '^\[  FAILED  \] [a-z]' "$log" | sort -u | wc -l)
    [ "$(cat "$log.status")" = 0 ] || [ "$named" != 0 ] || named=1
    failed=$((failed + named))
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
