"""Levels that are seen once or twice, and meet by chance.

A Dirichlet prior takes two lone levels in one sample for strong evidence, though among 200 samples
one such pair in 200 meets. No prior can make more of a table than its chance under independence
allows, so that chance caps the support.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from omicdag.core.dataset import Dataset
from omicdag.core.parents import no_parents
from omicdag.families.categorical.score import DiscreteScore
from omicdag.pipeline.pairs import discounted
from omicdag.pipeline.review.graph import Graph


def without_coincidences(pairs: pd.DataFrame, data: Dataset, possible: int) -> pd.DataFrame:
    """`possible` is the number of pairs that could have been joined."""
    graph, score = Graph.believed(pairs, data.size), DiscreteScore(data)
    arcs = graph.only(~pairs["assumed"].to_numpy()[graph.rows])
    # A parent may show best alone, or only beside the others.
    surprise = np.maximum.reduce(
        [
            score.surprise(arcs.source, arcs.target, given)
            for given in (no_parents(len(arcs.rows)), graph.other_parents(arcs.target, arcs.source))
        ]
    ).clip(min=1)
    # Sellke, Bayarri and Berger (2001): a chance p gives a Bayes factor below 1 / (-e p ln p).
    most_evidence = surprise - 1 - np.log(surprise)
    prior_odds = (len(graph.rows) + 1) / (max(possible - len(graph.rows), 0) + 1)
    chance = np.ones(len(pairs))
    cap = expit(most_evidence + np.log(prior_odds))
    chance[arcs.rows] = np.minimum(cap / pairs["support"].to_numpy()[arcs.rows], 1)
    return discounted(pairs, chance, "it rests on so few samples that chance would explain it")
