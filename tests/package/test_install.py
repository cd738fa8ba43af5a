"""Installs into a scratch prefix, and uses the result from outside the checkout."""

import os
import shlex
import shutil
import subprocess

import pytest
from PIL import Image

# The builds from scratch test the packaging, so they are the quickest kind.
QUICK = [f"-j{os.cpu_count()}", "CUDA=0", "ARCH=", "BUILD=build", "CFLAGS=-O0", "WERROR="]


@pytest.fixture(scope="module")
def version(run, build):
    return run(build / "trispawn", "--version").split()[1]


@pytest.fixture(scope="module", params=["checkout", "tarball", "clone"])
def prefix(request, tmp_path_factory, run, root, version):
    folder = tmp_path_factory.mktemp(request.param)
    prefix, source = folder / "my prefix", folder / f"trispawn-{version}"
    if request.param == "checkout":
        run("make", "install", f"PREFIX={prefix}", cwd=root)
        return prefix
    if request.param == "tarball":
        run("make", "dist", cwd=root)
        run("tar", "-xf", root / f"build/{source.name}.tar.gz", cwd=folder)
    elif (root / ".git").exists():
        run("git", "clone", root.as_uri(), source)
    else:
        pytest.skip("this is not a git checkout")
    run("make", "install", f"PREFIX={prefix}", *QUICK, cwd=source)
    shutil.rmtree(source)
    return prefix


def pixels(path):
    return Image.open(path).convert("RGB").tobytes()


def assert_linked(run, program, kind):
    assert ("[libtrispawn.so.2]" in run("readelf", "-d", program)) == (kind == "shared")


@pytest.mark.parametrize("kind", ["shared", "static"])
def test_a_c_program_builds_through_pkg_config(kind, prefix, run, root, version, tmp_path):
    def pkg_config(*args):
        path = str(prefix / "lib/pkgconfig")
        return shlex.split(run("pkg-config", *args, "trispawn", PKG_CONFIG_PATH=path))

    assert pkg_config("--modversion") == [version]
    if kind == "shared":
        libraries = pkg_config("--libs")
    else:
        libraries = ["-l:libtrispawn.a", "-Wl,--as-needed", *pkg_config("--static", "--libs")]
    shutil.copy(root / "samples/picture.c", tmp_path)
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    run("cc", *strict, "picture.c", *pkg_config("--cflags"), *libraries, cwd=tmp_path)
    assert_linked(run, tmp_path / "a.out", kind)
    run("./a.out", cwd=tmp_path, LD_LIBRARY_PATH=str(prefix / "lib"))

    scene = ["--count", 1000, "--seed", 7, "--radius", "5..40"]
    run(prefix / "bin/trispawn", "render", *scene, "-o", "command.png", cwd=tmp_path)
    assert pixels(tmp_path / "picture.png") == pixels(tmp_path / "command.png")


def build_cimg_program(run, root, tmp_path, *settings):
    shutil.copy(root / "samples/cimg.cpp", tmp_path)
    shutil.copy(root / "tests/package/CMakeLists.txt", tmp_path)
    run("cmake", "-B", "out", *settings, cwd=tmp_path)
    run("cmake", "--build", "out", cwd=tmp_path)
    for kind in ("shared", "static"):
        assert_linked(run, tmp_path / "out" / kind, kind)
        run(f"out/{kind}", cwd=tmp_path)  # It fails unless CImg draws the same pixels.
        assert Image.open(tmp_path / "cimg.png").getbbox()
        (tmp_path / "cimg.png").unlink()


def test_a_cimg_program_builds_through_find_package(prefix, run, root, tmp_path):
    build_cimg_program(run, root, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_a_cimg_program_builds_through_fetch_content(run, root, tmp_path):
    flags = "-DTRISPAWN_MAKE_FLAGS=CUDA=0;CFLAGS=-O0;WERROR="
    build_cimg_program(run, root, tmp_path, f"-DSOURCE={root}", flags)


def test_destdir_is_staged_and_uninstall_takes_only_our_files(run, root, version, tmp_path):
    places = [f"DESTDIR={tmp_path}", "PREFIX=/opt/t", "LIBDIR=/opt/t/lib64"]
    staged = tmp_path / "opt/t"
    run("make", "install", *places, cwd=root)
    assert (staged / "lib64/libtrispawn.so").resolve().name == f"libtrispawn.so.{version}"
    assert ".TH" in (staged / "share/man/man1/trispawn.1").read_text()
    run("bash", "-n", staged / "share/bash-completion/completions/trispawn")
    assert "libdir=/opt/t/lib64\n" in (staged / "lib64/pkgconfig/trispawn.pc").read_text()

    (staged / "include/other.h").touch()
    run("make", "uninstall", *places, cwd=root)
    assert [path.name for path in staged.rglob("*") if not path.is_dir()] == ["other.h"]
    assert not list(staged.rglob("trispawn*"))


def test_a_missing_package_is_named_and_not_installed(root, tmp_path):
    places = [f"TOOLS={tmp_path}/tools", f"BUILD={tmp_path}/build"]
    result = subprocess.run(
        ["make", *places, f"{tmp_path}/build/have/test"], cwd=root, capture_output=True, text=True
    )
    assert result.returncode != 0
    assert "pytest" in result.stderr and "make deps" in result.stderr
    assert not (tmp_path / "tools").exists()
