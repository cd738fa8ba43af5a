#!/bin/bash
# packages.sh check GROUP...    names the missing packages of those groups in packages.txt
# packages.sh install GROUP...  installs them
# The Makefile sets CC, VENV and CIMG_INCLUDE.
set -euo pipefail
action=$1
shift
groups=("$@")
read -ra compiler <<<"$CC"

probe() {
    case $1 in
    program) command -v "$2" ;;
    file) test -e "$2" ;;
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
            probe "$kind" "$what" &>/dev/null </dev/null || echo "$package"
            break
        done
    done <"$(dirname "$0")/packages.txt"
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

mapfile -t from_apt < <(missing apt)
mapfile -t from_cimg < <(missing cimg)
mapfile -t from_pip < <(missing pip)
all=("${from_apt[@]}" "${from_cimg[@]}" "${from_pip[@]}")
((${#all[@]})) || exit 0

if [[ $action == check ]]; then
    echo "Missing packages: ${all[*]}" >&2
    echo "On Debian and Ubuntu, add the goal 'deps' to install them, as in 'make deps test'." >&2
    exit 1
fi

echo "Installing ${all[*]}"
if ((${#from_apt[@]} + ${#from_cimg[@]})); then
    if ! command -v apt-get >/dev/null; then
        echo "'make deps' needs Debian or Ubuntu. Install your system's equivalents by hand." >&2
        exit 1
    fi
    apt_get update
fi
((${#from_apt[@]} == 0)) || apt_get install -y --no-install-recommends "${from_apt[@]}"
((${#from_cimg[@]} == 0)) || unpack_cimg
if ((${#from_pip[@]})); then
    [[ -x $VENV/bin/pip ]] || python3 -m venv "$VENV"
    "$VENV/bin/pip" install --quiet --disable-pip-version-check "${from_pip[@]}"
fi
