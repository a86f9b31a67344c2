#!/usr/bin/env bash
# usage: tests/run.sh BUILD UNIT_TEST...
# Runs the cmocka programs, then tests/cli/test_*.sh, and ends with one line of totals.
set -u
BUILD=$(realpath "$1")
export BUILD
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT

passed=0 failed=0 skipped=0
for program in "$@" tests/cli/test_*.sh; do
    echo "== $program"
    "$program" 2>&1 | tee "$log" | grep -vE '^\[( RUN      |==========|  PASSED  )\]'
    status=${PIPESTATUS[0]}
    passed=$((passed + $(grep -c '^\[       OK \]' "$log")))
    skipped=$((skipped + $(grep -c '^\[  SKIPPED \]' "$log")))

    # A program that dies, or leaks, fails without naming a test.
    named=$(grep -E '^\[  FAILED  \] [a-z]' "$log" | sort -u | wc -l)
    failed=$((failed + (named == 0 && status != 0 ? 1 : named)))
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
