"""trispawn fit: its outputs, the shapes that they carry, and its folders."""

import shutil
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from folders import files
from pictures import pixels
from PIL import Image, ImageDraw, ImageSequence

QUICK = ("--count", 24, "--effort", 1)
KINDS = [(), ("--shape", "disc"), ("--shape", "box+triangle+ellipse"), ("--low-poly",)]
SHATTER = ("--life", 9, "--speed", "3..6", "--spin", "-9..9", "--path-over-life", "1,0,0,1")


def photo(name="in.png", size=(96, 64), hue=200):
    picture = Image.linear_gradient("L").resize(size).convert("RGB")
    pen = ImageDraw.Draw(picture)
    pen.ellipse((10, 8, 50, 44), (hue, 40, 30))
    pen.polygon((55, 60, 70, 6, 92, 50), (20, 90, 220))
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    picture.save(name)
    return name


def frames(file):
    return [pixels_of(frame) for frame in ImageSequence.Iterator(Image.open(file))]


def pixels_of(image):
    return np.asarray(image.convert("RGBA")).astype(int)


def error(a, b):
    return np.sqrt(np.mean((a - b)[..., :3] ** 2))


@pytest.mark.parametrize("kind", KINDS)
def test_every_output_holds_the_same_shapes(trispawn, kind):
    for name in ("a.png", "a.svg", "a.csv", "a.npy"):
        trispawn("fit", photo(), *QUICK, *kind, "-o", name)
    wanted, fitted = pixels("in.png"), pixels("a.png")
    assert error(fitted, wanted) < 0.5 * error(wanted.mean((0, 1)), wanted)
    Path("in.png").unlink()
    assert b"in.png" not in Path("a.png").read_bytes() + Path("a.svg").read_bytes()
    for carrier in ("a.png", "a.svg"):
        trispawn("render", "--recipe", carrier, "-o", "again.png")
        assert Path("again.png").read_bytes() == Path("a.png").read_bytes()
    trispawn("spawn", "--recipe", "a.png", "-o", "again.csv")
    assert Path("again.csv").read_bytes() == Path("a.csv").read_bytes()
    for table in ("a.csv", "a.npy"):
        trispawn("draw", table, "--recipe", "a.png", "-o", "drawn.png")
        assert np.array_equal(pixels("drawn.png"), fitted)
    subprocess.run(["rsvg-convert", "a.svg", "-o", "viewed.png"], check=True)
    assert np.abs(pixels("viewed.png") - fitted).mean() < 2.5
    trispawn("draw", "a.png", "--scale", 4, "-o", "large.png")
    assert np.abs(pixels_of(Image.open("large.png").reduce(4)) - fitted).mean() < 1


def test_a_seed_gives_the_same_file_anywhere(trispawn, device):
    source = Path(photo()).read_bytes()
    one = trispawn("fit", "-", *QUICK, "--threads", 1, "--device", "cpu", "-o", "-", input=source)
    assert trispawn("fit", "in.png", *QUICK, "--device", device, "-o", "-") == one
    other = trispawn("fit", "in.png", *QUICK, "--seed", 1, "-o", "-")
    assert not np.array_equal(pixels(other), pixels(one))


def test_the_frame_and_background_can_be_given(trispawn):
    given = ("--size", "40x40", "--scale", 2, "--background", "navy", "--opacity", "50%")
    trispawn("fit", photo(), *QUICK, *given, "-o", "a.svg")
    root = ElementTree.parse("a.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("80", "80")
    assert {one.get("fill-opacity") for one in root.findall(".//{*}polygon")} == {"0.5"}
    assert "#000080" in {one.get("fill") for one in root.findall(".//{*}rect")}


def test_another_size_scales_a_fitted_picture(trispawn):
    trispawn("fit", photo(), *QUICK, "-o", "a.png")
    larger = trispawn("draw", "a.png", "--size", "240x160", "-o", "-")
    assert larger == trispawn("draw", "a.png", "--scale", 2.5, "-o", "-")
    assert "give 240x160" in trispawn.refuses("draw", "a.png", "--size", "240x240", "-o", "b.png")


def test_a_placeholder_is_small(trispawn):
    trispawn("fit", photo(size=(300, 200)), "--count", 50, "--effort", 1, "-o", "a.svg")
    assert Path("a.svg").stat().st_size < 800 + 50 * 150


@pytest.mark.parametrize("kind", [(), ("--low-poly",)])
@pytest.mark.parametrize(
    ("size", "color"),
    [((1, 1), (9, 80, 200, 255)), ((30, 20), (250, 3, 7, 255)), ((9, 9), (0,) * 4)],
)
def test_pictures_with_nothing_to_fit(trispawn, kind, size, color):
    Image.new("RGBA", size, color).save("in.png")
    trispawn("fit", "in.png", *QUICK, *kind, "-o", "a.png")
    trispawn("render", "--recipe", "a.png", "-o", "b.png")
    assert np.abs(pixels("b.png") - pixels("in.png")).max() <= 1


def test_an_animation_shows_the_shapes_one_by_one(trispawn):
    trispawn("fit", photo(), *QUICK, "-o", "a.png")
    trispawn("fit", "in.png", *QUICK, "-o", "a.apng")
    shown = frames("a.apng")
    assert len(shown) == 30
    assert all(np.array_equal(frame, pixels("a.png")) for frame in shown[23:])
    trispawn("fit", "in.png", *QUICK, "-o", "a.csv")
    lines = Path("a.csv").read_text().splitlines(keepends=True)
    for count in (1, 7):
        Path("some.csv").write_text("".join(lines[: 1 + count]))
        trispawn("draw", "some.csv", "--recipe", "a.png", "-o", "some.png")
        assert np.array_equal(shown[count - 1], pixels("some.png"))


@pytest.mark.parametrize("kind", [(), ("--low-poly",)])
def test_a_fit_assembles_holds_and_shatters(trispawn, kind):
    trispawn("fit", photo(), *QUICK, *kind, "-o", "a.png")
    trispawn("fit", "in.png", *QUICK, *kind, *SHATTER, "-o", "one.apng")
    trispawn("animate", "a.png", *SHATTER, "-o", "two.apng")
    shown, still = frames("one.apng"), pixels("a.png")
    assert np.array_equal(shown, frames("two.apng")) and len(shown) == 9
    assert all(np.array_equal(frame, still) for frame in shown[3:7])
    assert error(shown[0], still) > 20 and error(shown[8], still) > 20
    trispawn("render", "--recipe", "one.apng", "--time", 8, "-o", "late.png")
    assert np.array_equal(pixels("late.png"), shown[8])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--count", 0), "count"),
        (("--count", 100001), "100000"),
        (("--effort", 10), "effort"),
        (("--shape", "star:5,0.5"), "triangle, disc or box"),
        (("--shape", "disc", "--low-poly"), "mesh of triangles"),
        (("--background", "classic"), "a colour or transparent"),
        (("--radius", 3), "no option"),
        (("--fps", 3), "only for an animation"),
        (("--path-over-life", "1,0"), "needs a life"),
        (("--scale", 1000), "limit"),
        (("-o", "a.txt"), "must end in"),
        (("-o", "in.png"), "would replace"),
    ],
)
def test_bad_options_are_refused(trispawn, flags, words):
    before = Path(photo()).read_bytes()
    assert words in trispawn.refuses("fit", "in.png", "-o", "a.png", *flags)
    assert Path("in.png").read_bytes() == before


def test_a_damaged_shape_is_named_by_its_line(trispawn):
    Path("r.ini").write_text("size = 9x9\ntri = 0,0,9,0,0,9,red,1\ndisc = 4,4,2,red,1\n")
    assert "line 3" in trispawn.refuses("render", "--recipe", "r.ini", "-o", "a.png")


def test_an_interruption_leaves_no_file(trispawn):
    photo(size=(600, 600))
    slow = ("--count", 50000, "--effort", 9, "--device", "cpu", "--threads", 1)
    with subprocess.Popen(trispawn.command("fit", "in.png", *slow, "-o", "a.png")) as process:
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert [path.name for path in Path().iterdir()] == ["in.png"]


@pytest.fixture
def photos(trispawn):
    for hue, name in enumerate(["a.png", "a.JPG", "b.jpg", "zoo/ñ.webp", "zoo/c.png"]):
        photo(f"in/{name}", hue=50 * hue)
    Path("in/README").write_text("not a picture")


def test_a_folder_gives_a_folder_in_any_shards(trispawn, photos):
    trispawn("fit", "in", *QUICK, "-o", "whole")
    made = {name for name in files("whole") if Path(name).parts[0] != ".checksums"}
    assert made == {"trispawn.ini", "a.png.png", "a.JPG.png", "b.png", "zoo/ñ.png", "zoo/c.png"}
    assert Path("whole/b.png").read_bytes() == trispawn("fit", "in/b.jpg", *QUICK, "-o", "-")
    for shard in ("2/3", "0/3", "1/3"):
        trispawn("fit", "in", *QUICK, "--shard", shard, "-o", "parts")
    assert files("parts") == files("whole")


def test_a_rerun_makes_only_what_is_missing_cut_or_stale(trispawn, photos):
    fit = ("fit", "in", *QUICK, "--format", "csv", "-o")
    trispawn(*fit, "in/out")
    kept = Path("in/out/a.png.csv").stat().st_ino
    Path("in/out/b.csv").write_bytes(Path("in/out/b.csv").read_bytes()[:-9])
    Path("in/out/zoo/ñ.csv").unlink()
    photo("in/zoo/c.png", hue=1)
    photo("in/new.png")
    trispawn(*fit, "in/out")
    assert Path("in/out/a.png.csv").stat().st_ino == kept
    shutil.move("in/out", "resumed")
    trispawn(*fit, "fresh")
    assert files("resumed") == files("fresh")
    assert "'effort = 1'" in trispawn.refuses(*fit, "fresh", "--effort", 2)


def test_a_refused_flag_leaves_the_folder_free(trispawn, photos):
    fit = ("fit", "in", *QUICK, "--quality", 50, "-o", "out")
    assert "a JPEG" in trispawn.refuses(*fit)
    trispawn(*fit, "--format", "jpg")
    assert pixels("out/b.jpg").shape == pixels("in/b.jpg").shape


def test_a_folder_loses_nothing_and_names_a_damaged_picture(trispawn, photos):
    assert "would replace" in trispawn.refuses("fit", "in", "-o", "in/")
    photo("mine/b.png")
    assert "mine/b.png is there already" in trispawn.refuses("fit", "in", "-o", "mine")
    Path("in/bad.png").write_bytes(Path("in/a.png").read_bytes()[:99])
    result = trispawn.run("fit", "in", *QUICK, "-o", "out")
    assert result.returncode == 1 and b"in/bad.png" in result.stderr and b"1 of 6" in result.stderr
    assert len(list(Path("out").rglob("*.png"))) == 5
