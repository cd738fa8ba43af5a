"""Input past a limit of docs/limits.md is refused by name, without the memory it would need."""

import os
import resource
import struct
import zlib
from pathlib import Path

import pytest


def cap_memory():
    if not os.environ.get("TRISPAWN_SANITIZE"):  # the sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("render -o a.png --size 65537x65536", "65536"),
        ("render -o a.png --size 32768x32768 --scale 2.1", "65536"),
        ("render -o a.png --count 18446744073709551616", "count"),
        ("render -o a.png --first 18446744073709551615 --count 2", "first"),
        ("render -o a.png --size 30000x30000 --radius 5e6", "4194304"),
        ("render -o a.png --size 30000x30000 --radius 4e5 --wrap", "16 frames"),
        ("render -o a.png --color palette:" + ",".join(["#123"] * 257), "256"),
        ("render -o a.png --emit grid:65536,1,0", "65535"),
        ("render -o a.png --threads 1025", "1024"),
        ("render -o a.png --size 20000x20000 --encoder stb", "1073741824"),
        ("render -o a.bmp --size 20000x20000", "1073741824"),
        ("render -o a.jpg --size 65501x1", "65500"),
        ("render -o a.tga --size 65536x1", "65535"),
        ("render -o a.png --background " + "a" * 4092 + ".png", "4095"),
        ("batch -o a --scenes 1 --annotate=ids,coco --count 16777216", "16777215"),
        ("batch -o a --scenes 1000000000001", "1000000000000"),
        ("batch -o a --scenes 1 --format tar --tar-scenes 1000001", "1000000"),
        ("animate -o a --frames 16777217", "16777216"),
    ],
    ids=lambda value: value[:60],
)
def test_an_option_past_its_limit(trispawn, words, limit):
    assert limit in trispawn.refuses(*words.split(), preexec_fn=cap_memory)


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + struct.pack(">I", zlib.crc32(chunk))


@pytest.mark.parametrize(
    ("words", "start", "length", "limit"),
    [
        ("render --background", png_header(16000, 16000), 10**6, "250000000"),
        ("render --background", png_header(65537, 1), 10**6, "65536"),
        ("render --background", png_header(9, 9), 2**31, "1073741824"),
        ("render --recipe", b"# long\n" * 2_400_000, 2**31, "16777216"),
        ("draw", b"x,y,radius" + b",z" * 16382 + b"\n", 0, "16384"),
        ("draw", b"a title\n" * 40_000 + b"x,y,radius\n", 0, "256 KiB"),
        ("draw", b"x,y,radius\n1,2," + b"3" * 2**21 + b"\n", 0, "1048576"),
    ],
    ids=["pixels", "side", "picture", "recipe", "columns", "header", "cell"],
)
def test_a_file_past_its_limit(trispawn, words, start, length, limit):
    Path("big.file").write_bytes(start)
    os.truncate("big.file", max(length, len(start)))
    result = trispawn.run(*words.split(), "big.file", "-o", "a.png", preexec_fn=cap_memory)
    assert result.returncode in (1, 2)
    assert "big.file" in result.stderr.decode() and limit in result.stderr.decode()
    assert os.listdir() == ["big.file"]
