"""trispawn.exe does what the Linux command does, in Windows's own ways."""

import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

SMALL = ["--size", "96x64"]
COMMANDS = [
    "render --preset fireworks --time 30 -o {}.png",
    "render --preset low-poly -o {}.svg",
    "render --preset bokeh --time 7.3 -o {}.jpg",
    "render --background ../фото.png --color image:../фото.bmp -o {}.png",
    "spawn --preset snow -o {}.csv",
    "spawn -o {}.npy",
    "draw ../表.csv -o {}.png",
    "animate --preset fire --frames 5 -o {}.gif",
    "animate --preset snow --frames 5 -o {}.png",
    "fit ../фото.png --count 30 --shape triangle+disc+box -o {}.svg",
    "fit ../фото.png --count 60 --low-poly -o {}.png",
    "fit ../картинки --count 5 -o {}",
    "batch --scenes 3 --count 9 --fill image:../картинки --annotate yolo-seg -o {}",
    "batch --scenes 12 --count 9 --annotate ids,coco,yolo -o {}",
    "batch --scenes 12 --format tar --tar-scenes 5 -o {}",
]


def files_of(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_same_files_as_on_linux_with_names_in_any_script(windows, linux, command):
    Path("картинки/猫").mkdir(parents=True)
    for name in ("фото.png", "фото.bmp", "картинки/a.png", "картинки/猫/я.png"):
        Image.effect_mandelbrot((96, 64), (-2, -1, 1, 1), 30).convert("RGB").save(name)
    linux("spawn", *SMALL, "-o", "表.csv")
    for name, program in (("windows", windows), ("linux", linux)):
        Path(name).mkdir()
        program(*command.format("é雪مرحبا🙂").split(), *SMALL, cwd=name)
    assert files_of("windows") == files_of("linux") != {}


@pytest.mark.parametrize("kind", ["jpg", "webp", "gif", "tif"])
def test_each_decoder_works_and_survives_a_cut_file(windows, linux, kind):
    Image.radial_gradient("L").convert("RGB").save(f"in.{kind}")
    render = ["render", "--count", 0, "--background", f"in.{kind}", "-o", "-"]
    assert windows(*render) == linux(*render)
    whole = Path(f"in.{kind}").read_bytes()
    Path(f"in.{kind}").write_bytes(whole[: len(whole) // 2])
    assert f"in.{kind}" in windows.refuses(*render)


def test_a_rerun_mends_files_that_were_cut(windows):
    batch = ["batch", "--scenes", 4, "--count", 9, *SMALL, "--annotate", "ids,coco,yolo", "-o", "a"]
    windows(*batch)
    whole = files_of("a")
    for name in sorted(whole)[::2]:
        Path("a", name).write_bytes(whole[name][:-9])
        windows(*batch)
        assert files_of("a") == whole, name


def test_shards_share_a_folder(windows, linux):
    batch = ["batch", "--scenes", 9, "--format", "tar", "--tar-scenes", 3, *SMALL, "-o"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda shard: windows(*batch, "a", "--shard", f"{shard}/3"), range(3)))
    linux(*batch, "whole")
    assert files_of("a") == files_of("whole")


def test_streams_are_binary(windows, linux):
    table, recipe = linux("spawn", "-o", "-"), linux("render", "--print-recipe", "--seed", 3)
    assert windows("spawn", "-o", "-") == table
    assert windows("draw", "-", "-o", "-", input=table) == linux(
        "draw", "-", "-o", "-", input=table
    )
    assert windows("render", "--recipe", "-", "--print-recipe", input=recipe) == recipe
    windows("render", "-o", "NUL")
    assert files_of(".") == {}


def test_a_recipe_with_backslashes_and_drives_opens_on_linux(windows, linux, tmp_path):
    for folder in ("in", "out"):
        Path(folder).mkdir()
    Image.radial_gradient("L").save("in/a.png")
    whole = f"z:{tmp_path}/in/a.png".replace("/", "\\")
    windows("render", "--background", whole, "--color", r"image:in\a.png", "-o", r".\out\b.png")
    assert linux("render", "--recipe", "out/b.png", "--print-recipe").count(b"in/a.png") == 2
    linux("render", "--recipe", "b.png", "-o", "c.png", cwd="out")
    assert Path("out/c.png").read_bytes() == Path("out/b.png").read_bytes()


def test_a_recipe_finds_its_picture_on_another_drive(windows, tmp_path):
    Image.radial_gradient("L").save("a.png")
    windows("render", "--background", "a.png", "-o", r"C:\windows\temp\drive.png")
    Path("elsewhere").mkdir()
    recipe = ["--recipe", r"C:\windows\temp\drive.png"]
    windows("render", *recipe, "-o", "b.png", cwd="elsewhere")
    assert b"image:../a.png" in Path("elsewhere/b.png").read_bytes()


def test_an_input_is_not_replaced_under_another_letter_case(windows):
    Path("Photos").mkdir()
    Image.radial_gradient("L").save("Photos/a.png")
    assert "would replace" in windows.refuses("fit", "Photos", "-o", "photos\\")
    assert "would replace" in windows.refuses("fit", "Photos/a.png", "-o", r"PHOTOS\A.PNG")


def test_a_path_may_be_longer_than_260_characters(windows):
    folder = "\\".join(["長" * 80] * 5)
    windows("batch", "--scenes", 2, *SMALL, "-o", folder + "\\")
    assert len(files_of(folder.replace("\\", "/"))) == 3


@pytest.mark.parametrize("name", ["at 12:30.png", "what?.png"])
def test_a_name_that_windows_forbids_is_refused(windows, name):
    assert "Windows allows no such name" in windows.refuses("render", "-o", name)


def test_a_file_is_replaced_unless_another_program_has_it(windows, python):
    Path("a.png").write_bytes(b"old")
    script = "f = open('a.png'); print(flush=True); input()"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with python.start("-c", script, **pipes) as viewer:
        viewer.stdout.readline()
        assert "another program has it open" in windows.refuses("render", "-o", "a.png")
        viewer.communicate(b"\n")
    assert Path("a.png").read_bytes() == b"old"
    windows("render", "-o", "a.png")
    assert Image.open("a.png").size == (640, 480)


@pytest.mark.parametrize(
    ("name", "ending"), [("a.png", "SIGINT"), ("a.png", "SIGKILL"), ("a.mp4", "SIGINT")]
)
def test_a_stopped_run_leaves_the_old_file_and_no_other(windows, name, ending):
    """Wine turns SIGINT into Ctrl-C."""
    Path(name).write_bytes(b"old")
    with windows.start("animate", "--frames", 60000, "--fps", 25, "-o", name) as process:
        wait_until(lambda: any(path.stat().st_size for path in Path().glob(".*.part")))
        process.send_signal(getattr(signal, ending))
        process.wait(60)
    assert process.returncode == (0xC000013A % 256 if ending == "SIGINT" else -signal.SIGKILL)
    wait_until(lambda: len(list(Path().iterdir())) == 1)
    assert files_of(".") == {name: b"old"}


@pytest.mark.parametrize("command", [["draw", "-"], ["spawn", "--count", "1e6"]])
def test_ctrl_c_ends_a_read_or_a_write_that_waits(windows, command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with windows.start(*command, "-o", "-", **pipes) as process:
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) != 0


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_stopped_batch_resumes(windows, linux, ending):
    batch = ["batch", "--scenes", 300, "--count", 9, *SMALL, "--annotate", "coco", "-o"]
    with windows.start(*batch, "набор") as process:
        wait_until(lambda: any(Path("набор").glob("000/*.png")))
        process.send_signal(getattr(signal, ending))
        process.wait(60)
    assert process.returncode != 0
    windows(*batch, "набор")
    linux(*batch, "whole")
    assert files_of("набор") == files_of("whole")


@pytest.mark.parametrize("name", ["-видео &%1.mp4", "a.webm", "a.mov", "a.webp"])
def test_a_video_has_its_frames(windows, run, name):
    windows("animate", "--preset", "snow", *SMALL, "--frames", 6, "-o", name)
    assert list(files_of(".")) == [name]
    if name.endswith("webp"):
        assert Image.open(name).n_frames == 6
    else:
        raw = run("ffmpeg", "-i", f"./{name}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        assert len(raw) == 6 * 96 * 64 * 3


def test_ffmpeg_is_not_taken_from_the_working_folder(windows, unzipped):
    Path("ffmpeg.exe").write_bytes((unzipped / "bin/trispawn.exe").read_bytes())
    message = windows.refuses("animate", "--frames", 2, "-o", "a.mp4", WINEPATH="")
    assert "needs the ffmpeg program" in message
