"""The report, driven as a reader would in headless Chromium."""

from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.model.lookup import BEING_PERTURBED
from tests.output.results import (
    AWKWARD_NAMES,
    awkward_frame,
    awkward_study,
    edge,
    html_of,
    in_tiers,
    large_study,
    make_result,
    small_study,
    with_findings,
)

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
A4 = {"width": 688, "height": 1000}  # less its margins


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


def in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def test_it_opens_on_signals_prediction_programmes_and_then_edges(open_report):
    page = open_report(with_findings(small_study()))
    text = page.inner_text("body")
    places = [
        text.find(phrase)
        for phrase in (
            "Higher MDM2, shorter survival",
            "Higher ACTB, longer survival",
            "which of these carries it: ACTB, MYC",
            "Higher factor 1 (Hypoxia), shorter survival",
            "C-index of 0.70",
            "25.0%",
            "About 8% of them are expected to be false; the limit was 10%",
        )
    ]
    assert [-1, *places] == sorted({-1, *places})
    assert column(page, 4)[:2] == ["time", "time"]
    assert {"TP53", "time", "ACTB or 1 more", "factor 1 (Hypoxia)"} <= drawn_names(page)
    assert page.locator("#risk-curves .survival").count() == 2
    assert "Positive" not in text


def test_a_signal_opens_its_survival_curves_and_its_carriers(open_report):
    page = open_report(with_findings(small_study()))
    page.locator(".finding", has_text="Higher ACTB").click()
    script = "lines => lines.map(line => [...line.points].map(p => [p.x, p.y]))"
    low, high = np.array(page.locator("#panel .survival").evaluate_all(script))
    expected = np.array([[0, 1], [20, 0.75], [30, 0.5], [0, 1], [10, 0.5], [20, 0.25]])
    for axis, way in enumerate([1, -1]):
        drawn = np.concatenate([low, high])[:, axis]
        assert np.corrcoef(drawn, expected[:, axis])[0, 1] == pytest.approx(way)
    assert page.locator("#panel .row").all_text_contents() == ["ACTB50%", "MYC38%"]


def test_the_address_keeps_the_place(open_report):
    page = open_report(awkward_study())
    search(page, "A&B")
    page.fill("#threshold", "0.8")
    page.click("#panel .row")
    page.fill("#filter", "a&")
    page.reload()
    assert page.inner_text("#panel h2") == "</script><b> → A&B"
    assert (page.input_value("#threshold"), column(page, 4)) == ("0.8", ["A&B"])
    page.go_back()
    assert page.inner_text("#panel h2") == "A&B"
    page.go_back()
    assert (page.inner_text("#panel h2"), page.input_value("#threshold")) == ("Explore", "0.5")


def test_an_address_from_another_result_opens_the_start(open_report):
    address = "#node=X&source=X&target=Y&page=99&threshold=x&at=1_2&kind=no&sort=no&steps=7"
    page = open_report(small_study(), address)
    assert (len(drawn_names(page)), len(column(page, 2))) == (6, 5)


def test_a_large_network_is_a_map_that_can_be_moved_and_clicked(open_report):
    result = large_study(400, 700)
    page = open_report(result)
    lines = "paths => paths.map(path => path.getAttribute('d')).join('').split('L').length - 1"
    assert page.locator(".map path[fill=none]").evaluate_all(lines) == len(result.edges)

    page.hover("#drawing")
    for _ in range(3):
        page.mouse.wheel(0, -120)
    page.wait_for_url("**#at=4.09*")
    name = page.locator("#drawing .node").first.locator("text").last
    text, start = name.text_content(), name.bounding_box()
    middle = page.locator("#drawing").bounding_box()
    shift = middle["x"] + middle["width"] / 2 - start["x"]
    before = page.url
    page.mouse.move(start["x"] + 3, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(start["x"] + 3 + shift, start["y"] + 5, steps=3)
    page.mouse.up()
    page.wait_for_url(lambda url: url != before)
    page.reload()
    moved = page.locator("#drawing").get_by_text(text, exact=True).last
    assert moved.bounding_box()["x"] == pytest.approx(start["x"] + shift, abs=70)
    moved.click()
    assert page.inner_text("#panel h2") == text


def test_all_of_a_hubs_neighbours_are_drawn_and_listed(open_report):
    page = open_report(make_result([edge("HUB", f"T{n}") for n in range(90)]), "#node=HUB")
    assert len(drawn_names(page)) == 91
    assert page.locator("#panel .row", has_text="Slope").count() == 90
    arrowhead = page.locator(".map path[opacity]").get_attribute("d").split()[1]
    x, y = map(float, arrowhead.split(","))
    page.locator("#drawing .node").evaluate_all("names => names.forEach(name => name.remove())")
    page.click("#drawing", position={"x": x, "y": y})
    assert page.inner_text("#panel h2").startswith("HUB → T")


def test_the_chosen_edges_and_their_picture_can_be_downloaded(open_report):
    edges = [edge("=A", 'b"\t', support=0.804971), edge("=A", "C", support=0.6)]
    page = open_report(make_result(edges), "#threshold=0.8")
    assert column(page, 5) == ["0.80"]
    kept = pd.read_csv(downloaded(page, "#save-edges"), sep="\t")
    assert list(kept) == list(edges[0])
    assert kept.iloc[:, :4].to_numpy().tolist() == [["'=A", 'b"\t', True, 0.804971]]
    picture = ElementTree.parse(downloaded(page, "#save-picture"))
    texts = [text.text for text in picture.findall(".//{*}text")]
    assert {"=A", "Rise together", "Support is at least 0.80."} <= set(texts)
    assert len(picture.findall(".//{*}g[@class='edge']")) == 1


def test_print_has_every_row_and_column_the_evidence_and_the_filter(open_report):
    result = large_study(40, 60)
    page = open_report(result, "#threshold=0.6", viewport=A4)
    page.click("#edge-table tbody tr")
    page.emulate_media(media="print")
    page.wait_for_selector("#edge-table tbody tr:nth-child(16)")
    assert len(column(page, 1)) == (result.edges["support"] >= 0.6).sum()
    assert page.locator("#edge-table").bounding_box()["width"] <= A4["width"]
    assert page.is_visible("#panel .scatter")
    assert "support of at least 0.60" in page.inner_text("#listing")


def test_on_a_phone_the_evidence_comes_into_view(open_report):
    page = open_report(with_findings(small_study()), **PHONE)
    page.locator("#drawing .edge", has_text="MYC → MDM2").locator("polygon").tap()
    assert in_view(page, "#panel .scatter")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_near_misses_are_counted_and_open_their_evidence(open_report):
    result = make_result([edge("A", "B")], isolated=[f"G{n}" for n in range(25)])
    pairs = {"source": "A", "target": [f"G{n}" for n in range(25)], "support": 0.4971}
    page = open_report(replace(result, near_misses=pd.DataFrame(pairs).assign(reason="too weak")))
    page.click("#misses >> text=Next")
    assert "11–20 of 25 pairs" in page.inner_text("#misses .pager")
    page.click("#near-misses tbody tr")
    assert page.inner_text("#panel h2") == "A — G10"
    assert "0.497" in page.inner_text("#panel dl")
    assert plotted(page).shape == (2, 60)


def test_search_opens_only_the_name_typed_and_counts_the_rest(open_report):
    page = open_report(in_tiers([edge("cna:CD8", f"rna:CD4{n}") for n in range(11)]))
    search(page, "CD4")
    assert page.inner_text("#panel h2") == "Explore"
    assert "No feature is named CD4" in page.inner_text("#matches")
    assert "And 3 more" in page.inner_text("#matches")
    search(page, "cd41")
    assert page.inner_text("#panel h2") == "rna:CD41"


def test_the_keyboard_keeps_its_place_and_a_refused_clipboard_is_no_error(open_report):
    page = open_report(small_study())
    page.locator("#edge-table tbody tr").nth(2).press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#panel h2") == "MYC → MDM2"
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(Error('no')) }")
    page.click("#copy")
    assert page.inner_text("#copy").startswith("Selected")


def test_a_feedback_loop_has_both_arrows_and_plots_the_past(open_report):
    result = make_result([edge("A", "B"), edge("B", "A")], isolated=["A[t-1]", "B[t-1]"])
    page = open_report(replace(result, edges=result.edges.assign(lag=1.0)), "#node=A")
    assert page.locator("#drawing .edge").count() == 2
    page.click("#edge-table tbody tr")
    expected = np.corrcoef(result.arrays["adjusted"][[2, 1]])[0, 1]
    assert np.corrcoef(plotted(page))[0, 1] == pytest.approx(expected, abs=0.01)


def test_the_effect_of_a_perturbation_is_not_worded_as_that_of_a_level(open_report):
    result = make_result([edge("KO", "B", note=BEING_PERTURBED)], samples=6)
    result.arrays["adjusted"][0] = [2.2, *[-0.4] * 5]
    result.arrays["feature_role"] = np.array(["perturbation", "feature"])
    page = open_report(result, "#source=KO&target=B")
    assert "Perturbing KO raises B" in page.inner_text("#panel")
    assert "perturbed" in page.text_content("#panel .strips")
    assert "Rise together" not in page.inner_text("body")


def test_a_mixed_pair_gets_strips_of_the_samples_that_have_both(open_report):
    result = make_result([edge("mut:A", "rna:B")], samples=6)
    result.arrays.update(
        adjusted=np.array([[0, 0, 1, 1, 1, 1], [1, 2, 4, 5, 6, 0.0]]),
        levels=np.array([2, 0]),
        level_names=np.array(["wild", "mutant"]),
        feature_table=np.array(["mut", "rna"]),
        partial_tables=np.array(["rna"]),
        sample_measured=np.array([[True] * 5 + [False]]),
    )
    page = open_report(result)
    page.click("#edge-table tbody tr")
    x, y = plotted(page)
    assert np.corrcoef(np.sort(y), [1, 2, 4, 5, 6])[0, 1] > 0.999
    assert np.sort(x[np.argsort(y)[:2]]).tolist() == np.sort(x)[:2].tolist()
    assert "With mut:A mutant, higher rna:B" in page.inner_text("#panel")


def test_search_shows_a_neighbourhood(open_report):
    page = open_report(small_study())
    search(page, "tp53")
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
    assert column(page, 2) == ["MDM2", "TP53", "MYC"]
    assert page.locator("button.finding").count() == 1
    assert page.inner_text("#passing") == "3 edges, about 6% expected false"


def test_the_table_sorts_and_filters(open_report):
    page = open_report(small_study())
    page.click("#edge-table th >> text=Source")
    assert column(page, 2) == ["ESR1", "GATA3", "MDM2", "MYC", "TP53"]
    page.fill("#filter", "mdm")
    assert column(page, 2) == ["MDM2", "MYC", "TP53"]
    page.select_option("#kind", "One rises, one falls")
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
    page.locator(".finding", has_text="MDM2").click()
    assert "1.20 to 1.88" in page.inner_text("#panel")
    assert page.locator("#panel .estimate").count() == 1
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
    assert "The counts pool all samples" in page.inner_text("#panel")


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
    page = open_report(large_study(120, 1500 if steps == "1" else 330))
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
