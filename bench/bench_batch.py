"""trispawn batch as a whole process, writing to tmpfs, beside its own stb path on every core.

The full sizes need a GPU and 13 GB in /dev/shm. Without a GPU it makes a hundredth of them."""

import io
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

PROGRAM = os.environ.get("TRISPAWN", "build/trispawn")
HD = "--rule sharp --size 1920x1080 --count 10000 --opacity 0.3..1"
SMALL = "--rule sharp --size 256x256 --count 300"


class Run(NamedTuple):
    per_second: float
    peak_megabytes: float
    gigabytes: float


def last_picture(folder: Path, scene: int) -> bytes:
    name = f"{scene:06}.png"
    if loose := next(folder.glob(f"{scene // 1000:03}/{name}"), None):
        return loose.read_bytes()
    with tarfile.open(folder / f"{scene // 1000:06}.tar") as tar:
        member = tar.extractfile(name)
        assert member
        return member.read()


def prove(folder: Path, scene: str, number: int) -> None:
    render = [PROGRAM, "render", *scene.split(), f"--scene={number}", "--device=cpu", "-o", "-"]
    files = subprocess.check_output(render), last_picture(folder, number)
    wanted, made = (np.asarray(Image.open(io.BytesIO(file))) for file in files)
    if not np.array_equal(wanted, made):
        sys.exit(f"benchmark failed: scene {number} differs from render's")


def peak_of(process: subprocess.Popen[bytes]) -> float:
    """Waits for it, and gives its peak memory in MB. wait4 would count Python's own in that."""
    peak = 0
    while process.poll() is None:
        match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(match[1]) if match else peak
        time.sleep(0.005)
    if process.returncode:
        sys.exit("benchmark failed: batch did")
    return peak / 1024


def run(scene: str, scenes: int, flags: str) -> Run:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        command = [PROGRAM, "batch", *f"{scene} {flags} --scenes {scenes}".split(), "-o", name]
        start = time.perf_counter()
        peak = peak_of(subprocess.Popen(command))
        seconds = time.perf_counter() - start
        prove(Path(name), scene, scenes - 1)
        size = sum(path.stat().st_size for path in Path(name).rglob("*"))
    return Run(scenes / seconds, peak, size / 1e9)


def verdict(value: float, target: float) -> str:
    return f"  target {target:,}: {'met' if value >= target else 'MISSED'}" if target else ""


def compare(work: str, scene: str, scenes: int, flags: str, target: int, ratio: int) -> Run:
    """The baseline makes a fortieth as many scenes, on whichever device is faster for it."""
    few = max(scenes // 40, 16)
    ours = run(scene, scenes, flags)
    devices = ["cpu", "cuda"] if target else ["cpu"]
    stb = max(run(scene, few, f"{flags} --encoder stb --device {one}") for one in devices)
    gain = ours.per_second / stb.per_second
    print(
        f"{f'{scenes:,} {work}':<28} {ours.gigabytes:5.1f} GB {ours.per_second:>8,.0f} PNG/s"
        f"{verdict(ours.per_second, target)} | stb, {few:,} scenes "
        f"{stb.per_second:>7,.0f} PNG/s | {gain:.1f}x{verdict(gain, ratio)}",
        flush=True,
    )
    return ours


def main() -> None:
    gpu = b"\ncuda:0" in subprocess.check_output([PROGRAM, "devices"])
    if not gpu:
        print("skipped: the GPU's rows and their targets; these are the CPU's")
    device, share = ("--device cuda", 1) if gpu else ("--device cpu", 100)
    many = compare("hd scenes", HD, 10_000 // share, device, 2_000 * gpu, 4 * gpu)
    few = run(HD, 1_000 // share, device)
    print(
        f"peak memory: {few.peak_megabytes:,.0f} MB for {1_000 // share:,} hd scenes, "
        f"{many.peak_megabytes:,.0f} MB for {10_000 // share:,}"
    )
    tars = f"{device} --format tar"
    compare("small scenes, tar", SMALL, 500_000 // share, tars, 50_000 * gpu, 0)
    labelled = run(SMALL, 64_000 // share, f"{tars} --annotate ids,coco")
    print(
        f"{f'{64_000 // share:,} with labels':<28} {labelled.gigabytes:5.1f} GB "
        f"{labelled.per_second:>8,.0f} scenes/s"
    )


if __name__ == "__main__":
    main()
