#!/bin/bash
# run.sh [test] [sanitize] [bench]  runs this bundle; all three by default.
#   test      every test program, which must find a GPU
#   sanitize  their GPU cases under compute-sanitizer's memcheck, racecheck and initcheck
#   bench     every benchmark
set -u
shopt -s nullglob
cd "$(dirname "$0")" || exit
export LD_LIBRARY_PATH=$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export TRISPAWN=$PWD/trispawn TRISPAWN_BUILD=$PWD TRISPAWN_REQUIRE_GPU=1
TRISPAWN_LIBRARY=$(echo "$PWD"/libtrispawn.so.*)
export TRISPAWN_LIBRARY PYTHONPATH=$PWD/python PYTHON=${PYTHON:-python3}

status=0
(($#)) || set -- test sanitize bench
for job in "$@"; do
    case $job in
    test) tests/run.sh tests/test_* || status=1 ;;
    sanitize)
        for tool in ${SANITIZER_TOOLS:-memcheck racecheck initcheck}; do
            echo "compute-sanitizer --tool $tool"
            # The tests make CUDA calls fail on purpose. TRISPAWN_SMALL asks for small cases only.
            UNDER="compute-sanitizer --tool $tool --report-api-errors no --error-exitcode 1"
            UNDER+=" --require-cuda-init no"
            UNDER=$UNDER ONLY=${ONLY:-*_gpu} TRISPAWN_SMALL=1 tests/run.sh tests/test_* || status=1
        done
        ;;
    bench) bench/run.sh bench/bench_* || status=1 ;;
    *)
        echo "usage: $0 [test] [sanitize] [bench]" >&2
        exit 2
        ;;
    esac
done
exit $status
