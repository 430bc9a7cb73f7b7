"""The report: one page that holds its own style, script and data, and asks for nothing else."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from omicdag.errors import counted
from omicdag.model.lookup import display_names
from omicdag.model.result import Result
from omicdag.output.figure.excerpt import Excerpt
from omicdag.output.figure.layout import Layout
from omicdag.output.methods_text import methods_text
from omicdag.output.report.page_data import page_data
from omicdag.output.summary import summarise

if TYPE_CHECKING:
    from jinja2 import Template

_SCRIPTS = (
    "elements",
    "network",
    "drawing",
    "neighbourhood",
    "plots",
    "panel",
    "table",
    "search",
    "main",
)
_SHEET_COLUMNS_SHOWN = 4
_SMALLEST_R2_SHOWN = 0.05


def report_html(result: Result, excerpt: Excerpt, layout: Layout) -> str:
    """The page, opening on `excerpt`."""
    run, labels = result.run, display_names(result)
    data = json.dumps(page_data(result, excerpt, layout), ensure_ascii=False, separators=(",", ":"))
    # The template is never given the whole record, parts of which name samples and sheet values.
    return _template().render(
        summary=summarise(result),
        samples=counted(run["data"]["samples"], "sample"),
        method=run["settings"]["method"]["name"],
        outcome=run["outcome"],
        has_edges=not result.edges.empty,
        has_support=result.edges["support"].notna().any(),
        misses_have_support=(result.near_misses["support"] > 0).any(),
        has_near_misses=not result.near_misses.empty,
        data_notes=run["shareable_notes"],
        search_notes=run["search"].get("notes", []),
        factors=[_factor(factor, labels) for factor in run["hidden_factors"]],
        methods=methods_text(result),
        style=_asset("report.css"),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
        data=data.replace("<", "\\u003c"),
    )


def _factor(factor: dict[str, Any], labels: dict[str, str]) -> dict[str, Any]:
    shares = factor["sheet_r2"].items()
    explained = [(column, r2) for column, r2 in shares if (r2 or 0) >= _SMALLEST_R2_SHOWN]
    return {
        "name": factor["name"],
        "share": factor["variance_share"],
        "features": [(name, labels.get(name, name)) for name in factor["leading_features"]],
        "explained": sorted(explained, key=lambda item: -item[1])[:_SHEET_COLUMNS_SHOWN],
    }


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(_asset("report.html"))


def _asset(name: str) -> str:
    return (files("omicdag.output.report") / "page" / name).read_text(encoding="utf-8")
