"""Runs the program that the TRISPAWN environment variable names, in a folder of each test's own."""

import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("TRISPAWN", Path(__file__).parents[2] / "build/trispawn")).resolve()


class Trispawn:
    program = PROGRAM

    def command(self, *args):
        return [str(self.program), *map(str, args)]

    def run(self, *args, **options):
        """Returns the CompletedProcess, whatever its status. Its output is bytes."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
        return subprocess.run(self.command(*args), check=False, **options)

    def __call__(self, *args, **options):
        """Must succeed. Returns stdout as bytes."""
        result = self.run(*args, **options)
        assert result.returncode == 0, result.stderr.decode(errors="replace")
        return result.stdout

    def refuses(self, *args, status=2, **options):
        """Must fail with one line on stderr, and leave no new file. Returns that line."""
        before = set(Path.cwd().rglob("*"))
        result = self.run(*args, **options)
        message = result.stderr.decode(errors="replace")
        assert result.returncode == status, message
        assert message.startswith("trispawn: ") and message.count("\n") == 1, message
        assert set(Path.cwd().rglob("*")) == before
        return message


@pytest.fixture
def trispawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Trispawn()


@pytest.fixture(scope="session")
def gpu():
    """Skips the test where there is no GPU, or fails it if TRISPAWN_REQUIRE_GPU is set."""
    if b"\ncuda:0" not in Trispawn()("devices"):
        if os.environ.get("TRISPAWN_REQUIRE_GPU"):
            pytest.fail("there is no GPU")
        pytest.skip("there is no GPU")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    """Runs the test once for each value of --device."""
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param
