"""Simulated studies beyond those of `omicdag simulate`."""

import json

import numpy as np
import pandas as pd

import omicdag as od
from omicdag.analysis.simulate.networks import LinearNetwork


def arcs(simulation):
    return list(simulation.truth.itertuples(index=False, name=None))


def one_hub(seed, features=400, samples=100, targets=149):
    """The first feature regulates the next `targets`, and the rest are independent."""
    rng = np.random.default_rng(seed)
    children = np.arange(1, targets + 1)
    network = LinearNetwork.with_arcs(np.zeros(targets, int), children, features, rng)
    return _sampled(network, [f"G{number}" for number in range(features)], samples, rng)


def published_gaussian(context, name, samples, seed):
    """Samples from a Gaussian network in pgmpy's JSON format, such as `ecoli70`."""
    nodes = json.loads((context.folder(f"networks/{name}") / f"{name}.json").read_text())["cpds"]
    names = list(nodes)
    source, target, weights = zip(
        *(
            (names.index(parent), names.index(child), node["coefficients"][parent][0])
            for child, node in nodes.items()
            for parent in node["parents"]
        ),
        strict=True,
    )
    variances = [node["variance"][0] for node in nodes.values()]
    network = LinearNetwork(*map(np.array, (source, target, weights, variances)))
    return _sampled(network, [f"G{name}" for name in names], samples, np.random.default_rng(seed))


def _sampled(network, names, samples, rng):
    names = np.array(names, object)
    data = pd.DataFrame(network.sample(samples, rng).T, columns=names)
    truth = pd.DataFrame({"source": names[network.source], "target": names[network.target]})
    return od.Simulation(data, pd.DataFrame(index=data.index), truth)
