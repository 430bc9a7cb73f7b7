from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from omicdag.model.comparison import Differences
from omicdag.output.comparison import comparison_summary, save_comparison
from tests.output.results import all_text, small_study

ROWS = [("7157", "<b>", 0.001, 0.75, -0.25), ("A", "B", 0.05, 0.0, np.nan)]


def differences(rows):
    table = pd.DataFrame(rows, columns=["source", "target", "q_value", "effect_ER+", "effect_ER-"])
    labels = {"7157": "TP53", "<b>": "<b>", "A": "A", "B": "B"}
    return Differences(table, {"ER+": 40, "ER-": 20}, labels, small_study().run | {"by": "er"})


def test_each_groups_slope_is_said_and_drawn_to_scale(tmp_path):
    summary = comparison_summary(differences(ROWS))
    assert summary.startswith("2 edges differ by er")
    assert "TP53 – <b>: slope 0.75 in ER+, -0.25 in ER-" in summary
    save_comparison(differences(ROWS), tmp_path)
    dots = ElementTree.parse(tmp_path / "differences.svg").findall("{*}rect[@x]")
    high, low, zero = (float(dot.get("x")) for dot in dots[:3])
    assert (high - zero) / (zero - low) == pytest.approx(3)
    assert b"TP53 \xe2\x80\x93 &lt;b&gt;" in all_text(tmp_path / "report.html")
    assert not any(b"PATIENT" in all_text(path) for path in tmp_path.iterdir())


def test_no_difference_is_a_result_too(tmp_path):
    save_comparison(differences([]), tmp_path)
    assert b"No edge differs by er" in all_text(tmp_path / "report.html")
    assert (tmp_path / "differences.tsv").read_text().count("\n") == 1
