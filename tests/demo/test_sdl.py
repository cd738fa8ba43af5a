"""The SDL sample, with no display, beside the command line."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

FOUNTAIN = """--count 3000 --emit disc:320,470,5 --radius 3..8 --speed 6..11 --direction -105..-75
    --gravity 0,0.15 --loop 120 --birth 0..120 --life 80..120 --opacity-over-life 1,0"""


def blurred(file):
    """SDL's software renderer moves corners to whole pixels."""
    return np.asarray(Image.open(file).convert("RGB").reduce(8)).astype(int)


def rendered(time):
    command = [os.environ["TRISPAWN"], "render", *FOUNTAIN.split(), "--time", str(time), "-o", "-"]
    return blurred(io.BytesIO(subprocess.check_output(command)))


def test_sdl_draws_the_fountain(tmp_path):
    program = Path(os.environ["TRISPAWN_BUILD"], "samples/sdl")
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_RENDER_DRIVER": "software"}
    subprocess.run([program, "30", tmp_path / "shot.bmp"], env=env, check=True, timeout=120)
    right, wrong = (np.abs(blurred(tmp_path / "shot.bmp") - rendered(t)).mean() for t in (30, 33))
    assert right < wrong / 3
