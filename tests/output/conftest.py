import shutil

import pytest

from tests.output.results import html_of


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def desktop(browser):
    """One tab serves most tests, since a new one costs more than a test does."""
    return browser.new_page()


@pytest.fixture
def open_report(browser, desktop, tmp_path):
    """Opens a result's page, and fails the test on any error or request that the page makes."""
    path, faults = tmp_path / "report.html", []

    def open_page(result, address="", **device):
        path.write_bytes(html_of(result))
        page = browser.new_page(**device) if device else desktop
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    assert not faults
