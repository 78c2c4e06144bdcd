"""The user's table with what tablext adds to it, ready for any format."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple

from tablext_es.tables.table import MOST_BLANK_ROWS, Table

PROPOSAL_HEADER = "entity_proposal"  # only a result of linking has it, so it marks one

Typed = float | datetime.date | None


class NewCell(NamedTuple):
    text: str
    typed: Typed = None
    is_doubtful: bool = False


class NewColumn(NamedTuple):
    name: str
    cells: Sequence[NewCell | None]
    position: int | None = None  # of the user's column that it fills in; None adds a column

    def typed_values(self) -> list[object]:
        """Numbers or dates if all of its cells are, else text."""
        kinds = {type(cell.typed) for cell in self.cells if cell}
        if kinds == {float} and all(
            isinstance(c.typed, float) and c.typed.is_integer() and abs(c.typed) < 2**53 for c in self.cells if c
        ):
            return [int(cell.typed) if cell and isinstance(cell.typed, float) else None for cell in self.cells]
        is_typed = len(kinds) == 1 and type(None) not in kinds
        return [None if cell is None else cell.typed if is_typed else cell.text for cell in self.cells]


Line = list[str | NewCell]  # the user's own cells are plain strings


class Layout(NamedTuple):
    """A result's lines, with each of the user's cells in the column that it has in their file."""

    above: list[Line]
    header: Line
    body: Iterable[Line]
    below: list[Line]


def _blank_lines(above: int, below: int, width: int) -> list[Line]:
    """Those between two line numbers."""
    return [[""] * width for _ in range(min(below - above - 1, MOST_BLANK_ROWS))]


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    used, result = {name.casefold() for name in taken}, []
    for name in names:
        candidate, number = name, 1
        while candidate.casefold() in used:
            number += 1
            candidate = f"{name} ({number})"
        used.add(candidate.casefold())
        result.append(candidate)
    return result


@dataclass(frozen=True)
class Output:
    table: Table
    columns: Sequence[NewColumn]
    evidence: Iterable[Sequence[str | float]] = field(default=(), repr=False)  # a header and rows, for Excel
    remarks: list[str] = field(default_factory=list)  # what a writer could not do

    @cached_property
    def added(self) -> list[NewColumn]:
        added = [column for column in self.columns if column.position is None]
        names = distinct_names((column.name for column in added), self.table.headers)
        return [column._replace(name=name) for column, name in zip(added, names, strict=True)]

    @property
    def filling(self) -> dict[int, NewColumn]:
        return {column.position: column for column in self.columns if column.position is not None}

    @property
    def has_answers(self) -> bool:
        return bool(self.added) or any(any(column.cells) for column in self.columns)

    @cached_property
    def last_column(self) -> int:
        """The file's last column that the table uses. A note beside its title may lie further right."""
        table = self.table
        columns = zip(table.column_numbers, table.headers, table.columns, strict=True)
        used = [number for number, header, cells in columns if header or any(cells)]
        return max([*used, *table.earlier_results.values(), *(table.column_numbers[i] for i in self.filling)])

    @cached_property
    def _added_numbers(self) -> list[int]:
        free = count(self.last_column + 1)
        return [self.table.earlier_results.get(column.name) or next(free) for column in self.added]

    @property
    def own_headers(self) -> list[str]:
        table = self.table
        return table.headers if table.header_row else [table.column_name(i) for i in range(len(table.headers))]

    @property
    def headers(self) -> list[str]:
        return [*self.own_headers, *(column.name for column in self.added)]

    def rows(self) -> Iterable[Line]:
        added, filling = self.added, self.filling
        for number, own in enumerate(self.table.rows):
            row: Line = [*own, *(column.cells[number] or "" for column in added)]
            for position, column in filling.items():
                row[position] = column.cells[number] or own[position]
            yield row

    @cached_property
    def _sources_of_columns(self) -> list[int | None]:
        """For each column of the written file, its place in `rows`; None for an empty one."""
        places = {number: place for place, number in enumerate([*self.table.column_numbers, *self._added_numbers])}
        return list(map(places.get, range(1, max([self.last_column, *self._added_numbers]) + 1)))

    def _in_file_columns(self, row: Line) -> Line:
        return ["" if place is None else row[place] for place in self._sources_of_columns]

    def _body(self) -> Iterator[Line]:
        previous = self.table.row_numbers[0]
        for number, row in zip(self.table.row_numbers, self.rows(), strict=True):
            yield from _blank_lines(previous, number, len(self._sources_of_columns))
            yield self._in_file_columns(row)
            previous = number

    def _tier(self, number: int) -> Line:
        """Every tier gets the new names, or it would seem to span over their columns."""
        line: Line = [*self.table.around.get(number, ())]
        line += [""] * (len(self._sources_of_columns) - len(line))
        for column_number, column in zip(self._added_numbers, self.added, strict=True):
            line[column_number - 1] = NewCell(column.name)
        return line

    def _around(self, after: int, before: int) -> list[Line]:
        """The file's own lines between two line numbers."""
        lines: list[Line] = []
        for number in sorted(number for number in self.table.around if after < number < before):
            lines += _blank_lines(after, number, 0)
            is_tier = number in self.table.upper_header_rows
            lines.append(self._tier(number) if is_tier else [*self.table.around[number]])
            after = number
        return lines + _blank_lines(after, before, 0)

    def layout(self, keeps_titles: bool) -> Layout:
        table = self.table
        header = self._in_file_columns([*self.own_headers, *(NewCell(column.name) for column in self.added)])
        if not keeps_titles:
            return Layout([], header, self._body(), [])
        first, last = table.row_numbers[0], table.row_numbers[-1]
        above = self._around(0, table.header_row or first)
        below = self._around(last, max([last, *table.around]) + 1)
        if not table.header_row:
            return Layout(above, header, self._body(), below)
        gap = _blank_lines(table.header_row, first, len(header))
        return Layout(above, self._tier(table.header_row), chain(gap, self._body()), below)

    def own_texts(self, position: int) -> list[object]:
        """One of the user's columns, with its blanks filled."""
        own = self.table.columns[position]
        if position not in self.filling:
            return list(own)
        return [new.text if new else text for new, text in zip(self.filling[position].cells, own, strict=True)]

    def named_columns(self) -> dict[str, list[object]]:
        """For formats that need distinct names. The user's columns stay text."""
        table = self.table
        positions = {number: position for position, number in enumerate(table.column_numbers)}
        columns: list[tuple[str, list[object]]] = []
        for number in range(table.column_numbers[0], table.column_numbers[-1] + 1):
            if number in positions:
                columns.append((table.column_name(positions[number]), self.own_texts(positions[number])))
            elif number not in table.earlier_results.values():
                columns.append((f"column {number}", [""] * len(table.rows)))
        columns += [(column.name, column.typed_values()) for column in self.added]
        names = distinct_names(name for name, _ in columns)
        return {name: values for name, (_, values) in zip(names, columns, strict=True)}
