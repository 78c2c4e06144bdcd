"""Reading quantities such as '1,234.5 km', '$1.2 million' and '45.42° N', and writing them again."""

import math
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from tablext_es.values.text import CACHE_SIZE
from tablext_es.values.units import CURRENCIES, MONEY_SCALES, SCALES, UNITS, Unit


class Quantity(NamedTuple):
    number: float  # as written, before the scale
    scale: float
    unit: Unit | None
    step: float  # the place value of the last digit written


_CURRENCY = "|".join(re.escape(spelling) for spelling, unit in UNITS.items() if unit.dimension in CURRENCIES)
_QUANTITY = re.compile(
    rf"""(?:~|≈|ca?\.\ ?|approx\.?\ ?)?
    (?P<sign>[-−–+])?\ ?(?P<currency>{_CURRENCY})?\ ?(?P<late_sign>(?<![a-z])-)?
    (?P<digits>\d{{1,3}}(?:[ '’]\d{{3}})+(?:[.,]\d+)?|\d[\d.,]*(?<=\d)|\.\d+)(?:e(?P<exponent>[-+]?\d{{1,2}})\b)?
    \ ?(?P<rest>[^\d(][^(]{{0,24}}?)?(?:\ ?\(.*\))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Accountants write a loss as (830) or $(830), and ledgers as 830.00-. A bare "1990-" is an open span of years.
_IN_BRACKETS = re.compile(
    rf"((?:{_CURRENCY})? ?)\(((?:{_CURRENCY})? ?[\d.,'’ ]+(?:{_CURRENCY}|%|[kmb]n?)?)\)( ?(?:{_CURRENCY}|%))?",
    re.IGNORECASE,
)
_MINUS_BEHIND = re.compile(r"(?!(?:1[5-9]|20)\d\d-)\d[\d.,]*-")
_UNUSUAL_GROUPING = re.compile(r"\d([ \xa0\u202f'’])\d{3}(?!\d)")
_DIGITS = re.compile(r"\d[\d.,]*(?<=\d)|\.\d+")
_WITH_POINT = re.compile(r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")
_SWAP_MARKS = str.maketrans(",.", ".,")
_SURE_COMMA = re.compile(r"\D*(?:\d+,(?:\d{1,2}|\d{4,})|\d{1,3}(?:\.\d{3}){2,}|[\d. ]+[. ]\d{3},\d+|0,\d+)(?![\d.,])")
_SURE_POINT = re.compile(r"\D*(?:\d+\.(?:\d{1,2}|\d{4,})|\d{1,3}(?:,\d{3}){2,}|[\d, ]+[, ]\d{3}\.\d+|0\.\d+)(?![\d.,])")
_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d00")
_COMPASS = re.compile(r"° ?([nsew])|([nsew])°")
_LONGEST_NUMBER = 15  # digits that a float holds exactly; longer ones are identifiers


def uses_decimal_comma(values: Collection[str]) -> bool | None:
    """Whether these numbers write 1.234,5. None where no value settles it."""
    votes = sum(bool(_SURE_COMMA.match(v)) - bool(_SURE_POINT.match(v)) for v in values if "," in v or "." in v)
    # Beside a plain 350, the zeros of 12.000 are no decimals.
    if (
        not votes
        and any(map(_ROUND_THOUSANDS.fullmatch, values))
        and any(v.isdigit() and len(v) in (2, 3) for v in values)
    ):
        return True
    return votes > 0 if votes else None


def _plain_digits(digits: str, decimal_comma: bool) -> str | None:
    digits = re.sub("[ '’]", "", digits)
    readings = (digits, digits.translate(_SWAP_MARKS))
    for reading in readings[::-1] if decimal_comma else readings:
        if _WITH_POINT.fullmatch(reading):
            return reading.replace(",", "")
    return None


def _scale_and_unit(rest: str, currency: Unit | None) -> tuple[float, Unit | None] | None:
    if not rest:
        return 1.0, currency
    if not currency and rest in UNITS:
        return 1.0, UNITS[rest]
    word, _, after = rest.partition(" ")
    unit = UNITS.get(after) if after else currency
    scales = MONEY_SCALES if unit and unit.dimension in CURRENCIES else SCALES
    return (scales[word], unit) if word in scales and (unit or not after) else None


def _with_minus_in_front(value: str) -> str:
    if found := _IN_BRACKETS.fullmatch(value):
        return "-" + "".join(found.groups(""))
    return f"-{value[:-1]}" if _MINUS_BEHIND.fullmatch(value) else value


@lru_cache(maxsize=CACHE_SIZE)
def parse_quantity(value: str, decimal_comma: bool = False) -> Quantity | None:
    """The quantity that a cleaned value states. Digits with a leading zero are a code, not a number."""
    found = _QUANTITY.fullmatch(_with_minus_in_front(value))
    digits = found and _plain_digits(found["digits"], decimal_comma)
    if not found or not digits:
        return None
    whole, _, decimals = digits.partition(".")
    if (len(whole) > 1 and whole[0] == "0") or len(whole) > _LONGEST_NUMBER:
        return None
    rest = " ".join((found["rest"] or "").lower().replace(".", " ").split())
    negative = (found["sign"] or found["late_sign"] or "+") != "+"
    if compass := _COMPASS.fullmatch(rest):
        rest, negative = "°", negative or (compass[1] or compass[2]) in "sw"
    measure = _scale_and_unit(rest, UNITS.get((found["currency"] or "").lower()))
    if measure is None:
        return None
    power = 10.0 ** int(found["exponent"] or 0)
    return Quantity(float(digits) * power * (-1 if negative else 1), *measure, power * 10.0 ** -len(decimals))


def format_number(number: float, step: float) -> str:
    """Plain digits, with no more decimals than the source's precision supports."""
    decimals = max(0, -math.floor(math.log10(step) + 0.5))
    text = f"{number:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def with_decimal_comma(text: str, number: float) -> str:
    """'$1,234.5' as '$1.234,5'. Text that already states the number in that way stays."""

    def swapped(found: re.Match[str]) -> str:
        turned = found[0].translate(_SWAP_MARKS)
        is_so_already = _WITH_POINT.fullmatch(turned) and float(turned.replace(",", "")) == abs(number)
        return found[0] if is_so_already else turned

    return _DIGITS.sub(swapped, text, count=1)


def unusual_grouping(values: Iterable[str]) -> str:
    """The space or apostrophe with which these numbers part their thousands; blank for none."""
    return next((found[1] for value in values if (found := _UNUSUAL_GROUPING.search(value))), "")


def regrouped(text: str, decimal_comma: bool, grouping: str) -> str:
    return _DIGITS.sub(lambda found: found[0].replace("." if decimal_comma else ",", grouping), text, count=1)
