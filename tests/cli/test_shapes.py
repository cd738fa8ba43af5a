"""Shapes, meshes and placement from the command line."""

import io

import numpy as np
import pytest
from pictures import pixels, same, write_mask

SIZE = ["--size", "96x64"]


def table_of(trispawn, *flags):
    text = trispawn("spawn", *flags, "-o", "-")
    return np.genfromtxt(io.BytesIO(text), delimiter=",", names=True)


@pytest.mark.parametrize(
    ("scene", "look"),
    [
        ("--stretch 0.2..3 --irregular 1", "--rule cimg --outline white"),
        ("--shape disc+box+star:7,0.3+polygon:64 --irregular 0.5 --radius 2..20", "--wrap"),
        ("--shape disc --stretch 0.5..2 --placement even", "--fill soft --blend add"),
        ("--shape square+box", "--fill image:mask.png --fill-every 3 --outline red --scale 1.5"),
        ("--mesh 7,5,1", "--blend mesh"),
        ("--mesh 7,5,1", "--blend mesh --wrap"),
    ],
)
def test_spawn_and_then_draw_is_render(trispawn, device, scene, look):
    write_mask("mask.png")
    look = [*SIZE, *look.split(), "--device", device]
    table = trispawn("spawn", *look, *scene.split(), "-o", "-")
    picture = trispawn("render", *look, *scene.split(), "-o", "-")
    assert pixels(picture)[..., :3].any()
    assert same(trispawn("draw", "-", *look, "-o", "-", input=table), picture)


def test_a_mesh_takes_a_pictures_colours(trispawn, device):
    write_mask("mask.png")
    flags = [*SIZE, "--mesh=12,8,0.7", "--color=image:mask.png", "--device", device]
    picture = pixels(trispawn("render", *flags, "-o", "-"))[..., :3]
    assert abs(picture[:, :12] - (255, 128, 0)).max() <= 1
    assert abs(picture[:, -12:] - (0, 0, 64)).max() <= 1


@pytest.mark.parametrize("columns", [1, 4, 32, 256, 1024])
def test_even_placement_puts_one_in_every_cell(trispawn, device, columns):
    flags = ["--size=1024x1024", "--count=1024", "--placement=even", "--device", device]
    one, other = (table_of(trispawn, *flags, "--seed", seed) for seed in (1, 2))
    for table in (one, other):
        cells = table["x"] * columns // 1024 + columns * (table["y"] // columns)
        assert sorted(cells) == list(range(1024))
    assert (one["x"] != other["x"]).mean() > 0.99


def test_a_mix_is_fair_and_moves_nothing(trispawn):
    plain = table_of(trispawn, "--count=3000")
    mixed = table_of(trispawn, "--count=3000", "--shape=disc+square+star:5,0.5")
    assert all(np.array_equal(plain[name], mixed[name]) for name in plain.dtype.names)
    assert all(900 < (mixed["sides"] == sides).sum() < 1100 for sides in (0, 4, 5))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--shape polygon:65", "3 to 64"),
        ("--shape star:33,0.5", "3 to 32"),
        ("--shape star:5,0", "above 0"),
        ("--shape " + "+".join(["disc"] * 17), "16"),
        ("--irregular 1.5", "0 to 1"),
        ("--mesh 65536,1,0", "65535"),
        ("--mesh 2,2,2", "0 to 1"),
        ("--mesh 2,2,1 --shape disc", "shape"),
        ("--shape disc --rule cimg", "only triangles"),
        ("--outline-width 2 --rule cimg", "width"),
        ("--fill-every 0", "fill-every"),
    ],
)
def test_a_bad_value_gets_one_line(trispawn, flags, words):
    assert words in trispawn.refuses("render", *flags.split(), "-o", "a.png")
