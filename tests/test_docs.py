"""The manual against the product, and the writer of its tables."""

import re
from pathlib import Path

import pytest

from benchmarks.__main__ import with_table
from benchmarks.harness import Table
from omicdag.api.options import OPTIONS
from omicdag.cli.main import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEW = "| a |\n| --- |\n| 2 |\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| a |\n| 1 |\n\nWords.\n| b |\n", f"{NEW}\nWords.\n| b |\n"),
        ("\nWords.\n| a |\n| 1 |\n", f"\nWords.\n{NEW}"),
        ("\n## Next\n| b |\n", f"{NEW}\n## Next\n| b |\n"),
    ],
)
def test_a_table_replaces_the_one_after_its_marker(text, expected):
    marker, table = "<!-- table: t -->\n", Table("t", [{"a": 2}])
    once = with_table(marker + text, table)
    assert once == marker + expected == with_table(once, table)


def test_every_command_and_option_is_in_the_reference():
    reference = (ROOT / "docs/options.md").read_text("utf-8")
    flags = [f"--{name.replace('_', '-')}" for name in OPTIONS]
    assert [w for w in (*(f"omicdag {c}" for c in COMMANDS), *flags) if w not in reference] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
