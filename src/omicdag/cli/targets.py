"""`omicdag targets`."""

from pathlib import Path

from omicdag.analysis.use.targets import COLUMNS
from omicdag.api.network import load
from omicdag.cli.request import OptionalOutput
from omicdag.cli.terminal import say
from omicdag.errors import counted
from omicdag.output.store.table_file import TableFile

SHOWN = 10


def targets(folder: Path, node: str, /, *, output: OptionalOutput = None) -> None:
    """Rank nodes by what lowering each by one SD would do to NODE.

    Args:
        folder: The folder that learn wrote.
        node: A feature or the outcome. For one of several categories, NODE=LEVEL.
        output: A file for the whole table.
    """
    file = output and TableFile(output, [*COLUMNS][:5])
    table = load(folder).targets(node)
    if file:
        file.write(table)
    if not len(table):
        say(f"No edge or signal could lead to {node}, so nothing is known to move it.")
        return
    say(f"The effect on {node} ({table['unit'].iloc[0]}), with its 95% interval:")
    for row in table.head(SHOWN).to_dict("records"):
        say(
            f"  {row['label']} {row['change']}: {row['effect']:+.2f} ({row['low']:+.2f} to "
            f"{row['high']:+.2f}); upstream with chance {row['chance']:.2f}; {row['evidence']}"
        )
    say(
        "Effects are averaged over the directions and carriers that the data leave open. One that "
        "rests on association alone may come from a common cause."
    )
    listed = counted(len(table), "node")
    say(f"Wrote {listed} to {output}." if output else f"For the table of {listed}, add -o FILE.")
