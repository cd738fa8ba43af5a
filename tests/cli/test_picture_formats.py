"""GIF, TIFF, HEIC and AVIF, and animations, as other programs write them."""

import io
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from picture_files import FAITHFUL, assert_shows, deep_heic, photo, refusal, saved, tiff
from PIL import Image, ImageOps

SAMPLES = np.random.default_rng(2).integers(0, 65536, (41, 67, 5), np.uint16)


def cut_out():
    image = photo()
    image.putalpha(image.getchannel("B"))
    return image


def as_in_pillow(data):
    return Image.open(io.BytesIO(data)).convert("RGBA")


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("height", [1, 19, 40])
@pytest.mark.parametrize("options", [{}, {"transparency": 3}])
def test_gif(trispawn, interlace, height, options):
    data = saved(
        photo().crop((0, 0, 61, height)).quantize(9), "GIF", interlace=interlace, **options
    )
    assert_shows(trispawn, data, as_in_pillow(data))


@pytest.mark.parametrize(("screen", "size"), [((80, 50), (50, 80)), ((0, 0), (43, 69))])
def test_a_gif_s_frame_lies_on_a_clear_screen(trispawn, screen, size):
    data = saved(photo().quantize(9), "GIF")
    wanted = np.zeros((*size, 4))
    wanted[3:43, 5:69] = as_in_pillow(data)
    moved = data[10:].replace(b",\0\0\0\0@\0", b",\5\0\3\0@\0")
    assert_shows(trispawn, data[:6] + struct.pack("<HH", *screen) + moved, wanted)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_the_first_of_several_frames(trispawn, kind):
    first = photo().quantize(50).convert("RGB")
    more = {"save_all": True, "append_images": [first.rotate(180)]}
    data = saved(first, kind, **more, **FAITHFUL.get(kind, {}))
    assert_shows(trispawn, data, first, 3 if kind in ("HEIF", "AVIF") else 0)


def test_a_webp_s_first_frame_may_be_a_part_of_its_canvas(trispawn):
    first = Image.new("RGBA", (64, 40))
    first.paste(photo().crop((0, 0, 20, 10)), (12, 6))
    data = saved(first, "WEBP", save_all=True, append_images=[photo()], lossless=True)
    assert data[data.index(b"ANMF") + 8] > 0
    assert_shows(trispawn, data, first)


LAYOUTS = {
    "strips": {"rowsperstrip": 7},
    "one strip, big-endian": {"byteorder": ">"},
    "tiles, deflated": {"tile": (16, 32), "compression": "zlib", "predictor": True},
    "planes, BigTIFF": {"planarconfig": "separate", "rowsperstrip": 9, "bigtiff": True},
    "planes of tiles": {"planarconfig": "separate", "tile": (32, 16)},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize(
    ("model", "extras", "used"),
    [
        ("minisblack", ["unassalpha"], 2),
        ("rgb", [], 3),
        ("rgb", ["unspecified"], 3),
        ("rgb", ["unassalpha", "unspecified"], 4),
    ],
)
def test_tiff_of_each_layout(trispawn, layout, bits, model, extras, used):
    samples = SAMPLES[..., : (3 if model == "rgb" else 1) + len(extras)]
    stored = samples if bits == 16 else np.uint8(samples >> 8)
    if "planarconfig" in LAYOUTS[layout]:
        stored = np.moveaxis(stored, 2, 0)
    data = tiff(stored, photometric=model, extrasamples=extras, **LAYOUTS[layout])
    assert_shows(trispawn, data, samples[..., :used] >> 8)


@pytest.mark.parametrize(
    ("mode", "compression", "tolerance"),
    [
        ("1", "group4", 0),
        ("P", "packbits", 0),
        ("L", "raw", 0),
        ("RGBA", "tiff_lzw", 0),
        ("CMYK", "tiff_adobe_deflate", 1),
        ("RGB", "jpeg", 2),
        ("YCbCr", "jpeg", 2),
    ],
)
def test_tiff_of_each_coding(trispawn, mode, compression, tolerance):
    image = cut_out() if mode == "RGBA" else photo().convert(mode)
    data = saved(image, "TIFF", compression=compression)
    assert_shows(trispawn, data, as_in_pillow(data), tolerance)


def test_premultiplied_alpha_is_made_straight(trispawn):
    straight = np.asarray(cut_out())
    stored = straight * np.uint16(257)
    stored[..., :3] = stored[..., :3] * (straight[..., 3:] / 255)
    assert_shows(
        trispawn, tiff(stored, photometric="rgb", extrasamples=["assocalpha"]), straight, 1
    )
    data = saved(cut_out(), "AVIF", alpha_premultiplied=True, **FAITHFUL["AVIF"])
    assert_shows(trispawn, data, as_in_pillow(data), 4)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_heic_and_avif(trispawn, kind, mode):
    image = cut_out().convert(mode).crop((0, 0, 61, 37))
    assert_shows(trispawn, saved(image, kind, **FAITHFUL[kind]), image, 3)
    assert_shows(trispawn, saved(image, kind, quality=90), image, 12)


@pytest.mark.parametrize("channels", [3, 4])
def test_a_heic_of_10_bits(trispawn, channels):
    samples = np.asarray(cut_out())[..., :channels]
    assert_shows(trispawn, deep_heic(samples * np.uint16(257)), samples, 1)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("kind", "mode"), [("TIFF", "RGB"), ("TIFF", "P"), ("HEIF", "RGB"), ("AVIF", "RGB")]
)
def test_a_picture_is_turned_once(trispawn, kind, mode, orientation):
    image = photo().convert(mode)
    image.getexif()[0x0112] = orientation
    upright = ImageOps.exif_transpose(image).convert("RGB")
    data = saved(image, kind, exif=image.getexif().tobytes(), **FAITHFUL[kind])
    assert_shows(trispawn, data, upright, 0 if kind == "TIFF" else 3)


def test_a_large_picture_is_turned_whole(trispawn):
    samples = np.uint8(np.tile(SAMPLES[..., :3] >> 8, (7, 3, 1)))
    data = saved(Image.fromarray(samples), "TIFF", tiffinfo={0x0112: 6})
    assert_shows(trispawn, data, np.rot90(samples, -1))


@pytest.mark.parametrize(
    ("kind", "options"),
    [("GIF", {}), ("TIFF", {}), ("TIFF", {"compression": "tiff_lzw"}), ("HEIF", {}), ("AVIF", {})],
)
def test_a_cut_file_is_refused(trispawn, kind, options):
    data = saved(photo(), kind, **options)
    for length in [*range(12, len(data) - 2, len(data) // 12), len(data) - 3]:
        assert "cut off" in refusal(trispawn, data[:length])


@pytest.mark.parametrize(
    ("mode", "compression"),
    [("RGB", "tiff_adobe_deflate"), ("P", "tiff_lzw"), ("1", "group4"), ("RGB", "jpeg")],
)
def test_a_tiff_with_damaged_pixels_is_refused(trispawn, mode, compression):
    data = saved(photo().convert(mode), "TIFF", compression=compression)
    assert "is damaged" in refusal(trispawn, data[:100] + b"\xff\xd9\0\0" * 8 + data[132:])


def test_a_gif_that_lacks_rows_is_refused(trispawn):
    data = saved(photo(), "GIF", interlace=False)
    assert "is damaged" in refusal(trispawn, data.replace(b",\0\0\0\0@\0(", b",\0\0\0\0@\0)"))


def test_an_oversized_file_is_refused_by_its_header(trispawn):
    def enlarged(data, layout, *before):
        sizes = [struct.pack(layout, *before, *size) for size in [(64, 64), (16000, 16000)]]
        assert sizes[0] in data
        return data.replace(*sizes)

    square = photo().resize((64, 64))
    files = [enlarged(saved(square, "GIF"), "<6sHH", b"GIF87a")]
    files += [enlarged(saved(square, kind), ">4s4xII", b"ispe") for kind in ("HEIF", "AVIF")]
    files.append(saved(square, "TIFF").replace(b"\1\0\0\0@\0\0\0", b"\1\0\0\0\x80>\0\0"))
    webp = saved(square, "WEBP", lossless=True)
    files.append(webp[:21] + struct.pack("<I", 15999 << 14 | 15999) + webp[25:])
    for data in files:
        assert "16000x16000, past the limit" in refusal(trispawn, data, status=2)


def test_kinds_of_tiff_that_are_not_read_are_named(trispawn):
    rgb = np.asarray(photo())
    assert "floats" in refusal(trispawn, tiff(np.float32(rgb), photometric="rgb"))
    assert "thumbnail" in refusal(trispawn, tiff(rgb, photometric="rgb", subfiletype=1))
    inks = tiff(SAMPLES, photometric="separated", extrasamples=["unassalpha"])
    assert "CMYK TIFF with transparency" in refusal(trispawn, inks)


def test_a_video_is_no_picture(trispawn):
    assert "is not a PNG" in refusal(trispawn, b"\0\0\0\x14ftypisom\0\0\0\0mp41" + bytes(99))


@pytest.mark.parametrize(("kind", "library"), [("TIFF", "libtiff.so.6"), ("HEIF", "libheif.so.1")])
def test_a_library_is_needed_only_by_its_format(trispawn, kind, library):
    subprocess.run(["cc", "-shared", "-xc", os.devnull, "-o", library], check=True)
    hollow = {"env": os.environ | {"LD_LIBRARY_PATH": str(Path.cwd())}}
    render = ["render", "--size=8x8", "--background=in.pic", "-o"]
    photo().save("in.pic", "PNG")
    trispawn(*render, "a.png", **hollow)
    photo().save("in.pic", kind)
    assert f"needs {library}" in trispawn.refuses(*render, "b.png", status=1, **hollow)
