"""Picture files as other programs write them, and how the product shows them."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import tifffile
from pictures import pixels
from PIL import Image

pillow_heif.register_heif_opener()

# Options that lose no more than the rounding to YCbCr.
FAITHFUL = {
    "PNG": {},
    "TIFF": {},
    "WEBP": {"lossless": True},
    "JPEG": {"quality": 100, "subsampling": 0},
    "AVIF": {"quality": 100, "subsampling": "4:4:4"},
    "HEIF": {"quality": -1, "chroma": 444},
}


def photo():
    y, x = np.mgrid[:40, :64]
    return Image.fromarray(np.dstack([4 * x, 6 * y, 255 - 2 * x - 2 * y]).astype(np.uint8))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def tiff(samples, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, samples, **options)
    return file.getvalue()


def deep_heic(samples, **options):
    """The high 10 bits of 16-bit RGB or RGBA."""
    file, (height, width, channels) = io.BytesIO(), samples.shape
    mode = "RGBA"[:channels] + ";16"
    pillow_heif.encode(
        mode, (width, height), samples.tobytes(), file, **FAITHFUL["HEIF"], **options
    )
    return file.getvalue()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(samples, *chunks):
    """[height][width][1 to 4] samples of 8 or 16 bits, after these chunks."""
    height, width, channels = samples.shape
    color_type = [0, 4, 2, 6][channels - 1]
    header = struct.pack(">IIBB3x", width, height, samples.itemsize * 8, color_type)
    rows = b"".join(b"\0" + row.astype(f">u{samples.itemsize}").tobytes() for row in samples)
    ending = [chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")]
    return b"".join([b"\x89PNG\r\n\x1a\n", chunk(b"IHDR", header), *chunks, *ending])


def shown(trispawn, data, size=(64, 40), *options):
    """The RGBA pixels of a file as the background of a frame of its own size."""
    Path("in.pic").write_bytes(data)
    scene = ["--count=0", "--size={}x{}".format(*size), "--background=in.pic", *options]
    result = trispawn.run("render", *scene, "-o", "-")
    assert (result.returncode, result.stderr) == (0, b"")
    return pixels(result.stdout)


def assert_shows(trispawn, data, samples, tolerance=0):
    """As a plain PNG of these samples is shown."""
    samples = np.atleast_3d(np.asarray(samples)).astype(np.uint8)
    size = samples.shape[1::-1]
    difference = shown(trispawn, data, size) - shown(trispawn, png(samples), size)
    assert np.abs(difference).max() <= tolerance


def refusal(trispawn, data, status=1):
    Path("in.pic").write_bytes(data)
    message = trispawn.refuses("render", "--background=in.pic", "-o", "a.png", status=status)
    assert "in.pic" in message
    return message
