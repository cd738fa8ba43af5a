"""What a designer does on the page, held against the command."""

import base64
import os
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from browser import PROGRAM, ROOT, pixels, until
from PIL import Image
from selenium.webdriver.common.keys import Keys

MARKUP = "<img src=x onerror=alert(1)>'$(touch made)`"


def link_to(page, recipe):
    code = base64.urlsafe_b64encode(zlib.compress(recipe.encode())).decode().rstrip("=")
    return f"{page.address}#recipe={code}"


def redrawn(trispawn, file):
    trispawn("render", "--recipe", file, "-o", "again.png")
    return pixels("again.png")


def shell(command):
    subprocess.run(command, shell=True, check=True, env={"PATH": f"{PROGRAM.parent}:{os.defpath}"})


def pasted(page):
    """Runs the page's command in a shell, and gives it with its picture."""
    page["command-tab"].click()
    until(lambda: page.text("render"))
    command = page.copy("copy-render")
    shell(command)
    return command, pixels("picture.png")


def test_a_preset_is_changed_shown_and_saved(page, trispawn):
    page.pick("fire")
    page.set("size", "320x200")
    page["layers"].find_element("xpath", "button[.='embers']").click()
    page.set("count", "900")
    page.set("blend", "over")
    flags = "--preset fire --size 320x200 --layer embers --count 900 --blend over"
    trispawn("render", *flags.split(), "-o", "own.png")
    page.shows("own.png")
    assert np.array_equal(pixels(page.save("png")), pixels("own.png"))
    for file in "trispawn.png", page.save("ini"):
        assert np.array_equal(redrawn(trispawn, file), pixels("own.png"))
    command, picture = pasted(page)
    assert command == f"trispawn render {flags} -o picture.png"
    assert np.array_equal(picture, pixels("own.png"))


def test_every_preset_and_option_of_the_library_is_offered(page, trispawn):
    for preset in (ROOT / "assets/presets").glob("*.ini"):
        assert page[f"preset-{preset.stem}"]
    for line in trispawn("render", "--print-recipe", "--preset", "snow").splitlines():
        name, equals, _ = line.partition(" = ")
        assert not equals or name in ("layer", "time", "version") or page[f"option-{name}"]


def test_sliders_palettes_and_undo(page):
    page.pick("classic")
    before = page.recipe
    slider = page.driver.find_element("css selector", "[type=range][aria-label=count]")
    slider.send_keys(Keys.END)
    until(lambda: "count = 400\n" in page.recipe)
    slider.send_keys(Keys.ARROW_LEFT)
    until(lambda: "count = 396\n" in page.recipe)
    page.driver.find_element("css selector", "[title=mono]").click()
    until(lambda: "color = palette:#000000,#404040," in page.recipe)
    page["undo"].click()
    page["undo"].click()
    until(lambda: page.recipe == before)


def test_it_plays_and_scrubs(page, trispawn):
    page.set("size", "320x200")
    page.prefer_motion(True)
    page.pick("snow")
    seen = set()
    until(lambda: seen.add(page.picture().tobytes()) or len(seen) > 5)
    page["play"].click()
    page["scrubber"].send_keys(Keys.HOME, *[Keys.ARROW_RIGHT] * 7)
    trispawn("render", "--preset", "snow", "--size", "320x200", "--time", 7, "-o", "own.png")
    page.shows("own.png")
    assert np.array_equal(redrawn(trispawn, page.save("png")), pixels("own.png"))


def test_errors_show_beside_their_option(page):
    page.pick("classic")
    before = page.recipe
    page.enter("radius", "big")
    assert "radius is 'big'" in until(lambda: page["error-radius"].text)
    assert page.recipe == before
    page.set("radius", "1e9")  # which only drawing refuses
    until(lambda: "past the limit" in page["error-radius"].text)
    page.set("radius", "5")
    assert page.text("error-radius") == page.text("problem") == ""


def test_the_recipe_is_edited(page, trispawn):
    page.write("size = 200x100\ncuont = 7")
    assert "line 2" in until(lambda: page["editor-error"].text)
    page.write("size = 200x100\ncount = 7 ; a few\nwrap = yes\noutline = red\nangle = -9..9")
    Path("typed.ini").write_text(page.recipe)
    redrawn(trispawn, "typed.ini")
    page.shows("again.png")
    assert page["option-count"].get_property("value") == "7"
    assert "; a few" in page.recipe
    assert np.array_equal(pasted(page)[1], pixels("again.png"))


def test_endless_work_freezes_nothing(page, trispawn):
    page.write("size = 300x200\ncount = 1e12\nopacity = 0.000001\nblend = add")
    until(lambda: page["option-count"].get_property("value") == "1000000000000")
    page["save-png"].click()
    page["save-png"].click()
    until(lambda: page["toast"].text == "Not saved")
    assert page.text("problem") == ""
    page.pick("prism")
    trispawn("render", "--preset", "prism", "--size", "300x200", "-o", "own.png")
    page.shows("own.png")


def test_a_link_holds_the_recipe(page):
    page.pick("bokeh")
    page.set("seed", "18446744073709551615")
    recipe, link = page.recipe, page.copy("share")
    until(lambda: page.driver.current_url == link)
    assert page.visit(link).ready().recipe == recipe


def test_a_link_s_text_stays_text(page, trispawn):
    Path("given.ini").write_text(f'size = 90x60\nlayer = "{MARKUP}"\ncount = 9')
    page.visit(link_to(page, Path("given.ini").read_text())).ready()
    assert page.text("layers") == MARKUP
    assert np.array_equal(pasted(page)[1], redrawn(trispawn, "given.ini"))
    assert not Path("made").exists()
    page.visit(link_to(page, f'count = "{MARKUP}"')).ready()
    assert MARKUP in page.text("toast")
    assert len(page.driver.find_elements("tag name", "img")) == 1  # the icon


def test_a_link_that_is_too_large_or_cut_off_is_refused(page):
    for link, words in [
        (link_to(page, "count = 7" + " " * (1 << 24)), "limit of 1048576 bytes"),
        (link_to(page, "count = 7\n#" + os.urandom(60000).hex()), "limit of 65536 characters"),
        (link_to(page, "count = 7\nseed = 5")[:-6], "cut off"),
    ]:
        assert words in page.visit(link).ready().text("toast")
        assert "count = 7\n" not in page.recipe


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_file_of_the_command_opens_and_is_saved_again(page, trispawn, kind):
    trispawn(
        "render", "--preset", "confetti", "--size", "300x200", "--seed", 3, "-o", f"own.{kind}"
    )
    page.drop(f"own.{kind}")
    expected = redrawn(trispawn, f"own.{kind}")
    page.shows("again.png")
    assert np.array_equal(redrawn(trispawn, page.save(kind)), expected)


def test_a_recipe_is_given_the_pictures_that_it_names(page, trispawn):
    noise = np.random.default_rng(2).integers(0, 256, (40, 56, 4), dtype=np.uint8)
    Image.fromarray(noise).save("lutin ü.png")
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.open(ROOT / "assets/gallery/peaks.jpg").save("ground.jpg", exif=turned)
    flags = ["--shape", "box", "--fill", "image:lutin ü.png", "--background", "ground.jpg"]
    trispawn("render", *flags, "--size", "300x200", "-o", "own.png")
    page.drop("own.png")
    until(lambda: "ground.jpg is missing" in page.text("problem"))
    page.drop("ground.jpg", "lutin ü.png")
    page.shows("own.png")
    assert np.array_equal(redrawn(trispawn, page.save("png")), pixels("own.png"))


def choose(page, name, value):
    page[name].find_element("xpath", f"option[@value='{value}' or .='{value}']").click()


def test_a_photograph_is_fitted_in_view(open_page, trispawn, way):
    page = open_page(way).ready()
    Image.open(ROOT / "assets/gallery/fountain.jpg").resize((150, 100)).save("my photo.jpg")
    page.run("""window.seen = new Set();
        const { putImageData } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.putImageData = function (picture, ...rest) {
            if (picture.width === 150) seen.add(picture.data.reduce((a, b) => a + b));
            putImageData.call(this, picture, ...rest);
        }""")
    page.drop("my photo.jpg")
    trispawn("fit", "my photo.jpg", "-o", "own.png")
    page.shows("own.png")
    assert page.run("return seen.size") > 2
    assert np.array_equal(redrawn(trispawn, page.save("png")), pixels("own.png"))

    choose(page, "fit-count", "100")
    for style in "low-poly", "triangle+disc+box":
        choose(page, "fit-style", style)
        until(lambda style=style: style in page.text("fit-command"))
        shell(page.text("fit-command"))
        page.shows("fitted.png")


def test_fitted_shapes_move_and_are_shared(page, trispawn):
    Image.open(ROOT / "assets/gallery/peaks.jpg").resize((150, 100)).save("photo.png")
    trispawn("fit", "photo.png", "--count", 40, "-o", "own.png")
    page.drop("own.png")
    page.shows("own.png")
    for motion in "Assemble", "Swirl", "Still", "Shatter":
        before = page.recipe
        page[f"motion-{motion}"].click()
        until(lambda before=before: page.recipe != before)
        assert page.text("problem") == ""
    page["scrubber"].send_keys(Keys.END, *[Keys.PAGE_DOWN] * 4)
    page.save("ini")
    assert not np.array_equal(pasted(page)[1], pixels("own.png"))
    page.shows("picture.png")
    page.visit(page.copy("share")).ready().shows("picture.png")


def test_a_file_that_is_no_picture_loses_nothing(page):
    before = page.recipe
    Path("broken.jpg").write_bytes(b"\xff\xd8\xff")
    page.drop("broken.jpg")
    until(lambda: "broken.jpg is damaged" in page.text("toast"))
    assert page.recipe == before and page["play"].is_enabled() and not page["fit"].is_displayed()


def test_a_phone_needs_no_scrolling_sideways(page):
    page.resize(360, 740, 2)
    assert page.run("return document.documentElement.scrollWidth") == 360
    assert page["picture"].size["width"] == 360
