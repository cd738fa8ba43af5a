#!/bin/bash
# notices.sh PART...  prints the notices of the others' work that a binary holds, and fails if one
# is not found. A PART is `stb`, `ijg`, `cuda`, `mingw-w64`, a library's linker flag such as -lpng, or
# `conda:NAME` or `source:NAME` for a package in TOOLS. The Makefile sets CC, with the flags that find
# headers, LICENCE_DIR and TOOLS.
set -euo pipefail
read -ra compiler <<<"$CC"
mapfile -t include_folders < <(LC_ALL=C "${compiler[@]}" -E -v -x c - </dev/null 2>&1 |
    sed -n '/^#include <\.\.\.>/,/^End of/s/^ //p')

fail() {
    echo "$*" >&2
    exit 1
}

heading() {
    printf '\n\n======== %s ========\n\n' "$1"
}

# from_header TITLE HEADER HOLDER  the header's comments of copyright, which must name HOLDER
from_header() {
    local folder text=
    for folder in "${include_folders[@]}"; do
        [[ -f $folder/$2 ]] || continue
        text=$(awk '/^\/\*/ { comment = "" } { comment = comment $0 "\n" }
            /\*\// { if (comment ~ /Copyright/) printf "%s", comment; comment = "" }' "$folder/$2")
        break
    done
    [[ $text == *"$3"* ]] || fail "The notice of $1 is not found: no $2 names $3."
    heading "$1"
    echo "$text"
}

# from_package TITLE PATTERN  the licence file of the package that the pattern matches
declare -A printed
from_package() {
    local file
    [[ -z ${printed[$1]:-} ]] || return 0
    printed[$1]=yes
    file=$(compgen -G "$LICENCE_DIR/$2/copyright" | head -n 1) || :
    [[ -s $file ]] || fail "The licence of $1 is not found: there is no $LICENCE_DIR/$2/copyright." \
        "LICENCE_DIR names another folder to look in."
    heading "$1"
    cat "$file"
}

# from_files TITLE FILE...
from_files() {
    [[ -s ${2:-} ]] || fail "The licence of $1 is not found${2:+: there is no $2}."
    heading "$1"
    cat "${@:2}"
}

from_conda() {
    local folder
    folder=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$TOOLS/win-64/conda-meta/$1"-[0-9]*.json)
    from_files "${folder##*/}, from conda-forge" "$folder"/info/licenses/*
}

# Debian's file only points to the LGPL.
libcsv_terms() {
    echo "libcsv is a file of its own, which you may replace. Its source, unchanged, is the source"
    echo "package libcsv of Debian and Ubuntu: apt-get source libcsv."
    from_files "The GNU Lesser General Public License" /usr/share/common-licenses/LGPL-2.1
}

echo "trispawn's own licence is in LICENSE. This build also holds the work of others, on these terms."
for part in "$@"; do
    case $part in
    stb) from_header stb stb/stb_image_write.h "Sean Barrett" ;;
    ijg)
        heading "The Independent JPEG Group"
        echo "This software is based in part on the work of the Independent JPEG Group."
        ;;
    cuda)
        from_header "The CUDA runtime" cuda_runtime_api.h NVIDIA
        from_header "CUDA's 16-bit floats" cuda_fp16.h NVIDIA
        from_header cuRAND curand_kernel.h NVIDIA
        from_header "cuRAND's Philox" curand_philox4x32_x.h "D. E. Shaw Research"
        from_header "MTGP32's parameters" curand_mtgp32dc_p_11213.h "Mutsuo Saito"
        ;;
    mingw-w64) from_package "MinGW-w64's runtime and winpthreads" mingw-w64-common ;;
    conda:*) from_conda "${part#*:}" ;;
    source:*) from_files "${part#*:}" "$TOOLS/${part#*:}/debian/copyright" ;;
    -lcsv) from_package libcsv libcsv-dev ;;
    -ldeflate) from_package libdeflate libdeflate-dev ;;
    -lgif) from_package giflib libgif-dev ;;
    -ljpeg) from_package libjpeg-turbo 'libjpeg*turbo*-dev' ;;
    -llcms2) from_package "Little CMS" liblcms2-dev ;;
    -lpng) from_package libpng libpng-dev ;;
    -lwebp* | -lsharpyuv) from_package libwebp libwebp-dev ;;
    -lz) from_package zlib zlib1g-dev ;;
    *) fail "$0 does not know where the licence of $part is." ;;
    esac
    [[ $part != *csv ]] || libcsv_terms
done
