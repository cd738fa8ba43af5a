#!/bin/bash
# bundle.sh BUILD SONAME FILE...  gathers test and benchmark programs in BUILD/bundle, with the
# shared libraries that they need, except the C and C++ runtimes and CUDA's.
set -euo pipefail
build=$1 soname=$2 bundle=$1/bundle
shift 2
rm -rf "$bundle"
mkdir -p "$bundle"/{lib,tests,bench,python}

programs=()
for file in "$build/$soname" "$build/trispawn" "$@"; do
    if [[ $file == *.py ]]; then
        cp "$file" "$bundle/bench/"
    else
        strip -o "$bundle/${file#"$build"/}" "$file"
        programs+=("$file")
    fi
done
ldd "${programs[@]}" | awk '$2 == "=>" {print $3}' | sort -u |
    grep -vE '/lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|trispawn|cuda|curand|nvrtc)\.so' |
    xargs cp -L -t "$bundle/lib"

cp tests/run.sh "$bundle/tests/"
cp bench/run.sh "$bundle/bench/"
cp mk/bundle-run.sh "$bundle/run.sh"
cp -r assets include python "$bundle/"
echo "Copy $bundle to the other machine, and start its run.sh there."
