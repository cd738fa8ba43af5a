"""Optical flow and occlusion between frames, laid out as torchvision.datasets.Sintel reads them.

python flow.py OUT SCENES [OPTION=VALUE ...], such as fill=image:cutouts background=crop:photos

The options may be any that give one layer, with no wrap, streak or scale.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trispawn

FRAMES = 4
MOVING: dict[str, Any] = {"size": (512, 384), "speed": (0, 12), "spin": (-4, 4), "angle": (0, 360)}


def flow_between(recipe: trispawn.Recipe, time: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each pixel's (dx, dy) to the next frame, and whether it is occluded or gone there."""
    ids, next_ids = (trispawn.render(recipe=recipe, time=t, rule="ids") for t in (time, time + 1))
    now, then = (trispawn.spawn(recipe=recipe, at=t) for t in (time, time + 1))
    y, x = np.indices(ids.shape) + 0.5
    place, shape = x + 1j * y, ids - 1
    # A shape moves, turns and grows about its centre. The background stands still.
    turn = np.exp(1j * np.radians(then.angle - now.angle)) * then.radius / now.radius.clip(1e-9)
    moved = (then.x + 1j * then.y)[shape] + turn[shape] * (place - (now.x + 1j * now.y)[shape])
    target = np.where(ids > 0, moved, place)
    column, row = np.floor([target.real, target.imag]).astype(int)
    inside = (column >= 0) & (column < ids.shape[1]) & (row >= 0) & (row < ids.shape[0])
    occluded = ~inside | (next_ids[row * inside, column * inside] != ids)
    return np.dstack([(target - place).real, (target - place).imag]), occluded


def write_scene(root: Path, scene: int, recipe: trispawn.Recipe) -> None:
    clean, flows, occlusions = folders = [
        root / "Sintel/training" / kind / f"{scene:06}" for kind in ("clean", "flow", "occlusions")
    ]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    for time in range(FRAMES):
        trispawn.save(trispawn.render(recipe=recipe, time=time), clean / f"frame_{time + 1:04}.png")
    for time in range(FRAMES - 1):
        flow, occluded = flow_between(recipe, time)
        header = b"PIEH" + np.array(flow.shape[1::-1], "<i4").tobytes()
        (flows / f"frame_{time + 1:04}.flo").write_bytes(header + flow.astype("<f4").tobytes())
        mask = np.dstack([occluded * np.uint8(255)] * 3)
        trispawn.save(mask, occlusions / f"frame_{time + 1:04}.png")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    given: dict[str, Any] = dict(word.split("=", 1) for word in sys.argv[3:])
    plain = {} if "fill" in given else {"color": "channels", "shape": "triangle+box+disc"}
    base = trispawn.Recipe(preset="cut-and-paste", **(MOVING | plain | given))
    for number in range(int(sys.argv[2])):
        write_scene(Path(sys.argv[1]), number, trispawn.Recipe(recipe=base, scene=number))
