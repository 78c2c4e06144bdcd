"""What a format's reader found, before anything is known about its layout."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tablext_es.tables.profile import UNSTATED, Notation
from tablext_es.tables.table import Workbook

Row = list[str]


@dataclass(frozen=True)
class Grid:
    records: list[Row] = field(repr=False)  # of any lengths
    part: str = ""  # the sheet, or the place in a page
    numbers: Sequence[int] = field(default=(), repr=False)  # of the records, where a sheet's empty rows are left out
    header_rows: int | None = None  # where the format states it; then nothing around the table is looked for
    marked_header_rows: int = 0  # how many rows at the top the markup calls headers
    expects_header: bool = True  # where the cells do not tell
    table_rows: range = range(0)  # the numbers of those that the sheet's Excel Tables span, from a header on
    title: str = ""
    date: str = ""
    key: int | None = None
    notation: Notation = UNSTATED
    separator: str | None = None  # of delimited text with several columns
    notes: Sequence[str] = ()  # what the user should know about how it was read
    has_result_mark: bool = False
    workbook: Workbook | None = None
    frame: Any = field(default=None, repr=False, compare=False)
