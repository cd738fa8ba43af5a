"""What pip installs works with nothing else of the source tree."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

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


def test_a_wheel_that_needs_other_libraries_is_not_manylinux(tmp_path):
    pip("wheel", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)  # of TRISPAWN_LIBRARY
    assert list(tmp_path.glob("trispawn-*-py3-none-linux_*.whl"))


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
