"""What pip installs works with nothing else of the source tree."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

import trispawn

ROOT = Path(__file__).parents[2]
SOURCES = ["LICENSE", "Makefile", "pyproject.toml", "docs/python.md"]
FOLDERS = ["assets", "include", "kernels", "mk", "python", "src"]


def pip(*words, **environment):
    command = [sys.executable, "-m", "pip", "--quiet", *map(str, words), "--no-deps", "--no-index"]
    subprocess.run(command, env=environment or None, check=True)


def check_installed(site):
    script = "import trispawn as t; print(t.__file__, t.__version__, t.render(seed=4).sum())"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env={"PYTHONPATH": str(site)}, cwd=site.parent, text=True
    )
    wanted = site / "trispawn/__init__.py", trispawn.__version__, trispawn.render(seed=4).sum()
    assert printed.split() == [str(one) for one in wanted]
    assert (site / "trispawn/py.typed").exists()
    check_command(site)


def check_command(site):
    def command(*words, **options):
        options |= {"env": {"PYTHONPATH": str(site)}, "cwd": site.parent, "capture_output": True}
        return subprocess.run([site / "bin/trispawn", *words], **options)

    table = command("spawn", "--seed", "4", "-o", "-", check=True).stdout
    command("draw", "-", "-o", "drawn.png", input=table, check=True)
    assert Image.open(site.parent / "drawn.png").tobytes() == trispawn.render(seed=4).tobytes()
    command("animate", "--preset=snow", "--size=64x48", "--frames=2", "-o", "two.webp", check=True)
    assert Image.open(site.parent / "two.webp").n_frames == 2
    refusal = command("render", "--count", "many")
    assert refusal.returncode == 2 and refusal.stderr.startswith(b"trispawn: ")


def check_notices(site, cuda):
    notices = " ".join((site / "trispawn/NOTICES").read_text().split())
    assert "based in part on the work of the Independent JPEG Group" in notices
    # The authors of stb, libdeflate, zlib, libpng, libjpeg-turbo, libwebp, giflib and Little CMS.
    authors = ["Sean Barrett", "Eric Biggers", "Mark Adler", "Glenn Randers-Pehrson"]
    authors += ["D. R. Commander", "Google Inc", "Eric S. Raymond", "Marti Maria"]
    authors += ["Robert Gamble", "GNU LESSER GENERAL PUBLIC LICENSE"]  # libcsv
    assert [one for one in authors if one not in notices] == []
    for holder in ("NVIDIA", "D. E. Shaw Research", "Mutsuo Saito"):
        assert (holder in notices) == cuda


def check_pictures(site):
    """With the decoders and the Little CMS of the wheel, and the system's libtiff."""
    linear = PngImagePlugin.PngInfo()
    linear.add(b"gAMA", (100000).to_bytes(4, "big"))
    Image.new("L", (8, 8), 55).save(site.parent / "a.png", pnginfo=linear)
    others = [f"a.{kind}" for kind in ("jpg", "webp", "gif", "tif")]
    for name in others:
        Image.new("L", (8, 8), 128).save(site.parent / name, lossless=True)
    script = """
import sys, trispawn
for name in sys.argv[1:]:
    print(trispawn.render(count=0, size=(8, 8), background=name)[0, 0, 0])
print(*{line.split()[-1] for line in open("/proc/self/maps") if "lcms" in line})
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "a.png", *others],
        env={"PYTHONPATH": str(site)},
        cwd=site.parent,
        text=True,
    )
    assert printed.split() == ["128"] * 5 + [str(site / "trispawn/libtrispawn-lcms2.so")]


def test_from_a_manylinux_wheel(tmp_path):
    # With this build's architectures, so that its objects serve.
    same = {
        name: one for name, one in os.environ.items() if not name.startswith(("TRISPAWN", "MAKE"))
    }
    pip("wheel", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT, **{"ARCH": ""} | same)
    (wheel,) = tmp_path.glob(f"trispawn-{trispawn.__version__}-py3-none-manylinux_2_*.whl")
    audit = subprocess.check_output([sys.executable, "-m", "auditwheel", "show", wheel], text=True)
    assert f'platform tag: "{wheel.stem.split("-")[-1]}"' in " ".join(audit.split())
    pip("install", "--target", tmp_path / "site", wheel)
    check_installed(tmp_path / "site")
    check_notices(tmp_path / "site", cuda=os.environ["TRISPAWN_CUDA"] == "1")
    check_pictures(tmp_path / "site")


def test_a_wheel_that_needs_other_libraries_is_not_manylinux(tmp_path):
    pip("wheel", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)  # of TRISPAWN_LIBRARY
    assert list(tmp_path.glob("trispawn-*-py3-none-linux_*.whl"))


def test_a_library_without_its_notices_makes_no_wheel(tmp_path, capfd):
    library = shutil.copy(os.environ["TRISPAWN_LIBRARY"], tmp_path)
    words = ["wheel", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT]
    with pytest.raises(subprocess.CalledProcessError):
        pip(*words, **os.environ | {"TRISPAWN_LIBRARY": library})
    assert f"the notices of {library} are not at" in capfd.readouterr().err


def test_from_a_git_url(tmp_path):
    repository = tmp_path / "repository"
    (repository / "docs").mkdir(parents=True)
    for name in SOURCES:
        shutil.copy(ROOT / name, repository / name)
    for name in FOLDERS:
        shutil.copytree(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Everything"]):
        subprocess.run([*git, *words], check=True)
    site, url = tmp_path / "site", f"git+{repository.as_uri()}"
    quick = {"PATH": os.environ["PATH"], "CUDA": "0", "CFLAGS": "-O0"}
    pip("install", "--no-build-isolation", "--target", site, url, **quick)
    check_installed(site)
    check_notices(site, cuda=False)
