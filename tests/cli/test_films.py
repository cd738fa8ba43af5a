"""Films, read back by Pillow and ffmpeg."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pictures import pixels
from PIL import Image, ImageSequence

SCENE = """--size 64x48 --loop 6 --layer ground --count 5 --color teal --layer sparks --count 40
    --radius 4..9 --color ramp:ember@age --speed 1..3 --birth 0..6 --life 6 --blend add""".split()


def stills(trispawn, *flags, start=0):
    times = range(start, start + 6)
    return np.array([pixels(trispawn("render", *flags, "--time", t, "-o", "-")) for t in times])


def by_pillow(path):
    with Image.open(path) as film:
        return np.array([np.asarray(one.convert("RGBA")) for one in ImageSequence.Iterator(film)])


def by_ffmpeg(path, *decoder):
    command = ["ffmpeg", "-v", "error", *decoder, "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba"]
    raw = subprocess.check_output([*command, "-"], stdin=subprocess.DEVNULL)
    return np.frombuffer(raw, np.uint8).reshape(-1, 48, 64, 4)


@pytest.mark.parametrize(
    "more",
    ["", "--background transparent", "--shutter 0.5", "--encoder stb", "--rule sharp --wrap"],
)
def test_an_animated_png_holds_each_render(trispawn, device, more):
    flags = [*SCENE, *more.split()]
    trispawn("animate", *flags, "--fps", 25, "--device", device, "-o", "film.png")
    wanted = stills(trispawn, *flags, "--device", "cpu")
    assert len({frame.tobytes() for frame in wanted}) == 6
    assert_array_equal(by_pillow("film.png"), wanted)
    assert_array_equal(by_ffmpeg("film.png"), wanted)
    with Image.open("film.png") as film:
        assert (film.info["duration"], film.info["loop"]) == (40, 0)


def test_a_film_is_the_same_file_anywhere_and_remakes_itself(trispawn, device):
    trispawn("animate", *SCENE, "--frames", 300, "--device", "cpu", "--threads", 1, "-o", "a.png")
    flags = ["--frames", 300, "--device", device, "--threads", 5]
    trispawn("animate", "--recipe", "a.png", *flags, "-o", "b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    assert_array_equal(by_pillow("b.png")[294:], stills(trispawn, *SCENE))


def test_a_sheet_has_the_frames_in_rows(trispawn, device):
    flags = [*SCENE, "--background", "navy"]
    trispawn("animate", *flags, "--sheet", 4, "--device", device, "-o", "sheet.png")
    cells = pixels("sheet.png").reshape(2, 48, 4, 64, 4).swapaxes(1, 2).reshape(8, 48, 64, 4)
    assert_array_equal(cells[:6], stills(trispawn, *flags))
    assert (cells[6:] == (0, 0, 128, 255)).all()


@pytest.mark.parametrize("name", ["film.gif", "film.mp4", "film.webm", "-a b;$(c).MP4"])
def test_ffmpeg_makes_the_other_films(trispawn, name):
    trispawn("animate", *SCENE, "--fps", 25, f"--output={name}")
    assert os.listdir() == [name]
    frames, wanted = by_ffmpeg(f"./{name}"), stills(trispawn, *SCENE)
    errors = np.abs(frames[:, None] - wanted[None]).mean(axis=(2, 3, 4))
    assert errors.argmin(axis=1).tolist() == list(range(6))
    assert errors.diagonal().max() < 8
    probe = ["ffprobe", "-v", "error", "-show_entries", "stream=r_frame_rate", f"./{name}"]
    assert b"r_frame_rate=25/1" in subprocess.check_output(probe)


def test_a_webm_keeps_transparency(trispawn):
    flags = [*SCENE, "--background", "transparent"]
    trispawn("animate", *flags, "-o", "film.webm")
    alpha = by_ffmpeg("film.webm", "-c:v", "libvpx-vp9")[..., 3]
    assert np.abs(alpha - stills(trispawn, *flags)[..., 3]).mean() < 8


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "needs the ffmpeg program"),
        ("echo no such encoder >&2; exit 1", "no such encoder"),
        ("/bin/cat >/dev/null; echo half; echo disk full >&2; exit 1", "disk full"),
        ("/bin/cat >/dev/null", "no film"),
    ],
)
def test_a_missing_or_failing_ffmpeg_leaves_the_old_file(trispawn, tmp_path, script, words):
    if script:
        Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        Path("ffmpeg").chmod(0o755)
    Path("old.mp4").write_text("old")
    env = os.environ | {"PATH": str(tmp_path)}
    for name in "new.mp4", "old.mp4":
        flags = ["--frames", 400, "-o", name]
        assert words in trispawn.refuses("animate", *SCENE, *flags, status=1, env=env)
    assert Path("old.mp4").read_text() == "old"


@pytest.mark.parametrize("name", ["film.png", "film.mp4"])
def test_a_folder_that_exists_stays_one(trispawn, name):
    Path(name).mkdir()
    trispawn("animate", *SCENE, "-o", name)
    frames = [pixels(path) for path in sorted(Path(name).glob("*.png"))]
    assert_array_equal(frames, stills(trispawn, *SCENE))


def test_shards_share_out_a_folder_of_frames(trispawn):
    def files(folder):
        return {path.name: path.read_bytes() for path in Path(folder).glob("*.png")}

    trispawn("animate", *SCENE, "--frames", 50, "-o", "whole")
    counts = [0]
    for shard in range(3):
        trispawn("animate", *SCENE, "--frames", 50, "--shard", f"{shard}/3", "-o", "shared")
        counts.append(len(files("shared")))
    assert np.diff(counts).min() >= 10
    assert files("shared") == files("whole")


@pytest.mark.parametrize("scene", [["--size", "64x48"], SCENE])
def test_late_frames_are_distinct(trispawn, scene):
    trispawn("animate", *scene, "--time", 20000000, "--frames", 6, "-o", "late.png")
    frames = by_pillow("late.png")
    assert len({frame.tobytes() for frame in frames}) == 6
    assert_array_equal(frames, stills(trispawn, *scene, start=20000000))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-o a.png", "--frames is needed"),
        ("--frames 16777217 -o a.png", "16777216"),
        ("--frames 2 --fps 0 -o a.png", "fps"),
        ("--frames 2 --fps fast -o a.gif", "fps"),
        ("--frames 2 --size 20000x20000 -o a.png", "limit"),
        ("--frames 9000 -o a.gif", "GIF's limit"),
        ("--frames 2 --size 63x48 -o a.mp4", "even sides"),
        ("--frames 2 --background transparent -o a.mp4", "transparency"),
        ("--frames 2 --shard 0/2 -o a.png", "only a folder"),
        ("--frames 900 --sheet 1 -o a.png", "65536"),
        ("--frames 2 --sheet 0 -o a.png", "sheet"),
        ("--frames 2 --sheet 2 -o a.gif", "must end in"),
    ],
)
def test_a_film_that_cannot_be_made_is_refused(trispawn, flags, words):
    assert words in trispawn.refuses("animate", *flags.split())
