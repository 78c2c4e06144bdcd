"""Finding the table in a grid: the title above it, its header rows, its data and the notes below."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

from tablext_es.formats import limits
from tablext_es.runtime.errors import InputError
from tablext_es.tables.profile import UNSTATED, Notation, ValueType, majority_type, spread, value_type
from tablext_es.tables.table import Table, Workbook
from tablext_es.values.dates import YEAR
from tablext_es.values.text import clean, fold
from tablext_es.values.units import header_measure

Row = list[str]

_ROWS_EXAMINED = 40
_MOST_HEADER_ROWS = 4
_NOTE = re.compile(r"(?:sources?|notes?|references?|key|legend)\b ?\d*[:.]|[*†‡©]|#\s|\(\d\)|\[\d\]", re.IGNORECASE)
_WRAPPING = re.compile(r"sep=.?|```\w*")  # Excel's hint at the separator, and Markdown's fence


@dataclass(frozen=True)
class Grid:
    """What a format's reader found, before anything is known about its layout."""

    records: list[Row] = field(repr=False)
    part: str = ""  # the sheet, or the place in a page
    header_rows: int | None = None  # where the format states it; then nothing around the table is looked for
    expects_header: bool = True  # where the cells do not tell
    first_number: int = 1
    title: str = ""
    date: str = ""
    key: int | None = None
    workbook: Workbook | None = None
    notation: Notation = UNSTATED


def _filled(row: Row) -> int:
    return len(row) - list(map(str.strip, row)).count("")


def _is_banner(row: Row) -> bool:
    """One text spanned across the whole row."""
    return len(row) > 1 and row[0] == row[1] and value_type(row[0]) == "text" and set(row) <= {row[0], ""}


def _is_mostly(row: Row, other: Row) -> bool:
    return len(row) > 1 and 2 * sum(map(str.__eq__, row, other)) > len(row)


def _body_types(body: Sequence[Row]) -> list[ValueType | None]:
    return [majority_type(cells) for cells in zip(*body[:8], strict=True)]


def _label_votes(row: Row, body: Sequence[Row]) -> int:
    """Above zero where a row reads as labels for the rows below, below zero where it reads as one of them."""
    votes = 0
    for column, (cell, below) in enumerate(zip(row, _body_types(body), strict=False)):
        kind = value_type(cell)
        if kind is None or below is None:
            votes += kind == "text" and len(body) > 2 and not any(other[column] for other in body)  # a column to fill
            continue
        if below == "text":
            # A label does not come back as a value, except where the whole header is repeated.
            repeats = any(other[column] == cell and not _is_mostly(other, row) for other in body[:_ROWS_EXAMINED])
            votes -= kind == "text" and (repeats or len(clean(cell)) > 100)
        elif kind == "text":
            votes += 1
        elif YEAR.fullmatch(clean(cell)):
            votes += -1 if any(YEAR.search(other[column]) for other in body[:8]) else 1
        else:
            votes += 1 if kind == "date" and below == "number" and not YEAR.search(body[0][column]) else -1
    return votes


def _first_table_row(rows: Sequence[Row], numbers: Sequence[int]) -> int:
    """The number of title lines."""
    head = rows[:_ROWS_EXAMINED]
    if len(head[0]) == 1:
        return int(len(rows) > 2 and numbers[1] > numbers[0] + 1 and len(head[0][0].split()) > 2)
    counts = [0 if _is_banner(row) else _filled(row) for row in head]
    widest = max(counts)
    if counts[0] == widest:
        return 0
    start = next(i for i, count in enumerate(counts) if count >= min(widest, max(2, 0.6 * widest)))
    full = counts.index(widest)
    # Notes may be wide too: then a sparse line and a complete row of labels follow them.
    if start + 1 < full < 10 and 2 * counts[full - 1] <= widest and _label_votes(head[full], head[full + 1 :]) > 1:
        start = full
    above = start - 1
    if above < 0 or not counts[above] or numbers[above] + 1 < numbers[start]:
        return start
    votes = _label_votes(head[start], head[start + 1 :])
    if votes < 0 or (votes == 0 and len(max(head[above], key=len).split()) < 3 and start == 1):
        return above if counts[above] > 1 or widest == 2 else start  # a header with blanks
    while start and counts[start - 1] > 1 and _completes(head[start - 1], head[start]):
        start -= 1
    return start


def _completes(upper: Row, lower: Row) -> bool:
    """Whether the upper row is the first tier of a header whose lower tier starts with a blank."""
    return not lower[0].strip() and all(len(cell) < 60 for cell in upper)


def _is_row_of_units(row: Row, body: Sequence[Row]) -> bool:
    """It has no name, and has words only above numbers."""
    if row[0].strip() or not any(value_type(cell) != "number" and header_measure(f"x {cell}").unit for cell in row):
        return False
    return all(kind != "text" for cell, kind in zip(row, _body_types(body), strict=True) if cell.strip())


def _continues_header(upper: Row, row: Row, body: Sequence[Row]) -> bool:
    if not body or _is_banner(row):
        return False
    if row[0].startswith("#") and all(cell.startswith("#") for cell in row if cell):  # HXL tags
        return len(row) > 1 and _label_votes(row, body) > 0
    if _is_row_of_units(row, body):
        return True
    spans = any(left == right and clean(left) for left, right in pairwise(upper))
    gaps = "" in upper[1:] and not row[0].strip()
    if not spans and not gaps:
        return False
    if gaps and 2 * _filled(row) < _filled(body[0]) and _label_votes(body[0], body[1:]) > 1:
        return True  # a middle tier
    votes = _label_votes(row, body)
    return votes > 0 or (votes == 0 and any(a == b and clean(a) for a, b in zip(upper, row, strict=True)))


def _count_header_rows(rows: Sequence[Row]) -> int:
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows)) and _continues_header(
        rows[count - 1], rows[count], rows[count + 1 : count + _ROWS_EXAMINED]
    ):
        count += 1
    return count


def _join_headers(tiers: Sequence[Row]) -> Row:
    if len(tiers) == 1 or (tiers[-1][0].startswith("#") and tiers[-1][0] != tiers[0][0]):
        return list(tiers[0])
    spread_out = [list(tier) for tier in tiers]
    for upper in spread_out[:-1]:  # a merged cell is saved once, on the left
        for column in range(1, len(upper)):
            if not upper[column] and tiers[-1][column] and tiers[-1][column - 1]:
                upper[column] = upper[column - 1]
    return [" ".join(dict.fromkeys(cell for cell in cells if clean(cell))) for cells in zip(*spread_out, strict=True)]


def _count_notes(rows: Sequence[Row], numbers: Sequence[int]) -> int:
    """The number of lines under the table. A sparse last row is data unless something marks it as a note."""
    width, end = len(rows[0]), len(rows)
    while (
        end > 1 and len(rows) - end < 15 and (_filled(rows[end - 1]) <= max(1, width // 3) or _is_banner(rows[end - 1]))
    ):
        end -= 1
    if end == len(rows):
        return 0
    sample = spread(rows[:end], 8)
    is_dense = end > 1 and min(map(_filled, sample)) > max(1, width // 2)
    longest_name = max(len(row[0]) for row in spread(rows[:end], 200))
    types = _body_types(sample)
    for index in range(end, len(rows)):
        row = rows[index]
        if (
            is_dense
            and not row[0]
            and any(
                value_type(cell) == "text" and kind in ("number", "date") for cell, kind in zip(row, types, strict=True)
            )
        ):
            return len(rows) - end
        text = next(filter(str.strip, row)).strip()
        after_gap = numbers[index] > numbers[index - 1] + 1
        is_sentence = len(text.split()) > 4 and len(text) > 1.5 * longest_name
        is_marked = _NOTE.match(text) and " " in text and (after_gap or text[0].isalpha() or is_sentence)
        if (is_marked and (is_dense or len(rows) - index <= 3)) or (is_dense and after_gap and is_sentence):
            return len(rows) - index
    return 0


def _rectangle(grid: Grid) -> tuple[list[Row], list[int], list[int]]:
    """The non-empty rows, padded and without empty columns, with their row and column numbers."""
    records = grid.records
    width = max(map(len, records), default=0)
    limits.check_shape(len(records), width)
    if grid.header_rows is None:
        kept = ["".join(record).strip() != "" for record in records]
        for end in (0, -1) if records else ():
            kept[end] = kept[end] and not _WRAPPING.fullmatch("".join(records[end]))
    else:
        kept = [True] * len(records)
    rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in compress(records, kept)]
    numbers = list(compress(range(grid.first_number, grid.first_number + len(records)), kept))
    used = [grid.header_rows is not None or any(row[column].strip() for row in rows) for column in range(width)]
    if not all(used):
        rows = [list(compress(row, used)) for row in rows]
    return rows, numbers, list(compress(range(1, width + 1), used))


def find_table(table_id: str, grid: Grid, header: bool | None = None) -> Table:
    """`header` says whether the table has one; None finds out."""
    rows, numbers, column_numbers = _rectangle(grid)
    if not rows or not column_numbers:
        raise InputError("it holds no rows.")
    start, end, header_rows = 0, len(rows), grid.header_rows
    if header_rows is None:
        start = 0 if header is False else _first_table_row(rows, numbers)
        top = rows[start : start + _ROWS_EXAMINED]
        if header is None:
            header = _label_votes(top[0], top[1:]) >= (0 if grid.expects_header else 1) or _are_numbered_labels(top[0])
        header_rows = _count_header_rows(top) if header else 0
        if start + header_rows < end:
            end -= _count_notes(rows[start + header_rows :], numbers[start + header_rows :])
    first = start + header_rows
    headers = _join_headers(rows[start:first]) if header_rows else [""] * len(column_numbers)
    body, body_numbers = rows[first:end], numbers[first:end]
    if len(headers) == 1 and body:  # in a list of names, an empty line is a row with a blank key
        by_number = dict(zip(body_numbers, body, strict=True))
        body_numbers = list(range(body_numbers[0], body_numbers[-1] + 1))
        body = [by_number.get(number, [""]) for number in body_numbers]
    titles = (cell for row in rows[:start] for cell in dict.fromkeys(row) if fold(cell))
    return Table(
        table_id,
        headers,
        body,
        body_numbers,
        header_row=numbers[first - 1] if header_rows else None,
        column_numbers=column_numbers,
        title=grid.title or clean(" ".join(titles))[:300],
        date=grid.date,
        stated_key=grid.key,
        left_out=start + len(rows) - end,
        workbook=grid.workbook,
        notation=grid.notation,
    )


def _are_numbered_labels(row: Row) -> bool:
    """A label followed by 1, 2, 3: rounds, holes or months."""
    return "\t1\t2\t3\t" in "\t".join([*row, ""]) and value_type(row[0]) == "text"
