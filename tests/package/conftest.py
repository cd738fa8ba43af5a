import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["TRISPAWN_BUILD"])


@pytest.fixture(scope="session")
def run():
    """Runs a command that must succeed, apart from the make that started the tests."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}

    def run(*command, cwd=None, **variables):
        result = subprocess.run(
            list(map(str, command)), cwd=cwd, env=inherited | variables, capture_output=True
        )
        assert result.returncode == 0, (result.stdout + result.stderr).decode()
        return result.stdout.decode()

    return run
