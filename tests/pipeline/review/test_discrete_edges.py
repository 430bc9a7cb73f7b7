import numpy as np
import pandas as pd

import omicdag as od


def named(**codes):
    return pd.DataFrame({name: np.array(list("abcd"))[row] for name, row in codes.items()})


def pairs(edges):
    return {"".join(sorted(ends)) for ends in edges[["source", "target"]].to_numpy()}


def test_within_donors_a_real_edge_is_found_and_no_other():
    rng = np.random.default_rng(0)
    leaning = rng.random(60).repeat(2)
    a, *others = (rng.random((21, 120)) < leaning).astype(int)
    data = named(A=a, B=a ^ (rng.random(120) < 0.05), **{f"N{k}": v for k, v in enumerate(others)})
    data["donor"] = [f"D{sample // 2}" for sample in range(120)]
    edges = od.learn(data, adjust="donor", keep_all=True, resamples=5).edges
    assert pairs(edges) == {"AB"}
    assert edges["p_value"].item() < 1e-3


def test_lone_levels_that_meet_make_no_edge():
    rng = np.random.default_rng(0)
    common = rng.integers(0, 2, (20, 200))
    common[10:] = common[:10] ^ (rng.random((10, 200)) < 0.1)
    rare = (np.arange(200) == np.append(np.arange(0, 160, 4), [0, 4, 8])[:, None]).astype(int)
    data = named(**{f"{'CR'[k >= 20]}{k}": row for k, row in enumerate([*common, *rare])})
    network = od.learn(data, resamples=5)
    assert pairs(network.edges) == {"".join(sorted([f"C{k}", f"C{k + 10}"])) for k in range(10)}
    assert network.near_misses["reason"].str.contains("so few samples").any()


def test_a_coarser_coding_does_not_take_the_finer_ones_edges():
    rng = np.random.default_rng(1)
    stage = rng.choice(4, 200, p=[0.35, 0.15, 0.15, 0.35])
    marker = (rng.random(200) < np.array([0.2, 0.35, 0.65, 0.8])[stage]).astype(int)
    edges = od.learn(named(S=stage, L=stage // 2, M=marker), resamples=5, keep_all=True).edges
    assert pairs(edges) == {"LS", "MS"}
    assert sorted(edges["alternatives"]) == ["", "L"]
