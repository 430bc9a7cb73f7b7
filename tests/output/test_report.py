"""The report, driven as a reader would in headless Chromium."""

import shutil
from itertools import combinations

import numpy as np
import pytest

import omicdag as od
from omicdag.output.figure.excerpt import choose_excerpt
from omicdag.output.figure.layout import lay_out
from omicdag.output.report.report import report_html
from tests.output.results import (
    AWKWARD_NAMES,
    awkward_frame,
    awkward_study,
    edge,
    large_study,
    make_result,
    small_study,
)


def html_of(result):
    excerpt = choose_excerpt(result)
    return report_html(result, excerpt, lay_out(result, excerpt)).encode()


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
    page, path, faults = browser.new_page(), tmp_path / "report.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_page(result):
        path.write_bytes(html_of(result))
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def drawn_names(page):
    return set(page.locator("#drawing .node text").all_text_contents())


def column(page, number):
    return page.locator(f"#edge-table td:nth-child({number})").all_text_contents()


def search(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")


def plotted(page):
    script = "points => points.map(p => [p.cx.baseVal.value, -p.cy.baseVal.value])"
    return np.array(page.locator("#panel .point").evaluate_all(script)).T


def test_it_opens_on_the_answer_and_the_network(open_report):
    page = open_report(small_study())
    assert page.inner_text("h1") == "5 edges among 6 features"
    assert "About 8% of them are expected to be false; the limit was 10%" in page.inner_text(
        ".lede"
    )
    assert "MDM2 and GATA3 lead directly to the outcome" in page.inner_text(".lede")
    assert drawn_names(page) == {"TP53", "MDM2", "MYC", "ESR1", "GATA3", "time"}
    assert page.inner_text("body").count("not physical regulation") == 1


def test_search_shows_a_neighbourhood(open_report):
    page = open_report(small_study())
    search(page, "tp5")
    assert drawn_names(page) == {"TP53", "MDM2"}
    page.select_option("#steps", "2")
    assert drawn_names(page) == {"TP53", "MDM2", "MYC", "time"}
    search(page, "ACTB")
    assert page.inner_text("#caption") == "ACTB has no edge."
    page.click("#overview")
    assert len(drawn_names(page)) == 6


def test_the_threshold_thins_the_drawing_and_the_table(open_report):
    page = open_report(small_study())
    page.fill("#threshold", "0.8")
    assert page.locator("#drawing .edge").count() == 3
    assert column(page, 2) == ["TP53", "MYC", "MDM2"]
    assert page.inner_text("#passing") == "3 edges, about 6% expected false"


def test_the_table_sorts_and_filters(open_report):
    page = open_report(small_study())
    page.click("#edge-table th >> text=Source")
    assert column(page, 2) == ["ESR1", "GATA3", "MDM2", "MYC", "TP53"]
    page.fill("#filter", "mdm")
    assert column(page, 2) == ["MDM2", "MYC", "TP53"]
    page.select_option("#kind", "Negative")
    assert column(page, 2) == ["MYC"]


def test_an_edges_scatter_is_adjusted_for_the_other_parents_and_shuffled(open_report):
    result = small_study()
    page = open_report(result)
    page.locator("#drawing .edge", has_text="MYC → MDM2").locator("polygon").click()
    assert page.inner_text("#panel h2") == "MYC → MDM2"

    tp53, mdm2, myc = result.arrays["adjusted"][:3]
    expected = [v - np.polyval(np.polyfit(tp53, v, 1), tp53) for v in (myc, mdm2)]
    x, y = plotted(page)
    assert len(x) == 60
    assert np.corrcoef(x, y)[0, 1] == pytest.approx(np.corrcoef(*expected)[0, 1], abs=0.01)
    assert np.corrcoef(np.sort(x), np.sort(expected[0]))[0, 1] > 0.999
    assert abs(np.corrcoef(x, expected[0])[0, 1]) < 0.6


def test_an_edge_into_the_outcome_has_an_interval_and_no_points(open_report):
    page = open_report(small_study())
    page.locator("#outcome .choice", has_text="MDM2").click()
    assert "1.20 to 1.88" in page.inner_text("#panel")
    assert page.locator("#panel .intervals").count() == 1
    assert page.locator("#panel .point").count() == 0


def test_discrete_data_get_a_count_table(open_report):
    result = make_result([edge("A", "B", effect_type="cramers_v")], samples=6)
    result.run["data"]["kind"] = "discrete"
    result.arrays["adjusted"] = np.array([[0, 0, 0, 0, 1, 1], [0, 0, 0, 2, 2, 2]])
    result.arrays["levels"] = np.array([2, 3])
    result.arrays["level_names"] = np.array(["off", "on", "AA", "AG", "<b>"])
    page = open_report(result)
    page.click("#edge-table tbody tr")
    assert page.locator(".counts td").all_text_contents() == ["3", "1", "0", "2"]
    assert page.locator(".counts th").all_text_contents()[3:] == ["AA", "<b>", "off", "on"]


def test_without_resampling_or_data_nothing_is_made_up(open_report):
    unknown = {"support": np.nan, "direction_support": np.nan}
    result = make_result([edge("A", "B", **unknown)], expected_false_share=None)
    del result.arrays["adjusted"]
    page = open_report(result)
    page.click("#edge-table tbody tr")
    assert not page.is_visible("#threshold")
    assert "no plot" in page.inner_text("#panel")
    assert not {"NaN", "null", "undefined", "None"} & set(page.inner_text("body").split())


def test_an_empty_result_gives_the_reason_and_the_nearest_misses(open_report):
    page = open_report(make_result([], isolated=["A", "B"], why_empty="Only 9 samples."))
    assert page.inner_text(".lede") == "Only 9 samples."
    assert "A — B" in page.inner_text("#near-misses")


def test_awkward_names_stay_text(open_report):
    result, markup = awkward_study(), AWKWARD_NAMES[0]
    result.run["shareable_notes"] = [markup]
    result.run["hidden_factors"] = [
        {
            "name": "hidden 1",
            "variance_share": 0.125,
            "leading_features": [markup, '"q"'],
            "sheet_r2": {markup: 0.5},
        }
    ]
    page = open_report(result)
    assert drawn_names(page) == set(AWKWARD_NAMES)
    assert page.inner_text("ul.prose") == markup
    assert "12.5%" in page.inner_text("#factors")
    page.locator("#factors button").last.click()
    assert drawn_names(page) == {markup, '"q"'}
    page.click("#edge-table tbody tr")
    assert page.inner_text("#panel h2") == "</script><b> → =1+1"


@pytest.mark.parametrize("steps", ["1", "2"])
def test_a_dense_neighbourhood_has_no_overlapping_boxes(open_report, steps):
    page = open_report(large_study(120, 1500))
    search(page, "GENE60")
    page.select_option("#steps", steps)
    script = "boxes => boxes.map(box => box.getBoundingClientRect().toJSON())"
    boxes = page.locator("#drawing .node rect").evaluate_all(script)
    assert 15 < len(boxes) < 100
    for a, b in combinations(boxes, 2):
        beside = a["right"] < b["left"] or b["right"] < a["left"]
        assert beside or a["bottom"] < b["top"] or b["bottom"] < a["top"]


def test_a_learned_result_with_awkward_names_opens(open_report):
    page = open_report(od.learn(awkward_frame(), method="chow-liu").result)
    assert drawn_names(page) == set(AWKWARD_NAMES)
    page.click("#edge-table tbody tr")
    assert plotted(page).shape == (2, 120)


def test_a_whole_transcriptome_fits_in_15_megabytes():
    assert len(html_of(large_study(20_000, 35_000, samples=600))) < 15e6
