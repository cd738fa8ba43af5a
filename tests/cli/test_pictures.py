"""Pictures and recipe chunks as other programs write them."""

import io
import re
import struct
import xml.etree.ElementTree as ET
import zlib
from pathlib import Path

import numpy as np
import pytest
from picture_files import chunk, photo, refusal, saved, shown
from pictures import pixels, same
from PIL import Image, ImageColor, ImageOps, PngImagePlugin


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
    assert_shown_as_in_pillow(trispawn, "in.jpg", 1)
    whole = Path("in.jpg").read_bytes()
    Path("cut.jpg").write_bytes(whole[:-30])
    message = trispawn.refuses("render", "--background", "cut.jpg", "-o", "cut.png", status=1)
    assert "cut.jpg is cut off" in message


@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["in.jpg", "in.png", "in.webp"])
def test_a_phone_photo_is_turned_upright(trispawn, name, orientation, endian):
    exif = Image.Exif()
    exif.endian = endian
    exif[0x010F] = "a camera"
    exif[0x0112] = orientation
    photo().save(name, exif=exif)
    with Path(name).open("ab") as file:
        file.write(b"the video of a motion photo \xff\xda\xff\xd8")
    assert_shown_as_in_pillow(trispawn, name, 0 if name == "in.png" else 1)


def without_segments(jpeg, marker):
    while (at := jpeg.find(marker, 0, jpeg.index(b"\xff\xda"))) >= 0:
        jpeg = jpeg[:at] + jpeg[at + 2 + int.from_bytes(jpeg[at + 2 : at + 4], "big") :]
    return jpeg


CAMERAS = {
    "no Huffman tables": ("RGB", lambda jpeg: without_segments(jpeg, b"\xff\xc4")),
    "no end marker": ("RGB", lambda jpeg: jpeg[:-2]),
    "spare bytes": ("RGB", lambda jpeg: jpeg[:-2] + bytes(range(1, 200)) + jpeg[-2:]),
    "spare bytes in a scan": (
        "RGB",
        lambda jpeg: jpeg.replace(b"\xff\xd1", b"7" * 20 + b"\xff\xd1"),
    ),
    "no Adobe marker": ("CMYK", lambda jpeg: without_segments(jpeg, b"\xff\xee")),
}


@pytest.mark.parametrize("kind", CAMERAS)
def test_a_jpeg_that_has_all_its_pixels_is_read(trispawn, kind):
    mode, change = CAMERAS[kind]
    clean = saved(photo().convert(mode), "JPEG", restart_marker_blocks=3)
    assert change(clean) != clean
    assert np.abs(shown(trispawn, change(clean)) - pixels(clean)).max() <= 4


def test_a_progressive_jpeg_needs_every_scan(trispawn):
    jpeg = saved(photo(), "JPEG", progressive=True)
    assert np.abs(shown(trispawn, jpeg[:-2]) - pixels(jpeg)).max() <= 1
    scans = [found.start() for found in re.finditer(b"\xff\xda", jpeg)]
    assert len(scans) > 5
    for at in scans[1:]:
        assert "cut off" in refusal(trispawn, jpeg[:at])
        assert "damaged" in refusal(trispawn, jpeg[:at] + b"\xff\x02" + jpeg[at:])
        assert "damaged" in refusal(trispawn, jpeg[:at] + b"\0" + jpeg[at + 1 :])


def test_a_jpeg_with_endless_scans_is_refused(trispawn):
    jpeg = saved(Image.new("L", (8, 8)), "JPEG", progressive=True)
    first, second = [found.start() for found in re.finditer(b"\xff\xda", jpeg)][:2]
    scan = jpeg[first:second]
    whole = scan[:9] + b"\0" + scan[10:]  # with every bit of its coefficient, it may be repeated
    message = refusal(trispawn, jpeg[:first] + whole * 600 + jpeg[-2:], status=2)
    assert "past the limit of 500 scans" in message


def test_a_png_whose_checksums_hold_is_read(trispawn):
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in np.asarray(photo())))
    head, tail = saved(photo(), "PNG")[:33], chunk(b"IEND", b"")
    for chunks in (
        chunk(b"IDAT", rows[:-4]) + chunk(b"IDAT", bytes(4)),
        chunk(b"IDAT", rows + b"spare"),
        chunk(b"teXt", bytes(20_000_000)) + chunk(b"IDAT", rows),
        chunk(b"gAMA", b"") + chunk(b"iCCP", b"a\0\0junk") + chunk(b"IDAT", rows),
    ):
        assert np.array_equal(shown(trispawn, head + chunks + tail)[..., :3], photo())


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_webp(trispawn, mode, lossless):
    image = photo()
    if mode == "RGBA":
        image.putalpha(image.getchannel("B"))
    webp = saved(image, "WEBP", lossless=lossless)
    picture = shown(trispawn, webp)
    assert np.array_equal(picture, shown(trispawn, saved(Image.open(io.BytesIO(webp)), "PNG")))
    for length in (14, 25, len(webp) // 2, len(webp) - 1):
        assert "cut off" in refusal(trispawn, webp[:length])


def bmp(header, depth, rows, masks=(), after=b""):
    """`after` lies between the header and the rows."""
    if header == 12:
        fields = struct.pack("<IHHHH", header, 64, 40, 1, depth)
    else:
        fields = struct.pack("<IiiHHI20x", header, 64, 40, 1, depth, 3 if masks else 0)
        fields = (fields + struct.pack(f"<{len(masks)}I", *masks)).ljust(header, b"\0")
    start = 14 + len(fields) + len(after)
    return struct.pack("<2sI4xI", b"BM", start + len(rows), start) + fields + after + rows


@pytest.mark.parametrize("gap", [0, 12, 2000])
@pytest.mark.parametrize("header", [12, 40, 52, 56, 64, 108, 124])
def test_bmp_with_each_header(trispawn, header, gap):
    image, junk = photo().quantize(256), b"\x55" * gap
    colors = np.uint8(image.getpalette()).reshape(-1, 3)[:, ::-1]
    palette = np.pad(colors, [(0, 0), (0, header > 12)]).tobytes()
    rgba = pixels(saved(image, "PNG")).astype(np.uint8)
    files = [
        bmp(header, 8, np.asarray(image)[::-1].tobytes(), after=palette + junk),
        bmp(header, 24, rgba[::-1, :, 2::-1].tobytes(), after=junk),
    ]
    if header not in (12, 64):
        masks = (0xFF, 0xFF00, 0xFF0000, 0xFF000000)[: 4 if header >= 56 else 3]
        files.append(bmp(header, 32, rgba[::-1].tobytes(), masks, junk))
    for data in files:
        assert np.array_equal(shown(trispawn, data), rgba)


@pytest.mark.parametrize("descriptor", [0x00, 0x10, 0x20, 0x30])
@pytest.mark.parametrize(("stored", "alpha_bits", "alpha"), [(0, 0, 255), (99, 0, 99), (0, 8, 0)])
def test_tga_from_each_corner(trispawn, descriptor, stored, alpha_bits, alpha):
    rows = np.dstack([np.asarray(photo())[..., ::-1], np.full((40, 64), stored, np.uint8)])
    rows = rows[:: 1 if descriptor & 0x20 else -1, :: -1 if descriptor & 0x10 else 1]
    header = struct.pack("<2xB9xHHBB", 2, 64, 40, 32, descriptor | alpha_bits)
    image = photo()
    image.putalpha(alpha)
    wanted = shown(trispawn, saved(image, "PNG"))
    assert np.array_equal(shown(trispawn, header + rows.tobytes()), wanted)


def test_a_tga_of_the_longest_runs(trispawn):
    header = struct.pack("<2xB9xHHBB", 11, 1024, 500, 8, 0)
    assert (shown(trispawn, header + b"\xff\x07" * 4000)[..., :3] == 7).all()
    assert "cut off" in refusal(trispawn, header + b"\xff\x07" * 3900)


def test_kinds_that_are_not_read_are_named(trispawn):
    data = saved(photo().quantize(), "BMP")
    assert "run-length" in refusal(trispawn, data[:30] + b"\1" + data[31:])
    data = saved(photo().quantize(), "TGA")
    assert "palette does not start at 0" in refusal(trispawn, data[:3] + b"\2" + data[4:])


def write_columns(*rgba):
    Image.fromarray(np.uint8([rgba])).save("mask.png")


@pytest.mark.parametrize(
    ("kind", "weights"),
    [("image", [0, 0, 255, 51]), ("alpha", [0, 255, 255, 255]), ("dark", [0, 255, 0, 204])],
)
def test_each_kind_of_mask(trispawn, kind, weights):
    write_columns((0, 0, 0, 0), (0, 0, 0, 255), (255, 255, 255, 255), (51, 51, 51, 255))
    scene = ["--count=20000", "--size=4x4", f"--emit={kind}:mask.png"]
    recipe = trispawn("spawn", *scene, "--print-recipe", "-o", "p.npy").decode()
    shares = np.bincount(np.load("p.npy")["x"].astype(int), minlength=4) / 20000
    assert np.allclose(shares, np.divide(weights, sum(weights)), rtol=0.06, atol=0)
    assert f"emit = {kind}:mask.png\n" in recipe


def test_a_mask_that_cannot_work_names_the_cause(trispawn):
    spawn = ["spawn", "-o", "p.csv", "--emit"]
    write_columns((0, 0, 0, 0), (0, 0, 0, 255))
    assert "alpha:FILE or dark:FILE" in trispawn.refuses(*spawn, "image:mask.png")
    write_columns((9, 9, 9, 0), (255, 255, 255, 0))
    assert "all transparent" in trispawn.refuses(*spawn, "alpha:mask.png")
    write_columns((9, 9, 9, 0), (255, 255, 255, 255))
    assert "all white" in trispawn.refuses(*spawn, "dark:mask.png")
    Image.fromarray(np.uint16([[0, 1]])).save("mask.png")
    assert "16-bit" in trispawn.refuses(*spawn, "image:mask.png")


def notes(trispawn, *options):
    result = trispawn.run("render", "--size=8x8", "-o", "a.png", *options)
    assert result.returncode == 0
    return result.stderr.decode()


def test_notes_on_cut_outs(trispawn):
    write_columns((0, 0, 0, 0), (0, 0, 0, 255), (1, 1, 1, 255))
    assert "--emit alpha:" in notes(trispawn, "--emit=image:mask.png")
    assert "--emit alpha:" in notes(trispawn, "--color=image:mask.png")
    assert not notes(trispawn, "--color=image:mask.png", "--emit=alpha:mask.png")
    write_columns((0, 0, 0, 0), (200, 0, 0, 255))
    assert not notes(trispawn, "--emit=image:mask.png")


@pytest.mark.parametrize(
    "options", ["--background=./a.png", "--layer=a --layer=b --color=image:a.png"]
)
def test_the_output_never_replaces_an_input(trispawn, options):
    photo().save("a.png")
    before = Path("a.png").read_bytes()
    assert "would replace" in trispawn.refuses("render", *options.split(), "-o", "a.png")
    assert Path("a.png").read_bytes() == before
    trispawn("render", *options.split(), "-o", "b.png")
    trispawn("render", "--recipe=b.png", "-o", "b.png")


def test_every_css_name_is_a_colour(trispawn):
    names = sorted(ImageColor.colormap)
    assert len(names) == 148
    for some in (names[i : i + 37] for i in range(0, 148, 37)):
        recipe = trispawn("render", "--color", "palette:" + ",".join(some), "--print-recipe")
        stops = ",".join("#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(name)) for name in some)
        assert f"palette:{stops}\n" in recipe.decode()


def test_an_svg_holds_its_recipe(trispawn):
    photo().save("<é&€>.png")
    scene = ["--seed=5", "--size=50x30", "--background", "<é&€>.png"]
    wanted = trispawn("render", *scene, "-o", "-")
    trispawn("render", *scene, "-o", "a.svg")
    svg = Path("a.svg").read_text()
    ET.register_namespace("", "http://www.w3.org/2000/svg")
    ET.parse("a.svg").write("edited.svg", "ascii")
    Path("b.svg").write_text(svg.replace("<metadata>", '<metadata/><metadata\n id="m">\n  '))
    for name in ("a.svg", "b.svg", "edited.svg"):
        assert same(trispawn("render", "--recipe", name, "-o", "-"), wanted)
    causes = {"no recipe": "<svg/>", "cut off": svg[:400], "stray &": svg.replace("&#38;", "&")}
    for cause, text in causes.items():
        Path("a.svg").write_text(text)
        assert cause in trispawn.refuses("render", "--recipe=a.svg", "-o", "a.png", status=1)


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


@pytest.mark.parametrize(
    ("chunks", "words"),
    [
        (b"", "carries no recipe"),
        (chunk(b"tEXt", b"trispawn\0seed = 1") * 2, "two recipes"),
        (chunk(b"tEXt", b"trispawn\0seed = 1").replace(b"= 1", b"= 2"), "checksum of its tEXt"),
        (chunk(b"tEXt", b"trispawn\0seed = 1\0"), "not text"),
        (chunk(b"iTXt", b"trispawn\0\0\0en"), "too short"),
        (chunk(b"zTXt", b"trispawn\0\0seed = 1"), "does not unpack"),
        (chunk(b"zTXt", b"trispawn\0\0" + zlib.compress(b"#" * 2**25)), "past the limit"),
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
