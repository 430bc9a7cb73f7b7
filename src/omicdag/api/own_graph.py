"""`--dag`, as the options that it stands for."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

from omicdag.core.study import Study
from omicdag.errors import InputError, suggestion
from omicdag.methods.given import Given

_OF_SEARCHES = ("method", "require", "forbid", "regulators", "prior", "resamples", "max_parents")


def as_settings(options: dict[str, Any], study: Study) -> dict[str, Any]:
    """Every arc is required, and the method adds none."""
    for name in filter(options.get, _OF_SEARCHES):
        raise InputError(f"--dag gives the whole graph, so --{name.replace('_', '-')} has no use.")
    known = {*study.features, *study.sheet.columns}
    graph: TopologicalSorter[str] = TopologicalSorter()
    for source, target in options["dag"]:
        for name in {source, target} - known:
            raise InputError(
                f"--dag names {name!r}, which is not in the data.{suggestion(name, known)}"
            )
        graph.add(target, source)
    try:
        graph.prepare()
    except CycleError as error:
        raise InputError(f"--dag has a cycle: {' -> '.join(error.args[1])}.") from None
    others = {name: value for name, value in options.items() if name != "dag"}
    return others | {"require": options["dag"], "method": Given(), "keep_all": True}
