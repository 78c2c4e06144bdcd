"""What kind of value each column holds, and which column names the rows."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from tablext_es.values.dates import YEAR, parse_date, puts_day_first
from tablext_es.values.numbers import parse_quantity, uses_decimal_comma
from tablext_es.values.text import CACHE_SIZE, DIGIT, clean, fold, is_placeholder
from tablext_es.values.units import header_measure

ValueType = Literal["text", "number", "date"]

_SAMPLE_SIZE = 24
_POINT_OR_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
# A column of nothing but (12) or +49 holds no losses or gains.
_REMARK_OR_DIALLING_CODE = re.compile(r"\(\d{1,2}\)|\+[1-9]\d*")
_WORD = re.compile(r"[^\W\d_]{2}")
_NOT_A_NAME = re.compile(r"https?:|www\.|\S+@\S+\.")
_NAMING_HEADERS = frozenset({"name", "title", "label"})
# Each names something that belongs to the row's subject, wherever it stands in the table.
_ROLE_HEADERS = frozenset({"capital", "currency", "headquarters", "address", "director", "author", "owner", "contact"})
_DATE_HEADERS = frozenset({
    "date", "datum", "fecha", "day", "since", "until", "start", "end", "due", "created", "updated", "born", "dob",
    "birthday", "founded", "opened", "closed", "joined", "hired", "launched", "released", "shipped", "expires",
})  # fmt: skip
_DAY_COUNTS = range(10_000, 55_000)  # 1927 to 2050
_REMARK_HEADERS = frozenset({"note", "notes", "remarks", "comment", "comments", "description", "details", "ref"})


class ColumnProfile(NamedTuple):
    type: ValueType
    decimal_comma: bool | None = None
    day_first: bool | None = None
    label: str = ""  # the lowest tier of its header, where that alone tells it from the other columns

    @property
    def shows_notation(self) -> bool:
        return self.decimal_comma is not None or self.day_first is not None


class Notation(NamedTuple):
    decimal_comma: bool | None = None
    day_first: bool | None = None


UNSTATED = Notation()
NOTATIONS = {"eu": Notation(True, True), "uk": Notation(False, True), "us": Notation(False, False)}


def spread[T](items: Sequence[T], count: int) -> Sequence[T]:
    """Up to `count` items, evenly spaced."""
    return items if len(items) <= count else [items[i * len(items) // count] for i in range(count)]


@lru_cache(maxsize=CACHE_SIZE)
def value_type(cell: str) -> ValueType | None:
    """The type of one cell; None if it states nothing."""
    value = clean(cell)
    if not DIGIT.search(value):
        return None if is_placeholder(cell) else "text"
    if parse_quantity(value):
        return "number"
    return "date" if parse_date(value) else "text"


def majority_type(cells: Sequence[str]) -> ValueType | None:
    types = list(map(value_type, cells))
    texts, numbers, dates = types.count("text"), types.count("number"), types.count("date")
    if texts >= numbers + dates:
        return "text" if texts else None
    return "date" if 4 * dates > numbers else "number"  # a column of dates often holds some bare years


def profile_column(header: str, cells: Sequence[str]) -> ColumnProfile:
    sample = spread(list(filter(None, cells)), _SAMPLE_SIZE)
    kind = majority_type(sample) or "text"
    if kind == "text":
        return ColumnProfile(kind)
    values = [clean(cell) for cell in sample if value_type(cell) not in (None, "text")]
    if kind == "date":
        return ColumnProfile(kind, day_first=puts_day_first(map(clean, cells)))
    if all(YEAR.fullmatch(value.strip("()")) for value in values) and header_measure(header).unit is None:
        return ColumnProfile("date")
    if all(map(_REMARK_OR_DIALLING_CODE.fullmatch, values)):
        return ColumnProfile("text")
    if 10 * sum(cell[0] == "0" and cell.isdigit() and len(cell) > 1 for cell in sample) >= len(sample):
        return ColumnProfile("text")  # codes, of which only some start with a zero
    return ColumnProfile(kind, decimal_comma=uses_decimal_comma(values))


def _settled(shown: set[bool | None], stated: bool | None) -> bool | None:
    return next(iter(shown - {None})) if len(shown - {None}) == 1 else stated


def profile_columns(
    headers: Sequence[str], columns: Sequence[Sequence[str]], notation: Notation
) -> list[ColumnProfile]:
    """A column such as 1.234 / 5.678 takes its notation from the table's other columns, else from its file."""
    profiles = list(map(profile_column, headers, columns, strict=True))
    decimal_comma = _settled({profile.decimal_comma for profile in profiles}, notation.decimal_comma)
    day_first = _settled({profile.day_first for profile in profiles}, notation.day_first)
    for column, profile in enumerate(profiles):
        if profile.type == "number" and not profile.shows_notation:
            profiles[column] = ColumnProfile("number", decimal_comma=decimal_comma)
        elif profile.type == "date" and not profile.shows_notation:
            profiles[column] = ColumnProfile("date", day_first=day_first)
    return profiles


def describe_day_counts(header: str, cells: Sequence[str]) -> str | None:
    """Dates that have lost their format in a spreadsheet."""
    if _DATE_HEADERS.isdisjoint(fold(header).split()):
        return None
    sample = list(filter(None, spread(cells, 8)))
    if not sample or not all(cell.isdecimal() and len(cell) == 5 and int(cell) in _DAY_COUNTS for cell in sample):
        return None
    return f"{sample[0]} was read as a number. If it is a spreadsheet's count of days, format the column as dates"


def ambiguity(cells: Sequence[str], profile: ColumnProfile) -> str | None:
    if profile.type == "text" or profile.shows_notation:
        return None
    for cell in spread(cells, 8):
        if profile.type == "number" and _POINT_OR_THOUSANDS.fullmatch(cell):
            return f"the point in {cell} was read as a decimal point. --notation settles it"
        if profile.type == "date" and parse_date(cell, True) != parse_date(cell, False):
            return f"day and month in {cell} could be either way round, so only the year is used. --notation settles it"
    return None


def _name_likeness(value: str) -> float:
    if not _WORD.search(value) and value.isascii():
        return 0.1
    if len(value) > 80 or _NOT_A_NAME.match(value):
        return 0.2
    if len(value) <= 3 and value.isascii():
        return 0.5
    return 0.4 if " " not in value and DIGIT.search(value) else 1.0


def names_a_role(header: str) -> bool:
    """Beside "Capital", the population is the country's."""
    return not _ROLE_HEADERS.isdisjoint(fold(header).split()[-1:])


def _key_score(position: int, header: str, cells: Sequence[str]) -> float:
    cells = cells[:2000]
    distinct = len(set(map(fold, cells)) - {""}) / len(cells)
    sample = [value for value in map(clean, spread(cells, 8)) if value]
    likeness = sum(map(_name_likeness, sample)) / len(sample) if sample else 0.5
    words = fold(header).split()
    hint = 1.15 if _NAMING_HEADERS.intersection(words) else 0.5 if _REMARK_HEADERS.intersection(words) else 1.0
    hint *= 0.6 if names_a_role(header) else 1.0
    return distinct * likeness * hint * (1.0 if position == 0 else 0.8 * 0.95**position)


def detect_key(headers: Sequence[str], columns: Sequence[Sequence[str]], types: Sequence[ValueType]) -> int | None:
    """The text column that best names the rows: distinct, made of names, and far to the left."""
    texts = [i for i, kind in enumerate(types) if kind == "text" and any(columns[i])]
    best, best_score, position = None, 0.0, 0
    for column in texts:
        score = _key_score(position, headers[column], columns[column])
        if score > best_score:
            best, best_score = column, score
        position += score > 0.3  # a flag or a category on the left does not push the names down
    return best
