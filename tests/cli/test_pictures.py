"""Pictures and recipe chunks as other programs write them."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin


def photo():
    y, x = np.mgrid[:40, :64]
    return Image.fromarray(np.dstack([4 * x, 6 * y, 255 - 2 * x - 2 * y]).astype(np.uint8))


def assert_shown_as_in_pillow(trispawn, path, tolerance):
    expected = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    size = "{}x{}".format(*expected.size)
    trispawn("render", "--count", 0, "--size", size, "--background", path, "-o", "out.png")
    shown = np.asarray(Image.open("out.png").convert("RGB"), int)
    assert np.abs(shown - np.asarray(expected)).max() <= tolerance


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("RGB", {}),
        ("RGB", {"subsampling": 0, "optimize": True}),
        ("RGB", {"restart_marker_blocks": 2}),
        ("L", {}),
        ("CMYK", {}),
    ],
)
def test_jpeg_of_each_kind(trispawn, mode, options, progressive):
    photo().convert(mode).save("in.jpg", progressive=progressive, **options)
    assert_shown_as_in_pillow(trispawn, "in.jpg", 4)
    whole = Path("in.jpg").read_bytes()
    Path("cut.jpg").write_bytes(whole[:-30])
    message = trispawn.refuses("render", "--background", "cut.jpg", "-o", "cut.png", status=1)
    assert "cut.jpg is cut off" in message


@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_phone_photo_is_turned_upright(trispawn, orientation, endian):
    exif = Image.Exif()
    exif.endian = endian
    exif[0x010F] = "a camera"
    exif[0x0112] = orientation
    photo().save("in.jpg", exif=exif)
    with Path("in.jpg").open("ab") as file:
        file.write(b"the video of a motion photo \xff\xda\xff\xd8")
    assert_shown_as_in_pillow(trispawn, "in.jpg", 4)


@pytest.mark.parametrize("mode", ["RGB", "L", "P"])
@pytest.mark.parametrize("name", ["in.bmp", "in.tga", "in.png"])
def test_lossless_files_are_exact(trispawn, name, mode):
    photo().convert(mode).save(name)
    assert_shown_as_in_pillow(trispawn, name, 0)


@pytest.mark.parametrize("extension", ["jpg", "bmp", "tga"])
def test_pillow_reads_each_format(trispawn, extension):
    photo().save("in.png")
    scene = ["--count", 0, "--size", "64x40", "--background", "in.png"]
    trispawn("render", *scene, "-o", f"out.{extension}")
    difference = np.asarray(Image.open(f"out.{extension}"), int) - np.asarray(photo())
    assert np.abs(difference).max() <= (8 if extension == "jpg" else 0)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("international", [False, True])
def test_a_recipe_survives_an_editor(trispawn, international, compressed):
    trispawn("render", "--seed", 5, "--size", "50x30", "-o", "a.png")
    picture = Image.open("a.png")
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("trispawn notes", "seed = 6")
    add = chunks.add_itxt if international else chunks.add_text
    add("trispawn", str(picture.info["trispawn"]), zip=compressed)
    picture.rotate(90).save("edited.png", pnginfo=chunks)
    trispawn("render", "--recipe", "edited.png", "-o", "b.png")
    assert Path("b.png").read_bytes() == Path("a.png").read_bytes()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@pytest.mark.parametrize(
    ("chunks", "words"),
    [
        (b"", "carries no recipe"),
        (chunk(b"tEXt", b"trispawn\0seed = 1") * 2, "two recipes"),
        (chunk(b"tEXt", b"trispawn\0seed = 1").replace(b"= 1", b"= 2"), "checksum of its tEXt"),
        (chunk(b"tEXt", b"trispawn\0seed = 1\0"), "not text"),
        (chunk(b"iTXt", b"trispawn\0\0\0en"), "too short"),
        (chunk(b"zTXt", b"trispawn\0\0seed = 1"), "does not unpack"),
        (chunk(b"zTXt", b"trispawn\0\0" + zlib.compress(b"#" * 2**21)), "past the limit"),
        (chunk(b"tEXt", b"trispawn\0seed = 1") + b"\0\1\0\0IDAT", "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_recipe_chunk_is_named(trispawn, chunks, words):
    photo().save("in.png")
    plain = Path("in.png").read_bytes()
    Path("in.png").write_bytes(plain[:33] + chunks + plain[33:])
    message = trispawn.refuses("render", "--recipe", "in.png", "-o", "out.png", status=1)
    assert "in.png" in message
    assert words in message
