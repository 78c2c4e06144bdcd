"""OpenDocument spreadsheets, whose cells hold both their value and the text that is shown."""

import datetime
import re
from functools import partial

from tablext_es.formats import limits
from tablext_es.formats.decoding import cell_text
from tablext_es.formats.grid import Row
from tablext_es.formats.sheets.cells import Area, Cells, Sheet, put
from tablext_es.formats.sheets.number_formats import formatter, plain
from tablext_es.formats.xlsx.package import Element, Package

CONTENT = "content.xml"
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_AROUND_A_FIGURE = re.compile(r"[-−(]*(\D*?)[-−(]*(?!0\d)\d(?:[\d.,'’\s]*\d)?(?:E[-+]\d+)?(\D*?)[-)]*")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)")


def _paragraph(element: Element) -> str:
    own = _SPACES.get(element.tag, "") * min(int(element.get(f"{_TEXT}c", 1)), limits.CELL_CHARACTERS)
    return own + (element.text or "") + "".join(_paragraph(inner) + (inner.tail or "") for inner in element)


def _number(number: float, shown: str) -> str:
    """The exact figure, between the signs that are shown around it. A code such as 02134 stays as shown."""
    around = _AROUND_A_FIGURE.fullmatch(shown)
    if around is None:
        return shown if number.is_integer() and shown.strip(" -") else plain(number)
    prefix, suffix = around[1].lstrip(), around[2].rstrip()
    sign = "-" if number < 0 else ""
    return f"{sign}{prefix}{plain(abs(number))}{suffix}"


def _text_of(cell: Element) -> str:
    shown = "\n".join(map(_paragraph, cell.iterchildren(f"{_TEXT}p")))
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "currency":
            return _number(float(cell.get(f"{_OFFICE}value")), shown)
        case "percentage":
            return formatter("0%")(float(cell.get(f"{_OFFICE}value")))
        case "date":
            return cell_text(datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value")))
        case "time" if found := _DURATION.match(cell.get(f"{_OFFICE}time-value", "")):
            return ":".join(part.zfill(2) for part in found.groups())
        case "boolean":
            return str(cell.get(f"{_OFFICE}boolean-value"))
    return shown or cell.get(f"{_OFFICE}string-value", "")


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _read(table: Element) -> Cells:
    cells, number = Cells(), 1
    for element in table.iter(f"{_TABLE}table-row"):
        row: Row = []
        column = 1
        for cell in element.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            following = column + _count(cell, "columns-repeated")
            if text := _text_of(cell):
                limits.check("cells", following, limits.CELLS)
                for repeated in range(column, following):
                    put(row, repeated, text)
                height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if height * width > 1:
                    cells.merges.append(Area(number, column, number + height - 1, column + width - 1))
            column = following
        repeats = _count(element, "rows-repeated")
        if row:
            limits.check_shape(repeats, 1)
            for repeated in range(number, number + repeats):
                cells.add_row(repeated, list(row))
        number += repeats
    return cells


def ods_sheets(package: Package) -> list[Sheet]:
    content = package.read(CONTENT)
    hidden = {
        properties.getparent().get(f"{_STYLE}name")
        for properties in content.iter(f"{_STYLE}table-properties")
        if properties.get(f"{_TABLE}display") == "false"
    }
    return [
        Sheet(table.get(f"{_TABLE}name", ""), table.get(f"{_TABLE}style-name") not in hidden, partial(_read, table))
        for table in content.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    ]
