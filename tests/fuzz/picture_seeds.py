"""Writes a small picture of each kind into the folder that it is given. It needs tests/cli."""

import sys
from pathlib import Path

import numpy as np
from picture_files import FAITHFUL, chunk, deep_heic, photo, png, saved, tiff
from PIL import Image
from profiles import DISPLAY_P3, gamma, grey_profile, rgb_profile, table_profile


def seeds():
    image, exif = photo().resize((9, 7)), Image.Exif()
    exif[0x0112] = 6
    wide = np.asarray(image.convert("RGBA")) * np.uint16(257)
    icc = rgb_profile(DISPLAY_P3, gamma(2), points=4)
    for kind in FAITHFUL:
        yield saved(image, kind, icc_profile=icc, exif=exif.tobytes())
    for kind in ("PNG", "GIF", "BMP", "TGA", "TIFF", "WEBP", "AVIF"):
        yield from (saved(image.convert(mode), kind) for mode in ("1", "P", "RGBA"))
    for kind in ("GIF", "WEBP"):
        yield saved(image, kind, save_all=True, append_images=[image.rotate(180)])
    for compression in ("tiff_lzw", "jpeg", "packbits"):
        yield saved(image, "TIFF", compression=compression)
    yield saved(image, "WEBP", lossless=True)
    yield saved(image, "TGA", compression="tga_rle")
    yield saved(image.convert("L"), "JPEG", progressive=True, icc_profile=grey_profile(gamma(1), 4))
    inks = table_profile(b"CMYK", lambda cmyk: 1 - cmyk[..., :3], points=2)
    yield saved(image.convert("CMYK"), "JPEG", icc_profile=inks)
    yield png(wide, chunk(b"cICP", bytes([9, 16, 0, 1])))
    yield png(np.asarray(image), chunk(b"gAMA", b"\0\1\0\0"), chunk(b"cHRM", b"\0\0\x70\0" * 8))
    yield tiff(wide, photometric="rgb", extrasamples=["assocalpha"], tile=(16, 16))
    yield tiff(np.moveaxis(wide, 2, 0), photometric="separated", planarconfig="separate")
    yield deep_heic(wide)


for number, seed in enumerate(seeds()):
    Path(sys.argv[1], f"seed-{number}").write_bytes(seed)
