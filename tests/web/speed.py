"""`make web-bench`: the module's time beside the native library's, and the page's frame rate.

Times are one thread's CPU time for a frame of 960x540. The module's includes making it RGBA.
A fit is of 500 shapes, at the default effort.
"""

import base64
import ctypes
import gzip
import itertools
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from ctypes import byref, c_double, c_size_t, c_void_p
from functools import partial
from struct import calcsize, pack

from browser import PROGRAM, ROOT, UNFUSED, WEB, Page, open_browser, serve

WIDTH, HEIGHT, FRAMES = 960, 540, 6
PIXELS = ctypes.create_string_buffer(3 * WIDTH * HEIGHT)
AVX2, WIDEST = 2, 0
COLUMNS = ["fused", "exact", "AVX2", "widest"]
PRESETS = {file.stem: file.read_text() for file in sorted((ROOT / "assets/presets").glob("*.ini"))}
NAMES = sys.argv[1:] or list(PRESETS)

PHOTO = ROOT / "assets/examples/scene.jpg"
FITS = {"fit triangle": [], "fit low-poly": ["--low-poly"]}

DECODE = """
    const { decodePicture } = await import("./decode.js");
    window.photo = await decodePicture(new File([Uint8Array.fromBase64(values[0])], "photo"));
"""
FIT = (
    'library.fit(photo, { style: values[0].replace("fit ", ""), count: 500, effort: 5 }, () => {})'
)
START = """
    const { Library } = await import("./library.js");
    window.library = await Library.start(await (await import("./module.js")).compileModule());
"""
DRAW = """
    library.createRecipe().read(values[0]).use((recipe) => {
        for (let k = 0; k < values[1]; k++)
            library.run("web_draw", recipe.set("time", String(10 * k)).address, library.results);
    });
"""


def recipe_of(name):
    return f"preset = {name}\nsize = {WIDTH}x{HEIGHT}"


def timed(clock, work):
    start = clock()
    work()
    return 1000 * (clock() - start)


def least(measures):
    """They take turns, so that a busy machine slows all alike."""
    rounds = [[measure() for measure in measures] for _ in range(5)]
    return [min(times) for times in zip(*rounds, strict=True)]


def native_draw(name, simd):
    library, context, recipe = ctypes.CDLL(os.environ["TRISPAWN_LIBRARY"]), c_void_p(), c_void_p()
    text = recipe_of(name).encode()
    desc = pack("N4i", calcsize("N4i"), 1, -1, 1, simd)
    frame = pack(
        "NP6I3N", calcsize("NP6I3N"), ctypes.addressof(PIXELS), 0, WIDTH, HEIGHT, 3, 0, 1, 0, 0, 0
    )
    assert library.trispawn_context_create(desc, byref(context)) == 0
    assert library.trispawn_recipe_create(context, byref(recipe)) == 0
    assert library.trispawn_recipe_read(context, recipe, text, c_size_t(len(text))) == 0

    def work():
        for k in range(FRAMES):
            assert library.trispawn_render_recipe(context, recipe, c_double(10 * k), frame) == 0

    return lambda: timed(time.thread_time, work) / FRAMES


def native_fit(style):
    def clock():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        command = [PROGRAM, "fit", PHOTO, *FITS[style], "--threads", "1", "-o", f"{folder}/a.csv"]
        return timed(clock, lambda: subprocess.run(command, check=True))


class Module:
    """The library in a page's own thread, whose CPU time Chromium reports."""

    def __init__(self, page):
        self.page = page
        page.visit(page.address + "NOTICES.txt").run(START)
        page.command("Performance.enable")
        page.run(DECODE, base64.b64encode(PHOTO.read_bytes()).decode())
        for name in NAMES:  # so that the browser optimises its code
            page.run(DRAW, recipe_of(name), FRAMES)
        self.overhead = 0  # of running a script
        [self.overhead] = least([lambda: self.time(DRAW, "count = 1", 0)])

    def clock(self):
        metrics = self.page.command("Performance.getMetrics")["metrics"]
        return next(one["value"] for one in metrics if one["name"] == "ThreadTime")

    def time(self, *script):
        return timed(self.clock, lambda: self.page.run(*script)) - self.overhead

    def draw(self, name):
        return lambda: self.time(DRAW, recipe_of(name), FRAMES) / FRAMES


def print_times(pages):
    modules = [Module(page) for page in pages]
    print(f"{'ms':14}", *(f"{column:>7}" for column in COLUMNS))
    rows = []
    for name in NAMES:
        natives = [native_draw(name, simd) for simd in (AVX2, WIDEST)]
        rows.append(least([module.draw(name) for module in modules] + natives))
        print(f"{name:14}", *(f"{one:7.2f}" for one in rows[-1]))
    for way, native in itertools.product((0, 1), (2, 3)):
        ratios = [row[way] / row[native] for row in rows]
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}, median {statistics.median(ratios):.1f}"
        print(f"{COLUMNS[way]} / {COLUMNS[native]}: {spread}")
    for style in FITS:
        fits = [partial(module.time, FIT, style) for module in modules]
        fused, exact, native = least([*fits, partial(native_fit, style)])
        print(f"{style:14} {fused:7.0f} {exact:7.0f} {native:15.0f}")


def frame_rates(page):
    page.resize(1600, 900)
    page.prefer_motion(True)
    page.visit(page.address).ready()
    rates = {}
    for name in NAMES:
        if re.search("^loop = ", PRESETS[name], re.MULTILINE):
            page[f"preset-{name}"].click()
            time.sleep(3)
            assert page.picture().shape[:2] == (HEIGHT, WIDTH)
            time.sleep(1.5)
            rates[name] = page.text("status").split()[-2]
    return rates


def main():
    for way in COLUMNS[:2]:
        files = [WEB / f"site/trispawn-{way}.{kind}" for kind in ("wasm", "js")]
        sizes = [len(gzip.compress(file.read_bytes())) // 1000 for file in files]
        print(f"{way}: {sizes[0]} KB of WebAssembly and {sizes[1]} KB of JavaScript, gzipped")
    with serve() as server, open_browser() as fused, open_browser(UNFUSED) as exact:
        pages = [Page(browser, f"{server}/site/", WEB) for browser in (fused, exact)]
        print_times(pages)
        for way, page in zip(COLUMNS, pages, strict=False):
            print(f"frames a second, {way}: {frame_rates(page)}")
            page.close()


if __name__ == "__main__":
    main()
