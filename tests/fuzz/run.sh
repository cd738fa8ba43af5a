#!/bin/sh
# Usage: run.sh BUILD TARGET [libFuzzer's flags]
# Seeds a scratch folder and fuzzes TARGET in it. The corpus and any failing input stay there.
set -eu
root=$(pwd) build=$(realpath "$1") target=$2
shift 2
mkdir -p "$build/work/$target/corpus"
cd "$build/work/$target"
trispawn=$build/trispawn

"$trispawn" render --size 4x4 -o mask.png
case $target in
recipe)
    cp "$root"/assets/presets/*.ini corpus
    "$trispawn" render --emit image:mask.png --background mask.png --print-recipe >corpus/files
    printf '[a]\r\npreset: classic ; b\r\nColour = "image:\\x6dask.png" # c\r\n' >corpus/typed
    "$trispawn" render --time 90000000.5 --layer a --color image:mask.png --layer b \
        --preset fireworks --print-recipe >corpus/layers
    "$trispawn" render --layer a --mesh 3,2,1 --layer b --shape disc+star:5,0.4+polygon:7 \
        --fill image:mask.png --fill-every 2 --stretch 1..2 --print-recipe >corpus/figures
    "$trispawn" fit mask.png --count 3 --shape triangle+disc+box --life 9 --speed 1 -o fitted.svg
    "$trispawn" render --recipe fitted.svg --print-recipe >corpus/fitted
    printf 'facet = 0,0,4,0,0,4,red,1\ndisc = 1,1,2,3,40,#fff,0.5\ntime = spin:2\n' >corpus/rows
    printf 'layer = a\npreset = snow\nlayer = all\nspin = 1\nlayer: "a"\ndrag = 1\n' >corpus/scopes
    ;;
png)
    "$trispawn" render --size 2x2 -o corpus/plain.png
    "$trispawn" render --size 2x2 --color image:mask.png --encoder stb -o corpus/files.png
    "$trispawn" render --size 2x2 --count 1 --layer '<a&b>' -o corpus/escaped.svg
    ;;
picture)
    PYTHONPATH=$root/tests/cli "$PYTHON" "$root/tests/fuzz/picture_seeds.py" corpus
    set -- -malloc_limit_mb=8192 -rss_limit_mb=8192 "$@" # what the largest picture may take
    ;;
csv)
    cp "$root/tests/fuzz/seeds/csv"/* corpus
    "$trispawn" spawn --count 2 -o corpus/plain.npy
    "$trispawn" spawn --count 1 --speed 3 --streak 2 --layer a --layer b --at 1 -o corpus/layers.npy
    "$trispawn" spawn --count 2 --shape disc+star:5,0.4 --irregular 0.5 -o corpus/figures.csv
    "$trispawn" spawn --mesh 1,1,1 -o corpus/mesh.csv
    ;;
*) cp "$root/tests/fuzz/seeds/$target"/* corpus ;;
esac

# The words of the grammar, which a fuzzer is slow to guess.
"$trispawn" render --help | grep -oE '[a-z0-9-]{3,}:?' | sort -u | sed 's/.*/"&"/' >words
if ! "$build/fuzz_$target" -dict=words -close_fd_mask=2 -max_len=4096 -timeout=20 "$@" corpus \
    >log 2>&1; then
    tail -n 60 log
    echo "fuzz $target: failed in $(pwd)"
    exit 1
fi
echo "fuzz $target: $(tail -n 1 log)"
