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
    has_phrase,
    is_banner,
    is_split_text,
    label_votes,
)
from tablext_es.tables.profile import value_type

_MOST_TITLES = 20
_LEAST_HEADER_WIDTH = 0.6  # of the widest row, because a header may leave some columns unnamed
_LEAST_ROWS_OF_FIGURES = 3  # fewer may be a report's year and quarter
_FIGURES = ("number", "date")


def _is_one_title(row: Row) -> bool:
    """Merged across cells, or split at its commas. A word or two above some columns name a group of them instead."""
    is_merged = count_filled(row) > 1 and len(set(row) - {""}) == 1 and has_phrase(row)
    return is_merged or is_banner(row) or is_split_text(row)


def _is_caption(row: Row) -> bool:
    return row[0].rstrip().endswith(":")


def _shape(row: Row) -> tuple[bool, ...]:
    return tuple(bool(cell.strip()) for cell in row)


def _count_like_rows(lines: Sequence[Row], body: Sequence[Row]) -> int:
    """How many of the lines fill the same columns as most rows do, or have a figure where those have figures."""
    if not body:
        return 0
    usual_shape = Counter(map(_shape, body)).most_common(1)[0][0]
    figures = [(column, kind) for column, kind in enumerate(column_types(body)) if kind in _FIGURES]

    def is_like(line: Row) -> bool:
        if _is_caption(line):
            return False
        has_figure = count_filled(line) > 1 and any(value_type(line[column]) == kind for column, kind in figures)
        return has_figure or _shape(line) == usual_shape

    return sum(map(is_like, lines))


class _Head:
    """The first lines of a grid."""

    def __init__(self, rows: Sequence[Row], numbers: Sequence[int]) -> None:
        self._rows, self._numbers = rows[:ROWS_EXAMINED], numbers
        self._counts = [0 if _is_one_title(row) else count_filled(row) for row in self._rows]
        self._widest = max(self._counts)

    def _votes(self, index: int) -> int:
        return label_votes(self._rows[index], self._rows[index + 1 :])

    def heads_figures(self, index: int) -> bool:
        """Whether a table surely starts here, however wide a box beside it or a second table under it may be."""
        following = range(index + 1, index + 1 + _LEAST_ROWS_OF_FIGURES)
        if following.stop > len(self._rows) or any(_is_caption(self._rows[own]) for own in following):
            return False
        for column, label in enumerate(self._rows[index]):
            kinds = {value_type(self._rows[own][column]) for own in following}
            if value_type(label) == "text" and len(kinds) == 1 and kinds.pop() in _FIGURES:
                return True
        return False

    def _is_wider_than_titles(self, index: int) -> bool:
        counts, above = self._counts, self._rows[:index]
        lacks_only_its_corner = counts[index - 1] == self._widest - 1 and not above[-1][0].strip()
        if max(counts[:index]) == self._widest or lacks_only_its_corner:
            return False
        if 2 * counts[index - 1] <= self._widest and self._votes(index) > 1:
            return True
        is_table_as_wide = min(counts[index + 1 : index + 3]) == self._widest
        return is_table_as_wide and _count_like_rows(above, self._rows[index + 1 :]) <= 1

    def _is_apart_from_titles(self, index: int) -> bool:
        """Above a narrow table, a line such as "Publisher, Statistics Office" is as wide as the header."""
        if not follows_gap(self._numbers, index):
            return False
        above = self._rows[:index]
        has_title = any(count <= 1 and has_phrase(row) for row, count in zip(above, self._counts, strict=False))
        return has_title or all(map(_is_caption, above))

    def _labels_under_titles(self) -> int:
        """A complete row of labels, under lines that are nearly or just as wide."""
        for index in range(1, min(_MOST_TITLES, len(self._rows) - 2)):
            if self._counts[index] < self._widest:
                continue
            if self._is_wider_than_titles(index) or self._is_apart_from_titles(index):
                has_placeholder = any(value_type(cell) is None for cell in self._rows[index] if cell.strip())
                if not has_placeholder and self._votes(index) > 0:
                    return index
        return 0

    def _likeliest_header(self) -> int:
        first_with_cells = next((index for index, count in enumerate(self._counts) if count > 1), 0)
        if self.heads_figures(first_with_cells):
            return first_with_cells
        wide = min(self._widest, max(2, _LEAST_HEADER_WIDTH * self._widest))
        first_wide = next(index for index, count in enumerate(self._counts) if count >= wide)
        return max(first_wide, self._labels_under_titles())

    def _block_start(self, index: int) -> int:
        """The first of the lines that lead to this one without an empty line or a title across the columns."""
        while index and not follows_gap(self._numbers, index) and self._counts[index - 1]:
            index -= 1
        return index

    def count_titles(self) -> int:
        rows, counts = self._rows, self._counts
        start = self._likeliest_header()
        top = self._block_start(start)
        if top == start:
            return start
        body, votes = rows[start + 1 :], self._votes(start)
        is_one_wide_row = _count_like_rows(rows[top:start], body) > 1 and not _count_like_rows([rows[start]], body[:1])
        if votes < 0 or is_one_wide_row:  # the table began higher up, with sparser rows
            return next(
                (index for index in range(top, start) if counts[index] > 1 or not has_phrase(rows[index])), start
            )
        may_be_header_with_blanks = counts[0] > 1 or (start == 1 and self._widest == 2)
        is_plain = not any(has_phrase(row) or _is_caption(row) for row in rows[:start])
        if top == 0 and votes == 0 and may_be_header_with_blanks and is_plain:
            return 0
        while start > top and is_upper_tier(rows[start - 1], rows[start]):
            start -= 1
        return start


def count_titles(rows: Sequence[Row], numbers: Sequence[int]) -> int:
    if len(rows[0]) == 1:
        return int(len(rows) > 2 and follows_gap(numbers, 1) and has_phrase(rows[0]))
    return _Head(rows, numbers).count_titles()


def start_of_excel_table(rows: Sequence[Row], numbers: Sequence[int], table_rows: range) -> int | None:
    """None where there is none near the top, or where another table stands above it."""
    if not table_rows or table_rows[0] not in numbers[:_MOST_TITLES]:
        return None
    start = numbers.index(table_rows[0])
    has_rows_above = _count_like_rows(rows[:start], rows[start + 1 : start + ROWS_EXAMINED]) > 1
    has_table_above = any(map(_Head(rows[:start], numbers).heads_figures, range(start))) if start else False
    return None if has_rows_above or has_table_above else start
