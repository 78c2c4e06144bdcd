"""An extension: ranked columns, with a confidence and the evidence for every cell."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tablext_es.extend.model import Kind, Rejection
from tablext_es.result import Result
from tablext_es.tables.headers import header_similarity
from tablext_es.tables.output import NewCell, NewColumn, Output
from tablext_es.tables.profile import ValueType
from tablext_es.tables.table import Table
from tablext_es.tables.text import fold

DEFAULT_TOP = 10
DOUBTFUL_BELOW = 0.7
_MOST_REASONS = 12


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
    if isinstance(parsed, str):
        typed = (
            datetime.date.fromisoformat(parsed)
            if len(parsed) == 10
            else float(parsed)
            if parsed == cell.text and parsed.isdigit()
            else None
        )
    elif parsed is not None:
        typed = float(parsed)
    return NewCell(cell.text, typed, cell.confidence < DOUBTFUL_BELOW)


@dataclass(frozen=True)
class Extension(Result):
    table: Table = field(repr=False)
    key_columns: Sequence[int]
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list, repr=False)
    top: int | None = None

    @property
    def keys(self) -> list[str]:
        return list(self.table.columns[self.key_columns[0]])

    @property
    def shown(self) -> list[Column]:
        """The columns that tables and previews take: all that were asked for, or else the first ten."""
        asked_for = any(column.asked for column in self.columns)
        return self.columns if asked_for or self.top else self.columns[:DEFAULT_TOP]

    def __getitem__(self, name: str) -> Column:
        return {column.name: column for column in reversed(self.columns)}[name]

    def to_dict(self) -> dict[str, Any]:
        return {
            "table": self.table.id,
            "key_columns": [column + 1 for column in self.key_columns],
            "keys": self.keys,
            "columns": [column.to_dict() for column in self.columns],
            "notes": self.notes,
        }

    def _evidence_rows(self) -> Iterator[Sequence[str | float]]:
        yield [
            "Row",
            "Key",
            "Column",
            "Value",
            "Used",
            "Confidence",
            "Source",
            "Source row",
            "Source date",
            "Stated as",
        ]
        for column in self.shown:
            for number, key, cell in zip(self.table.row_numbers, self.keys, column.cells, strict=True):
                for used, values in (("yes", cell.values), ("no", cell.alternatives)):
                    for value in values:
                        start: list[str | float] = [number, key, column.name, value.text, used, value.confidence]
                        if not value.evidence:
                            yield [*start, "your correction"]
                        for position, row, stated in value.evidence:
                            source = column.sources[position]
                            yield [*start, source.table, row or "", source.date, stated]

    def output(self) -> Output:
        columns = [NewColumn(column.name, list(map(_new_cell, column.cells)), column.position) for column in self.shown]
        return Output(self.table, columns, self._evidence_rows())

    def output_notes(self, format: str) -> list[str]:
        more = len(self.columns) - len(self.shown)
        return super().output_notes(format) + [
            f"{more} more columns were found; --top {len(self.columns)} takes all."
        ] * bool(more)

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
