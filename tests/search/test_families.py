import numpy as np
import pytest

from omicdag.search.exact.families import count_families, unbeaten_families
from tests.search.brute_force import as_rows, as_sets, everyone_else, random_score, subsets


@pytest.mark.parametrize("penalty", [0, 0.4])
def test_a_family_stays_if_it_beats_all_of_its_subsets(penalty):
    score, lists = random_score(0), everyone_else(7)
    required = [frozenset({1}), frozenset(), frozenset({0, 5}), *[frozenset()] * 4]
    families = unbeaten_families(score, np.arange(7), lists, as_rows(required), 3, penalty)
    for v, listed in enumerate(as_sets(lists)):
        sets = [parents for parents in subsets(listed, 3) if parents >= required[v]]
        value = {p: score.function(v, p) - penalty * len(p) for p in sets}
        unbeaten = [p for p in sets if all(value[p] > value[q] for q in sets if q < p)]
        found = as_sets(families.parents[families.owner == v])
        assert list(found) == sorted(unbeaten, key=value.get, reverse=True)
        assert as_sets(families.parents[families.smallest])[v] == required[v]


def test_families_are_counted_without_being_listed():
    assert count_families(np.array([0, 3, 5]), 2) == 1 + 7 + 16
