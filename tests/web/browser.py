"""The page, as a user handles it."""

import base64
import contextlib
import functools
import http.server
import io
import os
import shutil
import threading
import time
from pathlib import Path

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

ROOT = Path(__file__).parents[2]
WEB = ROOT / "build/web"
PROGRAM = Path(os.environ.get("TRISPAWN", ROOT / "build/trispawn"))
UNFUSED = "--js-flags=--no-enable-fma3"  # as on an x86 processor without FMA


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve():
    handler = functools.partial(Files, directory=WEB)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def open_browser(*flags):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # Chromium's sandbox refuses root, as whom containers run. It opens only our own page.
    unsandboxed = ["--no-sandbox"] if os.geteuid() == 0 else []
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    for flag in ["--headless", "--disable-gpu", "--no-proxy-server", offline, *unsandboxed, *flags]:
        options.add_argument(flag)
    driver = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    driver.set_script_timeout(110)
    return driver


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


def pixels(file):
    return np.asarray(Image.open(file).convert("RGBA"))


class Page:
    def __init__(self, driver, address, folder):
        self.driver, self.address, self.downloads = driver, address, folder / "downloads"
        self.command(
            "Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads)
        )
        self.command(
            "Browser.grantPermissions",
            permissions=["clipboardReadWrite", "clipboardSanitizedWrite"],
        )
        self.resize(1280, 800)
        self.prefer_motion(False)
        self.visit(address)

    def command(self, name, **parameters):
        return self.driver.execute_cdp_cmd(name, parameters)

    def resize(self, width, height, density=1):
        metrics = {"deviceScaleFactor": density, "mobile": width < 600}
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height, **metrics)

    def prefer_motion(self, moving):
        """Without it, presets wait to be played, which leaves the processor to the test."""
        feature = {
            "name": "prefers-reduced-motion",
            "value": "no-preference" if moving else "reduce",
        }
        self.command("Emulation.setEmulatedMedia", features=[feature])

    def visit(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        return self

    def close(self):
        """Gives the errors in the console."""
        self.driver.get("about:blank")
        return [
            e["message"] for e in self.driver.get_log("browser") if "favicon" not in e["message"]
        ]

    def run(self, script, *arguments):
        """The body of an async function, which has `values`."""
        return self.driver.execute_script(
            f"return (async (...values) => {{ {script} }})(...arguments)", *arguments
        )

    def __getitem__(self, name):
        return self.driver.find_element("id", name)

    def text(self, name):
        return self[name].get_property("textContent")

    def ready(self):
        until(lambda: self.driver.find_elements("css selector", "#gallery button"))
        return self

    @property
    def recipe(self):
        return self["editor"].get_property("value")

    def pick(self, preset):
        before = self.recipe
        self[f"preset-{preset}"].click()
        until(lambda: self.recipe != before)

    def enter(self, option, value):
        field = self[f"option-{option}"]
        if not field.is_displayed():
            field.find_element("xpath", "ancestor::section//*[@class='more']").click()
        if field.tag_name == "select":
            field.find_element("xpath", f"option[.='{value}']").click()
        else:
            field.send_keys(Keys.CONTROL, "a", Keys.NULL, value, Keys.ENTER)

    def set(self, option, value):
        before = self.recipe
        self.enter(option, value)
        until(lambda: self.recipe != before)

    def write(self, recipe):
        self["recipe-tab"].click()
        self["editor"].send_keys(Keys.CONTROL, "a")
        self.command("Input.insertText", text=recipe)

    def drop(self, *paths):
        data = {"items": [], "files": [str(Path(one).resolve()) for one in paths]}
        for step in "dragEnter", "dragOver", "drop":
            self.command(
                "Input.dispatchDragEvent",
                type=step,
                x=200,
                y=200,
                data={**data, "dragOperationsMask": 1},
            )

    def save(self, kind):
        """Gives the file, in the working folder."""
        self[f"save-{kind}"].click()
        file = self.downloads / f"trispawn.{kind}"
        until(
            lambda: file.exists() and file.stat().st_size and len(list(file.parent.iterdir())) == 1
        )
        return file.rename(self.downloads.parent / file.name)

    def copy(self, button):
        self.run("await navigator.clipboard.writeText('')")
        self[button].click()
        return until(lambda: self.run("return navigator.clipboard.readText()"))

    def picture(self):
        address = self.run("return values[0].toDataURL()", self["picture"])
        return pixels(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    def shows(self, file):
        until(lambda: np.array_equal(self.picture(), pixels(file)))
