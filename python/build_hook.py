"""Builds the C library with make, and puts it in the wheel.

CUDA=0 and ARCH=90 work as they do for make. TRISPAWN_LIBRARY names a library to take instead."""

import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = os.environ.get("TRISPAWN_LIBRARY") or self.make()
        bundled = Path(self.root, "build/wheel/libtrispawn.so")
        bundled.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "--strip-unneeded", "-o", bundled, library], check=True)
        # ctypes ties the wheel to a platform, but to no version of Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        if version == "editable":
            bundled.replace(Path(self.root, "python/trispawn", bundled.name))
        else:
            build_data["force_include"][str(bundled)] = f"trispawn/{bundled.name}"

    def make(self) -> str:
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        subprocess.run(["make", jobs, "shared-library"], cwd=self.root, check=True)
        ask = ["make", "--silent", "--no-print-directory", "shared-library-path"]
        return subprocess.check_output(ask, cwd=self.root, text=True).strip()
