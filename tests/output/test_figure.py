import subprocess
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from omicdag.errors import InputError
from omicdag.output.figure.drawing import draw
from omicdag.output.figure.excerpt import choose_excerpt
from omicdag.output.figure.figure import plot, svg, write_figure
from tests.output.results import (
    AWKWARD_NAMES,
    awkward_study,
    edge,
    hazard,
    in_tiers,
    large_study,
    make_result,
    small_study,
    with_findings,
)


def elements(result, tag, **options):
    return ElementTree.fromstring(svg(result, **options)).findall(f"{{*}}{tag}")


def texts(result, **options):
    return [element.text for element in elements(result, "text", **options)]


def chain(length):
    return [edge(f"G{n}", f"G{n + 1}") for n in range(length)]


def test_awkward_names_are_plain_text():
    assert set(AWKWARD_NAMES) <= set(texts(awkward_study()))
    drawn = plot(awkward_study()).axes[0].texts
    assert set(AWKWARD_NAMES) <= {text.get_text() for text in drawn}
    assert not any(text.get_parse_math() for text in drawn)


def test_colour_is_sign_width_is_support_and_arrowheads_are_earned():
    lines = elements(small_study(), "path")[:5]
    by_width = sorted(lines, key=lambda line: -float(line.get("stroke-width")))
    red, blue = "#d55e00", "#0072b2"
    # The last is a hazard ratio of 0.5: above zero, but a negative effect.
    assert [line.get("stroke") for line in by_width] == [red, blue, red, red, blue]
    in_legend = 1
    assert len(elements(small_study(), "polygon")) == 4 + in_legend
    keys = {"Outcome", "Direction unknown", "Higher value, longer survival", "Rise together"}
    assert keys <= set(texts(small_study()))


def test_effects_are_written_on_request():
    numbers = {"2.00", "−0.75", "HR 1.50", "HR 0.50"}
    assert numbers <= set(texts(small_study(), effects=True))
    assert not numbers & set(texts(small_study()))


def test_signals_and_factors_are_drawn_but_not_counted_as_edges():
    written = texts(with_findings(small_study()))
    assert {"ACTB or 1 more", "factor 1 (Hypoxia)", "Hidden factor"} <= set(written)
    assert "5 edges" in " ".join(written)


@pytest.mark.parametrize("seed", range(5))
def test_tables_have_colours_and_tiers_come_in_order(seed):
    names = [f"{table}:G{n}" for table in ("cna", "rna", "protein") for n in range(4)]
    rng = np.random.default_rng(seed)
    pairs = [(names[rng.integers(at)], names[at]) for at in range(1, len(names))]
    arrows = [edge(*pair) for pair in pairs[::2]]
    result = in_tiers(arrows + [edge(b, a, directed=False) for a, b in pairs[1::2]])
    drawing = draw(result)
    place = {box.name: box.centre for box in drawing.layout.boxes}
    tiers = np.reshape([place[name] for name in names], (3, 4))
    assert any((at.max(axis=1)[:-1] < at.min(axis=1)[1:]).all() for at in (tiers.real, tiers.imag))
    assert len({drawing.looks.nodes[name].fill for name in names}) == 3
    keys = [text for text in texts(result) if text.startswith("Tier")]
    assert keys == ["Tier 1: cna", "Tier 2: rna", "Tier 3: protein"]


@pytest.mark.parametrize(
    "result",
    [
        with_findings(small_study()),
        awkward_study(),
        large_study(70, 60),
        large_study(300, 900),
        make_result([edge("HUB", f"WWW-TARGET-{n}") for n in range(60)]),
        make_result(chain(30)),
        make_result([], isolated=["A"], why_empty="Too few samples were left. " * 8),
    ],
    ids=["small", "awkward", "scattered", "dense", "hub", "chain", "empty"],
)
def test_no_text_overlaps_or_is_clipped(result):
    figure = plot(result, effects=len(result.edges) < 20)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_large_network_shows_a_part_with_all_its_edges_and_says_so():
    result = large_study(300, 900)
    excerpt = choose_excerpt(result)
    among = result.edges[["source", "target"]].isin(excerpt.nodes).all(axis=1)
    assert excerpt.rows == among.to_numpy().nonzero()[0].tolist()
    assert excerpt.rows[0] == 0
    assert f"{among.sum()} of {len(result.edges)} edges" in " ".join(texts(result))


def test_a_large_network_with_an_outcome_shows_its_ancestors():
    parents = [hazard(f"G{n}", 2.0) for n in range(10, 110, 10)]
    excerpt = choose_excerpt(make_result([*chain(120), *parents], outcome="time"))
    ancestors = {f"G{n - steps}" for n in range(10, 110, 10) for steps in range(3)}
    assert set(excerpt.nodes) == {"time", *ancestors}


def test_an_outcome_with_few_ancestors_is_shown_with_their_surroundings():
    excerpt = choose_excerpt(make_result([*chain(120), hazard("G0", 2.0)], outcome="time"))
    assert set(excerpt.nodes) == {"time", *(f"G{n}" for n in range(19))}
    assert "and other well-supported edges" in excerpt.caption


def test_a_signal_without_an_edge_is_shown_beside_the_neighbours_of_its_carriers():
    edges = [*chain(120), edge("MYC", "MAX")]
    result = with_findings(make_result(edges, isolated=["MDM2", "ACTB", "TP53"], outcome="time"))
    assert {"time", "signal 2", "MYC", "MAX", "G0"} <= set(draw(result).excerpt.nodes)


def test_lines_without_arrows_flow_towards_the_outcome():
    lines = [edge(f"G{n}", f"G{n + 1}", directed=False) for n in range(120)]
    result = make_result([*lines, hazard("G60", 2.0)], outcome="time")
    place = {box.name: box.centre for box in draw(result).layout.boxes}
    outcome = place.pop("time")
    assert all(at.real < outcome.real for at in place.values()) or all(
        at.imag < outcome.imag for at in place.values()
    )


def test_a_neighbourhood_is_found_by_id_or_display_name():
    result = make_result(chain(9), labels={"G4": "TP53"})
    assert set(choose_excerpt(result, "TP53").nodes) == {"G3", "G4", "G5"}
    assert set(choose_excerpt(result, "G4", 2).nodes) == {"G2", "G3", "G4", "G5", "G6"}
    assert "ACTB has no reported edge." in texts(small_study(), around="ACTB")
    with pytest.raises(InputError, match="Did you mean 'TP53'"):
        svg(result, around="tp53")
    with pytest.raises(InputError, match="radius"):
        svg(result, around="TP53", radius=0)


@pytest.mark.parametrize(
    ("name", "mark"), [("a.svg", b"<text"), ("a.PDF", b"/FontFile2"), ("a.png", b"\x89PNG")]
)
def test_the_files_name_chooses_its_type(tmp_path, name, mark):
    before = matplotlib.rcParams["pdf.fonttype"]
    write_figure(awkward_study(), tmp_path / name)
    assert mark in (tmp_path / name).read_bytes()
    assert matplotlib.rcParams["pdf.fonttype"] == before


def test_another_type_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.svg, \.pdf or \.png"):
        write_figure(small_study(), tmp_path / "a.jpg")


def test_saving_needs_no_matplotlib_and_plotting_no_pyplot(tmp_path):
    script = f"""
import sys
from omicdag.output.figure import figure
from omicdag.output.store import storage
from results import small_study
storage.save(small_study(), {str(tmp_path)!r})
assert "matplotlib" not in sys.modules
figure.plot(small_study())
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, check=True)


def test_every_arrow_of_a_large_hub_ends_at_its_target():
    result = make_result([edge("HUB", f"T{n}") for n in range(40)])
    layout = draw(result).layout
    for route in layout.routes:
        nearest = min(layout.boxes, key=lambda box: abs(box.centre - route.tip))
        assert nearest.name == f"T{route.row}"
        assert abs(route.tip - route.curve[-1]) < 10
    assert layout.size.imag < 600
