"""SVG, as librsvg draws it."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from pictures import pixels, write_mask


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
    ],
)
def test_a_scene(trispawn, flags):
    write_mask("mask.png")
    assert_svg_matches(trispawn, "render", "--size", "320x240", "--count", "40", *flags.split())


@pytest.mark.parametrize(
    "table", ["x,y,radius\n30,20,25\n", "x0,y0,x1,y1,x2,y2,opacity\n1,2,60,9,-8,40,0.6\n"]
)
def test_a_table(trispawn, table):
    Path("t.csv").write_text(table)
    assert_svg_matches(trispawn, "draw", "t.csv", "--size=64x48", "--scale=2", "--outline=red")


def test_a_file_name_stays_text(trispawn):
    name = "<b>&amp;]]>%s\x01\uffff.png"
    write_mask(name)
    recipe = trispawn("render", "--color", f"image:{name}", "--print-recipe", "-o", "a.svg")
    assert ElementTree.parse("a.svg").find("{*}metadata").text == recipe.decode()
