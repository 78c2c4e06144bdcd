"""A source's cell as a value that can be compared with another source's."""

from functools import lru_cache

from rapidfuzz import fuzz

from tablext_es.extend.model import Reading
from tablext_es.tables.profile import ColumnProfile
from tablext_es.values.dates import YEAR, parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import CACHE_SIZE, cell_values, fold_clean, is_placeholder, name_key
from tablext_es.values.units import Unit

_SMALL_COUNT = 100  # whole numbers below it are equal or different, never close
_TURNING_WORDS = frozenset({"north", "south", "east", "west", "new", "not", "no", "non", "central", "equatorial"})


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


def read_all(cells: list[str], profile: ColumnProfile, unit: Unit | None, scale: float) -> list[Reading | None]:
    if profile.type == "number":
        decimal_comma = bool(profile.decimal_comma)
        return [read_number(cell, decimal_comma, unit, scale) for cell in cells]
    return (
        [read_date(cell, profile.day_first) for cell in cells] if profile.type == "date" else [*map(read_text, cells)]
    )


def rescaled(reading: Reading, ratio: float, unit: Unit | None) -> Reading:
    amount = (reading.amount or 0.0) * ratio
    return Reading(reading.text, f"{amount:.12g}", amount, reading.step * ratio, reading.factor * ratio, unit)


@lru_cache(maxsize=CACHE_SIZE)
def context_token(cell: str) -> str:
    """Of a cell that may tell namesakes apart."""
    reading = read_date(cell, None) or read_text(cell)
    return reading.token if reading else ""


def are_alike_words(first: str, second: str) -> bool:
    """Whether two tokens may be spellings of one value: 'Fincher' and 'David Fincher', 1999 and 1999-10-15."""
    if first[:4].isdigit() and second[:4].isdigit():
        return first.startswith(f"{second}-") or second.startswith(f"{first}-")
    if " " in first or " " in second:
        words, others = set(first.split()), set(second.split())
        if words <= others or others <= words:
            return not (words ^ others) & _TURNING_WORDS
    return (
        len(first) > 4
        and fuzz.ratio(first, second, score_cutoff=85) > 0
        and fold_clean(first).replace(" ", "").isalpha()
    )


def closeness(first: Reading, second: Reading, ratio: float = 1.0) -> float:
    """1 for one value, as far as the precision of each goes; less for a near one, such as another year's census."""
    if first.amount is None or second.amount is None:
        return 1.0 if first.token == second.token else 0.7 * are_alike_words(first.token, second.token)
    amount, step = first.amount * ratio, max(first.step * ratio, second.step)
    gap, size = abs(amount - second.amount), max(abs(amount), abs(second.amount))
    if gap <= 0.51 * step and (gap <= 0.1 * size):
        return 1.0
    if size < _SMALL_COUNT and step >= 1 and not second.unit:
        return 0.0
    return 0.95 if gap <= 0.005 * size else 0.8 if gap <= 0.04 * size else 0.5 if gap <= 0.12 * size else 0.0
