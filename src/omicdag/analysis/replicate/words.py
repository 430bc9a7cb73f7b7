"""What a second cohort says of each association with the outcome, in plain words."""

from collections.abc import Iterator, Mapping
from typing import Any

from omicdag.analysis.replicate.replication import Replication
from omicdag.errors import counted
from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.phrases import direction_phrase, ratio_phrase
from omicdag.model.result import Result
from omicdag.wording import p_text

MOST_LISTED = 12


def outcome_lines(result: Result, found: Replication) -> Iterator[str]:
    """The edges with the outcome, and then the signals that have none."""
    if not (outcome := outcome_name(result)):
        return
    joined = result.edges[["source", "target"]].eq(outcome).any(axis=1)
    pairs = zip(
        result.edges[joined].to_dict("records"), found.edges[joined].to_dict("records"), strict=True
    )
    edges = {
        first["target" if first["source"] == outcome else "source"]: (first, second)
        for first, second in pairs
    }
    lines = [_line(result, node, *both) for node, both in edges.items()]
    for second in found.signals.to_dict("records"):
        members = result.tables["signals"].query(f"signal == {second['signal']}")
        if members["node"].iloc[0] not in edges:
            first = members[members["node"] == second["node"]].to_dict("records")[0]
            among = f" (a signal among {len(members):,} nodes)" if len(members) > 1 else ""
            lines.append(_line(result, second["node"], first, second, among))
    counts = {
        "edge": [second for _, second in edges.values()],
        "signal": found.signals.to_dict("records"),
    }
    for noun, rows in counts.items():
        if tested := sum(row["tested"] for row in rows):
            passed = sum(row["replicates"] for row in rows)
            yield (
                f"{passed} of {counted(tested, f'tested {noun}')} of the outcome, "
                f"{outcome}, replicate{'s' * (1 in (passed, tested))}."
            )
    if lines and not any(row["tested"] for rows in counts.values() for row in rows):
        yield f"Nothing that leads to the outcome, {outcome}, could be tested."
    yield from lines[:MOST_LISTED]
    if len(lines) > MOST_LISTED:
        yield f"  and {len(lines) - MOST_LISTED:,} more."


def _line(
    result: Result, node: str, first: Mapping[Any, Any], second: Mapping[Any, Any], among: str = ""
) -> str:
    claim = f"  {direction_phrase(result, node, first)}{among}"
    if not second["tested"]:
        return f"{claim}: not tested; {second['note']}."
    verdict = "replicates" if second["replicates"] else "does not replicate"
    if not second["sign"]:
        label = display_names(result).get(node, node)
        return f"  {label}{among}: {verdict} as an association ({p_text(second['p_value'])})."
    return (
        f"{claim}: {verdict} ({ratio_phrase(first)} before, {second['effect']:.2f} here; "
        f"{p_text(second['p_value'])})."
    )
