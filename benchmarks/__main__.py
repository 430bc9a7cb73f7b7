"""Run suites, print their tables, and with --write put them in their places in the docs."""

import argparse
import importlib
import pkgutil
import re
from pathlib import Path

from benchmarks import suites
from benchmarks.harness import Context, UnavailableError

DOCS = Path(__file__).parent.parent / "docs"


def with_table(text, table):
    """Replace the first table after `<!-- table: NAME -->` in the same section."""
    marker = f"<!-- table: {table.name} -->\n"
    before, found, after = text.partition(marker)
    if not found:
        return text
    old = re.match(r"((?:(?![|#]|<!--).*\n)*)(?:\|.*\n)+", after)
    prose, rest = (old[1], after[old.end() :]) if old else ("", after)
    return f"{before}{marker}{prose}{table.markdown()}\n{rest}"


def write(table):
    for page in DOCS.rglob("*.md"):
        text = page.read_text(encoding="utf-8")
        if (changed := with_table(text, table)) != text:
            page.write_text(changed, encoding="utf-8")


def main():
    names = [suite.name for suite in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--data", type=Path, help="the folder of public data sets")
    parser.add_argument("--seed", type=int, default=1000, help="the first simulation seed")
    parser.add_argument("--quick", action="store_true", help="one seed and the smaller cases")
    parser.add_argument("--write", action="store_true", help="update the tables in docs/")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"unknown suite: {', '.join(sorted(unknown))}")
    context = Context(arguments.data, arguments.seed, arguments.quick)
    for name in arguments.suites or names:
        try:
            for table in importlib.import_module(f"benchmarks.suites.{name}").run(context):
                print(f"\n## {table.name}\n\n{table.markdown()}", flush=True)
                if arguments.write:
                    write(table)
        except UnavailableError as error:
            print(f"\nThe rest of {name} is skipped: {error}.", flush=True)


if __name__ == "__main__":
    main()
