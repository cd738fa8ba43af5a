"""What every command shares: help, errors, signals and output."""

import contextlib
import os
import pty
import re
import resource
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from pictures import pixels, same

ENDLESS = {
    "render": ["--count", "1e11", "--opacity", "0.001", "--radius", "0.01", "-o", "a.png"],
    "spawn": ["--count", "1e12", "-o", "a.csv"],
}


def test_help_names_every_option_of_a_recipe(trispawn):
    names = re.findall(rb"^([a-z-]+) =", trispawn("render", "--print-recipe"), re.M)[:-1]
    assert len(names) > 20
    manual = trispawn("--man-page").replace(b"\\-", b"-")
    documentation = (Path(__file__).parents[2] / "docs/command-line.md").read_bytes()
    for text in (trispawn("render", "--help"), manual, trispawn("--completion"), documentation):
        assert [name for name in names if b"--" + name not in text] == []
    assert trispawn("help", "draw") == trispawn("draw", "-h")
    assert b"devices" in trispawn("--help")
    assert re.fullmatch(rb"trispawn \d+\.\d+\.\d+\n", trispawn("--version"))


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ren", "render"),
        ("render --outl", "--outline --outline-width"),
        ("spawn --gen", "--generator"),
        ("render --rule ci", "cimg cimg-3.5"),
        ("render --preset con", "confetti"),
        ("render --color ramp : du", "dusk"),
    ],
)
def test_completion(trispawn, line, offered):
    script = trispawn("--completion").decode()
    script += f"COMP_WORDS=(trispawn {line}); COMP_CWORD={len(line.split())}; _trispawn\n"
    script += 'echo "${COMPREPLY[*]}"'
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "a command is needed"),
        ("paint", "no command 'paint'"),
        ("render", "-o is needed"),
        ("render a.png", "'a.png' was not expected"),
        ("render -o a.gif", ".png"),
        ("spawn -o a.png", ".csv or .npy"),
        ("draw -o a.png", "CSV file is needed"),
        ("devices --count 1", "'--count'"),
        ("render -o a.png --coun 1", "'--coun'"),
        ("render -o a.png --background", "quote '#rrggbb'"),
        ("render -o a.png --count --wrap", "--count needs a value"),
        ("render -o a.png --size 0x10", "size is '0x10'"),
        ("render -o a.png --size 99999x99999", "limit"),
        ("render -o a.png --scale 1000", "limit"),
        ("render -o a.png --scale 1e-9", "scale"),
        ("render -o a.png --count -1", "count is '-1'"),
        ("render -o a.png --radius 9..1", "reversed"),
        ("render -o a.png --opacity nan", "opacity is 'nan'"),
        ("render -o a.png --radius 1e9", "reach"),
        ("render -o a.png --radius normal:1,-1", "radius"),
        ("render -o a.png --emit ring:0,0,5,1", "emit"),
        ("render -o a.png --emit disc:1,1,1 --x 3", "emit and x"),
        ("render -o a.png --preset nope", "confetti"),
        ("render -o a.png --device tpu", "auto, cpu, cuda"),
        ("render -o a.png --threads 0", "threads is '0'"),
        ("render -o a.png --encoder zip", "auto|stb|runs"),
        ("render -o a.svg --rule cimg --wrap", "wrap"),
        ("render -o a.jpg --background transparent", "JPEG"),
        ("render -o - --print-recipe", "stdout"),
    ],
)
def test_a_bad_option_is_named(trispawn, words, cause):
    assert cause in trispawn.refuses(*words.split())


def test_a_message_stays_one_line(trispawn):
    assert "\x1b" not in trispawn.refuses("render", "--a\n\x1b[2J")


def test_a_missing_folder_is_reported_before_the_work(trispawn):
    words = [*ENDLESS["render"], "-o", "no/a.png"]
    assert "no/a.png" in trispawn.refuses("render", *words, status=1, timeout=20)


def test_cuda_never_falls_back(trispawn):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    reason = trispawn("devices", env=hidden).decode().split("unavailable: ")[1]
    words = ["render", "--device", "cuda", "-o", "a.png"]
    assert reason in trispawn.refuses(*words, status=1, env=hidden)


def test_flags_are_spelled_in_the_usual_ways(trispawn):
    plain = trispawn("render", "--velocity", "-5..5", "--wrap", "--time", "2", "-o", "-")
    assert plain == trispawn(
        "render", "--time=9", "--velocity=-5..5", "--wrap=yes", "--time=2", "-o-"
    )


@pytest.mark.parametrize("name", ["a.BMP", "a.tga", "a.jpeg"])
def test_other_formats_hold_the_picture(trispawn, name):
    trispawn("render", "-o", name, *(["--quality", "100"] if name == "a.jpeg" else []))
    error = abs(pixels(name) - pixels(trispawn("render", "-o", "-")))
    assert error.mean() < 1 if name == "a.jpeg" else error.max() == 0


def test_encoders_and_threads_give_the_same_pixels(trispawn, device):
    words = ["render", "--count", "5000", "-o", "-"]
    stb = trispawn(*words, "--encoder", "stb", "--threads", "1", "--device", "cpu")
    runs = trispawn(*words, "--encoder", "runs", "--threads", "3", "--device", device)
    assert stb != runs and same(stb, runs)


def test_a_random_seed_is_printed(trispawn):
    first, second = (trispawn.run("spawn", "--seed", "random", "-o", "-") for _ in range(2))
    assert first.stdout != second.stdout
    assert trispawn("spawn", "--seed", int(first.stderr.split()[-1]), "-o", "-") == first.stdout


def test_an_option_without_effect_is_noted(trispawn):
    result = trispawn.run("spawn", "--scale", "2", "-o", "-")
    assert result.returncode == 0 and b"--scale has no effect" in result.stderr


@pytest.mark.parametrize("words", ["render a.png", "render a.svg", "spawn a.csv", "spawn a.npy"])
def test_a_full_disk_keeps_the_old_file(trispawn, words):
    command, name = words.split()
    Path(name).write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert name in trispawn.refuses(command, "--count", 999, "-o", name, status=1, preexec_fn=limit)
    assert Path(name).read_text() == "old"


@pytest.mark.parametrize("words", ["render -o -", "spawn -o -", "render --print-recipe", "--help"])
def test_a_closed_pipe_is_a_failure(trispawn, words):
    reader, writer = os.pipe()
    os.close(reader)
    assert "stdout" in trispawn.refuses(*words.split(), status=1, stdout=writer)
    os.close(writer)


@contextlib.contextmanager
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def test_a_png_is_not_sent_to_a_terminal(trispawn):
    with terminal() as (_, line):
        assert "terminal" in trispawn.refuses("render", "-o", "-", stdout=line)


@pytest.mark.parametrize(("command", "stop"), [("render", "SIGINT"), ("spawn", "SIGTERM")])
def test_long_work_shows_progress_and_stops_cleanly(trispawn, command, stop):
    words = trispawn.command(command, *ENDLESS[command], "--device", "cpu")
    with terminal() as (screen, line), subprocess.Popen(words, stderr=line) as process:
        try:
            shown, deadline = b"", time.monotonic() + 60
            while b"%" not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 100)
                assert time.monotonic() < deadline
            assert b"0%" in shown
            process.send_signal(signal.Signals[stop])
            assert process.wait(60) == -signal.Signals[stop]
        finally:
            process.kill()
    assert os.listdir() == []
