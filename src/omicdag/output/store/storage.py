"""Saving a result to a folder, and loading it again."""

import os
from pathlib import Path

import numpy as np

from omicdag.errors import InputError
from omicdag.model.lookup import labelled_edges
from omicdag.model.result import (
    COVARIATE_EFFECT_COLUMNS,
    EDGE_COLUMNS,
    NEAR_MISS_COLUMNS,
    NODE_COLUMNS,
    RANKING_COLUMNS,
    Result,
    typed_table,
)
from omicdag.output.exports.graphs import write_graphml, write_regulons
from omicdag.output.exports.workbook import write_workbook
from omicdag.output.figure.drawing import draw
from omicdag.output.figure.scene import compose
from omicdag.output.figure.scene_svg import scene_svg
from omicdag.output.report.report import report_html
from omicdag.output.store.folder import locate, replacing
from omicdag.output.store.migration import is_complete, migrated
from omicdag.output.store.privacy import without_individuals
from omicdag.output.store.record import (
    RECORD,
    RESULT,
    check_kind,
    checksum,
    is_unchanged,
    read_record,
)
from omicdag.output.store.tsv import read_tsv, write_tsv

_RANKING_DIGITS = 9  # more than elsewhere, so that rounding seldom turns an order into a tie


def save(result: Result, folder: str | os.PathLike[str], *, data: bool = True) -> None:
    """Write every output file, replacing an earlier result only once all are complete.

    With `data=False`, nothing that names or describes one person or a few is written.
    """
    if not data:
        result = without_individuals(result)
    run = result.run | {"table_columns": _column_types(result)}
    with replacing(Path(folder), RESULT, run) as draft:
        _write_result(result, draft)
        _write_shareable(result, draft)


def load(folder: str | os.PathLike[str]) -> Result:
    """Read a saved result. The report, the figure and the exports need not be present."""
    try:
        return _read_result(Path(folder))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error


def _column_types(result: Result) -> dict[str, dict[str, str]]:
    """Of the tables whose columns depend on the run."""
    types = {"b": "bool", "i": "int64", "f": "float64"}
    return {
        name: {column: types.get(table[column].dtype.kind, "str") for column in table.columns}
        for name, table in {"edges": result.edges, **result.tables}.items()
    }


def _write_result(result: Result, draft: Path) -> None:
    write_tsv(labelled_edges(result), draft / "edges.tsv")
    write_tsv(result.ranking, draft / "ranking.tsv", digits=_RANKING_DIGITS)
    write_tsv(result.near_misses, draft / "near_misses.tsv")
    write_tsv(result.nodes, draft / "nodes.tsv")
    if len(result.covariate_effects):
        write_tsv(result.covariate_effects, draft / "covariate_effects.tsv")
    for name, table in result.tables.items():
        write_tsv(table, draft / f"{name}.tsv")
    # NumPy would pickle an array of Python strings.
    arrays = {
        name: array.astype(str) if array.dtype == object else array
        for name, array in result.arrays.items()
    }
    np.savez(draft / "model.npz", **arrays)  # type: ignore[arg-type]


def _write_shareable(result: Result, draft: Path) -> None:
    drawing = draw(result)
    (draft / "network.svg").write_bytes(scene_svg(compose(drawing)).encode())
    (draft / "report.html").write_bytes(report_html(result, drawing).encode())
    if any(result.run["settings"].get(name) for name in ("regulators", "prior", "perturbed")):
        write_regulons(result, draft / "regulons.gmt")
    write_graphml(result, draft / "network.graphml")
    write_workbook(result, draft / "network.xlsx")


def _read_result(folder: Path) -> Result:
    run = read_record(locate(folder, RECORD))
    if run is None:
        reason = f"its {RECORD} is missing or damaged" if folder.is_dir() else "it is not a folder"
        raise InputError(
            f"{folder} is not an omicdag result: {reason}. Give the folder that `learn` wrote."
        )
    check_kind(folder, run, RESULT)
    if not is_unchanged(run) or not is_complete(run):
        raise InputError(
            f"{folder / RECORD} has changed since it was saved. "
            "Restore it, or learn the network again."
        )
    checksums, _ = run.pop("files"), run.pop("checksum", None)
    version, types = run.pop("format_version"), run.pop("table_columns", {})
    del run["format"]

    def intact(name: str) -> Path:
        path = locate(folder, name)
        if not path.is_file() or checksum(path) != checksums.get(name):
            fault = "has changed since it was saved" if path.exists() else "is missing"
            raise InputError(f"{folder / name} {fault}. Restore it, or learn the network again.")
        return path

    with np.load(intact("model.npz"), allow_pickle=False) as arrays:
        model = dict(arrays)
    effects = typed_table(COVARIATE_EFFECT_COLUMNS)
    if "covariate_effects.tsv" in checksums:
        effects = read_tsv(intact("covariate_effects.tsv"), COVARIATE_EFFECT_COLUMNS)
    result = Result(
        edges=read_tsv(intact("edges.tsv"), types.pop("edges", EDGE_COLUMNS)),
        ranking=read_tsv(intact("ranking.tsv"), RANKING_COLUMNS),
        near_misses=read_tsv(intact("near_misses.tsv"), NEAR_MISS_COLUMNS),
        nodes=read_tsv(intact("nodes.tsv"), NODE_COLUMNS),
        covariate_effects=effects,
        run=run,
        arrays=model,
        tables={name: read_tsv(intact(f"{name}.tsv"), types[name]) for name in types},
    )
    return migrated(result, version)
