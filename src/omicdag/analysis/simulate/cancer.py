"""A small cancer study with a little of everything, for the demo."""

from os import PathLike

import numpy as np
import pandas as pd

from omicdag.analysis.simulate.networks import LinearNetwork, random_network
from omicdag.analysis.simulate.simulate import save_simulated
from omicdag.core.regression import standardised

GENES, AMPLIFIED, IN_PROGRAMME, DRIVERS = 200, 30, 70, 3
PATIENTS, NEW_PATIENTS, BATCHES = 300, 20, 3
PROGRAMME = "PROLIFERATION"


def save_cancer_study(folder: str | PathLike[str], seed: int) -> None:
    """Copy number moves some genes' RNA, a hidden programme many, and both bear on survival.

    The last patients are kept apart, to be predicted.
    """
    rng, samples = np.random.default_rng(seed), PATIENTS + NEW_PATIENTS
    genes = np.array([f"G{number:03}" for number in range(1, GENES + 1)])
    among, own = random_network(GENES, 3 * GENES // 2, "random", rng), np.arange(AMPLIFIED)
    source, target = np.append(among.source, GENES + own), np.append(among.target, own)
    network = LinearNetwork.with_arcs(source, target, GENES + AMPLIFIED, rng)
    rna, cna = np.split(standardised(network.sample(samples, rng)), [GENES])

    programme, members = rng.standard_normal(samples), rng.choice(GENES, IN_PROGRAMME, False)
    drivers = rng.choice(np.setdiff1d(np.arange(GENES), members), DRIVERS, replace=False)
    risk = 0.6 * (programme + rng.choice([-1, 1], DRIVERS) @ rna[drivers])
    death, end = rng.exponential(np.exp(-risk)), rng.exponential(2.5, samples)
    batch = rng.permutation(samples) % BATCHES
    rna[members] += rng.uniform(0.5, 1.2, (IN_PROGRAMME, 1)) * programme
    rna += rng.normal(0, 0.8, (GENES, BATCHES))[:, batch]

    ids = pd.Index([f"S{number:03}" for number in range(1, samples + 1)], name="sample")
    sheet = {"batch": [f"B{number + 1}" for number in batch], "time": 36 * np.minimum(death, end)}
    tables = {
        "expression": pd.DataFrame(rna.T, ids, genes),
        "copy_number": pd.DataFrame(cna.T, ids, genes[own]),
    }
    frames = {name: table[:PATIENTS] for name, table in tables.items()}
    frames |= {f"new_{name}": table[PATIENTS:] for name, table in tables.items()}
    frames["samples"] = pd.DataFrame(sheet | {"event": (death <= end).astype(int)}, ids)
    nodes = [*(f"rna:{gene}" for gene in genes), *(f"cna:{gene}" for gene in genes[own]), "time"]
    arcs = np.append(source, drivers), np.append(target, np.full(DRIVERS, len(nodes) - 1))
    truth = pd.DataFrame(np.array(nodes)[np.column_stack(arcs)], columns=["source", "target"])
    frames["truth"] = truth.set_index("source")
    texts = {
        f"{name}.tsv": frame.to_csv(sep="\t", float_format="%.4g", lineterminator="\n")
        for name, frame in frames.items()
    }
    sets = {PROGRAMME: members[:40], "UNRELATED": rng.choice(GENES, 40, replace=False)}
    lines = ["\t".join([name, "simulated", *genes[listed]]) for name, listed in sets.items()]
    save_simulated(texts | {"gene_sets.gmt": "\n".join([*lines, ""])}, folder)
