"""A sheet's cells, which cost no more for lying far apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tablext_es.formats import limits
from tablext_es.formats.grid import Grid, Row


class Area(NamedTuple):
    """Rows and columns count from 1, and both ends belong to it."""

    top: int
    left: int
    bottom: int
    right: int

    def overlaps(self, other: Area) -> bool:
        shares_rows = self.top <= other.bottom and other.top <= self.bottom
        return shares_rows and self.left <= other.right and other.left <= self.right


@dataclass
class Cells:
    rows: dict[int, Row] = field(default_factory=dict)  # by number; only those that hold anything
    merges: list[Area] = field(default_factory=list)
    table_rows: range = range(0)
    notes: list[str] = field(default_factory=list)
    _size: int = 0

    def add_row(self, number: int, row: Row) -> None:
        while row and not row[-1]:
            row.pop()
        if row:
            self.rows[number] = row
            self._size += len(row)
            limits.check("cells", self._size, limits.CELLS)

    def _spread_merges(self, numbers: list[int]) -> None:
        """A merged cell applies to each row and column that it covers, but makes no new one."""
        columns = sorted({i for row in self.rows.values() for i, text in enumerate(row, 1) if text})
        for area in self.merges:
            anchor = self.rows.get(area.top, [])[area.left - 1 : area.left]
            if not any(anchor):
                continue
            covered = columns[bisect_left(columns, area.left) : bisect_right(columns, area.right)]
            for number in numbers[bisect_left(numbers, area.top) : bisect_right(numbers, area.bottom)]:
                row = self.rows[number]
                row += [""] * (covered[-1] - len(row))
                for column in covered:
                    row[column - 1] = anchor[0]

    def to_grid(self, name: str) -> Grid:
        numbers = sorted(self.rows)
        if self.merges:
            self._spread_merges(numbers)
        records = [self.rows[number] for number in numbers]
        return Grid(records, name, numbers, table_rows=self.table_rows, notes=self.notes)


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    read: Callable[[], Cells]


def put(row: Row, column: int, text: str) -> None:
    if column == len(row) + 1:
        row.append(text)
    elif text:
        row += [""] * (column - len(row))
        row[column - 1] = text
