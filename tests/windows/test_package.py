"""The zip and the wheel, as a Windows programmer uses them."""

import os
import re
import shutil
import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[2]
MINGW = "x86_64-w64-mingw32"
SCENE = ["--count", 1000, "--seed", 7, "--radius", "5..40"]  # of samples/picture.c


def pixels(path):
    return Image.open(path).convert("RGB").tobytes()


def test_the_pinned_hashes(run, built, unzipped):
    result = run.run("wine", built / "tests/test_frozen_recipes.exe", WINEPATH=unzipped / "bin")
    printed = (result.stdout + result.stderr).decode()
    assert result.returncode == 0, printed
    assert "[       OK ] portable_code_on_one_thread" in printed


def test_the_cimg_sample(run, built, unzipped):
    run("wine", built / "tests/cimg.exe", WINEPATH=unzipped / "bin")  # it compares with CImg
    assert Image.open("cimg.png").getbbox()


def test_a_c_program_builds_through_find_package(run, linux, unzipped):
    shutil.copy(ROOT / "samples/picture.c", ".")
    (block,) = re.findall(r"```cmake\n(.*?)```", (unzipped / "README.md").read_text(), re.S)
    Path("CMakeLists.txt").write_text(block)
    cross = ["-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={MINGW}-gcc-posix"]
    run("cmake", "-B", "out", *cross, f"-DCMAKE_PREFIX_PATH={unzipped}")
    run("cmake", "--build", "out")
    run("wine", "out/picture.exe")
    linux("render", *SCENE, "-o", "linux.png")
    assert pixels("picture.png") == pixels("linux.png")


def test_the_dll_exports_what_the_linux_library_does(run, unzipped):
    theirs = run("nm", "-D", "--defined-only", os.environ["TRISPAWN_LIBRARY"])
    ours = run(f"{MINGW}-objdump", "-p", unzipped / "bin/trispawn.dll")
    exports = set(re.findall(rb"\[ *\d+\] ([a-z_]\w+)$", ours, re.M))
    assert exports == set(re.findall(rb"trispawn_\w+", theirs)) != set()


def test_the_headers_use_nothing_that_msvc_lacks(run, unzipped):
    """They are read as MSVC would choose their branches, and then held to the standards."""
    names = ["trispawn.h", "trispawn/device.h", "trispawn_cimg.hpp"]
    texts = "".join(path.read_text() for path in (unzipped / "include").rglob("*.h*"))
    Path("empty").mkdir()
    for name in re.findall(r"#include <((?!trispawn).*)>", texts):
        Path("empty", name).touch()
    msvc = [
        "-undef",
        "-nostdinc",
        "-D_MSC_VER=1930",
        "-D_WIN32",
        "-Iempty",
        f"-I{unzipped}/include",
    ]
    includes = "".join(f"#include <{name}>\n" for name in names).encode()
    for language in ("c", "c++"):
        text = run(f"{MINGW}-gcc-posix", "-E", "-P", *msvc, "-x", language, "-", input=includes)
        assert b"trispawn_philox" in text and b"#pragma GCC" not in text
        assert set(re.findall(rb"\b__\w+", text)) <= {b"__forceinline"}
    strict = ["-fsyntax-only", "-pedantic-errors", "-Wvla", "-Werror", f"-I{unzipped}/include"]
    plain = includes[: includes.rindex(b"#")]
    run(f"{MINGW}-gcc-posix", *strict, "-std=c99", "-x", "c", "-", input=plain)
    run(f"{MINGW}-g++-posix", *strict, "-std=c++14", "-x", "c++", "-", input=plain.split(b"\n")[0])


def test_the_zip_needs_only_windows_and_microsofts_runtime(run, unzipped):
    files = list((unzipped / "bin").iterdir())
    needed = re.findall(r"DLL Name: (.*)", run(f"{MINGW}-objdump", "-p", *files).decode())
    outside = {name.lower() for name in needed} - {file.name.lower() for file in files}
    system = r"(kernel32|msvcrt|bcrypt|api-ms-win-crt-.*|vcruntime140(_1)?|msvcp140)\.dll"
    assert outside and [name for name in outside if not re.fullmatch(system, name)] == []


def test_each_library_of_the_zip_has_its_notice(unzipped):
    holders = {
        "trispawn": ["Sean Barrett", "Eric S. Raymond", "mingw-w64", "Lockless Inc"],
        "deflate": ["Eric Biggers"],
        "jpeg8": ["Independent JPEG Group", "D. R. Commander"],
        "lcms2": ["Marti Maria"],
        "Lerc": ["lerc-", "Apache License"],
        "libcsv": ["Robert Gamble", "GNU LESSER GENERAL PUBLIC LICENSE"],
        "liblzma": ["XZ Utils"],
        "libpng16": ["Glenn Randers-Pehrson"],
        "tiff": ["Sam Leffler"],
        "zlib": ["Mark Adler"],
        "zstd": ["Zstandard"],
    }
    for name in ("libwebp", "libwebpdemux", "libwebpmux", "libsharpyuv"):
        holders[name] = ["libwebp-base-", "Google Inc"]
    notices = " ".join((unzipped / "NOTICES").read_text(errors="replace").split())
    for file in (unzipped / "bin").iterdir():
        assert [words for words in holders[file.stem] if words not in notices] == []


def test_the_wheel_gives_the_module_and_the_command(run, python, linux, built):
    (wheel,) = built.glob(f"trispawn-{linux('--version').split()[1].decode()}-*-win_amd64.whl")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    run(*pip, "--platform", "win_amd64", "--target", "пакеты", wheel)
    site = f"{Path.cwd()}/пакеты;{os.environ['TOOLS']}/win-64-pip"
    own = {"PYTHONPATH": site, "TRISPAWN_LIBRARY": "", "PYTHONDONTWRITEBYTECODE": 1}
    Image.effect_noise((64, 48), 60).save("фон.tif", compression="tiff_lzw")
    script = """if 1:
        import sys, trispawn
        sys.stdout.buffer.write(trispawn.render(seed=4, background=sys.argv[1]).tobytes())"""
    linux("render", "--seed", 4, "--background", "фон.tif", "-o", "linux.png")
    assert python("-c", script, "фон.tif", input=b"", **own) == pixels("linux.png")

    # pip's launcher for Windows runs this same script.
    command = ["пакеты/bin/trispawn", "render", "--seed", 4, "--background", "фон.tif"]
    python(*command, "-o", "雪.png", input=b"", **own)
    assert Path("雪.png").read_bytes() == Path("linux.png").read_bytes()
    assert python.run(*command, "--count", "many", input=b"", **own).returncode == 2
