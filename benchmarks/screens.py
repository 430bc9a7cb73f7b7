"""A simulated knock-out screen: steady states of saturating regulation, measured with noise."""

import numpy as np
import pandas as pd

import omicdag as od
from omicdag.analysis.simulate.networks import random_network
from omicdag.core.dag import depths


def knock_out_screen(genes, seed, shape="hubs", noise=0.05):
    """A study with one sample for each gene knocked out, and its true arcs."""
    rng = np.random.default_rng(seed)
    network = random_network(genes, 3 * genes // 2, shape, rng)
    arcs = set(zip(network.source.tolist(), network.target.tolist(), strict=True))
    # Regulatory networks are rich in feed-forward loops.
    shortcuts = sorted({(a, c) for a, b in arcs for middle, c in arcs if middle == b} - arcs)
    arcs |= {shortcuts[at] for at in rng.permutation(len(shortcuts))[: genes // 5]}
    source, target = np.array(sorted(arcs)).T

    levels = rng.uniform(0.6, 1, genes)[:, None] * (1 - np.eye(genes))
    for arc in np.argsort(depths(source, target, genes)[target], kind="stable"):
        regulator = levels[source[arc]]
        half, hill = rng.uniform(0.3, 1.2) * np.median(regulator), rng.uniform(1, 4)
        bound = regulator**hill / (regulator**hill + half**hill)
        levels[target[arc]] *= 1 - rng.uniform(0.5, 1) * (
            bound if rng.random() < 0.4 else 1 - bound
        )

    names = [f"G{gene}" for gene in range(genes)]
    ids = pd.Index([f"without {name}" for name in names], name="sample")
    data = pd.DataFrame(np.maximum(rng.normal(levels.T, noise), 0), ids, names)
    study = od.read(data, samples=pd.DataFrame({"knocked_out": names}, ids))
    return study, [(names[a], names[b]) for a, b in sorted(arcs)]
