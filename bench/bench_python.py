"""Scenes with labels from Python, beside skimage.draw.random_shapes: 300 triangles at 256x256."""

import importlib.util
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from skimage.draw import random_shapes

import trispawn

SIDE, COUNT, TARGET = 256, 300, 200_000
Rule = Literal["sharp", "smooth"]


def rate(make: Callable[[int], object], scenes: int, seconds: float = 0.3) -> float:
    """Scenes a second. `make` takes the number of its first scene."""
    make(0)
    trispawn.wait()
    start, made = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        made += scenes
        make(made)
    trispawn.wait()
    return made / (time.perf_counter() - start)


def peer(radius: tuple[int, int], first: int) -> None:
    """Its sizes are sides, and it gives boxes but no id map."""
    least, most = (round(end * 3**0.5) for end in radius)
    shapes: Any = random_shapes
    options = {"shape": "triangle", "allow_overlap": True, "min_size": least, "max_size": most}
    _, labels = shapes((SIDE, SIDE), COUNT, min_shapes=COUNT, rng=first, **options)
    assert len(labels) > 0.9 * COUNT


def feed(recipe: trispawn.Recipe, pictures: Any, ids: Any, first: int, **running: Any) -> None:
    trispawn.batch(len(ids), recipe=recipe, scene=first, out=pictures, layout="chw", **running)
    trispawn.batch(len(ids), recipe=recipe, scene=first, out=ids, rule="ids", **running)


def arrays(scenes: int) -> tuple[Any, Any]:
    shape = SIDE, SIDE
    return np.empty((scenes, 3, *shape), np.uint8), np.empty((scenes, *shape), np.int32)


def gpu_rate(recipe: trispawn.Recipe, scenes: int) -> float:
    import torch

    wanted = arrays(scenes)
    tensors = [torch.from_numpy(array).cuda() for array in wanted]
    make = partial(feed, recipe, tensors[0], tensors[1], stream=torch.cuda.current_stream())
    make(5)
    feed(recipe, wanted[0], wanted[1], 5, device="cpu")
    assert all(np.array_equal(a.cpu().numpy(), b) for a, b in zip(tensors, wanted, strict=True))
    return rate(make, scenes)


def report(work: str, ours: float, theirs: float, target: float = 0) -> None:
    verdict = f"  target {target:,}: {'met' if ours >= target else 'MISSED'}" if target else ""
    print(
        f"{work:<44} {ours:>9,.0f} scenes/s | random_shapes {theirs:5.1f} scenes/s | "
        f"{ours / theirs:>7,.0f}x{verdict}",
        flush=True,
    )


def measure(radius: tuple[int, int], rules: list[Rule], on_gpu: bool) -> None:
    theirs = rate(partial(peer, radius), 1)
    for rule in rules:
        recipe = trispawn.Recipe(size=(SIDE, SIDE), count=COUNT, radius=radius, rule=rule)
        work, (pictures, ids) = f"{rule}, radius {recipe['radius']}", arrays(16)
        ours = rate(partial(feed, recipe, pictures, ids, device="cpu", threads=1), len(ids))
        assert 0.9 * COUNT < ids.max() <= COUNT and pictures[:, 0][ids > 0].mean() > 64
        report(f"{work}, one thread", ours, theirs)
        for scenes in (64, 1024) if on_gpu else ():
            target = TARGET if scenes == 1024 else 0
            report(f"{work}, GPU, batches of {scenes}", gpu_rate(recipe, scenes), theirs, target)


def encoding() -> None:
    import torch

    frames = torch.empty(32, 1080, 1920, 3, dtype=torch.uint8, device="cuda")
    trispawn.batch(len(frames), size=(1920, 1080), count=10_000, opacity=(0.3, 1), out=frames)
    assert trispawn.encode(frames)[-1] == trispawn.encode(frames[-1].cpu().numpy(), device="cpu")
    ms = 1000 / rate(lambda _: trispawn.encode(frames), len(frames), 1)
    verdict = "met" if ms <= 0.6 else "MISSED"
    print(f"encode of 32 smooth hd frames on the GPU: {ms:.2f} ms a frame  target 0.6: {verdict}")


if __name__ == "__main__":
    gpu_and_torch = bool(trispawn.gpus() and importlib.util.find_spec("torch"))
    measure((4, 24), ["sharp", "smooth"], gpu_and_torch)
    measure((10, 60), ["sharp", "smooth"], gpu_and_torch)
    if gpu_and_torch:
        encoding()
    else:
        print("skipped: the GPU rows need a GPU and PyTorch")
