"""Queries, targets, samples, power and exports, as users call them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import laplace, linregress, norm

import omicdag as od
from omicdag.analysis.simulate.bif import read_bif
from omicdag.analysis.use.shrinkage import drawn_shares, posterior_sizes, weakening
from omicdag.families.conditionals import catalogue

ARCS = [("a", "b"), ("a", "c"), ("b", "c")]


def learned(data, **options):
    return od.learn(data, threads=1, samples_in="rows", **options)


@pytest.fixture(scope="module")
def frame():
    noise = np.random.default_rng(0).normal(size=(3, 300))
    a = 3 * noise[0] - 10
    b = 0.5 * a + noise[1]
    return pd.DataFrame({"a": a, "b": b, "c": 100 + 20 * b - 6 * a + 10 * noise[2]})


@pytest.fixture(scope="module")
def network(frame):
    return learned(frame, dag=ARCS)


@pytest.fixture(scope="module")
def discrete():
    rng = np.random.default_rng(1)
    a = rng.integers(3, size=400)
    b = (a + (rng.random(400) < 0.3)) % 3
    table = {"a gene": np.array(["<5", "5-12", "12+"])[a], "b": np.array(["x", "y", "z"])[b]}
    return pd.DataFrame(table | {"table": np.where(rng.random(400) < 0.2 + 0.3 * b, "yes", "no")})


def test_seeing_and_setting_differ_by_the_common_cause(frame, network):
    line = linregress(frame["b"], frame["c"])
    seen = network.query("c", given={"b": -3})["c"]
    assert seen["mean"] == pytest.approx(line.intercept - 3 * line.slope, rel=1e-3)
    beta = np.linalg.lstsq(frame[["a", "b"]].assign(one=1), frame["c"])[0]
    answer = network.query(["a", "c"], do={"b": -3})
    assert answer["c"]["mean"] == pytest.approx(beta @ [frame["a"].mean(), -3, 1])
    assert answer["a"] == pytest.approx({"mean": frame["a"].mean(), "sd": frame["a"].std()})
    assert "No path leads from what is set to a" in str(answer)


def test_a_target_has_the_total_effect_in_sds(frame, network):
    table = network.targets("c").set_index("node")
    assert table.loc["a", "effect"] == pytest.approx(-frame["a"].corr(frame["c"]), abs=0.01)
    standard = (frame - frame.mean()) / frame.std()
    beta, squares = np.linalg.lstsq(standard[["a", "b"]], standard["c"])[:2]
    error = np.sqrt(squares[0] / 297 / 299 / (1 - frame["a"].corr(frame["b"]) ** 2))
    limits = -beta[1] + 1.96 * error * np.array([-1, 1])
    assert table.loc["b", ["low", "high"]].tolist() == pytest.approx(limits, abs=0.01)
    assert table.index.tolist() == ["b", "a"]
    assert set(table["evidence"]) == {"assumption"}
    assert network.targets("a").empty


def test_logged_amounts_are_asked_and_answered_as_amounts():
    logs = 10 + 1.5 * od.simulate(8, 200, edges=0).data
    logs["G2"] = logs["G2"] / 2 + logs["G1"] / 2
    network = learned(2**logs, dag=[("G1", "G2")])
    line = linregress(logs["G1"], logs["G2"])
    variance = np.square(logs["G2"] - line.intercept - line.slope * logs["G1"]).sum() / 198
    mean = 2 ** (line.intercept + 12 * line.slope) * np.exp(variance * np.log(2) ** 2 / 2)
    sd = mean * np.sqrt(np.expm1(variance * np.log(2) ** 2))
    assert network.query("G2", given={"G1": 4096})["G2"] == pytest.approx({"mean": mean, "sd": sd})
    assert np.log2(network.sample(4000)).mean().tolist() == pytest.approx(logs.mean(), abs=0.1)


def test_samples_are_like_the_study_and_follow_the_seed(frame, network):
    drawn = network.sample(20_000)
    assert drawn.mean().to_numpy() == pytest.approx(frame.mean(), rel=0.02)
    assert drawn.cov().to_numpy() == pytest.approx(frame.cov().to_numpy(), rel=0.05)
    assert network.sample(5).equals(network.sample(5))
    assert not network.sample(5).equals(network.sample(5, seed=1))


def test_hidden_factors_inform_what_is_seen_but_do_not_follow_what_is_set():
    rng = np.random.default_rng(2)
    data = pd.DataFrame(
        rng.normal(size=(200, 100)) + np.outer(rng.normal(size=200), rng.uniform(-1, 1, 100))
    )
    data = data.add_prefix("g")
    a, b = data.std().nlargest(2).index
    network, value = learned(data, dag=[], hidden=1), data[a].mean() + 3
    line = linregress(data[a], data[b])
    seen = network.query(b, given={a: value})[b]["mean"]
    assert seen == pytest.approx(line.intercept + line.slope * value, abs=0.4)
    assert network.query(b, do={a: value})[b]["mean"] == pytest.approx(data[b].mean())
    assert network.sample(3000)[[a, b]].corr().iloc[0, 1] == pytest.approx(line.rvalue, abs=0.1)


@pytest.mark.parametrize("kind", ["survival", "binary", "continuous"])
def test_an_outcome_has_the_effects_of_its_edges(kind):
    study = od.simulate(5, 400, edges=0, outcome=kind, outcome_parents=1, outcome_effect=0.8)
    (parent, name), outcome = study.truth.iloc[0], od.Survival("time", "event")
    outcome = outcome if kind == "survival" else name
    network = learned(study.data, samples=study.sheet, outcome=outcome, dag=study.truth)
    effect, row = network.edges["effect"].iloc[0], network.targets(name).iloc[0]
    assert row["node"] == parent
    assert -row["effect"] == pytest.approx(
        effect if kind == "continuous" else np.log(effect), abs=0.01
    )
    drawn = network.sample(5000)
    assert drawn[study.sheet.columns].mean().to_numpy() == pytest.approx(
        study.sheet.mean(), abs=0.06
    )
    low, high = (network.query(name, do={parent: x})[name] for x in (-1, 0))
    if kind == "binary":
        assert low["1"] == pytest.approx(expit(np.log(high["1"] / high["0"] / effect)))
    elif kind == "survival":
        assert low["median"] / high["median"] == pytest.approx(effect, rel=0.1)


def test_levels_are_asked_for_and_drawn_by_name(discrete):
    network = learned(discrete, dag=[("a gene", "b"), ("b", "table")])
    shares = discrete["b"][discrete["a gene"] == "12+"].value_counts(normalize=True).to_dict()
    assert network.query("b", given={"a gene": "12+"})["b"] == pytest.approx(shares | {"y": 0})
    assert set(network.sample(200)["a gene"]) == {"<5", "5-12", "12+"}
    best = network.targets("table").iloc[0]
    moved = network.query("table", do={"b": best["change"].removeprefix("set to ")})["table"]["yes"]
    assert best["effect"] == pytest.approx(moved - discrete["table"].eq("yes").mean(), abs=0.01)
    with pytest.raises(od.InputError, match="Choose one, as in b=z"):
        network.targets("b")
    with pytest.raises(od.InputError, match=r"no level 'w'\. It has x, y, z"):
        network.query("table", given={"b": "w"})
    with pytest.raises(od.InputError, match="impossible"):
        network.query("table", given={"a gene": "12+", "b": "y"})


def test_bif_holds_the_frequencies_under_plain_names(discrete, network, tmp_path):
    learned(discrete, dag=[("a gene", "b"), ("b", "table")]).save_bif(tmp_path / "net.bif")
    written = read_bif(tmp_path / "net.bif")
    assert written.arcs == [("a_gene", "b"), ("b", "xtable")]
    expected = pd.crosstab(discrete["b"], discrete["table"], normalize="index")
    assert written.tables["xtable"] == pytest.approx(expected.to_numpy())
    with pytest.raises(od.InputError, match="only discrete"):
        network.save_bif(tmp_path / "net.bif")


def test_coefficients_are_in_the_units_of_the_input(frame, network):
    line, table = linregress(frame["a"], frame["b"]), network.coefficients
    own = table[table["node"] == "b"].set_index("term")["coefficient"]
    assert own[["(intercept)", "a"]].tolist() == pytest.approx([line.intercept, line.slope])


def test_a_result_without_data_gives_the_same_answers(network, tmp_path):
    network.save(tmp_path, data=False)
    loaded = od.load(tmp_path)
    assert loaded.query("c", do={"a": 0}) == network.query("c", do={"a": 0})
    assert loaded.targets("c").equals(network.targets("c"))
    assert loaded.sample(3).equals(network.sample(3))


@pytest.mark.parametrize(
    ("asking", "message"),
    [
        ({"nodes": "d"}, "no feature 'd'"),
        ({"nodes": []}, "at least one"),
        ({"nodes": "c", "given": {"a": "high"}}, "takes a number"),
        ({"nodes": "c", "given": {"a": np.nan}}, "takes a number"),
        ({"nodes": "c", "given": ["a"]}, "takes a mapping"),
        ({"nodes": "c", "given": {"a": 1}, "do": {"a": 1}}, "both"),
    ],
)
def test_a_faulty_query_is_refused(network, asking, message):
    with pytest.raises(od.InputError, match=message):
        network.query(**asking)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dag": [("a", "b"), ("b", "a")]}, "has a cycle"),
        ({"dag": [("a", "bb")]}, "'bb', which is not in the data"),
        ({"dag": ARCS, "method": "exact"}, "has no use"),
    ],
)
def test_a_faulty_graph_is_refused(frame, options, message):
    with pytest.raises(od.InputError, match=message):
        learned(frame, **options)


def test_a_family_can_be_added_from_outside(frame, tmp_path):
    before = [*catalogue.FAMILIES]

    @od.register_family
    @dataclass(frozen=True)
    class Laplace(od.Conditional):
        name = "laplace"
        centre: np.ndarray

        @classmethod
        def takes(cls, cases, graph):
            return np.diff(graph.first) == 0

        @classmethod
        def fit(cls, cases, graph, nodes):
            return cls(np.median(cases.values[nodes], axis=1))

        def draw(self, at, parents, noise):
            return laplace.ppf(noise, self.centre[at])

        def log_chance(self, at, parents, value):
            return laplace.logpdf(value, self.centre[at])

    try:
        learned(frame, dag=ARCS).save(tmp_path)
        answer = od.load(tmp_path).query("a")["a"]
    finally:
        catalogue.FAMILIES[:] = before
    assert answer == pytest.approx({"mean": frame["a"].median(), "sd": np.sqrt(2)}, abs=0.02)
    with pytest.raises(od.InputError, match="family 'laplace'"):
        od.load(tmp_path).query("a")


def test_a_result_of_format_1_is_refitted_where_its_data_allow():
    network = od.load(Path(__file__).parent.parent / "output" / "format_1")
    edge = network.edges[network.edges["directed"]].iloc[0]
    assert edge["source"] in set(network.targets(edge["target"])["node"])
    with pytest.raises(od.InputError, match="units are lost"):
        network.query(edge["target"])


def test_selected_effects_are_shrunk_towards_their_true_size():
    rng = np.random.default_rng(3)
    true = rng.uniform(1, 7, 4000)
    z = true + rng.normal(size=4000)
    true, z = true[z > 4], z[z > 4]
    tests = round(0.1 * len(z) / 6.334e-5)  # So many that a rate of 0.1 cuts at z = 4.
    shares = drawn_shares(*posterior_sizes(2 * norm.sf(z), tests, 0.1), rng)
    assert z.mean() - true.mean() > 0.3
    assert (shares * z).mean() == pytest.approx(true.mean(), abs=0.25)


def test_a_weakened_parent_keeps_its_spread_and_a_share_of_its_effect():
    rng = np.random.default_rng(4)
    parents = [rng.normal(5, 2, 20_000), rng.integers(2, size=20_000)]
    for before, after in zip(
        parents, weakening({0: {0: 0.6, 1: 0.6}}, rng)(0, parents), strict=True
    ):
        assert after.std() == pytest.approx(before.std(), rel=0.02)
        assert linregress(before, after).slope == pytest.approx(0.6, abs=0.02)


def test_power_grows_with_the_number_of_samples():
    study = od.simulate(8, 150, edges=8, outcome="survival", outcome_parents=1, outcome_effect=0.7)
    network = learned(study.data, samples=study.sheet, survival="time,event", resamples=2)
    table = network.power([15, 400], repeats=3, threads=1)
    means = table.groupby(["samples", "kind"])["power"].mean()
    assert means[15, "edge"] < 0.5 < 0.8 < means[400, "edge"]
    assert means[15, "signal"] < means[400, "signal"] == 1
    with pytest.raises(od.InputError, match="at least 10"):
        network.power([5])


def test_an_outcome_that_is_the_root_keeps_its_place():
    study = od.simulate(6, 200, outcome="binary", outcome_parents=1, outcome_effect=1.5)
    network = learned(study.data, samples=study.sheet, outcome="outcome", method="tlbsla")
    child = network.edges["target"][network.edges["source"] == "outcome"].iloc[0]
    means = study.data[child].groupby(study.sheet["outcome"]).mean()
    assert network.query(child, given={"outcome": 1})[child]["mean"] == pytest.approx(
        means[1], abs=0.05
    )
    assert network.targets("outcome").empty


def test_power_of_a_given_graph_is_that_of_a_search(network):
    table = network.power([10, 300], repeats=2, threads=1)
    small, large = table.groupby("samples")["power"].mean()
    assert small < large == 1
