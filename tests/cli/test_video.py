"""Films, read back by Pillow and ffmpeg."""

import os
import resource
import signal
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


@pytest.mark.parametrize("name", ["film.mov", "film.mp4", "film.webm", "-a b;$(c).MP4"])
def test_ffmpeg_makes_the_other_films(trispawn, name):
    trispawn("animate", *SCENE, "--fps", 25, f"--output={name}")
    assert os.listdir() == [name]
    frames, wanted = by_ffmpeg(f"./{name}"), stills(trispawn, *SCENE)
    errors = np.abs(frames[:, None] - wanted[None]).mean(axis=(2, 3, 4))
    assert errors.argmin(axis=1).tolist() == list(range(6))
    assert errors.diagonal().max() < 8
    probe = ["ffprobe", "-v", "error", "-show_entries", "stream=r_frame_rate", f"./{name}"]
    assert b"r_frame_rate=25/1" in subprocess.check_output(probe)


@pytest.mark.parametrize("name", ["film.webm", "film.mov", "film.webp"])
def test_transparency_is_kept(trispawn, name):
    flags = [*SCENE, "--background", "transparent"]
    trispawn("animate", *flags, "-o", name)
    decoder = ["-c:v", "libvpx-vp9"] if name == "film.webm" else []
    alpha = (by_pillow(name) if name == "film.webp" else by_ffmpeg(name, *decoder))[..., 3]
    assert np.abs(alpha - stills(trispawn, *flags)[..., 3]).mean() < 8


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "needs the ffmpeg program"),
        ("echo no such encoder >&2; exit 1", "no such encoder"),
        ("/bin/cat >/dev/null; echo half; echo [error] disk full >&2", "disk full"),
        ("/bin/cat >/dev/null", "wrote nothing"),
    ],
)
def test_a_missing_or_failing_ffmpeg_leaves_the_old_file(trispawn, tmp_path, script, words):
    if script:
        Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        Path("ffmpeg").chmod(0o755)
    Path("old.webm").write_text("old")
    options = {"env": os.environ | {"PATH": str(tmp_path)}, "status": 1}
    for name, children in ("new.webm", signal.SIG_DFL), ("old.webm", signal.SIG_IGN):
        options["preexec_fn"] = lambda children=children: signal.signal(signal.SIGCHLD, children)
        assert words in trispawn.refuses("animate", *SCENE, "--frames=400", "-o", name, **options)
    assert Path("old.webm").read_text() == "old"


def test_an_mp4_is_h264_or_nothing(trispawn, tmp_path):
    Path("ffmpeg").write_text("#!/bin/sh\necho ' V.S... mpeg4 '\n")
    Path("ffmpeg").chmod(0o755)
    env = os.environ | {"PATH": str(tmp_path)}
    assert "H.264" in trispawn.refuses("animate", *SCENE, "-o", "a.mp4", status=1, env=env)


@pytest.mark.parametrize("kind", ["mp4", "webm", "mov", "gif", "webp", "png"])
def test_a_full_disk_leaves_the_old_file(trispawn, kind):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10240, 10240))

    Path(f"a.{kind}").write_text("old")
    scene = ["--size=160x100", "--count=500", "--frames=20"]
    trispawn.refuses("animate", *scene, "-o", f"a.{kind}", status=1, preexec_fn=limit)
    assert Path(f"a.{kind}").read_text() == "old"


@pytest.mark.parametrize("kind", ["mp4", "webm", "mov"])
def test_a_video_says_what_its_colours_are(trispawn, kind):
    trispawn("animate", *SCENE, "-o", f"a.{kind}")
    streams = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", f"a.{kind}"])
    assert b"color_primaries=bt709" in streams and b"color_space=bt709" in streams


@pytest.mark.parametrize("kind", ["gif", "png", "webp"])
@pytest.mark.parametrize("fps", [7, 30, 60, 100, 240])
def test_a_second_lasts_a_second_in_delays_that_players_keep(trispawn, kind, fps):
    trispawn(
        "animate", "--size=32x24", "--frames", fps, "--fps", fps, "--plays=3", "-o", f"a.{kind}"
    )
    with Image.open(f"a.{kind}") as film:
        assert film.info["loop"] == (2 if kind == "gif" else 3)  # a GIF counts its repeats
        delays = [(one.load(), one.info["duration"])[1] for one in ImageSequence.Iterator(film)]
    whole = [int(delay + 1e-6) for delay in delays]  # as Chromium takes them
    assert min(whole) > 10 and sum(whole) == 1000


def test_a_flat_colour_stays_flat_in_a_gif(trispawn):
    scene = ["--size=200x150", "--background=white", "--count=30", "--radius=4..12"]
    trispawn("animate", *scene, "--frames=6", "-o", "a.gif")
    white = (stills(trispawn, *scene) == 255).all(axis=-1)
    assert (by_pillow("a.gif")[white] == 255).all()


@pytest.mark.parametrize(
    "scene",
    [
        "--opacity 0.4 --count 9",
        "--preset snow",
        "--count 1 --shape disc --radius 400 --opacity 1 --life 6 --radius-over-life 0.1,1,0.1",
    ],
)
def test_a_transparent_gif_keeps_each_frames_ink(trispawn, scene):
    flags = [*scene.split(), "--size=200x150", "--background=transparent"]
    trispawn("animate", *flags, "--frames=6", "-o", "a.gif")
    ink = [
        film[..., 3].mean(axis=(1, 2)) for film in (by_pillow("a.gif"), stills(trispawn, *flags))
    ]
    assert ink[0] == pytest.approx(ink[1], rel=0.15)


def test_no_chunk_of_an_apng_is_too_long_for_libpng(trispawn):
    noise = ["--size=2000x1500", "--count=3e6", "--radius=0.5..2", "--frames=2"]
    trispawn("animate", *noise, "-o", "a.png")
    data, at, lengths = Path("a.png").read_bytes(), 8, []
    while at < len(data):
        lengths.append(int.from_bytes(data[at : at + 4], "big"))
        at += lengths[-1] + 12
    assert sum(lengths) > 16e6 and max(lengths) < 8e6
    assert_array_equal(
        by_pillow("a.png")[1], pixels(trispawn("render", *noise[:3], "--time=1", "-o", "-"))
    )


def test_step_and_a_recipes_time_choose_the_frames(trispawn):
    Path("r.ini").write_text("time = 2\n")
    trispawn("animate", "--recipe=r.ini", *SCENE, "--step=2", "-o", "a.png")
    assert_array_equal(by_pillow("a.png"), stills(trispawn, *SCENE, start=2)[::2])
    trispawn("animate", "--size=9x9", "--birth=0..4", "--life=3", "-o", "b.png")
    assert len(by_pillow("b.png")) == 7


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
        ("--frames 2 -o a.avi", "must end in"),
        ("--frames 2 -o a.m4v", "must end in"),
        ("--frames 2 -o a.3GP", "must end in"),
        ("--frames 2 -o a.jpg", "must end in"),
        ("--frames 2 --quality 50 -o a.png", "--quality is only for"),
        ("--frames 2 --plays 2 -o a.mp4", "--plays is only for"),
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


def test_a_gif_of_sparks_is_small_and_near_its_frames(trispawn):
    scene = ["--preset=fireworks", "--size=400x250"]
    trispawn("animate", *scene, "-o", "a.gif")
    assert Path("a.gif").stat().st_size <= 1.6e6
    with Image.open("a.gif") as film:
        film.seek(70)
        error = film.convert("RGBA") - pixels(trispawn("render", *scene, "--time=70", "-o", "-"))
    assert np.sqrt((error[..., :3] ** 2).mean()) < 9


def test_a_solid_shape_has_a_clean_rim_in_a_transparent_gif(trispawn):
    scene = "--size=64x48 --count=1 --x=30 --y=20 --radius=17 --shape=disc --opacity=1"
    flags = [*scene.split(), "--background=transparent"]
    trispawn("animate", *flags, "--frames=6", "-o", "a.gif")
    alpha = stills(trispawn, *flags)[..., 3]
    assert ((by_pillow("a.gif")[..., 3] > 0) != (alpha > 127)).sum() <= 6 * 4


def test_a_video_is_made_with_the_standard_streams_closed(trispawn):
    trispawn("animate", *SCENE, "-o", "a.mp4", preexec_fn=lambda: os.closerange(0, 3), timeout=20)
    assert len(by_ffmpeg("a.mp4")) == 6
