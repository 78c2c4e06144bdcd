"""A row's other cells, each read as a text, a date, a measure or an identifier, and how one compares with a fact."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from tablext_es.kb.entity import FactValue, value_text
from tablext_es.match.model import ContextColumn
from tablext_es.tables.headers import read_header
from tablext_es.tables.profile import ColumnProfile, spread
from tablext_es.values.agreement import (
    Agreement,
    compare_dates,
    compare_descriptions,
    compare_identifiers,
    compare_measures,
)
from tablext_es.values.readings import Reading, read_any_date, read_count, read_identifier, read_number, read_text
from tablext_es.values.text import clean
from tablext_es.values.units import header_measure

_SAMPLE_SIZE = 24
_MOST = 0.8  # of a column's cells
_MOST_VALUES_OF_A_FACT = 30
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d")
_DIGITS = re.compile(r"\d{4,}(?:\.0)?")
# Digits with a few letters or marks: E101, SA1 2LU, (312) 555-0134. Or an email address.
_CODE = re.compile(r"(?=.*\d)(?=.{4,34}$)(?:[^\W_]+[-/. ]?|[+(]\d+\)? ?){1,5}|\S+@\S+", re.ASCII)
_PLAIN_WORD = re.compile(r"(?<![\w@.])[A-Za-z][a-z]{2,}(?![\w@.])|(?<=\d )[A-Z]{4,}")
_IDENTIFIER_HEADERS = frozenset({"id", "code", "sku", "account", "zip", "postcode", "phone", "isbn", "ean", "vat"})


class Kind(IntEnum):
    TEXT = 0
    DATE = 1
    MEASURE = 2
    IDENTIFIER = 3


class Cell(NamedTuple):
    kind: Kind
    reading: Reading
    day_first: bool = True


def _are_numbered(values: Sequence[str]) -> bool:
    """Amounts differ in length, and many are round. The numbers of accounts and postcodes are neither."""
    lengths = Counter(len(value) for value in values if _DIGITS.fullmatch(value))
    round_ones = sum(value.removesuffix(".0").endswith("00") for value in values)
    return max(lengths.values(), default=0) >= _MOST * len(values) and 2 * round_ones < len(values)


def _is_code(value: str) -> bool:
    return bool(_CODE.fullmatch(value)) and not _PLAIN_WORD.search(value)


def column_kind(header: str, profile: ColumnProfile, cells: Sequence[str]) -> Kind:
    values = [value for value in map(clean, spread(list(filter(None, cells)), _SAMPLE_SIZE)) if value]
    if not values:
        return Kind.TEXT
    most = _MOST * len(values)
    if profile.type == "date" or sum(bool(_COMPACT_DATE.fullmatch(value)) for value in values) >= most:
        return Kind.DATE
    is_headed_so = not _IDENTIFIER_HEADERS.isdisjoint(read_header(header).words)
    if profile.type == "text":
        if not is_headed_so and sum(map(bool, map(read_count, values))) >= most:
            return Kind.MEASURE
        is_coded = sum(map(_is_code, values)) >= most
        return Kind.IDENTIFIER if is_coded else Kind.TEXT
    if is_headed_so or (header_measure(header).unit is None and _are_numbered(values)):
        return Kind.IDENTIFIER
    return Kind.MEASURE


def _read(text: str, kind: Kind, header: str, decimal_comma: bool, day_first: bool) -> Reading | None:
    match kind:
        case Kind.TEXT:
            return read_text(text)
        case Kind.DATE:
            return read_any_date(text, day_first)
        case Kind.MEASURE:
            measure = header_measure(header)
            return read_number(text, decimal_comma, measure.unit, measure.scale) or read_count(text)
        case Kind.IDENTIFIER:
            return read_identifier(text)


def read_column(column: ContextColumn, cells: Sequence[str]) -> list[Cell | None]:
    kind = column_kind(column.header, column.profile, cells)
    # Where nothing shows the order, either will do: a day and a month that changed places count as a slip.
    day_first = column.profile.day_first is not False
    decimal_comma = bool(column.profile.decimal_comma)
    readings = (_read(cell, kind, column.header, decimal_comma, day_first) for cell in cells)
    return [reading and Cell(kind, reading, day_first) for reading in readings]


def read_fact(cell: Cell, property_name: str, value: FactValue) -> Reading | None:
    """As the kind of value that the cell holds."""
    text = value_text(value)
    if text == cell.reading.text and cell.kind != Kind.MEASURE:
        return cell.reading
    return _read(text, cell.kind, property_name, False, cell.day_first)


def _compare(cell: Cell, fact: Reading, ratio: float) -> Agreement:
    own = cell.reading
    match cell.kind:
        case Kind.TEXT:
            return compare_descriptions(own, fact)
        case Kind.DATE:
            return compare_dates(own.token, fact.token)
        case Kind.MEASURE:
            return Agreement.SAME if own.text == fact.text else compare_measures(own, fact, ratio)
        case Kind.IDENTIFIER:
            return compare_identifiers(own, fact)


def closest_value(
    cell: Cell, property_name: str, values: Sequence[FactValue], ratio: float = 1.0
) -> tuple[Agreement, Reading] | None:
    """The fact's value that agrees best with the cell. None if it has no value of the cell's kind."""
    closest = None
    for value in values[:_MOST_VALUES_OF_A_FACT]:
        if fact := read_fact(cell, property_name, value):
            agreement = _compare(cell, fact, ratio)
            if closest is None or agreement > closest[0]:
                closest = (agreement, fact)
    return closest
