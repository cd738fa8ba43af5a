"""Every preset shows its look, in any frame."""

from pathlib import Path

import numpy as np
import pytest
from pictures import pixels, same

PRESETS = {
    path.stem: path.read_text() for path in Path(__file__).parents[2].glob("assets/presets/*")
}


@pytest.mark.parametrize("name", sorted(PRESETS))
def test_a_preset_shows_at_once_and_moves_only_if_it_is_meant_to(trispawn, name):
    render = ["render", "--preset", name, "--size=320x200", "-o", "-"]
    first = trispawn(*render)
    assert (pixels(first) != pixels(first)[0, 0]).any(axis=-1).mean() > 0.02
    moves = "\nloop = " in PRESETS[name] or name == "classic"
    assert same(first, trispawn(*render, "--time=9")) != moves


@pytest.mark.parametrize("size", ["270x585", "1280x360"])
@pytest.mark.parametrize("name", ["peaks", "stained-glass", "dead-leaves", "dead-discs"])
def test_a_full_preset_has_no_holes_on_a_phone_or_an_ultrawide(trispawn, name, size):
    ids = pixels(trispawn("render", "--preset", name, "--size", size, "--rule=ids", "-o", "-"))
    lower = ids[len(ids) * 3 // 5 :, :, :3]
    assert (lower == 0).all(axis=-1).mean() < 0.005


@pytest.mark.parametrize("size", ["1080x2340", "5120x1440"])
def test_low_poly_has_no_slivers(trispawn, size):
    trispawn("spawn", "--preset=low-poly", "--size", size, "-o", "t.npy")
    rows = np.load("t.npy")
    width, height = (np.ptp([rows[f"{axis}{k}"] for k in range(3)], axis=0) for axis in "uv")
    assert 0.8 < np.median(width / height) < 1.25
