"""Tables as the sheets of an Office Open XML workbook, in which text is only ever text.

XlsxWriter's call for each cell took longer than all the other outputs of a genome together.
"""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pandas as pd

from omicdag.output.markup import xml_text

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_LETTERS = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]
_WIDEST = 100
_LONGEST_TEXT = 32_767  # Excel's limit
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_PLAIN, _HEADING, _TEXT, _PROSE, _DECIMAL, _SCIENTIFIC = range(6)
_STYLES = f"""<styleSheet {_MAIN}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="0.000"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="6"><xf numFmtId="0"/><xf fontId="1" applyFont="1"/>
<xf numFmtId="49" applyNumberFormat="1"/><xf applyAlignment="1"><alignment wrapText="1"/></xf>
<xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="11" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


def write_xlsx(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Each sheet has a frozen heading with filters. The same tables give the same bytes."""
    sheets = [f"worksheets/sheet{number}.xml" for number in range(1, len(tables) + 1)]
    kinds = dict.fromkeys(sheets, "worksheet") | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_PART_TYPE}.{kind}+xml"/>'
        for name, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    titles = "".join(
        f'<sheet name="{title}" sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(tables, 1)
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{titles}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(kinds),
        "xl/styles.xml": _STYLES,
        **{f"xl/{name}": _sheet(rows) for name, rows in zip(sheets, tables.values(), strict=True)},
    }
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            document = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{content}'
            archive.writestr(ZipInfo(name), document, ZIP_DEFLATED, compresslevel=1)


def _relationships(kinds: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _sheet(table: pd.DataFrame) -> str:
    numbers = list(map(str, range(1, len(table) + 2)))
    columns, widths = [], []
    for at, name in enumerate(table.columns):
        contents, width = _contents(table[name])
        cells = zip(numbers, [_text(name, _HEADING), *contents], strict=True)
        columns.append([cell and f'<c r="{_LETTERS[at]}{row}" {cell}</c>' for row, cell in cells])
        width = max(width, len(name) + 2) + 2
        widths.append(f'<col min="{at + 1}" max="{at + 1}" width="{width}" customWidth="1"/>')
    rows = zip(numbers, map("".join, zip(*columns, strict=True)), strict=True)
    body = "".join(f'<row r="{number}">{cells}</row>' for number, cells in rows)
    return (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
        f"</sheetViews><cols>{''.join(widths)}</cols><sheetData>{body}</sheetData>"
        f'<autoFilter ref="A1:{_LETTERS[len(columns) - 1]}{numbers[-1]}"/></worksheet>'
    )


def _contents(column: "pd.Series[float]") -> tuple[list[str], int]:
    """What follows each cell's place in its element, or nothing; and the column's width."""
    values = column.tolist()
    if column.dtype.kind == "b":
        return [f't="b"><v>{value:d}</v>' for value in values], 8
    if column.dtype.kind in "fi":
        style = _DECIMAL if (column % 1 > 0).any() else _PLAIN
        start = f's="{_SCIENTIFIC if column.name == "p_value" else style}"><v>'
        return [f"{start}{value:.9g}</v>" if math.isfinite(value) else "" for value in values], 8
    distinct = set(map(str, values))
    longest = max(map(len, distinct), default=0)
    cells = {text: _text(text, _PROSE if longest > _WIDEST else _TEXT) for text in distinct if text}
    return [cells.get(str(value), "") for value in values], min(longest, _WIDEST)


def _text(text: str, style: int) -> str:
    written = xml_text(_UNWRITABLE.sub(lambda c: f"_x{ord(c[0]):04X}_", text[:_LONGEST_TEXT]))
    return f's="{style}" t="inlineStr"><is><t xml:space="preserve">{written}</t></is>'
