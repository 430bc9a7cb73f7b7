import numpy as np
import pytest

from omicdag.analysis.simulate.bif import read_bif
from omicdag.errors import InputError

BIF = """
network "garden" { property "a note"; }
// The child comes first, so sampling must sort the nodes.
variable wet { type discrete [ 2 ] { yes, no }; }
variable rain { type discrete [ 3 ] { <5, 5-12, 12+ }; property position = (1, 2); }
variable hose { type discrete [ 2 ] { on, off }; }
/* Each row names its parents' states. */
probability ( wet | rain, hose ) {
  (12+, off) 0.9, 0.1;
  (<5, off) 0.0, 1.0;
  default 0.6, 0.4;
}
probability ( rain ) { table 0.5, 0.3, 0.2; }
probability ( hose | rain ) { table 0.8, 0.5, 1e-1, 0.2, 0.5, 0.9; }
"""


def read(tmp_path, text=BIF):
    (tmp_path / "net.bif").write_text(text, encoding="utf-8")
    return read_bif(tmp_path / "net.bif")


def test_rows_defaults_and_flat_tables_are_read(tmp_path):
    network = read(tmp_path)
    assert network.states["rain"] == ["<5", "5-12", "12+"]
    assert sorted(network.arcs) == [("hose", "wet"), ("rain", "hose"), ("rain", "wet")]
    assert network.tables["wet"][..., 0].tolist() == [[0.6, 0.0], [0.6, 0.6], [0.6, 0.9]]
    assert network.tables["hose"].tolist() == [[0.8, 0.2], [0.5, 0.5], [0.1, 0.9]]


def test_samples_follow_the_joint_distribution(tmp_path):
    frame = read(tmp_path).sample(40_000, np.random.default_rng(0))
    shares = frame.value_counts(["rain", "hose", "wet"], normalize=True)
    assert shares["12+", "off", "yes"] == pytest.approx(0.2 * 0.9 * 0.9, abs=0.01)
    assert shares["<5", "on", "no"] == pytest.approx(0.5 * 0.8 * 0.4, abs=0.01)
    assert shares["5-12", "off", "yes"] == pytest.approx(0.3 * 0.5 * 0.6, abs=0.01)
    assert ("<5", "off", "yes") not in shares.index


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.9, 0.1", "0.9, 0.3", "probabilities of wet do not sum to one"),
        ("default 0.6, 0.4;", "", "probabilities of wet do not sum to one"),
        ("0.5, 0.3, 0.2", "1.5, -0.7, 0.2", "probabilities of rain"),
        ("(12+, off)", "(12+, broken)", "broken"),
        ("hose | rain", "hose | snow", "snow"),
        ("probability ( rain ) { table 0.5, 0.3, 0.2; }", "", "each with a probability table"),
        ("( rain ) { table", "( rain | wet ) { default", "cycle"),
        (BIF, "source\ttarget\n", "needs variables"),
    ],
    ids=["sum", "gap", "negative", "state", "parent", "table", "cycle", "other format"],
)
def test_a_faulty_network_is_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"not a discrete network in BIF.*{message}"):
        read(tmp_path, BIF.replace(old, new))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.bif"):
        read_bif(tmp_path / "absent.bif")
