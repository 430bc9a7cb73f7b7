import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.io.matching import Ids
from omicdag.prepare.sheet.perturbations import perturbed_in

IDS = Ids(["TP53", "MYC", "NKX2-1", "NT", "KRAS|3845"])


@pytest.mark.parametrize(
    ("label", "genes"),
    [
        *((word, []) for word in ("", "WT", "non-targeting", "NTg3", "Non_Targeting_12", "DMSO")),
        *((word, []) for word in ("siControl", "scramble", "ctrl+ctrl", "empty vector", "-")),
        *((word, ["TP53"]) for word in ("TP53", "Tp53", "TP53g2", "TP53_sg1", "siTP53", "TP53-/-")),
        *((word, ["MYC"]) for word in ("MYC_OE", "MYC+ctrl", "MYC_NegCtrl0", "ΔMYC", "MYC-2")),
        *((word, ["MYC", "TP53"]) for word in ("TP53+MYC", "MYC; TP53", "TP53_MYC", "MYC|TP53")),
        ("NKX2-1", ["NKX2-1"]),
        ("NT", ["NT"]),
        ("KRAS", ["KRAS|3845"]),
        ("IFNGR1g4", ["IFNGR1"]),
        ("ATG5", ["ATG5"]),
        ("heat shock", ["heat shock"]),
        ("JAK2,MYC", ["JAK2", "MYC"]),
    ],
)
def test_labels_are_read_as_people_write_them(label, genes):
    assert list(perturbed_in(pd.Series([label]), IDS)[0]) == genes


def screen(labels, effects, genes=40, seed=0):
    """Noise, and for each perturbed gene in a label the shifts that `effects` lists."""
    names = [f"g{at}" for at in range(genes)]
    data = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(labels), genes)), None, names)
    for row, label in enumerate(labels):
        for part in label.split("+"):
            for gene, shift in effects.get(part, {}).items():
                data.loc[row, gene] += shift
    data.index = [f"s{row}" for row in data.index]
    return od.read(data, samples=pd.DataFrame({"target": labels}, data.index))


def arcs(study, **options):
    network = od.learn(study, perturbed="target", resamples=2, **options)
    assert network.edges["directed"].all()
    return network, set(zip(network.edges["source"], network.edges["target"], strict=True))


def test_log_ratios_of_unmeasured_genes_need_no_controls():
    effects = {f"tf{at}": {f"g{at}": 9, f"g{at + 20}": -9} for at in range(20)}
    network, found = arcs(screen(list(effects), effects))
    assert found >= {(tf, gene) for tf in effects for gene in effects[tf]}
    assert len(found) <= 46
    assert set(network.edges["arrow_reason"]) == {"perturbation"}
    assert set(network.nodes.query("role == 'perturbation'")["name"]) == set(effects)


def test_pairs_of_perturbations_are_told_apart():
    effects = {f"g{at}": {f"g{at}": -9, f"g{at + 20}": 9} for at in range(12)}
    labels = [f"g{at}+g{(at + step) % 12}" for at in range(12) for step in (1, 3)] + ["WT"] * 6
    network, found = arcs(screen(labels, effects))
    assert found >= {(f"g{at}", f"g{at + 20}") for at in range(12)}
    assert len(found) <= 14
    assert len(network.nodes) == 40


def test_loss_and_over_expression_do_not_cancel():
    effects = {f"g{at}_KO": {f"g{at}": -9, f"g{at + 20}": -9} for at in range(12)}
    effects |= {f"g{at}_OE": {f"g{at}": 9, f"g{at + 20}": 9} for at in range(12)}
    found = arcs(screen(list(effects), effects))[1]
    assert found >= {(f"g{at}", f"g{at + 20}") for at in range(12)}
    assert len(found) <= 14


@pytest.mark.parametrize("count", [2, 10], ids=["regression", "response"])
def test_many_cells_show_a_faint_response_that_shuffled_labels_do_not(count):
    """The edits leave their own genes' levels as they were."""
    sources = [f"tf{at}" if at % 2 else f"g{at}" for at in range(count)]
    effects = {source: {f"g{at + 20}": 1.2} for at, source in enumerate(sources)}
    labels = [*sources, "non-targeting"] * 60
    study = screen(labels, effects)
    assert arcs(study)[1] == {(tf, gene) for tf in effects for gene in effects[tf]}
    study.sheet["target"] = np.random.default_rng(1).permutation(labels)
    assert not arcs(study)[1]


def test_a_column_of_controls_is_refused():
    with pytest.raises(od.InputError, match="only controls"):
        arcs(screen(["WT"] * 20, {}))
