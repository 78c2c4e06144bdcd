"""A cell as a value that can be compared with another."""

import re
from functools import lru_cache
from typing import NamedTuple

from tablext_es.values.dates import YEAR, parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import CACHE_SIZE, cell_values, is_placeholder, name_key
from tablext_es.values.units import Unit

_ISO_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")
_LOOKS_LIKE_A_DATE = re.compile(r"(1[5-9]\d\d|20\d\d)(-?)(\d\d)\2(\d\d)")
_COUNT = re.compile(r"([1-9]\d?)(?:st|nd|rd|th|[ -][a-z]{2,})")
_EMPTY_DECIMALS = re.compile(r"(?<=\d)\.0+$")


class Reading(NamedTuple):
    """One value of a cell."""

    text: str
    token: str  # equal for equal values
    amount: float | None = None  # in the base unit
    step: float = 0.0  # the precision of `amount`
    factor: float = 1.0  # the base units in one unit as written
    unit: Unit | None = None


def is_iso_date(token: str) -> bool:
    return bool(_ISO_DATE.fullmatch(token))


@lru_cache(maxsize=CACHE_SIZE)
def read_text(cell: str) -> Reading | None:
    values = cell_values(cell)
    token = name_key(cell) if len(values) == 1 else name_key(", ".join(values))
    text = ", ".join(values)
    if token:
        return None if len(token) < 15 and is_placeholder(text) else Reading(text, token)
    return Reading(text, text) if text.strip("-–—?.,:;_/()[]{}*|") else None  # € and ✓ are values


@lru_cache(maxsize=CACHE_SIZE)
def read_date(cell: str, day_first: bool | None) -> Reading | None:
    for value in cell_values(cell):
        if token := value if YEAR.fullmatch(value) else parse_date(value, day_first):
            return Reading(value, token)
    return read_text(cell) if any(map(str.isdigit, cell)) else None


@lru_cache(maxsize=CACHE_SIZE)
def read_number(cell: str, decimal_comma: bool, unit: Unit | None, scale: float) -> Reading | None:
    """The unit and scale are the column's, for a cell that has none of its own."""
    for value in cell_values(cell):
        if quantity := parse_quantity(value, decimal_comma):
            own = quantity.unit or unit
            factor = (quantity.scale if quantity.scale > 1 else scale) * (own.factor if own else 1.0)
            amount = quantity.number * factor
            return Reading(value, f"{amount:.12g}", amount, quantity.step * factor, factor, own)
    return None


def read_count(cell: str) -> Reading | None:
    """The number of '12th' or '6 pack'."""
    found = _COUNT.fullmatch(cell.strip())
    return Reading(found[0], found[1], float(found[1]), 1.0) if found else None


def rescaled(reading: Reading, ratio: float, unit: Unit | None) -> Reading:
    amount = (reading.amount or 0.0) * ratio
    return Reading(reading.text, f"{amount:.12g}", amount, reading.step * ratio, reading.factor * ratio, unit)


@lru_cache(maxsize=CACHE_SIZE)
def read_any_date(cell: str, day_first: bool | None) -> Reading | None:
    """Where a date is expected: also 19610114, one with an impossible day, and the year of 'c. 1961'."""
    reading = read_date(cell, day_first)
    if reading is None or is_iso_date(reading.token):
        return reading
    if parts := _LOOKS_LIKE_A_DATE.fullmatch(reading.text):
        return Reading(reading.text, f"{parts[1]}-{parts[3]}-{parts[4]}")
    year = YEAR.search(reading.text)
    return Reading(reading.text, year[0]) if year else None


@lru_cache(maxsize=CACHE_SIZE)
def read_identifier(cell: str) -> Reading | None:
    """Without what spreadsheets and typists add or lose: spaces, hyphens, leading zeros, a '.0'."""
    reading = read_text(cell)
    if reading is None or "@" in reading.text:
        return reading
    token = "".join(filter(str.isalnum, _EMPTY_DECIMALS.sub("", reading.text))).casefold()
    return Reading(reading.text, token.lstrip("0") or token) if token else None
