"""The report: one page that holds its own style, script and data, and asks for nothing else."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from omicdag.errors import counted
from omicdag.model.lookup import display_names
from omicdag.model.result import Result
from omicdag.output.figure.drawing import Drawing
from omicdag.output.findings import companions, outcome_links, prediction_sentence
from omicdag.output.methods_text import methods_text
from omicdag.output.report.page_data import page_data
from omicdag.output.summary import summarise
from omicdag.wording import in_words

if TYPE_CHECKING:
    from jinja2 import Environment

_SCRIPTS = (
    *("elements", "network", "address"),
    *("camera", "drawing", "neighbourhood", "forces", "map"),
    *("plots", "outcome", "evidence", "panel", "table", "search", "downloads", "main"),
)


def report_html(result: Result, drawing: Drawing) -> str:
    run, labels, summary = result.run, display_names(result), summarise(result)
    data = json.dumps(page_data(result, drawing), ensure_ascii=False, separators=(",", ":"))
    outcome, signals = run["outcome"], len(outcome_links(drawing.network))
    factors = sorted(run["hidden_factors"], key=lambda factor: -factor["variance_share"])
    found = [counted(len(factors), "hidden factor")] if factors else []
    subject = outcome and ("survival" if outcome["kind"] == "survival" else outcome["name"])
    if outcome:
        count = counted(signals, "signal") if signals else "No signal"
        found.insert(0, f"{count} for {subject}")
    edges = summary.headline[0].lower() + summary.headline[1:]
    # The template is never given the whole record, parts of which name samples and sheet values.
    return page(
        "report.html",
        title=in_words([*found, edges]) if found else summary.headline,
        summary=summary,
        leads_with_edges=not found,
        samples=counted(run["data"]["samples"], "sample"),
        method=run["settings"]["method"]["name"],
        outcome=outcome and {name: outcome[name] for name in ("name", "kind", "summary")},
        subject=subject,
        has_signals=bool(signals),
        prediction=outcome and prediction_sentence(result),
        has_edges=not result.edges.empty,
        has_support=drawing.network.edges["support"].notna().any(),
        misses_have_support=(result.near_misses["support"] > 0).any(),
        has_near_misses=not result.near_misses.empty,
        data_notes=run["shareable_notes"],
        search_notes=run["search"].get("notes", []),
        factors=[_factor(factor, labels) for factor in factors],
        methods=methods_text(result),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
        data=data.replace("<", "\\u003c"),
    )


def _factor(factor: dict[str, Any], labels: dict[str, str]) -> dict[str, Any]:
    return {
        "name": factor["name"],
        "sets": [match["name"] for match in factor.get("gene_sets", [])],
        "share": factor["variance_share"],
        "features": [(name, labels.get(name, name)) for name in factor["leading_features"]],
        "companions": [(labels.get(name, name), r2) for name, r2 in companions(factor)],
    }


def page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values, style=_asset("report.css"))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    return Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _asset(name: str) -> str:
    return (files("omicdag.output.report") / "page" / name).read_text(encoding="utf-8")
