"""The lines above a table. A line that could be one of its rows is never taken for a title."""

from collections import Counter
from collections.abc import Sequence

from tablext_es.formats.grid import Row
from tablext_es.formats.layout.header import is_upper_tier
from tablext_es.formats.layout.lines import (
    ROWS_EXAMINED,
    column_types,
    count_filled,
    follows_gap,
    is_banner,
    label_votes,
)
from tablext_es.tables.profile import value_type

_MOST_TITLES = 10
_LEAST_TITLE_WORDS = 3
_LEAST_HEADER_WIDTH = 0.6  # of the widest row, because a header may leave some columns unnamed


def _has_phrase(row: Row) -> bool:
    return len(max(row, key=len).split()) >= _LEAST_TITLE_WORDS


def _is_merged_title(row: Row) -> bool:
    """A word or two above some of the columns name a group of them instead."""
    return is_banner(row) or (count_filled(row) > 1 and len(set(row) - {""}) == 1 and _has_phrase(row))


def _shape(row: Row) -> tuple[bool, ...]:
    return tuple(bool(cell.strip()) for cell in row)


def _count_like_rows(lines: Sequence[Row], body: Sequence[Row]) -> int:
    """How many of the lines fill the same columns as most rows do, or have a figure where those have figures."""
    if not body:
        return 0
    usual_shape = Counter(map(_shape, body)).most_common(1)[0][0]
    figures = [(column, kind) for column, kind in enumerate(column_types(body)) if kind in ("number", "date")]

    def is_like(line: Row) -> bool:
        if _shape(line) == usual_shape:
            return True
        return count_filled(line) > 1 and any(value_type(line[column]) == kind for column, kind in figures)

    return sum(map(is_like, lines))


def _block_start(head: Sequence[Row], numbers: Sequence[int], index: int) -> int:
    """The first of the lines that lead to this one without an empty line or a banner."""
    while index and not follows_gap(numbers, index) and not _is_merged_title(head[index - 1]):
        index -= 1
    return index


def _first_wide_row(head: Sequence[Row], counts: Sequence[int]) -> int:
    widest = max(counts)
    wide = min(widest, max(2, _LEAST_HEADER_WIDTH * widest))
    start = next(index for index, count in enumerate(counts) if count >= wide)
    full = counts.index(widest)
    # Titles may be wide too: then a sparse line and a complete row of labels follow them.
    follows_titles = start + 1 < full < _MOST_TITLES and 2 * counts[full - 1] <= widest
    if follows_titles and label_votes(head[full], head[full + 1 :]) > 1:
        return full
    return start


def _header_under_titles(head: Sequence[Row], numbers: Sequence[int], counts: Sequence[int]) -> int:
    """Above a narrow table, a line such as "Publisher, Statistics Office" is as wide as the header."""
    for index in range(1, min(_MOST_TITLES, len(head) - 2)):
        if counts[index] < max(counts) or not follows_gap(numbers, index):
            continue
        above, line, body = head[:index], head[index], head[index + 1 :]
        if label_votes(line, body) <= 0 or any(value_type(cell) is None for cell in line if cell.strip()):
            continue
        has_title = any(count <= 1 and _has_phrase(row) for row, count in zip(above, counts, strict=False))
        has_captions = all(row[0].rstrip().endswith(":") for row in above)
        # A first line that labels the line under it is the header of a table of its own.
        heads_a_table = index > 1 and counts[1] > 1 and label_votes(above[0], above[1:]) > 0
        if has_captions or (has_title and not heads_a_table):
            return index
    return 0


def count_titles(rows: Sequence[Row], numbers: Sequence[int], table_rows: range = range(0)) -> int:
    head = rows[:ROWS_EXAMINED]
    if table_rows and table_rows[0] in numbers[:_MOST_TITLES]:
        start = numbers.index(table_rows[0])
        if _count_like_rows(head[:start], head[start + 1 :]) <= 1:  # else another table stands above the Excel Table
            return start
    if len(head[0]) == 1:
        return int(len(rows) > 2 and follows_gap(numbers, 1) and _has_phrase(head[0]))
    counts = [0 if _is_merged_title(row) else count_filled(row) for row in head]
    start = _first_wide_row(head, counts) or _header_under_titles(head, numbers, counts)
    top = _block_start(head, numbers, start)
    if top == start:
        return start
    body = head[start + 1 :]
    votes = label_votes(head[start], body)
    is_one_wide_row = _count_like_rows(head[top:start], body) > 1 and _count_like_rows([head[start]], body[:1]) == 0
    if votes < 0 or is_one_wide_row:  # the table began higher up, with sparser rows
        labels = (index for index in range(top, start) if counts[index] > 1 or not _has_phrase(head[index]))
        return next(labels, start)
    is_header_with_blanks = start == 1 and votes == 0 and not _has_phrase(head[0])
    if is_header_with_blanks:
        return 0 if counts[0] > 1 or max(counts) == 2 else start
    while start > top and is_upper_tier(head[start - 1], head[start]):
        start -= 1
    return start
