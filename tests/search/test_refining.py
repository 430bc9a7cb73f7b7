"""The pieces that the order search is refined by."""

import numpy as np
import pytest

from omicdag.core.constraints import Constraints, Rules
from omicdag.core.parents import NONE, no_parents
from omicdag.families.scores import BIC
from omicdag.search.order.prior import EdgePrior
from omicdag.search.order.splicing import spliced
from omicdag.search.order.stepwise import regrown
from omicdag.search.shortlist import shortlist
from tests.methods.small_problems import linear, random_study
from tests.search.brute_force import all_dags, as_rows, as_sets, random_score


def test_a_shortlist_is_the_allowed_features_by_falling_correlation():
    data = random_study(70, 40, seed=0)
    regulators = data.features.names[::2]
    index = {name: at for at, name in enumerate(data.features)}
    rules = Constraints(regulators=regulators, forbid=(("2", "5"), ("4", "5"))).rules(
        data.features, index
    )
    lists = shortlist(BIC().bind(data), rules, np.arange(70), no_parents(70), 36)
    for node, (row, r) in enumerate(zip(lists, np.corrcoef(data.values), strict=True)):
        allowed = set(range(0, 70, 2)) - {node} - ({2, 4} if node == 5 else set())
        assert row[row != NONE].tolist() == sorted(allowed, key=lambda u: -abs(r[u]))


def test_splicing_gives_a_dag_at_least_as_good_as_both():
    rng, dags, score, gained = np.random.default_rng(0), all_dags(4), random_score(0), 0
    for first, second in rng.integers(len(dags), size=(300, 2)):
        pair = [as_rows(dags[at]) for at in (first, second)]
        old, new = ((rows, score.local(np.arange(4), rows)) for rows in pair)
        result = as_sets(spliced(*old, *new))
        gain = score.total(result) - max(old[1].sum(), new[1].sum())
        assert result in dags
        assert gain > -1e-9
        gained += gain > 1e-9
    assert gained


def test_regrowing_swaps_false_parents_for_true_ones_before_the_node():
    data, rules = linear([(u, 10) for u in range(6)] + [(10, 11)], 12), Rules.free(12)
    parents = as_rows([set()] * 10 + [{0, 1, 7, 8}, {10}])
    prior, order = EdgePrior.initial(rules, 3.0), np.linspace(0.1, 0.9, 12)
    grown = as_sets(regrown(BIC().bind(data), rules, prior, order, parents, 8))
    assert grown[10:] == (set(range(6)), {10})


def test_the_prior_follows_the_share_of_pairs_that_are_edges():
    chain = np.arange(-1, 99)[:, None]
    prior = EdgePrior.initial(Rules.free(100), None).updated(chain, (chain != NONE) * 1.0)
    assert prior.of(np.array([0, 50])) == pytest.approx([np.log(100 / 4852)] * 2)


def test_a_hub_is_a_likelier_parent_but_a_subsample_must_find_that_itself():
    star = np.where(np.arange(100) > 50, 0, NONE)[:, None]
    prior = EdgePrior.initial(Rules.free(100), None).updated(star, (star != NONE) * 1.0)
    hub, other = prior.of(np.array([0, 1]))
    assert hub > other + 3
    assert not prior.for_subsample().has_hubs


def test_a_users_penalty_never_changes():
    prior = EdgePrior.initial(Rules.free(3), 2.5).updated(np.zeros((3, 1), int), np.ones((3, 1)))
    assert prior.for_subsample().of(np.array([1, NONE])).tolist() == [-2.5, 0]
