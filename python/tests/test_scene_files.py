"""Saving and animating shapes, fits and recipes."""

import io
import os
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import trispawn

SCENE = {"size": (60, 40), "count": 12, "radius": (5, 15), "seed": 3}
MOTION = {"speed": (1, 3), "gravity": (0, 0.2), "spin": 9, "life": 12}


def command(*words):
    subprocess.run([os.environ["TRISPAWN"], *map(str, words)], check=True)


def host(array):
    return array.numpy() if isinstance(array, trispawn.DeviceArray) else array


def polygons(svg):
    nodes = ElementTree.fromstring(svg).iter()
    return [node.attrib for node in nodes if node.tag.endswith(("polygon", "path"))]


@pytest.fixture
def photo(tmp_path):
    trispawn.save(trispawn.render(background="teal", **SCENE), tmp_path / "photo.png")
    return tmp_path / "photo.png"


@pytest.mark.parametrize("extension", ["png", "svg", "jpg"])
@pytest.mark.parametrize(
    ("flags", "keywords"),
    [("--shape triangle+disc", {"shape": "triangle+disc"}), ("--low-poly", {"low_poly": True})],
)
def test_a_saved_fit_is_the_commands_file(photo, tmp_path, extension, flags, keywords, device):
    ours, theirs = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    flags += " --count 30 --effort 2 --seed 5 --scale 2"
    command("fit", photo, *flags.split(), "-o", theirs)
    picture = trispawn.render(background="teal", device=device, **SCENE)
    trispawn.save(trispawn.fit(picture, 30, effort=2, seed=5, **keywords), ours, scale=2)
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize("name", ["fit.png", "fit.SVG"])
@pytest.mark.parametrize("low_poly", [False, True])
def test_a_saved_fit_is_drawn_again(photo, tmp_path, name, low_poly, device):
    fitted, path = trispawn.fit(photo, 30, effort=2, low_poly=low_poly), tmp_path / name
    trispawn.save(fitted, path)
    again = trispawn.render(recipe=path, scale=4, device=device)
    assert_array_equal(host(again), trispawn.draw(fitted, scale=4))
    film = trispawn.animate(recipe=path, device=device, **MOTION)
    assert_array_equal(host(film), trispawn.animate(fitted, **MOTION))
    for call in (trispawn.spawn, lambda **o: trispawn.batch(2, **o), trispawn.categories):
        with pytest.raises(trispawn.InvalidError, match="carries fitted shapes"):
            call(recipe=path)


def test_a_batch_is_split_into_fits(device):
    pictures = trispawn.batch(3, background="palette:pastel", device=device, **SCENE)
    fitted = trispawn.fit(pictures, 10, effort=1)
    files = trispawn.encode(fitted)
    for one, picture, file in zip(fitted.split(), host(pictures), files, strict=True):
        alone = trispawn.fit(picture, 10, effort=1)
        assert trispawn.encode(one, "svg") == trispawn.encode(alone, "svg")
        assert_array_equal(Image.open(io.BytesIO(file)), trispawn.draw(alone))
    with pytest.raises(trispawn.InvalidError, match="batch axis"):
        trispawn.encode(fitted, "svg")
    with pytest.raises(trispawn.InvalidError, match="batch axis"):
        trispawn.animate(fitted, 3)


@pytest.mark.parametrize("extension", ["png", "svg"])
def test_a_saved_recipe_is_the_commands_file(tmp_path, extension):
    ours, theirs = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    command("render", "--preset", "confetti", "--size", "60x40", "--time", 3, "-o", theirs)
    trispawn.save(trispawn.Recipe(preset="confetti", size=(60, 40)), ours, time=3)
    assert ours.read_bytes() == theirs.read_bytes()


def test_particles_and_corners_are_saved_as_shapes(tmp_path, device):
    particles, size = trispawn.spawn(device=device, **SCENE), SCENE["size"]
    trispawn.save(particles, tmp_path / "a.svg", size=size)
    wanted = polygons(trispawn.encode(trispawn.Recipe(**SCENE), "svg"))
    assert len(wanted) == 12
    assert polygons((tmp_path / "a.svg").read_bytes()) == wanted
    triangle = {"corners": [[[0, 0], [9, 0], [0, 9]]]}
    assert len(polygons(trispawn.encode([triangle, triangle], "svg"))) == 2
    assert trispawn.encode(particles, size=size) == trispawn.encode(trispawn.render(**SCENE))


@pytest.mark.parametrize("keyword", [{"layout": "chw"}, {"quality": 80}, {"encoder": "stb"}])
def test_an_svg_refuses_what_is_for_pixels(keyword):
    assert trispawn.encode(trispawn.Recipe(), "svg", device="cpu", threads=1)
    with pytest.raises(trispawn.InvalidError, match=f"{min(keyword)} is for files of pixels"):
        trispawn.encode(trispawn.Recipe(), "svg", **keyword)


def test_a_failed_svg_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.svg"
    path.write_text("old")
    with pytest.raises(trispawn.InvalidError, match="not of pixels"):
        trispawn.save(trispawn.render(**SCENE), path)
    with pytest.raises(trispawn.InvalidError, match="add"):
        trispawn.save(trispawn.Recipe(blend="add"), path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.svg", "old")]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_is_named(tmp_path):
    (tmp_path / "full.svg").symlink_to("/dev/full")
    with pytest.raises(trispawn.FileError, match="No space"):
        trispawn.save(trispawn.Recipe(), tmp_path / "full.svg")


def test_shapes_are_animated_as_their_scene(device):
    options = SCENE | MOTION
    wanted = trispawn.animate(**options)
    born = trispawn.spawn(device=device, **options)
    assert_array_equal(host(trispawn.animate(born, **options)), wanted)
    assert_array_equal(host(trispawn.animate(born, 3, step=2, time=1, **options)), wanted[1:7:2])
    places = {"x": born.x, "y": born.y}
    film = host(trispawn.animate(places, frames=4, **options))
    assert_array_equal(film[3], host(trispawn.draw(places, time=3, **options)))
    assert not np.array_equal(film[3], film[0])
    assert_array_equal(trispawn.animate(2, **options), wanted[:2])


def test_without_a_time_rows_stand():
    options = SCENE | MOTION | {"life": 30, "birth": (0, 9), "radius_over_life": (0, 1)}
    moved = trispawn.spawn(at=12, **options)
    assert_array_equal(trispawn.draw(moved, **options), trispawn.render(time=12, **options))
    assert_array_equal(trispawn.corners(moved, **options), trispawn.corners(moved))
