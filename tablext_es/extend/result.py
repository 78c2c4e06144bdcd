"""An extension: ranked columns, with a confidence and the evidence for every cell."""

import datetime
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tablext_es.extend.model import Kind, Rejection
from tablext_es.extend.options import ExtendOptions
from tablext_es.extend.recipe import Choice, Correction, Recipe, RowFinder
from tablext_es.formats.protection import IsSource, protect_input
from tablext_es.formats.replacing import replacing
from tablext_es.formats.result import Result
from tablext_es.formats.sources import Location, short_names
from tablext_es.runtime.errors import InputError, check_choice
from tablext_es.tables.headers import header_similarity
from tablext_es.tables.output import NewCell, NewColumn, Output
from tablext_es.tables.profile import ValueType
from tablext_es.tables.table import Table
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import fold

DEFAULT_TOP = 10
DOUBTFUL_BELOW = 0.7
_MOST_REASONS = 12
_MOST_SOURCES = 10
_CODE_WITH_PLUS = re.compile(r"\+[\d ]+")


class Source(NamedTuple):
    table: str
    column: int  # counted from 1
    header: str
    date: str


class Evidence(NamedTuple):
    source: int  # a position in the column's `sources`
    row: int  # as a spreadsheet shows it; 0 for a fact of a knowledge base
    stated: str


class Value(NamedTuple):
    text: str
    confidence: float
    evidence: Sequence[Evidence]  # none for the user's own correction
    parsed: float | str | None = None  # a number in the column's unit, or an ISO date


class Cell(NamedTuple):
    values: Sequence[Value] = ()
    alternatives: Sequence[Value] = ()  # those that lost, or were too doubtful
    is_corrected: bool = False  # by the user

    @property
    def text(self) -> str:
        return "; ".join(value.text for value in self.values)

    @property
    def confidence(self) -> float:
        return min((value.confidence for value in self.values), default=0.0)


EMPTY = Cell()


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    type: ValueType
    cells: list[Cell] = field(repr=False)  # one for each data row
    sources: list[Source] = field(repr=False)
    coverage: float  # the share of named rows that have a value
    reason: str
    score: float = 0.0
    unit: str = ""
    position: int | None = None  # of the user's own column, where it fills that
    asked: str = ""  # the name under which it was asked for

    @property
    def values(self) -> list[list[str]]:
        return [[value.text for value in cell.values] for cell in self.cells]

    def corrected(self, table: Table, values: Mapping[int, str]) -> Column:
        """With the user's own values, by row position. Even they never overwrite a cell of the user's table."""
        cells = list(self.cells)
        for row, text in values.items():
            if self.position is None or not table.rows[row][self.position].strip():
                stated = [*cells[row].values, *cells[row].alternatives]
                quantity = parse_quantity(text) if self.type == "number" else None
                parsed = quantity.number if quantity and quantity.scale == 1 and not quantity.unit else None
                own = next((value for value in stated if value.text == text), Value(text, 1.0, (), parsed))
                lost = [value for value in stated if value is not own]
                cells[row] = Cell([own._replace(confidence=1.0)] if text else [], lost, is_corrected=True)
        return replace(self, cells=cells)

    @property
    def origin(self) -> str:
        from_kb = {source.table.startswith("kb:") for source in self.sources}
        return "both" if len(from_kb) > 1 else "knowledge base" if True in from_kb else "corpus"

    def to_dict(self) -> dict[str, Any]:
        def described(value: Value) -> dict[str, Any]:
            evidence = [{"source": source, "row": row, "stated": stated} for source, row, stated in value.evidence]
            return {"value": value.text, "parsed": value.parsed, "confidence": value.confidence, "evidence": evidence}

        distinct = {id(cell): cell for cell in self.cells if cell.values or cell.alternatives}
        details = {
            key: {"values": list(map(described, cell.values)), "alternatives": list(map(described, cell.alternatives))}
            for key, cell in distinct.items()
        }
        return {
            "name": self.name,
            "kind": self.kind,
            "score": round(self.score, 4),
            "type": self.type,
            "unit": self.unit,
            "asked": self.asked,
            "coverage": round(self.coverage, 4),
            "origin": self.origin,
            "reason": self.reason,
            "values": self.values,
            "sources": [source._asdict() for source in self.sources],
            "cells": [details.get(id(cell)) for cell in self.cells],
        }


def _new_cell(cell: Cell) -> NewCell | None:
    if not cell.values:
        return None
    parsed = cell.values[0].parsed if len(cell.values) == 1 else None
    typed: float | datetime.date | None = None
    if isinstance(parsed, str) and len(parsed) == 10:
        typed = datetime.date.fromisoformat(parsed)
    elif isinstance(parsed, float) or (parsed and parsed == cell.text and parsed.isdigit()):  # a number, or a year
        typed = float(parsed)
    return NewCell(cell.text, typed, cell.confidence < DOUBTFUL_BELOW)


def _new_cells(column: Column) -> list[NewCell | None]:
    cells = list(map(_new_cell, column.cells))
    # Beside -3, the plus of +4 is only a sign. Without any minus it is part of the value, as in a dialling code.
    if any(cell.text.startswith(("-", "−", "(")) for cell in cells if cell):
        return cells
    return [cell._replace(typed=None) if cell and _CODE_WITH_PLUS.fullmatch(cell.text) else cell for cell in cells]


@dataclass(frozen=True)
class Extension(Result):
    table: Table = field(repr=False)
    key_columns: Sequence[int]
    columns: list[Column]
    options: ExtendOptions = field(repr=False)
    notes: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list, repr=False)
    is_source: IsSource | None = field(default=None, repr=False, compare=False)

    @property
    def keys(self) -> list[str]:
        return list(self.table.columns[self.key_columns[0]])

    @property
    def shown(self) -> list[Column]:
        """The columns that tables and previews take: all that were asked for, or else the first ten."""
        return self.columns[: self.options.top or DEFAULT_TOP]

    def __getitem__(self, name: str) -> Column:
        check_choice("column", name, [column.name for column in self.columns])
        return next(column for column in self.columns if column.name == name)

    def choose(self, *names: str) -> Extension:
        """Only these columns, in this order."""
        columns = [self[name] for name in dict.fromkeys(names)]
        return replace(self, columns=columns, options=replace(self.options, top=len(columns) or None))

    def correct(self, name: str, values: Mapping[str, str] | Mapping[int, str]) -> Extension:
        """Sets cells of a column, by key or by the row number that a spreadsheet shows. Blank empties a cell."""
        rows: dict[str | int, list[int]] = defaultdict(list)
        for position, references in enumerate(zip(self.keys, self.table.row_numbers, strict=True)):
            for reference in references:
                rows[reference].append(position)
        if unknown := [reference for reference in values if reference not in rows]:
            raise InputError(f"{self.table.id} has no row {unknown[0]!r}. Give a key, or a row's number.")
        old = self[name]
        new = old.corrected(self.table, {row: text for reference, text in values.items() for row in rows[reference]})
        return replace(self, columns=[new if column is old else column for column in self.columns])

    def recipe(self) -> Recipe:
        """The shown columns, their units and the corrections, to replay with `recipe=`."""
        table, options, finder = self.table, self.options, RowFinder(self.table, self.key_columns)

        def choice(column: Column) -> Choice:
            corrected = [(row, cell) for row, cell in enumerate(column.cells) if cell.is_corrected]
            corrections = [Correction(finder.identity(row), cell.text) for row, cell in corrected]
            known_by = [] if column.asked else column.sources[:_MOST_SOURCES]
            sources = [(os.path.basename(source.table), source.header) for source in known_by]
            return Choice(column.name, column.asked, column.position is not None, column.unit, sources, corrections)

        key = [table.headers[i] if table.headers.count(table.column_name(i)) == 1 else i + 1 for i in self.key_columns]
        choices = list(map(choice, self.shown))
        return Recipe(key, choices, options.method, options.prefer, options.exclude, options.use_kb)

    def save_recipe(self, path: Location) -> None:
        protect_input(path, self.table.id)
        with replacing(path) as file:
            file.write(self.recipe().to_json())

    def to_dict(self) -> dict[str, Any]:
        return {
            "table": self.table.id,
            "key_columns": [column + 1 for column in self.key_columns],
            "keys": self.keys,
            "row_numbers": list(self.table.row_numbers),
            "columns": [column.to_dict() for column in self.columns],
            "notes": self.notes,
        }

    def _evidence_rows(self) -> Iterator[Sequence[str | float]]:
        yield ["Row", "Key", "Column", "Value", "Used", "Confidence", "Source", "Source row", "Date", "Stated as"]
        keys = self.keys
        names = short_names(source.table for column in self.shown for source in column.sources)
        for column in self.shown:
            for number, key, cell in zip(self.table.row_numbers, keys, column.cells, strict=True):
                for used, values in (("yes", cell.values), ("no", cell.alternatives)):
                    for value in values:
                        start: list[str | float] = [number, key, column.name, value.text, used, value.confidence]
                        if cell.is_corrected and used == "yes":
                            yield [*start, "your correction"]
                        for position, row, stated in value.evidence:
                            source = column.sources[position]
                            yield [*start, names[source.table], row or "", source.date, stated]

    def output(self) -> Output:
        columns = [NewColumn(column.name, _new_cells(column), column.position) for column in self.shown]
        return Output(self.table, columns, self._evidence_rows())

    def output_notes(self, format: str, keeps_titles: bool = False) -> list[str]:
        notes = super().output_notes(format, keeps_titles)
        if more := len(self.columns) - len(self.shown):
            notes.append(f"{more} more columns were found; --top {len(self.columns)} takes all.")
        return notes

    def why(self, name: str) -> list[str]:
        """Where the column of this name is, or why it is missing."""

        def is_meant(header: str) -> bool:
            return (fold(header) == fold(name) and header.strip() != "") or header_similarity(name, header) > 0

        lines = [
            f"{column.name!r} is column {rank} of {len(self.columns)}: {column.reason}"
            for rank, column in enumerate(self.columns, 1)
            if is_meant(column.name) or any(is_meant(source.header) for source in column.sources)
        ]
        missing = dict.fromkeys(r for r in self.rejected if is_meant(r.name) or name in r.table)
        lines += [
            f"{repr(header) + ' in ' if header else ''}{table} was left out: {reason}."
            for header, table, reason in list(missing)[:_MOST_REASONS]
        ]
        if len(missing) > _MOST_REASONS:
            lines.append(f"{len(missing) - _MOST_REASONS} more were left out.")
        return lines or [
            f"None of the tables that were read for these names has a column like {name!r}. Try --add {name!r}."
        ]
