"""Builds the C library with make, and puts it in the wheel.

CUDA=0 and ARCH=90 work as they do for make, but ARCH is `all` by default. TRISPAWN_LIBRARY names a
library to take instead."""

import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OLDEST_GLIBC = 17  # of manylinux2014, which every pip in use knows
GLIBC_LIBRARY = r"(lib(c|m|dl|rt|pthread)|ld-linux.*)\.so\.\d"
# The wheel holds copies of these libraries, so it holds their licences too.
LICENCES = {
    "libdeflate": "libdeflate-dev/copyright",
    "libjpeg-turbo": "libjpeg*turbo*-dev/copyright",
    "libwebp": "libwebp-dev/copyright",
}


def platform_of(library: Path) -> str:
    """manylinux of the newest glibc that it needs, if it needs nothing else."""
    headers = subprocess.check_output(["objdump", "--private-headers", library], text=True)
    if not all(re.fullmatch(GLIBC_LIBRARY, one) for one in re.findall(r"NEEDED +(\S+)", headers)):
        return f"linux_{platform.machine()}"
    glibc = max(OLDEST_GLIBC, *map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
    return f"manylinux_2_{glibc}_{platform.machine()}"


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = os.environ.get("TRISPAWN_LIBRARY") or self.make()
        bundled = Path(self.root, "build/wheel/stripped/libtrispawn.so")
        bundled.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "--strip-unneeded", "-o", bundled, library], check=True)
        # ctypes ties the wheel to a platform, but to no version of Python.
        build_data.update(pure_python=False, tag=f"py3-none-{platform_of(bundled)}")
        if version == "editable":
            bundled.replace(Path(self.root, "python/trispawn", bundled.name))
            return
        build_data["force_include"][str(bundled)] = f"trispawn/{bundled.name}"
        for name, pattern in LICENCES.items():
            for licence in sorted(Path("/usr/share/doc").glob(pattern))[:1]:
                build_data["force_include"][str(licence)] = f"trispawn/LICENSE.{name}"

    def make(self) -> str:
        make = ["make", f"ARCH={os.environ.get('ARCH', 'all')}"]
        subprocess.run([*make, "wheel-library"], cwd=self.root, check=True)
        ask = [*make, "print-WHEEL_LIBRARY"]
        return subprocess.check_output(ask, cwd=self.root, text=True).strip()
