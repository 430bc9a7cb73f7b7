"""Time and memory of reading a gzipped TSV, beside pandas."""

import gzip
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.footprint import footprint
from benchmarks.harness import Table, seconds
from omicdag.io.read import read

SPELLINGS = {"Counts": "%d", "17 digits": "%.17g", "4 decimals, 2% missing": "%.4f"}


def run(context):
    features, samples = (2_000 if context.quick else 20_000), 500
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path, tiny = Path(folder, "table.tsv.gz"), Path(folder, "tiny.tsv.gz")
        write_table(tiny, 5, 5, "Counts", np.random.default_rng(context.seed))
        for spelling in SPELLINGS:
            write_table(path, features, samples, spelling, np.random.default_rng(context.seed))
            ours, memory = min(footprint(read, path, tiny) for _ in range(3))
            theirs, _ = min(footprint(read_with_pandas, path, tiny) for _ in range(3))
            rows.append(
                {
                    "Values": spelling,
                    "omicdag": seconds(ours),
                    "pandas": seconds(theirs),
                    "Ratio": ours / theirs,
                    "Memory / matrix": memory / (8 * features * samples),
                }
            )
    yield Table("reading", rows)


def read_with_pandas(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def write_table(path, features, samples, spelling, rng):
    line = "\t".join([SPELLINGS[spelling]] * samples)
    with gzip.open(path, "wt", compresslevel=1) as file:
        print("gene", *(f"s{sample}" for sample in range(samples)), sep="\t", file=file)
        for feature in range(features):
            values = rng.lognormal(3, 2, samples)
            if "missing" in spelling:
                values[rng.random(samples) < 0.02] = np.nan
            cells = (line % tuple(values.tolist())).replace("nan", "NA")
            print(f"g{feature}", cells, sep="\t", file=file)
