import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, no_parents
from omicdag.families.categorical.score import DiscreteScore
from tests.families.pinned import GROUP, pinned_data


def slow_score(data, node, parents, prior):
    """BIC from its formula; BDeu as the chance of each sample given those before it."""
    kept = np.flatnonzero(data.perturbed != node)
    rows = [(*data.covariates[s], *data.values[parents, s]) for s in kept]
    cells = list(zip(rows, data.values[node, kept], strict=True))
    q = len({tuple(row) for row in data.covariates}) * math.prod(data.levels[parents])
    r = data.levels[node]
    if prior is None:
        fit = sum(math.log(cells.count(cell) / rows.count(cell[0])) for cell in cells)
        return fit - q * (r - 1) / 2 * math.log(len(kept))
    total, seen = 0.0, Counter()
    for row, value in cells:
        total += math.log((seen[row, value] + prior / (q * r)) / (seen[row] + prior / q))
        seen.update([row, (row, value)])
    return total


def random_data(rng, samples):
    """Skewed levels, some of them never seen, with groups and perturbed samples."""
    levels = rng.integers(1, 6, 6)
    data = Dataset.of(np.floor(rng.random((6, samples)) ** 2 * levels[:, None]), levels)
    covariates = rng.integers(0, 2, (samples, rng.integers(3))).astype(float)
    perturbed = np.where(rng.random(samples) < 0.2, rng.integers(0, 3, samples), NONE)
    return replace(data, covariates=covariates, perturbed=perturbed)


@pytest.mark.parametrize(
    ("parents", "grouped", "perturbed", "expected"),
    [
        ([], False, 0, (-60.482216018, -61.4851718912, -57.5471802543)),
        ([0], False, 0, (-62.8769677061, -65.7672240612, -57.533280959)),
        ([0, 1], False, 0, (-62.6227762832, -60.5453525448, -47.4865855989)),
        ([0, 1, 3], False, 0, (-114.607410666, -59.2987229595, -47.6055048537)),
        ([], True, 0, (-59.8754226714, -62.3912260337, -55.0114562758)),
        ([0, 1], True, 0, (-87.4841722696, -62.8821558144, -48.7047075309)),
        ([0, 1], False, 5, (-55.408788689, -51.9744185669, -40.91035368)),
        ([0, 1], True, 5, (-77.6868576192, -49.6056374377, -39.6110677074)),
    ],
)
def test_scores_match_bnlearn(parents, grouped, perturbed, expected):
    """There the group was one more parent, and the perturbed samples were left out."""
    data = replace(pinned_data(), perturbed=np.where(np.arange(40) < perturbed, 2, NONE))
    if grouped:
        data = replace(data, covariates=GROUP)
    family = np.array([2]), np.array([parents], np.int64)
    found = [DiscreteScore(data, prior).local(*family)[0] for prior in (None, 1.0, 10.0)]
    assert found == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("prior", [None, 1.0, 7.5])
@pytest.mark.parametrize("samples", [9, 63, 64, 65, 200])
def test_families_of_mixed_sizes_match_the_slow_score(samples, prior):
    rng = np.random.default_rng(samples)
    data, nodes, parents = random_data(rng, samples), np.arange(18) % 6, np.full((18, 4), NONE)
    for node, row in zip(nodes, parents, strict=True):
        size = rng.integers(5)
        row[:size] = rng.permutation(np.delete(np.arange(6), node))[:size]
    expected = [
        slow_score(data, node, row[row != NONE], prior)
        for node, row in zip(nodes, parents, strict=True)
    ]
    assert DiscreteScore(data, prior).local(nodes, parents) == pytest.approx(expected)


@pytest.mark.parametrize("prior", [None, 1.0])
def test_an_arc_gains_the_same_in_either_direction(prior):
    score = DiscreteScore(replace(pinned_data(), covariates=GROUP), prior)
    gains, _ = score.gains(np.array([1, 2]), np.array([[0], [0]]), np.array([[2], [1]]))
    assert gains[0] == pytest.approx(gains[1])


@pytest.mark.parametrize("prior", [None, 1.0])
def test_no_questions_get_no_answers(prior):
    nobody = np.empty(0, np.int64)
    assert DiscreteScore(pinned_data(), prior).local(nobody, no_parents(0)).shape == (0,)


def test_affinity_prefers_what_the_parents_leave_unexplained():
    rng = np.random.default_rng(0)
    values = rng.integers(0, 2, (8, 300))
    values[1] = np.where(rng.random(300) < 0.05, 1 - values[0], values[0])
    values[7] = values[0] + np.where(rng.random(300) < 0.5, values[2], values[3])
    score = DiscreteScore(Dataset.of(values, values.max(axis=1) + 1))
    node = np.array([7])
    assert set(np.argsort(-score.affinity(node, no_parents(1), slice(None))[0, :7])[:2]) == {0, 1}
    assert set(np.argsort(-score.affinity(node, np.array([[0]]), slice(None))[0, :7])[:2]) == {2, 3}
