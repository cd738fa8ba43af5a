"""SVG, as librsvg draws it."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from pictures import pixels, write_mask
from PIL import Image


def premultiplied(picture):
    return picture * np.where([1, 1, 1, 0], picture[..., 3:] / 255, 1)


def assert_svg_matches(trispawn, *words):
    trispawn(*words, "-o", "a.svg")
    theirs = pixels(subprocess.check_output(["rsvg-convert", "a.svg"]))
    error = abs(premultiplied(theirs) - premultiplied(pixels(trispawn(*words, "-o", "-"))))
    assert error.mean() < 0.7 and np.percentile(error, 99.9) < 24


@pytest.mark.parametrize(
    "flags",
    [
        "--background #204060 --time 5",
        "--background transparent --scale 1.5",
        "--background classic --outline white --outline-width 4",
        "--background mask.png --wrap --radius 10..250 --count 12 --opacity 0.4",
        "--count 70000 --radius 3 --x -9000..9000 --y -900..900",
        "--shape square+box+star:5,0.4+polygon:9 --stretch 0.3..2 --irregular 0.7",
        "--shape disc+star:6,0.5 --stretch 0.5..2 --outline red --outline-width 3 --wrap",
        "--shape disc+square --fill soft --background transparent",
        "--shape box+disc --fill image:waves.png --fill-every 2 --outline white",
    ],
)
def test_a_scene(trispawn, flags):
    write_mask("mask.png")
    trispawn("render", "--count=0", "--size=64x64", "--background=classic", "-o", "waves.png")
    assert_svg_matches(trispawn, "render", "--size", "320x240", "--count", "40", *flags.split())


@pytest.mark.parametrize(
    "table", ["x,y,radius\n30,20,25\n", "x0,y0,x1,y1,x2,y2,opacity\n1,2,60,9,-8,40,0.6\n"]
)
def test_a_table(trispawn, table):
    Path("t.csv").write_text(table)
    assert_svg_matches(trispawn, "draw", "t.csv", "--size=64x48", "--scale=2", "--outline=red")


def test_wrapped_copies_lie_in_the_pngs_order(trispawn):
    flags = "--size 100x100 --count 1 --x 50 --y 50 --angle 0 --radius 90 --opacity 1"
    assert_svg_matches(trispawn, "render", *flags.split(), "--outline-width=4", "--wrap")


@pytest.mark.parametrize(("opacity", "level"), [(1, 255), (0.5, 127.5)])
def test_a_mesh_has_no_seams(trispawn, opacity, level):
    flags = ["--size=160x90", "--mesh=8,5,0.8", "--color=white", f"--opacity={opacity}"]
    trispawn("render", *flags, "-o", "a.svg")
    seen = pixels(subprocess.check_output(["rsvg-convert", "a.svg"]))[..., :3]
    assert (abs(seen - level) > 4).mean() < 0.002


def test_two_files_share_no_id(trispawn):
    ids = []
    for size in ("64x48", "90x20"):
        trispawn("render", "--size", size, "--fill=soft", "--count=5", "-o", "a.svg")
        ids += [node.get("id") for node in ElementTree.parse("a.svg").iterfind(".//*[@id]")]
    assert len(set(ids)) == len(ids) > 4


def test_a_4k_photograph_opens(trispawn):
    noise = np.random.default_rng(1).integers(0, 256, (2160, 3840, 3), np.uint8)
    Image.fromarray(noise).save("noise.bmp")
    trispawn("render", "--size=3840x2160", "--count=0", "--background=noise.bmp", "-o", "a.svg")
    assert Path("a.svg").stat().st_size > 30_000_000
    seen = pixels(subprocess.check_output(["rsvg-convert", "a.svg"]))
    assert np.array_equal(seen[..., :3], noise)


def test_a_file_name_stays_text(trispawn):
    name = "<b>&amp;]]>%s\x01\uffff.png"
    write_mask(name)
    recipe = trispawn("render", "--color", f"image:{name}", "--print-recipe", "-o", "a.svg")
    assert ElementTree.parse("a.svg").find("{*}metadata").text == recipe.decode()


def test_a_mesh_may_lie_under_other_shapes(trispawn):
    layers = [
        "--layer",
        "a",
        "--mesh",
        "2,2,0.5",
        "--layer",
        "b",
        "--count",
        3,
        "--color",
        "#123456",
    ]
    trispawn("render", *layers, "-o", "both.svg")
    with open("both.svg") as svg:
        assert svg.read().count('fill="#123456"') == 3
