"""Dead leaves on one thread, beside a loop of OpenCV's circle: 30,000 discs at 256x256."""

import io
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

import trispawn

SIDE, COUNT, TARGET, SHIFT = 256, 30_000, 15, 4
OPTIONS = {"shape": "disc", "count": COUNT, "radius": "power:2,100,3", "opacity": 1}


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(21):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def circles() -> list[Any]:
    """Ready-made arguments, in sixteenths of a pixel. OpenCV counts from a pixel's centre."""
    flags = [f"--{name}={value}" for name, value in OPTIONS.items()]
    command = [os.environ["TRISPAWN"], "spawn", f"--size={SIDE}x{SIDE}", *flags, "-o", "-"]
    table = np.genfromtxt(io.BytesIO(subprocess.check_output(command)), delimiter=",", names=True)
    places = np.column_stack([table["x"] - 0.5, table["y"] - 0.5, table["radius"]])
    colors = np.column_stack([table["red"], table["green"], table["blue"]]).tolist()
    fixed = np.rint(places * 2**SHIFT).astype(int).tolist()
    return [((x, y), radius, tuple(rgb)) for (x, y, radius), rgb in zip(fixed, colors, strict=True)]


def compare(rule: str, line: int, discs: list[Any]) -> None:
    ours, theirs = np.zeros((2, SIDE, SIDE, 3), np.uint8)
    options: dict[str, Any] = {**OPTIONS, "rule": rule, "device": "cpu", "threads": 1}

    def peer() -> None:
        for centre, radius, color in discs:
            cv2.circle(theirs, centre, radius, color, cv2.FILLED, line, SHIFT)

    def render() -> None:
        trispawn.render(size=(SIDE, SIDE), out=ours, **options)

    peer()
    render()
    # OpenCV's discs are about half a pixel larger, and most are only a few pixels wide.
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.7, "the picture is unlike OpenCV's"
    our_ms, peer_ms = median_ms(render), median_ms(peer)
    ratio = peer_ms / our_ms
    print(
        f"{'1 thread: dead leaves, ' + rule:36} {our_ms:10.4f} ms | {'OpenCV':22} "
        f"{peer_ms:10.4f} ms | {ratio:8.2f}x  target {TARGET}x: "
        + ("met" if ratio >= TARGET else "MISSED")
    )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    ready = circles()
    compare("sharp", cv2.LINE_8, ready)
    compare("smooth", cv2.LINE_AA, ready)
