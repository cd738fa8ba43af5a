#!/bin/bash
# run.sh ZIP SUITE...  unpacks the Windows zip, and runs pytest's suites with its command under Wine.
# The Makefile sets TOOLS and what tests/run.sh needs.
set -euo pipefail
zip=$(realpath "$1") name=${1##*/}
shift
scratch=$(mktemp -d)
# The overrides keep Wine from offering to download .NET and a browser, and from adding to the menus.
export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;winedevice.exe='
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver -k || :; rm -rf "$scratch"' EXIT

# Kept running, or each command would start Wine's services, and they would hold its pipes open.
mkdir -p "$WINEPREFIX"
wineserver -p || :
wineboot &>"$scratch/wineboot.log" || { cat "$scratch/wineboot.log" && exit 1; }

unzip -q "$zip" -d "$scratch/Программы 1"
mkdir "$scratch/ffmpeg"
ln -s "$TOOLS"/win-64-pip/imageio_ffmpeg/binaries/ffmpeg*.exe "$scratch/ffmpeg/ffmpeg.exe"
export WINEPATH=Z:$scratch/ffmpeg LINUX_TRISPAWN=$TRISPAWN TRISPAWN=$scratch/trispawn
export WINDOWS_BUILD=${zip%/*} WINDOWS_ZIP="$scratch/Программы 1/${name%.zip}"
cat >"$TRISPAWN" <<END
#!/bin/sh
exec wine "$WINDOWS_ZIP/bin/trispawn.exe" "\$@"
END
chmod +x "$TRISPAWN"
tests/run.sh "$@"
