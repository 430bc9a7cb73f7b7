"""A comparison of groups: its summary, and its folder with a table, a figure and a page."""

from pathlib import Path

from omicdag.errors import counted
from omicdag.model.comparison import Differences
from omicdag.output.figure.differences import differences_scene, named_pairs
from omicdag.output.figure.scene_svg import scene_svg
from omicdag.output.methods_text import methods_text
from omicdag.output.report.report import page
from omicdag.output.store.folder import replacing
from omicdag.output.store.privacy import shareable_record
from omicdag.output.store.record import FolderKind
from omicdag.output.store.tsv import write_tsv
from omicdag.wording import in_words, percent

COMPARISON = FolderKind("comparison", 1, ("differences.tsv", "differences.svg", "report.html"))
_MOST_SAID = 5
_MOST_IN_PAGE = 500


def comparison_summary(differences: Differences) -> str:
    lines = [f"{_headline(differences)}. {_groups(differences)}"]
    for pair, _, slopes in named_pairs(differences, _MOST_SAID):
        by_group = zip(differences.groups, slopes, strict=True)
        lines.append(f"  {pair}: slope {', '.join(f'{b:.2f} in {name}' for name, b in by_group)}.")
    more = len(differences.table) - _MOST_SAID
    return "\n".join(lines + [f"  And {more:,} more."] * (more > 0))


def save_comparison(differences: Differences, folder: Path) -> None:
    """No file holds a sample's id or values."""
    run = shareable_record(differences.run) | {"groups": differences.groups}
    figure = scene_svg(differences_scene(differences))
    html = page(
        "comparison.html",
        title=_headline(differences),
        samples=counted(run["data"]["samples"], "sample"),
        lede=_groups(differences),
        figure=figure,
        groups=list(differences.groups),
        pairs=named_pairs(differences, _MOST_IN_PAGE),
        total=len(differences.table),
        data_notes=run["shareable_notes"],
        search_notes=[],
        methods=methods_text(differences),
    )
    with replacing(folder, COMPARISON, run) as draft:
        write_tsv(differences.table, draft / "differences.tsv")
        (draft / "differences.svg").write_bytes(figure.encode())
        (draft / "report.html").write_bytes(html.encode())


def _headline(differences: Differences) -> str:
    count = len(differences.table)
    edges = counted(count, "edge") if count else "No edge"
    return f"{edges} {'differ' if count > 1 else 'differs'} by {differences.run['by']}"


def _groups(differences: Differences) -> str:
    sizes = [f"{name} ({counted(size, 'sample')})" for name, size in differences.groups.items()]
    rate = percent(differences.run["settings"]["fdr"])
    return f"The groups are {in_words(sizes)}, and the false discovery rate is {rate}."
