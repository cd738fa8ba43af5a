"""Annotated scenes at 256x256: into tars, into arrays, and beside skimage.draw.random_shapes.

The tars need a GPU and 32 GB in /dev/shm. Without a GPU it makes a hundredth of them."""

import importlib.util
import io
import json
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from bench_batch import PROGRAM, SMALL, peak_of, verdict
from bench_python import Rule, rate
from PIL import Image
from skimage.draw import random_shapes

import trispawn

SIDE = 256
MIXED = "triangle+square+disc"


def require(claim: object, what: str) -> None:
    if not claim:
        sys.exit(f"benchmark failed: {what}")


def boxes_in(ids: Any) -> dict[int, list[int]]:
    places = {int(one): np.nonzero(ids == one) for one in np.unique(ids[ids > 0])}
    return {one: [x.min(), y.min(), x.max() + 1, y.max() + 1] for one, (y, x) in places.items()}


def prove_sample(folder: Path, scene: int) -> None:
    with tarfile.open(folder / f"{scene // 1000:06}.tar") as tar:
        files: list[Any] = [tar.extractfile(f"{scene:06}.{end}") for end in ("ids.png", "json")]
        ids = np.asarray(Image.open(io.BytesIO(files[0].read()))) @ [1, 256, 65536]
        listed = {one["shape_id"]: one["bbox"] for one in json.load(files[1])["annotations"]}
    boxes = {one: [x, y, x + w, y + h] for one, (x, y, w, h) in listed.items()}
    require(boxes and boxes == boxes_in(ids), "the annotations are not those of the id map")


def batch(folder: str, scenes: int, flags: str) -> tuple[float, float]:
    """The seconds of the whole process, and its peak memory in MB."""
    command = [PROGRAM, "batch", *f"{SMALL} {flags} --scenes {scenes}".split(), "-o", folder]
    start = time.perf_counter()
    peak = peak_of(subprocess.Popen(command))
    return time.perf_counter() - start, peak


def tars(gpu: bool) -> None:
    scenes, device = (200_000, "cuda") if gpu else (2_000, "cpu")
    for shape, radius in (("triangle", "4..24"), ("triangle", "10..60"), (MIXED, "10..60")):
        with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
            flags = f"--shape {shape} --radius {radius} --device {device}"
            flags += " --format tar --annotate ids,coco"
            speed = scenes / batch(name, scenes, flags)[0]
            prove_sample(Path(name), scenes - 1)
            size = sum(path.stat().st_size for path in Path(name).iterdir())
        print(
            f"{scenes:,} scenes of 300 {shape}, radius {radius}, on {device}, with ids and COCO, "
            f"{size / 1e9:.1f} GB: {speed:,.0f} scenes/s{verdict(speed, 70_000 * gpu)}",
            flush=True,
        )


def memory(gpu: bool) -> None:
    """The CPU's run has small pictures, which would show any growth the sooner."""
    flags = "--device cuda" if gpu else "--device cpu --size 32x32 --count 12 --radius 2..8"
    peaks = []
    for scenes in (10_000, 100_000):
        with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
            peaks.append(batch(name, scenes, f"{flags} --annotate coco")[1])
            with Path(name, "annotations.json").open("rb") as merged:
                merged.seek(-20_000, io.SEEK_END)
                require(b'"image_id":%d,' % (scenes - 1) in merged.read(), "the JSON is short")
    flat = "met" if peaks[1] <= 1.1 * peaks[0] + 1 else "MISSED"
    print(
        f"peak memory with annotations.json ({flags}): {peaks[0]:,.1f} MB for 10,000 scenes, "
        f"{peaks[1]:,.1f} MB for 100,000  target flat: {flat}",
        flush=True,
    )


def feed(recipe: trispawn.Recipe, out: trispawn.Annotated, first: int, **running: Any) -> None:
    trispawn.annotate(len(out.ids), recipe=recipe, scene=first, out=out, **running)


def arrays_on_gpu() -> None:
    import torch

    rows: list[tuple[Rule, str]] = [
        ("sharp", "triangle"),
        ("smooth", "triangle"),
        ("smooth", MIXED),
    ]
    for rule, shape in rows:
        recipe = trispawn.Recipe(size=(SIDE, SIDE), count=300, rule=rule, shape=shape)
        wanted = trispawn.annotate(1024, recipe=recipe, scene=5, device="cpu")
        out = trispawn.Annotated(*(torch.from_numpy(np.ones_like(one)).cuda() for one in wanted))
        make = partial(feed, recipe, out, stream=torch.cuda.current_stream())
        make(5)
        same = (np.array_equal(a.cpu().numpy(), b) for a, b in zip(out, wanted, strict=True))
        require(all(same), "the GPU's arrays are not the CPU's")
        speed = rate(make, 1024)
        print(
            f"Python on the GPU, 300 {shape}, {rule}, with ids and boxes: {speed:,.0f} scenes/s"
            f"{verdict(speed, 300_000)}",
            flush=True,
        )


def peer(first: int) -> None:
    """It mixes its four kinds, by their sides, and gives boxes but no masks."""
    shapes: Any = random_shapes
    options = {"allow_overlap": True, "min_size": 20, "max_size": 80, "rng": first}
    require(shapes((SIDE, SIDE), 12, min_shapes=12, **options)[1], "the peer drew nothing")


def one_thread() -> None:
    recipe = trispawn.Recipe(size=(SIDE, SIDE), count=12, shape=MIXED, radius=(10, 40), opacity=1)
    out = trispawn.annotate(16, recipe=recipe, device="cpu")
    ours = rate(partial(feed, recipe, out, device="cpu", threads=1), len(out.ids), 1)
    boxes = {i + 1: list(box) for i, box in enumerate(out.boxes[-1]) if out.areas[-1, i]}
    require(boxes and boxes == boxes_in(out.ids[-1]), "the boxes are not those of the id map")
    theirs = rate(peer, 1, 1)
    print(
        f"one thread, 12 mixed shapes with masks and boxes: {ours:,.0f} scenes/s | random_shapes "
        f"{theirs:,.0f} scenes/s | {ours / theirs:.1f}x{verdict(ours / theirs, 8)}",
        flush=True,
    )


def main() -> None:
    gpu = bool(trispawn.gpus())
    one_thread()
    if gpu and importlib.util.find_spec("torch"):
        arrays_on_gpu()
    else:
        print("skipped: the arrays on the GPU need a GPU and PyTorch")
    tars(gpu)
    memory(gpu)


if __name__ == "__main__":
    main()
