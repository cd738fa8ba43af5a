"""trispawn animate: frame t is render --time t, as files or through a pipe."""

import io
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image

SCENE = ["--size", "320x240", "--count", 30, "--scene", 2]
FRAME_BYTES = 320 * 240 * 3


def raw(trispawn, time, *more):
    file = trispawn("render", *SCENE, *more, "--time", time, "--device", "cpu", "-o", "-")
    return Image.open(io.BytesIO(file)).tobytes()


def test_frame_t_is_the_file_that_render_writes(trispawn, device):
    job = ["animate", *SCENE, "--device", device, "--threads", 3, "-o", "frames"]
    trispawn(*job, "--frames", 9)
    Path("frames/000004.png").unlink()
    trispawn(*job, "--frames", 14)
    names = sorted(path.name for path in Path("frames").iterdir())
    assert names == [f"{t:06}.png" for t in range(14)] + ["trispawn.ini"]
    for t in (0, 4, 13):
        alone = trispawn("render", *SCENE, "--time", t, "--device", "cpu", "-o", "-")
        assert Path(f"frames/{t:06}.png").read_bytes() == alone
    assert "command = " in trispawn.refuses("batch", *SCENE, "--scenes", 1, "-o", "frames")


def test_raw_frames_come_in_order_from_the_time_given(trispawn, device):
    running = ["--device", device, "--threads", 5]
    stream = trispawn("animate", *SCENE, *running, "--time", -2.5, "--frames", 21, "-o", "-")
    assert stream == b"".join(raw(trispawn, t - 2.5) for t in range(21))


def test_says_when_raw_frames_have_alpha(trispawn):
    clear = ["--background", "transparent"]
    result = trispawn.run("animate", *SCENE, *clear, "--frames", 1, "-o", "-")
    assert result.stdout == raw(trispawn, 0, *clear) and b"rgba" in result.stderr


def test_pipes_into_ffmpeg(trispawn):
    ffmpeg = ["ffmpeg", "-loglevel", "error"]
    reader = ["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", "320x240", "-i", "-"]
    command = trispawn.command("animate", *SCENE, "--frames", 10, "-o", "-")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as source:
        subprocess.run([*ffmpeg, *reader, "-c:v", "ffv1", "a.mkv"], stdin=source.stdout, check=True)
    assert source.returncode == 0
    writer = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    video = subprocess.check_output([*ffmpeg, "-i", "a.mkv", *writer])
    assert len(video) == 10 * FRAME_BYTES and video[-FRAME_BYTES:] == raw(trispawn, 9)


@pytest.mark.parametrize("ending", ["close", "interrupt"])
def test_ends_when_its_reader_or_its_user_does(trispawn, ending):
    command = trispawn.command("animate", *SCENE, "--frames", "1e7", "--threads", 3, "-o", "-")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(FRAME_BYTES)
        if ending == "close":
            process.stdout.close()
            wanted = 1, b"trispawn: cannot write to stdout: Broken pipe\n"
        else:
            process.send_signal(signal.SIGINT)
            wanted = -signal.SIGINT, b""
        assert (process.wait(30), process.stderr.read()) == wanted


def test_refuses_bad_counts(trispawn):
    assert "frames" in trispawn.refuses("animate", "-o", "frames")
    assert "16777216" in trispawn.refuses("animate", "--frames", 2**24 + 1, "-o", "frames")
