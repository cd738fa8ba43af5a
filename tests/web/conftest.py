"""Serves build/web on the loopback, and drives headless Chromium. `make deps web-test` runs it."""

import subprocess

import pytest
from browser import PROGRAM, UNFUSED, Page, open_browser, serve


@pytest.fixture(scope="session")
def server():
    with serve() as address:
        yield address


@pytest.fixture(scope="session")
def browsers():
    """A browser whose relaxed madd fuses, if the processor's can, and one whose madd does not."""
    with open_browser() as fused, open_browser(UNFUSED) as exact:
        yield {"fused": fused, "exact": exact}


@pytest.fixture(params=["fused", "exact"])
def way(request):
    return request.param


@pytest.fixture
def open_page(server, browsers, tmp_path, monkeypatch):
    """Afterwards, no script may have failed, and nothing may have been refused as foreign."""
    monkeypatch.chdir(tmp_path)
    pages = []

    def opened(way="fused", path="site/"):
        pages.append(Page(browsers[way], f"{server}/{path}", tmp_path))
        return pages[-1]

    yield opened
    for page in pages:
        assert page.close() == []


@pytest.fixture
def page(open_page):
    return open_page().ready()


@pytest.fixture
def trispawn():
    return lambda *words: subprocess.run(
        [PROGRAM, *map(str, words)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout
