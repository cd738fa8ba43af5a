"""CSV and NPY."""

import re
from pathlib import Path

import numpy as np
import pytest
from pictures import pixels, same

HEADER = "x,y,radius,angle,velocity,red,green,blue,opacity\n"
ROWS = "1200.5,20.25,1190,-15,0,255,128,0,0.5\n30,12.125,9.5,40,2,0,64,255,0.75\n"
CLEAN = HEADER + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
DRAW = ["draw", "t.csv", "--size", "64x48", "--time", "3", "-o", "-"]


def draw(trispawn, text):
    Path("t.csv").write_bytes(text.encode())
    return trispawn(*DRAW)


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


@pytest.mark.parametrize("values", ["-10..10", "lognormal:0,9", "-0", "16777000..16778000"])
def test_csv_and_npy_hold_the_same_bits(trispawn, values):
    words = ["spawn", "--count", "70000", "--first", "4294967000", "--velocity", values, "-o"]
    trispawn(*words, "p.npy")
    trispawn(*words, "p.csv")
    table = np.load("p.npy")
    assert ",".join(table.dtype.names) + "\n" == HEADER and table.shape == (70000,)
    assert np.loadtxt("p.csv", table.dtype, delimiter=",", skiprows=1).tobytes() == table.tobytes()
    trispawn(*words, "tail.npy", "--first", 4294967000 + 69990, "--count", "10")
    assert np.load("tail.npy").tobytes() == table[-10:].tobytes()


def test_no_particles(trispawn):
    trispawn("spawn", "--count", "0", "-o", "p.npy")
    assert np.load("p.npy").shape == (0,)
    assert trispawn("spawn", "--count", "0", "-o", "-") == HEADER.encode()
    assert pixels(draw(trispawn, HEADER))[..., :3].max() == 0


@pytest.mark.parametrize("drawing", ["--time 7", "--rule cimg", "--wrap --outline red --scale 2"])
def test_spawn_then_draw_is_render(trispawn, device, drawing):
    scene = ["--count", "5000", "--radius", "1..9", "--size", "300x200", "--device", device]
    trispawn("spawn", *scene, "-o", "p.csv")
    drawn = trispawn("draw", "p.csv", *scene[4:], *drawing.split(), "-o", "-")
    assert same(drawn, trispawn("render", *scene, *drawing.split(), "-o", "-"))


def test_triangles_meet_without_seams(trispawn):
    Path("t.csv").write_text(
        "x0,y0,x1,y1,x2,y2,red,green,blue,opacity\n"
        "1,1,9,1,9,9,200,100,0,0.5\n1,1,1,9,9,9,200,100,0,0.5\n"
    )
    wanted = np.zeros((48, 64, 3))
    wanted[1:9, 1:9] = (100, 50, 0)
    assert np.array_equal(pixels(trispawn(*DRAW, "--rule", "sharp"))[..., :3], wanted)


def test_absent_columns_take_their_defaults(trispawn):
    full = draw(trispawn, HEADER + "20,20,15,0,0,255,255,255,1\n")
    assert same(draw(trispawn, "x,y,radius\n20,20,15\n"), full)
    Path("t.csv").write_text("x,y,radius,red,green,blue,alpha\n1,1,1,1,1,1,0.5\n")
    assert re.search(rb"no column named opacity.*'alpha'", trispawn.run(*DRAW).stderr)


SAVED = {
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "decimal commas": GERMAN,
    "sep line": "sep=;\n" + GERMAN,
    "tabs": GERMAN.replace(";", "\t"),
    "quotes": each_line(lambda line: '"' + line.replace(";", '","') + '"', GERMAN),
    "spaces": CLEAN.replace(",", " , "),
    "no-break spaces": CLEAN.replace(",", "\xa0,"),
    "savetxt": "# " + CLEAN.replace(",", "   "),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n,,,,,,,,\n\n"),
    "title": 'Some "x y radius" data; 2024,,\n\n' + CLEAN,
    "comments": CLEAN + "# the end, really\n",
    "capitals and units": CLEAN.upper().replace("ANGLE", "Angle (deg)"),
    "reversed": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "extra columns": f",{HEADER[:-1]},note\n" + each_line(lambda line: f'7,{line},"a,""\nb"', ROWS),
    "trailing delimiters": CLEAN.replace("\n", ",,\n"),
    "repeated header": HEADER + CLEAN,
    "thousands": CLEAN.replace("1200.5", '"1,200.5"').replace("1190", "1 190"),
    "german thousands": GERMAN.replace("1200,5", "1.200,5"),
    "spellings": CLEAN.replace("-15", "\u221215").replace("0.75", "75%").replace("255", "2.55E+2"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_people_save_it(trispawn, kind):
    clean = draw(trispawn, CLEAN)
    assert len(np.unique(pixels(clean).reshape(-1, 4), axis=0)) > 2
    assert same(draw(trispawn, SAVED[kind]), clean)


DOUBTFUL = {
    "is empty": "",
    "has no header": ROWS,
    "line 1: there is no column named radius": CLEAN.replace("radius", "size"),
    "line 1: there is no column named red": CLEAN.replace("red,green,blue", "r,g,b"),
    "line 1: there is no column named y2": "x0,y0,x1,y1,x2\n",
    "two columns named x": CLEAN.replace("velocity", "X"),
    "'angle (rad)'": CLEAN.replace("angle", "angle (rad)"),
    "both particles": "x,y,radius,x0,y0,x1,y1,x2,y2\n",
    "line 1: a row of numbers": ROWS + CLEAN,
    "line 2: the row has 12 cells": CLEAN.replace(".", ","),
    "line 3: the row has 8 of the header's 9 cells; the file is cut off": CLEAN[:-7],
    "line 5: opacity is ''": CLEAN.replace("0.75", "").replace("\n", "\r\n\r\n"),
    "line 3: x is 'nan'": CLEAN.replace("\n30", "\nnan"),
    "line 3: x is '0x1e'": CLEAN.replace("\n30", "\n0x1e"),
    "line 2: green is '0.5'": CLEAN.replace("128", "0.5"),
    "line 2: green is '256'": CLEAN.replace("128", "256"),
    "line 2: the comma in '1,190'": CLEAN.replace("1190", '"1,190"'),
    "line 2: the point in '1.190'": GERMAN.replace("1190", "1.190"),
    "line 3: a quote": CLEAN.replace("\n30", '\n"30'),
    "line 4: y is 'b'": 'x,y,radius,red,green,blue,n\n1,1,1,1,1,1,"\n"\n1,b,1,1,1,1,\n',
    "triangle 1 reaches past": CLEAN.replace("9.5", "1e9"),
    "UTF-8": CLEAN.encode("utf-16").decode("latin-1"),
}


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_a_doubtful_file_is_refused(trispawn, cause):
    Path("t.csv").write_bytes(DOUBTFUL[cause].encode("latin-1"))
    message = trispawn.refuses(*DRAW, "-o", "a.png", status=1)
    assert "t.csv" in message and cause in message
