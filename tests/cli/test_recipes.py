"""Recipes in INI files and PNGs, and the files that they name."""

import os
import shutil
from pathlib import Path

import pytest
from pictures import pixels, same, write_mask
from PIL import Image

CLEAN = "count = 30\nradius = 5..20.5\ncolor = palette:#ff0000,#00ff00\nbackground = #102030\n"
MASKED = ["--emit", "image:art/mask.png", "--color", "image:art/mask.png", "--size", "64x48"]


def recipe_of(trispawn, text, *flags):
    Path("r.ini").write_bytes(text.encode())
    return trispawn("render", "--recipe", "r.ini", *flags, "--print-recipe").decode()


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "# A title\n; and more\n\n[scene]\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "  \n\t  "),
        CLEAN.replace("\n", " # a comment\n"),
        CLEAN.replace("\n", " ;x\n"),
        CLEAN.replace(" = ", ": "),
        CLEAN.replace(" = ", '="').replace("\n", '" # a comment\n'),
        CLEAN.replace(" = ", " = '").replace("\n", "'\n"),
        CLEAN.upper(),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("color", "--Colour").replace(",", " , "),
        CLEAN + "count = 30\n",
        "#" + "long " * 200 + "\n" + CLEAN.replace("#ff0000,", "#ff0000," + " " * 500),
    ],
)
def test_a_recipe_as_people_type_it(trispawn, typed):
    clean = recipe_of(trispawn, CLEAN)
    assert set(CLEAN.splitlines()) <= set(clean.splitlines())
    assert recipe_of(trispawn, typed) == clean


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        (b"count = 1\ncount = 2\n", 2, "line 2: count already has another value, on line 1"),
        (b"\r\n\r\noutput = a.png\r\n", 2, "line 3: 'output' is not part of a recipe"),
        (b"opacity = 0,5\n", 2, "line 1: opacity is '0,5'"),
        (b"color = palette:#aaaaaa #bbbbb\n", 2, "commas"),
        (b"count =\n", 2, "count is ''"),
        (b'count = "1\n', 2, "quotes"),
        (b"My scene\ncount = 1\n", 1, "line 1: expected 'name = value'"),
        ("count = 1\n".encode("utf-16"), 1, "UTF-8"),
        (b"", 1, "no options"),
        (b"count = 1\n" * 1_700_000, 2, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_recipe_is_refused(trispawn, text, status, cause):
    Path("r.ini").write_bytes(text)
    message = trispawn.refuses("render", "--recipe", "r.ini", "-o", "b.png", status=status)
    assert "r.ini" in message and cause in message


def test_flags_override_a_recipe_which_overrides_a_preset(trispawn):
    text = recipe_of(trispawn, "seed = 1\nred = 2\n", "--seed", "3", "--preset", "classic")
    assert {"seed = 3", "red = 2", "background = classic"} <= set(text.splitlines())
    assert recipe_of(trispawn, "seed = 3\nred = 2\npreset = classic\n") == text


def test_a_png_carries_its_recipe(trispawn):
    words = ["render", "--preset", "confetti", "--size", "80x60", "--seed", "9"]
    printed = trispawn(*words, "--print-recipe", "-o", "old.png")
    with Image.open("old.png") as image:
        assert image.text["trispawn"] == printed.decode()
    assert trispawn("render", "--recipe", "old.png", "-o", "-") == Path("old.png").read_bytes()
    assert same(trispawn("render", "--recipe", "-", "-o", "-", input=printed), "old.png")
    poster = pixels(trispawn("render", "--recipe", "old.png", "--scale", "4", "-o", "-"))
    assert abs(poster.reshape(60, 4, 80, 4, 4).mean((1, 3)) - pixels("old.png")).mean() < 2


def test_a_png_without_a_sound_recipe_says_so(trispawn):
    write_mask("plain.png")
    Path("cut.png").write_bytes(trispawn("render", "-o", "-")[:-20])
    Path("bad.png").write_bytes(trispawn("render", "-o", "-").replace(b"seed = 0", b"seed = 1"))
    trispawn("render", "-o", "photo.jpg")
    causes = {"plain.png": "no recipe", "cut.png": "cut", "bad.png": "damaged", "photo.jpg": "JPEG"}
    for name, cause in causes.items():
        message = trispawn.refuses("render", "--recipe", name, "-o", "a.png", status=1)
        assert name in message and cause in message


@pytest.fixture
def masked(trispawn):
    os.mkdir("art")
    os.mkdir("out")
    write_mask("art/mask.png")
    trispawn("render", *MASKED, "-o", "out/old.png")
    return ["render", "--recipe", "out/old.png", "-o", "-"]


def test_a_named_file_is_found_after_a_move(trispawn, masked):
    assert same(trispawn(*masked), "out/old.png")
    shutil.move("art", "out/art")
    assert same(trispawn(*masked), "out/old.png")
    shutil.move("out/art/mask.png", "out")
    write_mask("out/art/mask.png", shade=1)
    assert same(trispawn(*masked), "out/old.png")


def test_a_changed_or_missing_file_is_reported_until_it_is_named_again(trispawn, masked):
    shutil.copy("art/mask.png", "kept.png")
    write_mask("art/mask.png", shade=254)
    assert "art/mask.png has changed" in trispawn.refuses(*masked, status=1)
    os.remove("art/mask.png")
    assert "art/mask.png is missing" in trispawn.refuses(*masked, status=1)
    renamed = trispawn(*masked, "--emit", "image:kept.png", "--color", "image:kept.png")
    assert same(renamed, "out/old.png")


@pytest.mark.parametrize("name", [" a ;b #c.png ", 'q"\\x41\n= 1.png', "bär.png", "b\udce4r.png"])
def test_any_file_name_survives(trispawn, name):
    write_mask(name)
    trispawn("render", "--background", name, "--count", "0", "--size", "2x2", "-o", "old.png")
    assert same("old.png", name)
    with Image.open("old.png") as image:
        assert "background-crc32" in image.text["trispawn"]
    assert same(trispawn("render", "--recipe", "old.png", "-o", "-"), name)


def test_only_what_is_not_utf8_is_escaped(trispawn):
    name = os.fsdecode("ä猫🐈".encode() + b"\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xf8\xe7\x8c")
    write_mask(name)
    escaped = r'"image:ä猫🐈\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xf8\xe7\x8c"'
    assert escaped in trispawn("render", "--emit", f"image:{name}", "--print-recipe").decode()


def test_a_bad_mask_names_its_option(trispawn):
    Image.new("L", (4, 4)).save("black.png")
    Path("text.png").write_text("hello")
    os.mkfifo("pipe.png")
    for name, status in [("black.png", 2), ("text.png", 1), ("pipe.png", 1), ("no.png", 1)]:
        words = ["render", "--emit", f"image:{name}", "-o", "a.png"]
        assert "emit" in trispawn.refuses(*words, status=status)


def test_a_drawn_png_names_its_csv(trispawn):
    trispawn("spawn", "-o", "p.csv")
    trispawn("draw", "p.csv", "--outline", "red", "-o", "old.png")
    again = ["render", "--recipe", "old.png", "-o", "-"]
    assert same(trispawn(*again), "old.png")
    assert "p.csv" in trispawn.refuses("spawn", *again[1:])
    piped = trispawn("draw", "-", "-o", "-", input=Path("p.csv").read_bytes())
    assert "pipe" in trispawn.refuses("render", "--recipe", "-", "-o", "-", input=piped, status=1)
    trispawn("spawn", "--seed", "1", "-o", "p.csv")
    assert "p.csv has changed" in trispawn.refuses(*again, status=1)
    assert not same(trispawn("draw", "p.csv", *again[1:]), "old.png")
