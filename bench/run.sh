#!/bin/bash
# run.sh BENCHMARK...  runs each program or Python file, and fails at the end if any of them did.
status=0
for benchmark in "$@"; do
    printf '\n%s\n' "$(basename "$benchmark")"
    case $benchmark in
    *.py) "$PYTHON" "$benchmark" ;;
    *) "$benchmark" ;;
    esac || status=1
done
exit $status
