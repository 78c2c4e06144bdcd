"""From a grid to a table."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from tablext_es.formats import limits
from tablext_es.formats.grid import Grid, Row
from tablext_es.formats.layout.header import (
    count_header_rows,
    is_row_of_units,
    join_tiers,
)
from tablext_es.formats.layout.lines import ROWS_EXAMINED
from tablext_es.formats.layout.notes import count_notes
from tablext_es.formats.layout.ragged import Ragged, find_ragged
from tablext_es.formats.layout.titles import count_titles, start_of_excel_table
from tablext_es.runtime.errors import InputError
from tablext_es.tables.table import MOST_BLANK_ROWS, Table
from tablext_es.values.text import clean, fold

_WRAPPING = re.compile(r"sep=.?|```\w*")  # Excel's hint at the separator, and Markdown's fence
_LONGEST_TITLE = 300


class _Rectangle(NamedTuple):
    """The rows and columns that hold anything, with their numbers in the file."""

    rows: list[Row]
    numbers: list[int]
    column_numbers: list[int]


def _used_columns(records: Sequence[Row], width: int) -> list[int]:
    """Looks at no more than the cells that there are, however far out one of them lies."""
    unused = list(range(width))
    for record in records:
        reached = bisect_left(unused, len(record))
        if reached:
            unused[:reached] = [column for column in unused[:reached] if not record[column].strip()]
        elif not unused:
            break
    return sorted(set(range(width)).difference(unused))


def _rectangle(grid: Grid, all_numbers: Sequence[int]) -> _Rectangle:
    records, numbers = grid.records, list(all_numbers)
    width = max(map(len, records), default=0)
    used = list(range(width))
    if grid.header_rows is None and records:
        is_kept = ["".join(record).strip() != "" for record in records]
        for end in (0, -1):
            is_kept[end] = is_kept[end] and not _WRAPPING.fullmatch("".join(records[end]))
        records, numbers = list(compress(records, is_kept)), list(compress(numbers, is_kept))
        used = _used_columns(records, width)
    limits.check_shape(len(records), len(used))
    if len(used) == width:
        rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in records]
    else:
        rows = [[row[column] if column < len(row) else "" for column in used] for row in records]
    return _Rectangle(rows, numbers, [column + 1 for column in used])


def _bounds(grid: Grid, found: _Rectangle, header: bool | None) -> tuple[int, int, int]:
    """Where the header starts, where the data starts, and where it ends."""
    rows, numbers, _ = found
    if grid.header_rows is not None:
        return 0, grid.header_rows, len(rows)
    if header is False:
        start = first = 0
    elif (stated := start_of_excel_table(rows, numbers, grid.table_rows)) is not None:
        start, below = stated, rows[stated + 1 : stated + ROWS_EXAMINED]
        has_units = len(below) > 1 and is_row_of_units(below[0], below[1:])
        first = start + 1 + has_units
    else:
        start = count_titles(rows, numbers)
        marked = sum(number <= grid.marked_header_rows for number in numbers[start : start + ROWS_EXAMINED])
        is_certain = bool(header or marked)
        first = start + max(
            marked, count_header_rows(rows[start : start + ROWS_EXAMINED], is_certain, grid.expects_header)
        )
    if first == len(rows):
        return start, first, first
    return start, first, len(rows) - count_notes(rows[first:], numbers[first:], grid.table_rows)


def _with_blank_rows(body: list[Row], numbers: list[int]) -> tuple[list[Row], list[int]]:
    """In a list of names, an empty line is a row with a blank key."""
    by_number = dict(zip(numbers, body, strict=True))
    for above, below in pairwise(numbers):
        for number in range(above + 1, below)[:MOST_BLANK_ROWS]:
            by_number[number] = [""]
    numbers = sorted(by_number)
    return [by_number[number] for number in numbers], numbers


def find_table(table_id: str, grid: Grid, header: bool | None = None) -> Table:
    """`header` says whether the table has one; None finds out."""
    all_numbers = grid.numbers or range(1, len(grid.records) + 1)
    rows, numbers, column_numbers = found = _rectangle(grid, all_numbers)
    if not rows or not column_numbers:
        raise InputError("it holds no rows.")
    start, first, end = _bounds(grid, found, header)
    tiers, header_numbers = rows[start:first], numbers[start:first]
    body, body_numbers = rows[first:end], numbers[first:end]

    above = bisect_left(all_numbers, body_numbers[0]) if body else len(all_numbers)
    below = bisect_left(all_numbers, body_numbers[-1]) + 1 if body else len(all_numbers)
    outside = [*range(above), *range(below, len(all_numbers))]
    around = {all_numbers[index]: grid.records[index] for index in outside if any(grid.records[index])}

    ragged = find_ragged(grid, header_numbers, body_numbers) if grid.separator and body else Ragged({}, [])
    if len(column_numbers) == 1:
        body, body_numbers = _with_blank_rows(body, body_numbers)
    titles = (cell for row in rows[:start] for cell in dict.fromkeys(row) if fold(cell))
    return Table(
        table_id,
        join_tiers(tiers) if tiers else [""] * len(column_numbers),
        body,
        body_numbers,
        header_row=header_numbers[-1] if tiers else None,
        upper_header_rows=header_numbers[:-1],
        column_numbers=column_numbers,
        around=around,
        title=grid.title or clean(" ".join(titles))[:_LONGEST_TITLE],
        date=grid.date,
        stated_key=grid.key,
        notation=grid.notation,
        separator=grid.separator,
        left_out=start + len(rows) - end,
        notes=[*grid.notes, *ragged.notes],
        faults=ragged.faults,
        has_result_mark=grid.has_result_mark,
        workbook=grid.workbook,
        frame=grid.frame,
    )
