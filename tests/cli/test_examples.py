"""Each block of docs/examples.md runs, and makes the picture that is shown under it."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "examples.md").read_text()
EXAMPLES = {
    DOCS / picture: block
    for block, picture in re.findall(r"```sh\n([^`]*)```\n\n!\[.*\]\((.*)\)", PAGE)
}


def test_every_block_has_its_picture():
    assert len(EXAMPLES) == PAGE.count("```") // 2 > 0


@pytest.mark.parametrize("shown", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_makes_its_picture(trispawn, shown):
    path = f"{trispawn.program.parent}:{os.environ['PATH']}"
    result = subprocess.run(
        ["sh", "-ec", EXAMPLES[shown]],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stderr) == (0, "")
    made, wanted = (np.asarray(Image.open(file), float) for file in (shown.name, shown))
    assert np.abs(made - wanted).mean() < 0.5  # versions of the JPEG coder may differ
