"""Runs programs under Wine, as run.sh has set it up, in a folder of each test's own."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest


class Program:
    def __init__(self, *words):
        self.words = words

    @contextmanager
    def start(self, *args, **options):
        with subprocess.Popen([*map(str, self.words + args)], **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *args, input=None, cwd=None, **environment):
        command = [*map(str, self.words + args)]
        env = os.environ | {name: str(one) for name, one in environment.items()}
        return subprocess.run(
            command, input=input, cwd=cwd, env=env, capture_output=True, timeout=600
        )

    def __call__(self, *args, **options):
        """Must succeed. Returns stdout as bytes."""
        result = self.run(*args, **options)
        assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")
        return result.stdout

    def refuses(self, *args, **options):
        """Must fail, and leave no new file. Returns the message."""
        before = set(Path.cwd().rglob("*"))
        result = self.run(*args, **options)
        assert result.returncode in (1, 2) and set(Path.cwd().rglob("*")) == before
        return result.stderr.decode()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run():
    return Program()


@pytest.fixture
def windows():
    return Program(os.environ["TRISPAWN"])


@pytest.fixture
def linux():
    return Program(os.environ["LINUX_TRISPAWN"])


@pytest.fixture
def python():
    return Program("wine", Path(os.environ["TOOLS"], "win-64/python.exe"))


@pytest.fixture
def unzipped():
    return Path(os.environ["WINDOWS_ZIP"])


@pytest.fixture
def built():
    return Path(os.environ["WINDOWS_BUILD"])
