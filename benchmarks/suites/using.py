"""How right `targets` and `power` are: on simulations, and on knock-outs that were held out."""

from dataclasses import replace

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks.harness import Table, mean
from omicdag.analysis.simulate.networks import random_network

FEATURES = 100


def run(context):
    yield Table("targets", [simulated(context, samples) for samples in (100, 500)])
    yield Table("power", [*simulated_power(context), real_power(context)])
    rows = [dream(context, number) for number in ((1,) if context.quick else (1, 2, 3))]
    yield Table("knockouts", [*rows, deletions(context)])


def study(seed, samples, shape="random", strength=1.0):
    """Samples of a linear network, and its total effects in SDs: effects by causes."""
    network = random_network(FEATURES, 2 * FEATURES, shape, np.random.default_rng(seed))
    network = replace(network, weights=strength * network.weights)
    slopes = np.zeros((FEATURES, FEATURES))
    slopes[network.target, network.source] = network.weights
    total = np.linalg.inv(np.eye(FEATURES) - slopes)
    sd, names = np.sqrt(total**2 @ network.variances), [f"G{v}" for v in range(FEATURES)]
    data = pd.DataFrame(network.sample(samples, np.random.default_rng([seed, samples])).T)
    return data.set_axis(names, axis=1), pd.DataFrame(total * sd / sd[:, None], names, names)


def simulated(context, samples):
    tables = []
    for seed in context.seeds(3):
        data, effects = study(seed, samples)
        network = od.learn(data)
        for node in data:
            table = network.targets(node)
            true = -effects.loc[node, table["node"]].to_numpy().round(9)
            has_five = np.count_nonzero(effects.loc[node].round(9)) > 5
            tables.append(table.assign(true=true, has_five=has_five).head(5))
    top = pd.concat(tables)
    ancestor, covered = top["true"] != 0, top["true"].between(top["low"], top["high"])
    return {
        "Samples": samples,
        "Top five that are ancestors": ancestor.mean(),
        "The same, of nodes with five": ancestor[top["has_five"]].mean(),
        "Mean chance stated": top["chance"].mean(),
        "95% intervals that cover": covered.mean(),
    }


def refound(pilot, later):
    """The share of a pilot's edges that a later study finds, and the share predicted."""
    network, edges = od.learn(pilot), od.learn(later).edges
    pairs = set(map(frozenset, edges[["source", "target"]].to_numpy()))
    found = np.mean([frozenset(p) in pairs for p in network.edges[["source", "target"]].to_numpy()])
    predicted = network.power([len(later)])["power"].mean()
    return {"Predicted": predicted, "Found": found, "Mean error": abs(predicted - found)}


def simulated_power(context):
    cases = {
        "Random": ("random", 1),
        "Hubs": ("hubs", 1),
        "Random, effects halved": ("random", 0.5),
    }
    for name, case in cases.items():
        pairs = ([study(seed, n, *case)[0] for n in (80, 200)] for seed in context.seeds(3))
        yield {"Study": name, **mean(refound(*pair) for pair in pairs)}


def real_power(context):
    data = context.expression("survival/ovarian_tcga").sample(frac=1, random_state=context.seed)
    data = data[data.var().nlargest(300).index]
    return {"Study": "Ovarian tumours, 300 genes", **refound(data[:80], data[80:280])}


def predicted_by(network, causes, nodes):
    """Causes by nodes: the effect of lowering each, or zero where no path is known."""
    effects = {node: network.targets(node).set_index("node")["effect"] for node in nodes}
    return pd.DataFrame(effects).reindex(causes).astype(float).fillna(0)


def judged(name, observed, predicted, correlation):
    """Pairs are ranked by the size of the effect. The largest 5% of those seen count as real."""
    others = observed.index.to_numpy()[:, None] != observed.columns.to_numpy()
    seen, row = observed.to_numpy()[others], {"Data": name}
    real = np.abs(seen) >= np.quantile(np.abs(seen), 0.95)
    for label, guess in (("targets", predicted), ("correlation", -correlation)):
        guess = guess.loc[observed.index, observed.columns].to_numpy()[others]
        ties = np.random.default_rng(0).random(len(guess))
        hits = real[np.lexsort((ties, -np.abs(guess)))]
        precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
        row[f"AUPR, {label}"] = f"{precision[hits].mean():.3f}"
        row[f"Top 100, {label}"] = int(hits[:100].sum())
        row[f"r, {label}"] = np.corrcoef(guess, seen)[0, 1]
    return row


def dream(context, number):
    name = f"grn/dream4_timeseries_{number}"
    data, folder = context.expression(name), context.folder(name)
    network = od.learn(data, samples=context.sheet(name), time="time,series")
    knockouts = pd.read_csv(folder / "knockouts.tsv", sep="\t", index_col=0)
    changes = (knockouts - pd.read_csv(folder / "wildtype.tsv", sep="\t").iloc[0]) / data.std()
    predicted = predicted_by(network, changes.index, changes.columns)
    return judged(f"DREAM4 {number}", changes, predicted, data.corr())


def deletions(context):
    """Each deletion of a measured gene is predicted from a network that never saw it.

    A screen gives targets only to what it perturbed, so the rest is learned as plain expression.
    """
    name = "grn/yeast_kemmeren_tfko"
    data, sheet = context.expression(name), context.sheet(name)
    measured = sheet.index[sheet["knocked_out"].isin(data.columns)]
    seen = data.drop(measured)
    network = od.learn(seen)
    nodes = network.nodes["name"][network.nodes["dropped"] == ""]
    nodes = data.columns.intersection(nodes)
    changes = ((data.loc[measured] - seen.median()) / seen.std())[nodes]
    changes = changes.set_axis(sheet.loc[measured, "knocked_out"])
    predicted = predicted_by(network, changes.index, nodes)
    return judged(f"Yeast, {len(measured)} deletions", changes, predicted, seen.corr())
