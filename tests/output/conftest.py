import shutil

import pytest

from tests.output.results import html_of

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a result's page, and fails the test on any error or request that the page makes."""
    path, pages, faults = tmp_path / "report.html", [], []

    def open_page(result, address="", phone=False):
        path.write_bytes(html_of(result))
        pages.append(page := browser.new_page(**PHONE if phone else {}))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
