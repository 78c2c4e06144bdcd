"""A result as the bytes of a table file."""

import codecs
import csv
import io
import os
import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tablext_es.formats.protection import is_input
from tablext_es.formats.sources import Location
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import NewCell, Output
from tablext_es.tables.profile import spread
from tablext_es.values.numbers import regrouped, unusual_grouping, with_decimal_comma

FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
_CELLS_SAMPLED = 50
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[-+][$€£¥₹]?[\d.,'’ \xa0\u202f]*\d(?:[eE][-+]?\d+)? ?[%°€£]?(?:[a-zA-Z]{1,3}²?)?")
_PHONE_CHARACTERS = re.compile(r"\+[\d ()./-]+(?:(?:x|ext\.?) ?\d+)?")
_FIGURES_SIDE_BY_SIDE = re.compile(r"[\d)] +[\d(]|\d\(|\)\d")


class Manner(NamedTuple):
    """How a format is written, which depends on where it goes."""

    keeps_macros: bool = False
    keeps_titles: bool = False  # and notes, and the header's own tiers
    is_for_a_pipe: bool = False  # whose reader would take a byte order mark for part of the first header
    is_in_place: bool = False  # of its own input, so that it stays the user's table

    @classmethod
    def of(cls, path: Location | None, overwrite: bool, table_id: str) -> Manner:
        if path is None:
            return cls(keeps_titles=overwrite, is_for_a_pipe=True)
        return cls(os.fspath(path).lower().endswith(".xlsm"), overwrite, is_in_place=is_input(path, table_id))


def format_of(path: Location, stated: str | None = None) -> str:
    found = stated or {".xlsm": "xlsx", ".json": "jsonl"}.get(suffix := Path(path).suffix.lower(), suffix[1:])
    if found not in FORMATS:
        raise InputError(
            f"Cannot write {os.fspath(path)}. End its name in {', '.join('.' + name for name in FORMATS)}."
        )
    return found


def _is_phone_number(text: str) -> bool:
    """With no sign between two of its figures it is no sum, unlike +1-555-010-0003."""
    return bool(_PHONE_CHARACTERS.fullmatch(text) and _FIGURES_SIDE_BY_SIDE.search(text))


def as_text(text: str) -> str:
    """Keeps a spreadsheet from running a source's text as a formula."""
    if not text.startswith(_FORMULA_START) or _SIGNED_NUMBER.fullmatch(text) or _is_phone_number(text):
        return text
    return f"'{text}"


def _separator(output: Output, format: str) -> str:
    if format == "tsv":
        return "\t"
    own, name = output.table.separator, output.table.id.lower()
    if own is None or (own == "\t" and not name.endswith(".csv")):
        return ","
    return own


def _delimited(output: Output, format: str, manner: Manner) -> bytes:
    table = output.table
    numbers = (cells for cells, profile in zip(table.columns, table.profiles, strict=True) if profile.type == "number")
    grouping = unusual_grouping(cell for cells in numbers for cell in spread(cells, _CELLS_SAMPLED))

    def text_of(cell: str | NewCell) -> str:
        if isinstance(cell, str):
            return cell
        text = cell.text
        if isinstance(cell.typed, float):
            text = with_decimal_comma(text, cell.typed) if table.uses_decimal_comma else text
            text = regrouped(text, table.uses_decimal_comma, grouping) if grouping else text
        return as_text(text)

    layout, lines = output.layout(manner.keeps_titles), io.StringIO()
    writer = csv.writer(lines, delimiter=_separator(output, format), lineterminator="\r\n")  # quotes a lone \r too
    writer.writerows(map(text_of, line) for line in chain(layout.above, [layout.header], layout.body, layout.below))
    data = lines.getvalue().encode(errors="replace")
    # Without the mark, Excel reads UTF-8 as its own country's old encoding.
    needs_mark = output.table.has_byte_order_mark or not data.isascii()
    return codecs.BOM_UTF8 + data if needs_mark and not manner.is_for_a_pipe else data


def render(output: Output, format: str, manner: Manner) -> bytes:
    is_marked = output.has_answers and not manner.is_in_place
    if format == "xlsx":
        from tablext_es.formats.xlsx.writing import render_workbook

        return render_workbook(output, is_marked, manner.keeps_macros, manner.keeps_titles)
    if format == "parquet":
        from tablext_es.formats.parquet import render_parquet

        return render_parquet(output, is_marked)
    return _delimited(output, format, manner)
