"""Reads pictures with Pillow, which shares no code with the product."""

import io

import numpy as np
from PIL import Image


def pixels(source):
    """The RGBA pixels of a file, or of its bytes."""
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


def same(a, b):
    return np.array_equal(pixels(a), pixels(b))


def write_mask(path, shade=255):
    """A picture whose left half is orange and whose right half is dark blue."""
    Image.fromarray(np.uint8([[(shade, 128, 0), (0, 0, 64)]] * 2)).save(path, "PNG")
