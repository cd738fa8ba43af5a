"""Starts the `trispawn` program that the package holds.

It lies outside the package, since importing NumPy would take longer than most runs do."""

import os
import sys


def main() -> int:
    program = os.path.join(os.path.dirname(__file__), "trispawn", "trispawn")
    if sys.platform == "win32":
        import ctypes
        import signal
        import subprocess

        # The program gets these too, and decides when it has cleaned up.
        for interruption in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(interruption, lambda *_: None)
        return ctypes.c_int32(subprocess.call([f"{program}.exe", *sys.argv[1:]])).value
    else:
        os.execv(program, ["trispawn", *sys.argv[1:]])
