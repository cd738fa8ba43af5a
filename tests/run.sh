#!/bin/bash
# run.sh SUITE...  runs cmocka programs, and Python files or folders under pytest. It shows all the
# output of a suite that fails, and ends with one count of everything.
#   ONLY   a pattern such as '*_gpu' that picks among the cmocka cases
#   UNDER  a command that runs each cmocka program, such as compute-sanitizer
set -uo pipefail
read -ra under <<<"${UNDER:-}"
at_once=2
[[ -z ${TRISPAWN_REQUIRE_GPU:-} ]] || at_once=1 # suites may each need much of its memory
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pytest_count() {
    tail -n 1 "$log" | grep -oE "[0-9]+ ($1)" | awk '{sum += $1} END {print sum + 0}'
}

# A background job starts with SIGINT ignored, which the programs under test must not inherit.
run_suite() {
    local suite=$1 log=$2 start=$SECONDS status passed failed skipped
    if [[ -d $suite || $suite == *.py ]]; then
        env --default-signal "$PYTHON" -m pytest -q --tb=short -p no:cacheprovider "$suite" &>"$log"
        status=$?
        passed=$(pytest_count passed)
        failed=$(pytest_count 'failed|error')
        skipped=$(pytest_count skipped)
    else
        env --default-signal CMOCKA_MESSAGE_OUTPUT=TAP "${under[@]}" "$suite" ${ONLY:+"$ONLY"} \
            &>"$log"
        status=$?
        passed=$(grep -cE '^ok [0-9]+ - ' "$log")
        failed=$(grep -cE '^not ok [0-9]+ - ' "$log")
        skipped=$(grep -cE 'ok [0-9]+ # SKIP' "$log")
    fi
    # A crash or a sanitizer's report fails a suite whose cases all passed.
    ((status == 0 || failed > 0)) || failed=1
    ((failed == 0)) || cat "$log"
    printf '%-56s %4d ok %3d bad %3d skip %4d s\n' "$suite" "$passed" "$failed" "$skipped" \
        $((SECONDS - start))
    echo "$passed $failed $skipped" >>"$scratch/counts"
}

started=0
for suite in "$@"; do
    ((started < at_once)) || wait -n
    ((++started))
    run_suite "$suite" "$scratch/$started" &
done
wait

touch "$scratch/counts"
awk -v suites=$# '{passed += $1; failed += $2; skipped += $3}
    END {
        failed += suites - NR
        printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
        exit failed > 0 || passed + skipped == 0
    }' "$scratch/counts"
