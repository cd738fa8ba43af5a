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
    Path("t.csv").write_text("x,y,radius,red,green,blue,cover\n1,1,1,1,1,1,0.5\n")
    assert re.search(rb"no column named opacity.*'cover'", trispawn.run(*DRAW).stderr)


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
    "comments with quotes": HEADER + '# the "big" one\r\n  #"a\r' + ROWS + '#"',
    "comments from a spreadsheet": CLEAN + '"# the end, really",,,\n',
    "a row commented out": HEADER
    + "#"
    + ROWS.replace("1190", "9")[:-1].replace("\n", "\n#")
    + "\n"
    + ROWS,
    "indexed rows commented out": f",{HEADER}#0,9,9,9,0,0,9,9,9,1\n"
    + each_line(lambda line: f"1,{line}\n#2,9,9,9,0,0,9,9,9,1", ROWS),
    "quoted labels": "name," + HEADER + '"# 1",' + ROWS.replace("\n", '\n"#",', 1),
    "numbered labels": "name," + HEADER + each_line(lambda line: "#1," + line, ROWS),
    "a hash within a cell": f"{HEADER[:-1]},note\n"
    + each_line(lambda line: line + ',"a\n# b"', ROWS),
    "a comment across blocks": HEADER + "# " + '"' * 300001 + "\n" + ROWS,
    "alpha": CLEAN.replace("opacity", "Alpha"),
    "rgba": CLEAN.replace("red,green,blue,opacity", "r,g,b,a"),
    "aliases beside our names": f"{HEADER[:-1]},alpha,color,r,g,b\n"
    + ROWS.replace("\n", ",0,red,1,2,3\n"),
    "hex colours": CLEAN.replace("red,green,blue", "color")
    .replace("255,128,0", "#FF8000")
    .replace("0,64,255", "0040ff"),
    "hex colours first": "colour,x,y,radius,angle,velocity,alpha\n"
    "#ff8000,1200.5,20.25,1190,-15,0,.5\n#0040ff,30,12.125,9.5,40,2,.75\n",
    "words under a later name": f"{HEADER[:-1]},stretch\n" + ROWS.replace("\n", ",long\n"),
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
    "no column named radius": CLEAN.replace("radius", "size"),
    "no column named red": CLEAN.replace("red,green,blue", "rot,g,b"),
    "line 2: color is '#ff00'": "x,y,radius,color\n1,1,1,#ff00\n",
    "line 3: x is '#DIV/0!'": CLEAN.replace("\n30", "\n#DIV/0!"),
    "line 2: x is '#N/A'": "x,y,radius\n#N/A,#N/A,#N/A\n",
    "line 2: x3 is 'a'": "x1,y1,x2,y2,x3,y3\n1,1,1,1,a,1\n",
    "line 3: stretch is 'long'": "x,y,radius,stretch\n1,1,1,2\n1,1,1,long\n",
    "line 4: x is 'b'": 'x,y,radius\r# "\n# "\r\nb,1,1\n',
    "line 3: y is 'c'": ",x,y,radius\n#1,1,1,1\n#2,1,c,1\n",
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
    "scale is unclear": "x,y,radius,opacity\n1,1,1,50\n",
    "row 1: a colour is 0.5": CLEAN.replace("128", "0.5"),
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


def test_corners_may_count_from_1(trispawn):
    row = "0,0,20,0,0,30,255,215,0\n"
    clean = draw(trispawn, "x0,y0,x1,y1,x2,y2,red,green,blue\n" + row)
    assert same(draw(trispawn, "x1,y1,x2,y2,x3,y3,r,g,b\n" + row), clean)
    assert same(draw(trispawn, "x1,y1,x2,y2,x3,y3,color\n0,0,20,0,0,30,Gold\n"), clean)


NOTED = {
    "line 3, which are skipped as comments": ",x,y,radius\na,9,9,9\n#1,9,9,9\n",
    "words under stretch": SAVED["words under a later name"],
}


@pytest.mark.parametrize("words", NOTED)
def test_a_likely_mistake_gets_a_note(trispawn, words):
    Path("t.csv").write_text(NOTED[words])
    result = trispawn.run(*DRAW)
    assert result.returncode == 0 and words in result.stderr.decode()
    trispawn("spawn", "-o", "t.csv")
    assert not trispawn.run(*DRAW).stderr


@pytest.mark.parametrize(
    ("columns", "values"),
    [
        ("r,g,b,opacity", "255,0,51,204"),
        ("r,g,b,opacity", "1,0,0.2,0.8"),
        ("r,g,b,opacity (0-100)", "255,0,51,80"),
    ],
)
def test_colours_and_opacities_are_read_on_their_scale(trispawn, columns, values):
    picture = pixels(draw(trispawn, f"x,y,radius,{columns}\n9,9,9,{values}\n"))
    assert picture[9, 9].tolist() == [204, 0, 41, 255]


def test_options_give_what_a_table_lacks(trispawn):
    look = [
        "--radius=3..9",
        "--shape=disc+box",
        "--color=ramp:dusk@x",
        "--opacity=0.5",
        "--angle=5",
    ]
    rows = trispawn("spawn", *look, "-o", "-").decode().splitlines()
    Path("t.csv").write_text("".join(",".join(row.split(",")[:2]) + "\n" for row in rows))
    motion = ["--speed=1..3", "--spin=2", "--birth=0..9", "--life=20", "--gravity=0,0.1"]
    for more in ([], [*motion, "--time=0"], [*motion, "--time=11.5"]):
        drawn = trispawn("draw", "t.csv", *look, *more, "-o", "-")
        assert same(drawn, trispawn("render", *look, *more, "-o", "-"))


@pytest.mark.parametrize("name", ["t.csv", "t.npy"])
@pytest.mark.parametrize(
    "scene",
    [
        "--mesh 8,6,1",
        "--layer a --mesh 8,6,1 --layer b --shape disc+star:5,0.5",
        "--layer a --layer b --shape square",
    ],
)
def test_a_table_alone_gives_the_pixels_of_its_scene(trispawn, scene, name):
    trispawn("spawn", *scene.split(), "--at", 0, "-o", name)
    assert same(trispawn("draw", name, "-o", "-"), trispawn("render", *scene.split(), "-o", "-"))


@pytest.mark.parametrize("time", [0, 40])
def test_a_table_at_birth_moves_as_its_scene_does(trispawn, time):
    scene = ["--preset=fireworks", "--size=160x90"]
    trispawn("spawn", *scene, "-o", "t.npy")
    drawn = trispawn("draw", "t.npy", *scene, "--time", time, "-o", "-")
    assert same(drawn, trispawn("render", *scene, "--time", time, "-o", "-"))


def test_a_table_says_each_rows_id(trispawn):
    scene = ["--layer=a", "--count=1..50", "--layer=b", "--count=1", "--x=99", "--y=99"]
    trispawn("spawn", *scene, "-o", "t.npy")
    ids = pixels(trispawn("render", *scene, "--rule=ids", "-o", "-"))
    assert len(np.load("t.npy")) < np.load("t.npy")["id"][-1] == ids[99, 99, 0] == 51


def test_a_tiny_picture_wraps(trispawn):
    Path("t.csv").write_text("x,y,radius\n0,3,2\n")
    picture = pixels(trispawn("draw", "t.csv", "--size=6x6", "--wrap", "-o", "-"))
    assert picture[3, 0, 0] > 0 and picture[3, 5, 0] > 0 and picture[3, 3, 0] == 0


@pytest.mark.parametrize("name", ["p.npy", "p.csv"])
@pytest.mark.parametrize("preset", ["confetti", "fireworks"])
def test_either_table_of_a_preset_is_drawn(trispawn, preset, name):
    scene = ["--preset", preset, "--size=160x90"]
    trispawn("spawn", *scene, "--at=40", "-o", name)
    drawn = trispawn("draw", name, *scene, "--time=0", "-o", "-")
    assert same(drawn, trispawn("render", *scene, "--time=40", "-o", "-"))
    assert same(drawn, trispawn("draw", "-", *scene, "-o", "-", input=Path(name).read_bytes()))


def as_array(kinds):
    rows = [tuple(map(float, row.split(","))) for row in ROWS.split()]
    return np.array(rows, list(zip(HEADER.strip().split(","), kinds.split(), strict=True)))


@pytest.mark.parametrize("kinds", ["f8 f8 f8 i8 i8 i8 i8 i8 f8", ">f4 >f8 f4 >i2 i1 u1 >u2 u4 f4"])
def test_an_npy_that_numpy_saved(trispawn, kinds):
    table = as_array(kinds)
    wider = np.zeros(
        2, np.dtype([("name", "U3"), *table.dtype.descr, ("when", "M8[s]")], align=True)
    )
    wider[list(table.dtype.names)] = table
    clean = draw(trispawn, CLEAN)
    for array, version in ((table, (1, 0)), (wider, (2, 0))):
        with Path("t.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version)
        assert same(trispawn("draw", "t.npy", *DRAW[2:]), clean)


def test_a_bad_npy_is_refused(trispawn):
    table = as_array("f4 " * 9)
    dim, lost = table.copy(), table.copy()
    dim["red"], lost["y"][1] = 0.5, np.nan
    arrays = {
        "no named columns": np.zeros((2, 9)),
        "one dimension": table.reshape(1, 2),
        "t.npy has no column named radius": table[["x", "y"]],
        "field radius must be float32": as_array("f4 f4 f2" + " f4" * 6),
        "no plain number": np.zeros(1, [("x", "f4", 2)]),
        "row 1: a colour is 0.5": dim,
        "row 2: y is nan": lost,
    }
    for cause, array in arrays.items():
        np.save("t.npy", array)
        assert cause in trispawn.refuses("draw", "t.npy", "-o", "a.png", status=1)
    np.savez("t.npz", table)
    assert "an NPZ" in trispawn.refuses("draw", "t.npz", "-o", "a.png", status=1)
    np.save("t.npy", table)
    whole = Path("t.npy").read_bytes()
    for cause, data in (("cut off", whole[:50]), ("cut off", whole[:-1]), ("past", whole * 2)):
        Path("t.npy").write_bytes(data)
        assert cause in trispawn.refuses("draw", "t.npy", "-o", "a.png", status=1)


def test_a_table_that_was_moved_stands_beside_its_own_options(trispawn):
    scene = ("--size", "90x60", "--radius", "3..9", "--speed", 2, "--life", 30, "--birth", "0..9")
    trispawn("spawn", *scene, "--at", 12, "-o", "late.csv")
    result = trispawn.run("draw", "late.csv", *scene, "-o", "drawn.png")
    assert b"--radius has no effect: late.csv has its own" in result.stderr
    trispawn("render", *scene, "--time", 12, "-o", "rendered.png")
    assert same("drawn.png", "rendered.png")


def test_a_version_2_recipe_only_spins_its_table(trispawn):
    Path("t.csv").write_text("x,y,radius,velocity,vx,vy,birth,life\n20,20,15,6,3,0,9,30\n")
    Path("spun.csv").write_text("x,y,radius,angle\n20,20,15,30\n")
    heading = "# A trispawn recipe. It ends with its version.\n"
    Path("old.ini").write_text(heading + "csv = t.csv\nsize = 40x40\ntime = 5\nversion = 2\n")
    trispawn("render", "--recipe", "old.ini", "-o", "a.png")
    trispawn("render", "--recipe", "a.png", "-o", "b.png")
    trispawn("draw", "spun.csv", "--size", "40x40", "-o", "spun.png")
    assert same("a.png", "spun.png") and same("b.png", "spun.png")
