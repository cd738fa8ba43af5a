#!/bin/bash
# run.sh SUITE...  runs cmocka programs, and Python files or folders under pytest. It shows all the
# output of a suite that fails, and ends with one count of everything.
#   ONLY   a pattern such as '*_gpu' that picks among the cmocka cases
#   UNDER  a command that runs each cmocka program, such as compute-sanitizer
set -uo pipefail
read -ra under <<<"${UNDER:-}"
log=$(mktemp)
trap 'rm -f "$log"' EXIT
total_passed=0 total_failed=0 total_skipped=0

pytest_count() {
    tail -n 1 "$log" | grep -oE "[0-9]+ ($1)" | awk '{sum += $1} END {print sum + 0}'
}

for suite in "$@"; do
    start=$SECONDS
    if [[ -d $suite || $suite == *.py ]]; then
        "$PYTHON" -m pytest -q -p no:cacheprovider "$suite" &>"$log"
        status=$?
        passed=$(pytest_count passed)
        failed=$(pytest_count 'failed|error')
        skipped=$(pytest_count skipped)
    else
        CMOCKA_MESSAGE_OUTPUT=TAP "${under[@]}" "$suite" ${ONLY:+"$ONLY"} &>"$log"
        status=$?
        passed=$(grep -cE '^ok [0-9]+ - ' "$log")
        failed=$(grep -cE '^not ok [0-9]+ - ' "$log")
        skipped=$(grep -cE 'ok [0-9]+ # SKIP' "$log")
    fi
    # A crash or a sanitizer's report fails a suite whose cases all passed.
    ((status == 0 || failed > 0)) || failed=1
    ((failed == 0)) || cat "$log"
    printf '%-48s %4d ok %3d bad %3d skip %4d s\n' "$suite" "$passed" "$failed" "$skipped" \
        $((SECONDS - start))
    ((total_passed += passed, total_failed += failed, total_skipped += skipped))
done

echo "$total_passed passed, $total_failed failed, $total_skipped skipped"
((total_failed == 0 && total_passed + total_skipped > 0))
