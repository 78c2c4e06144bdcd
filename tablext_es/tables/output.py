"""The user's table with what tablext adds to it, ready for any format."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tablext_es.tables.table import Table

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

    @property
    def added(self) -> list[NewColumn]:
        added = [column for column in self.columns if column.position is None]
        names = distinct_names((column.name for column in added), self.table.headers)
        return [column._replace(name=name) for column, name in zip(added, names, strict=True)]

    @property
    def filling(self) -> dict[int, NewColumn]:
        return {column.position: column for column in self.columns if column.position is not None}

    @property
    def own_headers(self) -> list[str]:
        table = self.table
        return table.headers if table.header_row else [table.column_name(i) for i in range(len(table.headers))]

    @property
    def headers(self) -> list[str]:
        return [*self.own_headers, *(column.name for column in self.added)]

    def rows(self) -> Iterable[list[str | NewCell]]:
        """The user's own cells are plain strings."""
        added, filling = self.added, self.filling
        for number, own in enumerate(self.table.rows):
            row: list[str | NewCell] = [*own, *(column.cells[number] or "" for column in added)]
            for position, column in filling.items():
                row[position] = column.cells[number] or own[position]
            yield row

    def named_columns(self) -> dict[str, list[object]]:
        """For formats that need distinct names. The user's columns stay text."""
        values: list[list[object]] = [list(cells) for cells in self.table.columns]
        for position, column in self.filling.items():
            values[position] = [
                new.text if new else own for new, own in zip(column.cells, values[position], strict=True)
            ]
        names = [*map(self.table.column_name, range(len(values))), *(column.name for column in self.added)]
        values += [column.typed_values() for column in self.added]
        return dict(zip(distinct_names(names), values, strict=True))
