"""The CUDA samples print what they promise."""

import math
import os
import re
import subprocess
from pathlib import Path

import pytest

HAVE_GPU = b"\ncuda:0" in subprocess.check_output([os.environ["TRISPAWN"], "devices"])
pytestmark = pytest.mark.skipif(
    not HAVE_GPU and not os.environ.get("TRISPAWN_REQUIRE_GPU"), reason="there is no GPU"
)


def output_of(sample):
    program = Path(os.environ["TRISPAWN_BUILD"], "samples", sample)
    return subprocess.check_output([program], text=True, timeout=120)


def test_the_chains_find_the_exact_moment():
    found, exact = map(float, re.findall(r"\d\.\d{4}", output_of("metropolis")))
    assert found == pytest.approx(exact, abs=0.01)


def test_kept_states_darken_the_colours():
    spawned, darkened = (
        bytes.fromhex("".join(re.findall("#(.{6})", line)))
        for line in output_of("pitched_states").splitlines()[1:]
    )
    assert len(spawned) == 18 and darkened != spawned
    assert all(dark <= light for dark, light in zip(darkened, spawned, strict=True))


def test_sums_of_scenes_make_a_bell():
    rows = [line.split() for line in output_of("thrust_bell").splitlines()]
    total = sum(int(row[1]) for row in rows)
    assert len(rows) == 16
    for middle, count, *_ in rows:
        low, high = (math.erf((float(middle) + step) / math.sqrt(2)) for step in (-0.25, 0.25))
        assert int(count) / total == pytest.approx((high - low) / 2, abs=0.005)
