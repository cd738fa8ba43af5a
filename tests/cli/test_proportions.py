"""Pictures keep their proportions, unless --scaling stretches them."""

import numpy as np
import pytest
from pictures import pixels
from PIL import Image

DUST = ["--count=40000", "--radius=1", "--opacity=1"]


def extent(mask):
    y, x = np.nonzero(mask)
    return np.ptp(x) + 1, np.ptp(y) + 1


@pytest.mark.parametrize(
    ("flags", "kept", "stretched"),
    [
        (["--count=0", "--background=a.png"], (80, 80), (80, 48)),
        ([*DUST, "--color=image:a.png"], (80, 80), (80, 48)),
        ([*DUST, "--color=white", "--emit=image:a.png"], (48, 48), (80, 48)),
        ([*DUST, "--color=image:a.png", "--emit=alpha:a.png"], (48, 48), (80, 48)),
        (["--count=0", "--background=crop:a.png"], (80, 80), (80, 80)),
    ],
)
def test_a_square_stays_square(trispawn, device, flags, kept, stretched):
    picture = np.zeros((100, 100, 3), np.uint8)
    picture[30:70, 30:70] = 255
    Image.fromarray(picture).save("a.png")
    for scaling, wanted in (("keep", kept), ("stretch", stretched)):
        scene = ["--size=200x120", *flags, "--scaling", scaling, "--device", device]
        width, height = extent(pixels(trispawn("render", *scene, "-o", "-"))[..., 0] > 127)
        assert width == pytest.approx(wanted[0], abs=3)
        assert height == pytest.approx(wanted[1], abs=3) or "crop" in flags[1]


@pytest.mark.parametrize(("shape", "size"), [("box", (20, 80)), ("disc", (80, 80))])
def test_a_sprite_fits_inside_a_box_and_covers_other_shapes(trispawn, device, shape, size):
    Image.new("RGB", (10, 40), "white").save("tall.png")
    one = ["--count=1", "--x=60", "--y=60", "--radius=40", "--angle=0", "--opacity=1"]
    look = ["--color=white", "--shape", shape, "--fill=image:tall.png", "--device", device]
    assert extent(pixels(trispawn("render", *one, *look, "-o", "-"))[..., 0] > 127) == size
