#!/bin/bash
# packages.sh check GROUP...    names the missing packages of those groups
# packages.sh install GROUP...  installs them
# The Makefile sets CC, TOOLS, VENV, CIMG_INCLUDE and PACKAGE_LISTS. packages.txt describes the lists.
set -euo pipefail
action=$1
shift
groups=("$@")
read -ra compiler <<<"$CC"
read -ra lists <<<"$PACKAGE_LISTS"

probe() {
    case $1 in
    program) command -v "$2" ;;
    file) test -e "$2" ;;
    tool) test -e "$TOOLS/$2" ;;
    header)
        printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" |
            "${compiler[@]}" -E -isystem "$CIMG_INCLUDE" -idirafter /usr/include -
        ;;
    system_module) python3 -c "import $2" ;;
    module) "$VENV/bin/python" -c "import importlib.util as u; assert u.find_spec('$2')" ;;
    clang_runtime) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.$2*" ;;
    *) return 1 ;;
    esac
}

# Prints the packages from the source $1 whose probe fails.
missing() {
    local wanted_by from package kind what group
    while read -r wanted_by from package kind what; do
        [[ $wanted_by != \#* && $from == "$1" ]] || continue
        for group in "${groups[@]}"; do
            [[ ,$wanted_by, == *,$group,* ]] || continue
            PATH=$PATH:$TOOLS/${from#conda/}/bin probe "$kind" "$what" &>/dev/null </dev/null ||
                echo "$package"
            break
        done
    done < <(cat "${lists[@]}")
}

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

# Debian's cimg-dev depends on all of OpenCV, and only its one header is needed.
unpack_cimg() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download cimg-dev
    dpkg -x cimg-dev_*.deb .
    install -D -m 644 usr/include/CImg.h "$CIMG_INCLUDE/CImg.h"
)

# With lists of its own, so that the system's stay as they are.
unpack_sources() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    mkdir -p lists "$TOOLS"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
        "Origin: $(dpkg-vendor --query Vendor)" | sort -u >own.list
    options=(-qq -o "Dir::Etc::SourceList=$PWD/own.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" source "$@" >/dev/null
    for name in "$@"; do
        rm -rf "${TOOLS:?}/$name"
        mv "$name"-*/ "$TOOLS/$name"
    done
)

# install_conda FOLDER PACKAGE...  The cache is kept, since it alone has the packages' licences.
install_conda() {
    local verb=create options=()
    [[ ! -d $TOOLS/$1/conda-meta ]] || verb=install
    [[ $1 != win-64 ]] || options=(--platform win-64)
    CONDA_PKGS_DIRS=$TOOLS/conda-cache CONDA_OVERRIDE_WIN=10 \
        micromamba "$verb" -qy -p "$TOOLS/$1" --override-channels -c conda-forge "${options[@]}" "${@:2}"
}

install_pip() {
    [[ -x $VENV/bin/pip ]] || python3 -m venv "$VENV"
    "$VENV/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# A group has no probe, so it is always missing.
while more=$(missing group | grep -vxF "${groups[@]/#/-e}"); do
    mapfile -t -O "${#groups[@]}" groups <<<"$more"
done

declare -A from_conda=()
while read -r from; do
    names=$(missing "$from" | xargs)
    [[ -z $names ]] || from_conda[${from#conda/}]=$names
done < <(awk '!/^#/ && $2 ~ /^conda\// && !seen[$2]++ { print $2 }' "${lists[@]}")
mapfile -t from_apt < <(missing apt)
mapfile -t from_cimg < <(missing cimg)
mapfile -t from_source < <(missing source)
mapfile -t from_pip < <(missing pip)
mapfile -t for_windows < <(missing pip/win-64)
all=("${from_apt[@]}" "${from_cimg[@]}" "${from_source[@]}" "${from_pip[@]}" "${for_windows[@]}"
    "${from_conda[@]}")
((${#all[@]})) || exit 0

if [[ $action == check ]]; then
    echo "Missing packages: ${all[*]}" >&2
    echo "On Debian and Ubuntu, add the goal 'deps' to install them, as in 'make deps test'." >&2
    exit 1
fi

if [[ -n ${from_conda[*]} ]] && ! command -v micromamba >/dev/null; then
    echo "Missing program: micromamba, which installs ${from_conda[*]} from conda-forge." >&2
    echo "Install it as https://mamba.readthedocs.io describes, and run make again." >&2
    exit 1
fi

echo "Installing ${all[*]}"
((${#from_source[@]} == 0)) || command -v dpkg-source >/dev/null || from_apt+=(dpkg-dev)
if ((${#from_apt[@]} + ${#from_cimg[@]} + ${#from_source[@]})); then
    if ! command -v apt-get >/dev/null; then
        echo "'make deps' needs Debian or Ubuntu. Install your system's equivalents by hand." >&2
        exit 1
    fi
    apt_get update
fi
((${#from_apt[@]} == 0)) || apt_get install -y --no-install-recommends "${from_apt[@]}"
((${#from_cimg[@]} == 0)) || unpack_cimg
((${#from_source[@]} == 0)) || unpack_sources "${from_source[@]}"
((${#from_pip[@]} == 0)) || install_pip "${from_pip[@]}"
((${#for_windows[@]} == 0)) || install_pip --platform win_amd64 --python-version 3.12 --no-deps \
    --upgrade --target "$TOOLS/win-64-pip" "${for_windows[@]}"
for folder in "${!from_conda[@]}"; do
    read -ra packages <<<"${from_conda[$folder]}"
    install_conda "$folder" "${packages[@]}"
done
