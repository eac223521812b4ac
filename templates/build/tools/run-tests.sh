#!/bin/sh
# Runs the generated tests that were built in the folder $1. It prints the failures and one line of
# totals, or with VERBOSE=1 everything. The whole output is also left in test.log there.
build=$(cd "$1" && pwd) || exit 2
log=$build/test.log
: >"$log"
passed=0 failed=0 skipped=0

# suite TITLE COMMAND...
suite() {
    title=$1
    shift
    output=$("$@" 2>&1)
    status=$?
    printf '== %s\n%s\n' "$title" "$output" >>"$log"
    failures=$(count FAILED)
    if [ "$status" -eq 77 ]; then
        echo "The $title were $output"
        return
    fi
    if [ "$status" -ne 0 ] && [ "$failures" -eq 0 ]; then
        failures=1
    fi
    passed=$((passed + $(count OK))) failed=$((failed + failures)) skipped=$((skipped + $(count SKIPPED)))
    if [ -n "${VERBOSE:-}" ]; then
        printf '%s\n' "$output"
    elif [ "$failures" -gt 0 ]; then
        echo "== $title"
        printf '%s\n' "$output" | grep -vE '^\[(=+| RUN +| +OK | +PASSED +| +SKIPPED +)\]|^skipped: |^$'
    fi
}

count() {
    printf '%s\n' "$output" | grep -E "^\[ +$1 +\] [^0-9]" | sort -u | wc -l
}

suite "tests of each function" "$build/tests/test_functions"
suite "cross-check of the error classes" "$build/tests/test_sticky"
if [ -x "$build/device-tests/run" ]; then
    suite "device tests on the fake driver" env CUHANDLE_DRIVER="$build/tests/libcuhandle_fake.so" "$build/device-tests/run"
    suite "device tests" "$build/device-tests/run"
fi
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
