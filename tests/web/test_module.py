"""The module gives the bits of every other platform, with either way of doing FMA."""

import base64
import ctypes
import gzip
import io

import numpy as np
import pytest
from browser import ROOT, WEB, pixels

BLANK = "site/NOTICES.txt"

# An Engine, as docs/web.md shows it.
ENGINE = """
    const { compileModule } = await import("./module.js");
    const { Engine } = await import("./engine.js");
    const module = await compileModule(), engine = new Engine(module);
    const save = async (text) => {
        const png = await engine.run("save", await engine.run("read", text), "png");
        return new Uint8Array(await png.arrayBuffer()).toBase64();
    };
"""


def saved(page, recipe):
    return pixels(io.BytesIO(base64.b64decode(page.run(ENGINE + "return save(values[0])", recipe))))


def test_the_pinned_hashes(open_page, way):
    printed = open_page(way, BLANK).run(
        """const lines = [], { default: start } = await import(values[0]);
           await start({ arguments: ["--print"], print: (line) => lines.push(line) });
           return lines""",
        f"/{way}/hashes.js",
    )
    assert printed == (ROOT / "tests/frozen/hashes.inc").read_text().splitlines()


def hard_terms():
    """Any bits; then sums just beside the middle between two floats, normal and subnormal."""
    random, count = np.random.default_rng(1), 1 << 13
    anything = random.integers(0, 1 << 32, (3, count), dtype=np.uint32).view(np.float32)
    anything[~np.isfinite(anything)] = 0
    step = random.integers(1, 200, count) * 2.0**-23
    sign = random.choice([-1, 1], count)

    def beside_the_middle(unit, least):
        c = random.integers(least, 1 << (24 if least else 23), count) * unit
        return [sign * (1 + step) * unit**0.5, (1 - step) * unit**0.5 / 2, c]

    subnormal = beside_the_middle(2.0**-148, 0)
    subnormal[1:] = subnormal[1] / 2, subnormal[2] / 2
    subnormal[2][::64] = 2.0**-126 - 2.0**-149  # which may round up to a normal float
    parts = [anything, beside_the_middle(2.0**-20, 1 << 23), subnormal]
    return np.hstack([np.array(part, np.float32) for part in parts])


def test_fma_rounds_once(open_page, way):
    a, b, c = terms = hard_terms()
    fmaf = ctypes.CDLL("libm.so.6").fmaf
    fmaf.restype, fmaf.argtypes = ctypes.c_float, [ctypes.c_float] * 3
    expected = np.array([fmaf(*row) for row in terms.T.tolist()], np.float32)
    with np.errstate(over="ignore"):
        twice = (a.astype(float) * b + c).astype(np.float32)
    assert all((wrong != 0).sum() > 1000 for wrong in np.split(twice != expected, 3)[1:])

    found = open_page(way, BLANK).run(
        """const runtime = await (await import(values[0])).default(), count = values[1].length / 3;
           const at = runtime._malloc(20 * count) / 4;
           runtime.HEAPU32.set(values[1], at);
           runtime._fma_of(4 * at, count);
           return [...runtime.HEAPU32.subarray(at + 3 * count, at + 5 * count)]""",
        f"/{way}/fma.js",
        terms.view(np.uint32).ravel().tolist(),
    )
    assert np.array_equal(found, np.tile(expected.view(np.uint32), 2))


def test_a_browser_gets_the_module_that_is_exact_in_it(open_page, trispawn, way):
    page = open_page(way, BLANK)
    assert page.run(ENGINE + "return module.way") == way
    for preset in "fire", "classic", "low-poly":
        trispawn("render", "--preset", preset, "--size", "333x200", "--time", 7.5, "-o", "own.png")
        found = saved(page, f"preset = {preset}\nsize = 333x200\ntime = 7.5")
        assert np.array_equal(found, pixels("own.png"))


def test_a_frame_of_4k(open_page, trispawn):
    trispawn("render", "--size", "3840x2160", "--background", "transparent", "-o", "own.png")
    found = saved(open_page(path=BLANK), "size = 3840x2160\nbackground = transparent")
    assert np.array_equal(found, pixels("own.png"))


@pytest.mark.parametrize("size", ["65536x65536", "32768x32768", "65536x21846"])
def test_a_size_that_wraps_round_in_32_bits_is_refused(open_page, size):
    script = ENGINE + "return save(values[0]).catch((error) => error.message)"
    assert "memory" in open_page(path=BLANK).run(script, f"size = {size}")


def test_the_download_is_small(way):
    files = [WEB / f"site/trispawn-{way}.{kind}" for kind in ("js", "wasm")]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 500_000
