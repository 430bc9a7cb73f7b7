"""The options that say how to read a study."""

from dataclasses import dataclass
from pathlib import Path

from cyclopts import Group, Parameter

from omicdag.core.study import Study
from omicdag.io.read import read


@Parameter(name="*", group=Group("Reading", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a study.

    Attributes:
        samples: A sample sheet, joined by id. Repeat the option for several.
        samples_in: rows or columns; needed only when nothing in the files settles it.
        values: counts, continuous or discrete; likewise.
        layer: An AnnData layer, a worksheet, or a MaxQuant quantity such as iBAQ.
        labels: A table of feature ids and the names to show for them.
    """

    samples: list[Path] | None = None
    samples_in: str | None = None
    values: str | None = None
    layer: str | None = None
    labels: Path | None = None

    def read(self, data: Path) -> Study:
        return read(data, **vars(self))
