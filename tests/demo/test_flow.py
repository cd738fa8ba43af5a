"""samples/flow.py: its flow carries each frame to the next."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

SAMPLE = Path(__file__).parents[2] / "samples/flow.py"


def bilinear(picture, x, y):
    x, y = x.clip(0, picture.shape[1] - 1.001), y.clip(0, picture.shape[0] - 1.001)
    left, top, across, down = x.astype(int), y.astype(int), x[..., None] % 1, y[..., None] % 1
    rows = [picture[r, left] * (1 - across) + picture[r, left + 1] * across for r in (top, top + 1)]
    return rows[0] * (1 - down) + rows[1] * down


def test_warping_by_the_flow_gives_the_next_frame(tmp_path):
    random = np.random.default_rng(0)
    for index, size in enumerate([(64, 40), (48, 64), (200, 150)]):
        waves = Image.fromarray(random.integers(0, 256, (5, 5, 3), np.uint8))
        (tmp_path / "pictures").mkdir(exist_ok=True)
        waves.resize(size, Image.BICUBIC).save(tmp_path / f"pictures/{index}.png")
    options = ["fill=image:pictures", "background=crop:pictures", "size=160x120", "radius=15..40"]
    options += ["life=20", "radius_over_life=1,1.5"]
    subprocess.run([sys.executable, SAMPLE, "out", "2", *options], cwd=tmp_path, check=True)

    root = tmp_path / "out/Sintel/training"
    files = sorted(root.glob("flow/*/*.flo"))
    assert len(files) == 6
    for file in files:
        data, scene = file.read_bytes(), file.parent.name
        assert data[:12] == b"PIEH" + np.int32([160, 120]).tobytes()
        flow = np.frombuffer(data[12:], "<f4").reshape(120, 160, 2)
        names = [f"{scene}/frame_{int(file.stem[-4:]) + step:04}.png" for step in (0, 1)]
        first, second = (np.asarray(Image.open(root / "clean" / name), float) for name in names)
        occluded = np.asarray(Image.open(root / "occlusions" / names[0]))[..., 0] > 0
        y, x = np.indices(occluded.shape)
        error = abs(bilinear(second, x + flow[..., 0], y + flow[..., 1]) - first).max(axis=-1)
        moving = flow.any(axis=-1) & ~occluded
        assert moving.mean() > 0.1 and np.median(abs(second - first).max(axis=-1)[moving]) > 15
        # What is left is the antialiasing along edges.
        assert np.median(error[moving]) < 2 and (error[~occluded] > 20).mean() < 0.06
        assert (error[occluded] > 20).mean() > 0.7
