"""A mistyped keyword or name gets the nearest one, as Python spells it."""

import numpy as np
import pytest

import trispawn

PICTURE = np.zeros((4, 4, 3), np.uint8)


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda: trispawn.render(radius_over_live=(1, 0)), "radius_over_life"),
        (lambda: trispawn.render(devise="cpu"), "device"),
        (lambda: trispawn.render(layout="chww"), "chw"),
        (lambda: trispawn.render(preset="fountian"), "fountain"),
        (lambda: trispawn.render(layers={"a": {"collor": "red"}}), "color"),
        (lambda: trispawn.encode(PICTURE, qualty=9), "quality"),
        (lambda: trispawn.fill(np.zeros(4, np.float32), generator="philocs"), "philox"),
        (lambda: trispawn.fill(np.zeros(4, np.float32), ofset=1), "offset"),
    ],
)
def test_the_nearest_is_suggested(call, meant):
    with pytest.raises((trispawn.InvalidError, TypeError), match=f"did you mean '{meant}'"):
        call()
