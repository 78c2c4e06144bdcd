"""Reading dates in their usual spellings. A parsed date is ISO text, as precise as its source."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from typing import Literal

from tablext_es.values.text import CACHE_SIZE

# No two of these languages give one word to different months.
_LANGUAGES = (
    "en", "en_GB", "de", "de_AT", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "ro", "hu", "tr",
    "ru", "uk", "el", "id",
)  # fmt: skip
_ENGLISH = ("en", "en_GB")  # Sep and Sept
_GRAMMATICAL_FORMS: tuple[Literal["format", "stand-alone"], ...] = ("format", "stand-alone")

_TIME = r"(?:[ T]\d\d?:\d\d(?::[\d.]+)?(?: ?[ap]m|z|[+-]\d\d:?\d\d)?)?"
_MONTH, _DAY, _YEAR = r"(?P<month>[^\W\d]{3,12})\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>\d{4})"
_SPELLINGS = [
    re.compile(rf"(?:[a-z]{{3,9}}day,? )?{spelling}{_TIME}(?: ?\(.*\))?", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|(?<=/)\d\d)",
        rf"{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?(?P<year>\d{{4}}|(?<=-)\d\d)",
        rf"{_MONTH} {_DAY} ?,? ?{_YEAR}",
        rf"{_MONTH},? {_YEAR}",
    )
]
_COULD_BE_DATE = re.compile(r"\d{4}|\d\d?[-/]\w+[-/]\d\d")
_NUMERIC = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_LAST_SHORT_YEAR = 40  # '40 is 2040 and '41 is 1941
YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![\d]|[.,]\d)")


@cache
def _month_names(languages: tuple[str, ...], width: Literal["wide", "abbreviated"]) -> dict[str, int]:
    from babel.dates import get_month_names  # most runs read no month's name

    return {
        name.lower().rstrip("."): number
        for language in languages
        for form in _GRAMMATICAL_FORMS
        for number, name in get_month_names(width, form, language).items()
    }


def _month_number(month: str, has_day: bool) -> int | None:
    if month.isdecimal():
        return int(month)
    name = month.lower()
    for languages in (_ENGLISH, _LANGUAGES):  # the others take 70 ms to load
        if number := _month_names(languages, "wide").get(name):
            return number
        # Without a day, "Set 2004" and "Out 2004" are likelier English words than Portuguese months.
        may_be_short = has_day or languages is _ENGLISH
        if may_be_short and (number := _month_names(languages, "abbreviated").get(name)):
            return number
    return None


def puts_day_first(values: Iterable[str]) -> bool | None:
    """Whether 01/02/2024 is the first of February in this column. None where no value settles it."""
    pairs = [(int(found[1]), int(found[2])) for found in map(_NUMERIC.match, values) if found]
    votes = sum((first > 12) - (second > 12) for first, second in pairs)
    return votes > 0 if votes else None


@lru_cache(maxsize=CACHE_SIZE)
def parse_date(value: str, day_first: bool | None = None) -> str | None:
    """'2024-02-01' or '2024-02'. Where day and month could be swapped, only the year is certain."""
    if not _COULD_BE_DATE.search(value):
        return None
    parts = next((found.groupdict() for spelling in _SPELLINGS if (found := spelling.fullmatch(value))), None)
    if parts is None:
        return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        if max(first, second) > 12 or parts["mark"] == ".":
            day_first = second <= 12
        elif day_first is None and first != second:
            return str(year)
        day, month = (first, second) if day_first else (second, first)
    else:
        day = int(parts.get("day", 1))
        month = _month_number(parts["month"], has_day="day" in parts) or 0
    try:
        iso = date(year, month, day).isoformat()
    except ValueError:
        return None
    return iso if "day" in parts or "first" in parts else iso[:7]
