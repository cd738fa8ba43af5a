"""Motion, light and layers from the command line."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pictures import pixels, same

JET = """--count 300 --radius 1..4 --speed 0.5..2 --gravity 0,0.2 --drag 0.02 --sway 3,40
    --birth 0..12 --life 6..12 --opacity-over-life 1,0 --color ramp:ember@age --streak 2"""
SIZE = ["--size", "96x64"]


@pytest.mark.parametrize(
    "preset", ["fireworks", "snow", "fountain", "fire", "smoke", "galaxy", "starfield"]
)
def test_ten_million_loops_later_is_the_same_picture(trispawn, device, preset):
    flags = ["render", "--preset", preset, *SIZE, "--device", device]
    recipe = trispawn(*flags, "--print-recipe").decode()
    loop = int(recipe.split("\nloop = ")[1].split()[0])
    now, later, next_frame = (
        trispawn(*flags, "--time", f"{whole}.3", "-o", "-")
        for whole in (7, 7 + loop * 10**7, 8 + loop * 10**7)
    )
    assert same(now, later) and not same(now, next_frame)


@pytest.mark.parametrize(
    ("scene", "look", "time"),
    [
        ("--count 20", "", "7.3"),
        (JET, "", "7.3"),
        (JET + " --loop 12", "--blend add", "120000007.3"),
        ("--speed 5 --radius 4", "--wrap", "-1000"),
        (f"--layer a --count 9 --layer b {JET}", "--outline red", "5"),
    ],
)
def test_spawn_at_and_then_draw_is_render(trispawn, device, scene, look, time):
    look = [*SIZE, *look.split(), "--device", device]
    table = trispawn("spawn", *look, *scene.split(), "--at", time, "-o", "-")
    picture = trispawn("render", *look, *scene.split(), "--time", time, "-o", "-")
    assert pixels(picture)[..., :3].any()
    assert same(trispawn("draw", "-", *look, "-o", "-", input=table), picture)


def test_a_table_has_the_later_columns_that_its_scene_uses(trispawn):
    flags = ["--speed", 2, "--direction", 90, "--life", 9, "--birth", 1]
    table = np.genfromtxt(
        io.BytesIO(trispawn("spawn", *flags, "-o", "-")), delimiter=",", names=True
    )
    assert table.dtype.names[8:] == ("opacity", "vx", "vy", "birth", "life")
    assert table[0].tolist()[9:] == (0, 2, 1, 9)
    trispawn("spawn", *flags, "-o", "table.npy")
    assert np.load("table.npy").dtype.names == table.dtype.names


def test_light_on_transparency_over_black_is_light_on_black(trispawn, device):
    flags = ["render", *SIZE, *JET.split(), "--blend", "add", "--time", 8, "--device", device]
    clear = pixels(trispawn(*flags, "--background", "transparent", "-o", "-"))
    black = pixels(trispawn(*flags, "-o", "-"))
    assert np.abs(clear[..., :3] * clear[..., 3:] / 255 - black[..., :3]).max() <= 1
    assert np.abs(clear[..., 3] - black[..., :3].max(axis=2)).max() <= 1


def test_flags_before_the_first_layer_override_a_presets_layers(trispawn):
    flags = ["render", *SIZE, "--preset", "fireworks", "--background", "black", "--time", 60]
    assert pixels(trispawn(*flags, "-o", "-"))[..., :3].any()
    assert not pixels(trispawn(*flags, "--count", 0, "-o", "-"))[..., :3].any()


@pytest.mark.parametrize("zero", ["0", "0.0", "0e3"])
def test_an_orbit_of_zero_is_still_and_reads_back_as_written(trispawn, zero):
    galaxy = ["render", "--preset=galaxy", "--size=48x32", "--count=99", "--time=9"]
    text = trispawn(*galaxy, "--orbit", zero, "--print-recipe")
    Path("a.ini").write_bytes(text)
    assert trispawn("render", "--recipe=a.ini", "--print-recipe") == text
    still = trispawn(*galaxy, "--orbit=none", "-o", "-")
    assert same(trispawn("render", "--recipe=a.ini", "-o", "-"), still)


def test_an_svg_shows_the_moved_layers(trispawn):
    flags = ["render", *SIZE, "--layer", "a", "--count", 4, "--layer", "b", *JET.split()]
    trispawn(*flags, "--time", 8, "-o", "moved.svg")
    seen = pixels(subprocess.check_output(["rsvg-convert", "moved.svg"]))
    right, wrong = (pixels(trispawn(*flags, "--time", time, "-o", "-")) for time in (8, 9))
    assert np.abs(seen - right).mean() < 1 < np.abs(seen - wrong).mean()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--gravity 1", "GX,GY"),
        ("--drag -1", "drag"),
        ("--sway 3,0", "period"),
        ("--direction inward", "outward"),
        ("--burst 0", "burst"),
        ("--loop 0", "loop"),
        ("--life 0", "life"),
        ("--speed 1e10", "limit"),
        ("--blend screen", "over"),
        ("--shutter -1", "shutter"),
        ("--radius-over-life 1,0", "needs a life"),
        ("--color ramp:ice@age", "needs a life"),
        ("--loop 9 --speed 1", "--life"),
        ("--loop 9 --life 10", "longer than the loop"),
        ("--life 9 --time 1e16", "time"),
        ("--blend add --rule cimg", "cimg"),
        ("--layer sparks --opacity-over-life 1,0", "layer sparks"),
        ("--life 9 --radius-over-life " + ",".join("1" * 33), "limit of 32"),
        (" ".join(f"--layer {k}" for k in range(17)), "limit of 16"),
    ],
)
def test_bad_motion_gets_one_line(trispawn, flags, words):
    assert words in trispawn.refuses("render", *flags.split(), "-o", "a.png")


def test_a_fast_dot_blurs_into_a_line(trispawn, device):
    dot = "--size 200x20 --count 1 --x 100 --y 10 --radius 1.5 --shape disc --color white"
    motion = "--opacity 1 --speed 96 --direction 0 --shutter 1"
    row = pixels(trispawn("render", *f"{dot} {motion}".split(), "--device", device, "-o", "-"))[10]
    assert row[55:145, 0].min() >= row[55:145, 0].max() - 1 > 0


def test_a_streak_that_has_stopped_keeps_its_heading(trispawn):
    scene = ["--speed=7", "--direction=135", "--drag=0.5", "--streak=2", "--count=3"]
    for time in (5, 75, 5000):
        trispawn("spawn", *scene, "--at", time, "-o", "t.npy")
        assert np.load("t.npy")["angle"] % 360 == pytest.approx(135, abs=0.01)


def test_a_late_time_keeps_its_fraction(trispawn):
    def at(time):
        return pixels(trispawn("render", "--velocity=10", "--time", time, "-o", "-"))

    assert np.abs(at(5184000.25) - at(0.25)).max() <= 1 < np.abs(at(0) - at(0.25)).max()
