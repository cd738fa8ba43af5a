"""Builds the C library and the command with make, and puts them in the wheel.

CUDA=0 and ARCH=90 work as they do for make, but ARCH is `all` by default. TRISPAWN_LIBRARY names a
library to take instead, with the command that was built or installed with it. That may be the
trispawn.dll of the Windows zip."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OLDEST_GLIBC = 17  # of manylinux2014, which every pip in use knows
GLIBC_LIBRARY = r"(lib(c|m|dl|rt|pthread)|ld-linux.*)\.so\.\d"


def headers_of(*libraries: Path) -> str:
    return subprocess.check_output(["objdump", "--private-headers", *libraries], text=True)


def needs_of(*libraries: Path) -> set[str]:
    return set(re.findall(r"NEEDED +(\S+)", headers_of(*libraries)))


def platform_of(*libraries: Path) -> str:
    """manylinux of the newest glibc that they need, if they need nothing else but each other."""
    outside = needs_of(*libraries) - {one.name for one in libraries}
    if not all(re.fullmatch(GLIBC_LIBRARY, one) for one in outside):
        return f"linux_{platform.machine()}"
    glibc = max(OLDEST_GLIBC, *map(int, re.findall(r"GLIBC_2\.(\d+)", headers_of(*libraries))))
    return f"manylinux_2_{glibc}_{platform.machine()}"


def companion(library: Path, what: str, *places: str) -> Path:
    """The first of the places, from the library's folder, that has the file."""
    paths = [(library.parent / place).resolve() for place in places]
    for path in paths:
        if path.is_file():
            return path
    raise FileNotFoundError(f"{what.format(library)} not at {' or '.join(map(str, paths))}")


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = Path(os.environ.get("TRISPAWN_LIBRARY") or self.make()).resolve()
        places = ["NOTICES", "../share/doc/trispawn/NOTICES", "../NOTICES"]
        notices = companion(library, "the notices of {} are", *places)
        if library.suffix == ".dll":
            binaries = [library.with_suffix(".exe"), *sorted(library.parent.glob("*.dll"))]
            tag = "win_amd64"
        else:
            binaries = self.linux_binaries(library)
            tag = platform_of(*binaries)
        # ctypes ties the wheel to a platform, but to no version of Python.
        build_data.update(pure_python=False, tag=f"py3-none-{tag}")
        if version == "editable":
            for file in binaries:
                # A process may have the old file mapped, so that is never written to.
                Path(self.root, "python/trispawn", file.name).unlink(missing_ok=True)
                shutil.copy(file, Path(self.root, "python/trispawn"))
            return
        for file in [*binaries, notices]:
            build_data["force_include"][str(file)] = f"trispawn/{file.name}"

    def linux_binaries(self, library: Path) -> list[Path]:
        command = companion(library, "the command of {} is", "trispawn", "../bin/trispawn")
        folder = Path(self.root, "build/wheel/stripped")
        folder.mkdir(parents=True, exist_ok=True)
        stripped = {library: folder / "libtrispawn.so", command: folder / "trispawn"}
        for whole, file in stripped.items():
            subprocess.run(["strip", "--strip-unneeded", "-o", file, whole], check=True)
        beside = sorted(one for one in needs_of(library) if one.startswith("libtrispawn-"))
        return [*stripped.values(), *map(library.with_name, beside)]

    def make(self) -> str:
        make = ["make", f"ARCH={os.environ.get('ARCH', 'all')}"]
        subprocess.run([*make, "wheel-library"], cwd=self.root, check=True)
        ask = [*make, "print-WHEEL_LIBRARY"]
        return subprocess.check_output(ask, cwd=self.root, text=True).strip()
