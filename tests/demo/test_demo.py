"""The demo, headless and in a real window under Xvfb."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

DEMO = Path(os.environ["TRISPAWN_BUILD"]) / "samples/demo"
HAVE_GPU = b"\ncuda:0" in subprocess.check_output([os.environ["TRISPAWN"], "devices"])


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)


def demo(*args):
    return subprocess.run([DEMO, *map(str, args)], capture_output=True, text=True, timeout=120)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def frames(folder, count, *args):
    assert demo("--frames", count, "-o", folder, *args).returncode == 0
    return [pixels(path) for path in sorted(Path(folder).iterdir())]


def waves(width, height):
    y, x = np.mgrid[:height, :width]
    red = x * np.cos(6 * y / height) + y * np.sin(9 * x / width)
    green = x * np.sin(8 * y / height) - y * np.cos(11 * x / width)
    blue = x * np.cos(13 * y / height) - y * np.sin(8 * x / width)
    channels = np.dstack([red, green, blue])
    return 180 * (channels - channels.min()) / np.ptp(channels)


def covered(picture):
    """Where a triangle lies over the background."""
    height, width, _ = picture.shape
    return (abs(picture - waves(width, height)) > 1.5).any(axis=2)


def test_triangles_appear_one_by_one_with_white_outlines():
    pictures = frames("made/here", 40)
    areas = [covered(picture).sum() for picture in pictures]
    assert len(pictures) == 40 and pictures[0].shape == (480, 640, 3)
    assert 0 < areas[0] < 5000 < areas[20] < areas[39]
    assert (pictures[39] == 255).all(axis=2).sum() > 1000


@pytest.mark.parametrize("ours", ["cpu", "gpu", "classic-cpu", "classic-gpu"])
def test_drawing_gives_cimgs_pixels(ours):
    if ours.endswith("gpu") and not HAVE_GPU:
        pytest.skip("there is no GPU")
    look = "classic" if "classic" in ours else "cimg"
    theirs = frames("cimg", 3, "--draw", look, "--count", 1000, "--seed", 5)
    assert np.array_equal(theirs, frames(ours, 3, "--draw", ours, "--count", 1000, "--seed", 5))
    assert not np.array_equal(theirs[0], theirs[1])


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        ([], 1, "no display"),
        (["--frames", 3], 2, "go together"),
        (["--count", "2e6"], 2, "1 to 1000000"),
        (["--seed", "-1"], 2, "--seed"),
        (["--draw", "gl"], 2, "classic, cimg, cpu or gpu"),
        (["--preset", "rain"], 2, "rain"),
        (["--recipe", "absent.ini"], 1, "absent.ini"),
        (["--preset", "snow", "--draw", "cimg"], 2, "cpu or gpu"),
        (["--spin"], 2, "--spin needs a value"),
        (["--prest=snow"], 2, "did you mean '--preset'?"),
        (["--seed", 1, "--dwar", "cpu"], 2, "'--dwar'"),
        (["--raduis", 3], 2, "did you mean '--radius'?"),
        (["--draw", "clasic"], 2, "did you mean 'classic'?"),
        (["--preset", "firewroks"], 2, "did you mean 'fireworks'?"),
        (["--frames", 1, "-o", "/dev/null/frames"], 1, "/dev/null/frames"),
    ],
)
def test_failures_get_one_line(args, status, words):
    result = demo(*args)
    assert result.returncode == status
    assert words in result.stderr and result.stderr.count("\n") == 1


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def xdotool(*args):
    return subprocess.run(["xdotool", *map(str, args)], capture_output=True, text=True).stdout


class Window:
    def __init__(self, process, title):
        self.process = process
        self.id = until(lambda: xdotool("search", "--name", title).strip())
        self.saved = 0
        xdotool("windowmove", self.id, 0, 0, "mousemove", 1000, 760, "windowfocus", self.id)

    def press(self, *keys, title=""):
        xdotool("key", *keys)
        until(lambda: title in xdotool("getwindowname", self.id))

    def save(self):
        self.saved += 1
        self.press("s")
        until(Path(f"trispawn-{self.saved}.png").exists)
        return pixels(f"trispawn-{self.saved}.png")

    def screenshot(self):
        return np.asarray(ImageGrab.grab((0, 0, 640, 480), xdisplay=os.environ["DISPLAY"]))


@contextlib.contextmanager
def opened(monkeypatch, title, *args):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", ":" + server.stdout.readline().strip())
            with subprocess.Popen([DEMO, *args], stderr=subprocess.PIPE, text=True) as process:
                try:
                    yield Window(process, title)
                finally:
                    process.kill()
        finally:
            server.terminate()


@pytest.fixture
def window(monkeypatch):
    with opened(monkeypatch, "triangles") as window:
        yield window


def test_keys(window):
    window.press("space", "2", "Up", title="CImg, plain | 1000 triangles | seed 0 | paused")
    by_cimg = window.save()
    window.press("3", title="trispawn, CPU")
    assert np.array_equal(window.save(), by_cimg)

    def hidden_by_text():
        return (window.screenshot() != by_cimg).any(axis=2)

    assert hidden_by_text()[:30].any() and not hidden_by_text()[40:440].any()
    window.press("h")
    until(lambda: hidden_by_text()[40:440].any())

    window.press("r", title="seed 1")
    assert not np.array_equal(window.save(), by_cimg)
    window.press("Up", "Up", "Up", "Up", "r", title="| 1000000 triangles | seed 2")
    window.press(*["Down"] * 7, "r", title="| 1 triangles | seed 3")
    window.press("4", "r", title=f"{'GPU' if HAVE_GPU else 'CPU'} | 1 triangles | seed 4")
    window.press("q")
    assert window.process.wait(60) == 0
    assert HAVE_GPU or "GPU" in window.process.stderr.read()


def test_the_pointer_pushes_and_pulls(window):
    window.press("3", "Up", title="CPU | 1000 triangles")
    xdotool("mousemove", 320, 240, "mousedown", 1)
    until(lambda: covered(window.save()).mean() < 0.1)
    assert covered(window.save())[230:250, 310:330].all()
    xdotool("mouseup", 1)
    until(lambda: covered(window.save()).mean() > 0.5)


def test_resizing(window):
    window.press("Up", "Down", "space", title="paused")
    xdotool("windowsize", window.id, 900, 300)
    until(lambda: window.save().shape == (300, 900, 3))
    assert covered(window.save()).mean() < 0.6


def rendered(*args):
    subprocess.run([os.environ["TRISPAWN"], "render", *map(str, args), "-o", "r.png"], check=True)
    return pixels("r.png")


def test_a_presets_frames_are_the_command_lines():
    flags = ["--preset", "fireworks", "--seed", 3, "--size", "300x200", "--wrap"]
    wanted = [rendered(*flags, "--time", time) for time in range(2)]
    assert np.array_equal(frames("played", 2, *flags), wanted)


def test_the_player_scrubs_and_reloads(monkeypatch):
    def shows(wanted):
        until(lambda: np.array_equal(window.screenshot()[30:], wanted[30:]))

    recipe = Path("scene.ini")
    recipe.write_text("speed = 3\n")
    with opened(monkeypatch, "scene.ini", "--recipe", recipe) as window:
        window.press("Home", "Up", "Right", title="time 11 | paused")
        shows(rendered("--recipe", recipe, "--time", 11))
        window.press("Down", "Down", "Left", title="time -10 | paused")
        before = rendered("--recipe", recipe, "--time", -10)
        shows(before)

        recipe.write_text("opacity-over-life = 1,0\n")
        assert any("needs a life" in line for line in window.process.stderr)
        until(lambda: "error" in xdotool("getwindowname", window.id))
        until(lambda: (window.screenshot() != before)[40:60].any())
        assert np.array_equal(window.screenshot()[120:], before[120:])

        Path("new.ini").write_text("preset = fountain\n")
        Path("new.ini").replace(recipe)
        shows(rendered("--preset", "fountain", "--time", -10))

        window.press("Home", title="time 0 |")
        xdotool("mousemove", 600, 240, "mousedown", 1)

        def dragged_back():
            xdotool("mousemove_relative", "--", -1, 0)
            return "time -" in xdotool("getwindowname", window.id)

        until(dragged_back)
        xdotool("mouseup", 1)
        window.press("space", title="playing")
        window.press("q")
        assert window.process.wait(60) == 0


def test_the_player_reseeds_saves_and_keeps_proportions(monkeypatch):
    Path("scene.ini").write_text("speed = 3\nseed = 4\ntime = 2\n")
    with opened(monkeypatch, "scene.ini", "--recipe", "scene.ini") as window:
        window.press("Home", "Up", "r", title="seed 5 | time 10 | paused")
        flags = ["--recipe", "scene.ini", "--seed", 5, "--time", 12]
        xdotool("windowsize", window.id, 640, 240)
        wanted = np.pad(rendered(*flags, "--scale", 0.5), [(0, 0), (160, 160), (0, 0)])
        until(lambda: np.array_equal(window.screenshot()[30:240], wanted[30:]))

        assert np.array_equal(window.save(), rendered(*flags))
        assert np.array_equal(rendered("--recipe", "trispawn-1.png"), rendered(*flags))


def test_an_effect_that_ends_starts_again(monkeypatch):
    with opened(monkeypatch, "options", "--birth", "0", "--life", "15") as window:
        window.press("Home", "Up", "Up", "Up", title="time 30 | paused")
        window.press("space", title="playing")
        until(lambda: int(xdotool("getwindowname", window.id).split("time ")[1].split()[0]) < 15)
