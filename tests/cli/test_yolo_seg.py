"""--annotate yolo-seg: polygons against the id maps."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pycocotools import mask as rle

SCENES = {
    "small": "--size 53x37 --count 40 --radius 0.5..9 --shape triangle+disc+star:5,0.4",
    "large": "--size 320x240 --count 12 --radius 20..120 --shape triangle+disc+star:5,0.4",
    "holes": "--size 200x150 --count 6 --radius 20..90 --shape box --fill image:holes.png",
    "whole": "--size 9x7 --count 1 --radius 99",
}


def by_centres(points, height, width):
    return rle.decode(rle.frPyObjects([points.ravel().tolist()], height, width))[..., 0] > 0


def by_truncation(points, height, width):
    """With its edges, as OpenCV's fillPoly gives it to Ultralytics."""
    mask = Image.new("1", (width, height))
    ImageDraw.Draw(mask).polygon(points.astype(int).ravel().tolist(), fill=1, outline=1)
    return np.asarray(mask)


@pytest.mark.parametrize("name", SCENES)
def test_polygons_overlap_their_masks_and_have_their_boxes(trispawn, name):
    solid = np.random.default_rng(3).random((9, 9)) < 0.7
    Image.fromarray(np.dstack([solid * np.uint8(255)] * 4)).resize((90, 90), 0).save("holes.png")
    batch = ["batch", *SCENES[name].split(), "--opacity=1", "--scenes=4"]
    trispawn(*batch, "--annotate=ids,yolo-seg", "-o", "seg")
    trispawn(*batch, "--annotate=yolo", "-o", "box")
    overlaps = []
    for scene in range(4):
        ids = np.asarray(Image.open(f"seg/ids/000/{scene:06}.png")) @ [1, 256, 65536]
        lines = [Path(f"{one}/labels/000/{scene:06}.txt").read_text() for one in ("seg", "box")]
        for id, seg, box in zip(np.unique(ids[ids > 0]), *map(str.splitlines, lines), strict=True):
            (category, *shares), box = map(float, seg.split()), np.float64(box.split())
            points = np.reshape(shares, (-1, 2)) * ids.shape[::-1]
            assert category == box[0] and len(points) >= 3 and 0 <= min(shares) <= max(shares) <= 1
            assert np.ptp(points, axis=0) + 0.25 == pytest.approx(
                box[3:] * ids.shape[::-1], abs=0.01
            )
            drawn = [draw(points, *ids.shape) for draw in (by_centres, by_truncation)]
            overlaps.append(
                [(one & (ids == id)).sum() / (one | (ids == id)).sum() for one in drawn]
            )
    assert (np.mean(overlaps, axis=0) > 0.95).all() and np.min(overlaps, axis=0)[0] > 0.95


def test_a_set_has_boxes_or_polygons(trispawn):
    batch = ["batch", "--size=16x16", "--scenes=2", "-o", "set", "--annotate"]
    assert "cannot be used together" in trispawn.refuses(*batch, "yolo,yolo-seg")
    trispawn(*batch, "yolo-seg")
    assert Path("set/data.yaml").exists()
    assert "annotate = yolo-seg" in trispawn.refuses(*batch, "yolo")
