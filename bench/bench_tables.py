"""CSV through the command line, as whole processes, beside NumPy; and how loading grows."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np


def trispawn(*words: object) -> tuple[float, float]:
    """Returns the CPU seconds and the peak megabytes."""
    flags = ["--device", "cpu", "--threads", "1"]
    process = subprocess.Popen([os.environ["TRISPAWN"], *map(str, words), *flags])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"trispawn {words[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(folder: Path) -> None:
    table, arrays = folder / "p.csv", folder / "p.npy"
    print("rows        spawn to CSV   draw the CSV   its memory")
    for rows in (10_000_000, 1_000_000):
        writing, _ = trispawn("spawn", "--count", rows, "-o", table)
        reading, megabytes = trispawn("draw", table, "-o", folder / "drawn.bmp")
        trispawn("render", "--count", rows, "-o", folder / "rendered.bmp")
        if (folder / "drawn.bmp").read_bytes() != (folder / "rendered.bmp").read_bytes():
            raise SystemExit("draw and render differ")
        print(f"{rows:<10,} {writing:11.2f} s {reading:12.2f} s {megabytes:9.0f} MB")

    trispawn("spawn", "--count", rows, "-o", arrays)
    particles = np.load(arrays)
    start = time.process_time()
    np.savetxt(folder / "numpy.csv", particles, "%.9g", ",")
    middle = time.process_time()
    np.loadtxt(table, particles.dtype, delimiter=",", skiprows=1)
    end = time.process_time()
    print(f"{rows:<10,} {middle - start:11.2f} s {end - middle:12.2f} s   savetxt, loadtxt")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
