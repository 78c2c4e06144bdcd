"""What a cell's number format says about its number: a date, a share, an amount, or a code such as 02134.

A format never rounds here. 7.5% stays 7.5% where the sheet shows 8%, because that is the value that was entered.
"""

import datetime
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial
from typing import NamedTuple

from tablext_es.formats.decoding import cell_text

Formatter = Callable[[float], str]

GENERAL = "General"
# Those of Excel's unwritten formats that say more than "a number". The East Asian ones are all dates or times.
BUILT_IN = {
    9: "0%", 10: "0.00%", 17: "mmm-yy", 46: "[h]:mm:ss",
    **dict.fromkeys([14, 15, 16, 22, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys([18, 19, 20, 21, *range(32, 36), 45, 47], "h:mm:ss"),
}  # fmt: skip

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
_DIGIT_PLACES = frozenset("0#?")
_WITHOUT_FIGURES = str.maketrans("", "", "0#?.,+-−()@")
_DAY_ZERO = {False: datetime.datetime(1899, 12, 30), True: datetime.datetime(1904, 1, 1)}
_MISSING_LEAP_DAY = 60  # Excel counts a 29 February 1900
_LONGEST_DURATION = 1000  # days; a time with more is a date whose day is not shown
_SECONDS_A_DAY = 86_400


def plain(number: float) -> str:
    """With the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3."""
    return cell_text(number) if number.is_integer() else f"{number:.15g}"


def _literal(token: str) -> str:
    if token[0] == '"':
        return token[1:-1]
    if token[0] == "\\":
        return token[1:]
    if token.startswith("[$"):  # a currency and its locale
        return token[2:-1].partition("-")[0]
    is_layout = token[0] in "_*[" and len(token) > 1  # padding, colours and conditions
    return "" if is_layout else token


def _duration(days: float) -> str:
    minutes, seconds = divmod(round(abs(days) * _SECONDS_A_DAY), 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if days < 0 else ""
    return f"{sign}{hours:02}:{minutes:02}:{seconds:02}"


def _moment(letters: set[str], counts_from_1904: bool, days: float) -> str:
    is_time_alone = not letters & {"y", "d"} and bool(letters & {"h", "s"})
    if is_time_alone and days < _LONGEST_DURATION:
        return _duration(days)
    if not counts_from_1904 and days < _MISSING_LEAP_DAY:
        days += 1
    try:
        moment = _DAY_ZERO[counts_from_1904] + datetime.timedelta(seconds=round(days * _SECONDS_A_DAY))
    except OverflowError:
        return plain(days)
    if letters == {"y", "m"} and moment.day == 1:
        return f"{moment:%B %Y}"
    return cell_text(moment)


def is_date_format(code: str) -> bool:
    return bool(_date_letters(_sections(code)[0]))


def is_percent_format(code: str) -> bool:
    return "%" in _sections(code)[0]


def _date_letters(tokens: list[str]) -> set[str]:
    return {token.lower() for token in tokens} & set("ymdhs")


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


class _Picture(NamedTuple):
    """One section of a format for numbers: `"$"#,##0.00` is "$", its digit places, and nothing."""

    prefix: str
    places: list[str]
    suffix: str
    is_percent: bool

    @classmethod
    def of(cls, tokens: list[str]) -> _Picture:
        tokens = ["#" if token.lower() == GENERAL.lower() else token for token in tokens]
        found = [position for position, token in enumerate(tokens) if token in _DIGIT_PLACES]
        is_fraction_or_power = any(token.lower() in ("e+", "e-") for token in tokens) or {"?", "/"} <= set(tokens)
        if not found or is_fraction_or_power:
            return cls("", [], "", False)
        before, after = tokens[: found[0]], tokens[found[-1] + 1 :]
        if after[:1] == [","]:  # shown in thousands, so the "k" after it is not true of the whole number
            after = []
        prefix = "".join(map(_literal, before)).lstrip()
        suffix = "".join(map(_literal, after)).rstrip()
        return cls(prefix, tokens[found[0] : found[-1] + 1], suffix, "%" in tokens)

    @property
    def _is_code(self) -> bool:
        if {",", "."} & set(self.places) or self.is_percent:
            return False
        return self.places.count("0") > 1 or not _DIGIT_PLACES.issuperset(self.places)

    def _code(self, number: int) -> str:
        digits, shown = list(str(number)), []
        for token in reversed(self.places):
            if token not in _DIGIT_PLACES:
                shown.append(_literal(token))
            elif digits or token == "0":
                shown.append(digits.pop() if digits else "0")
        return "".join([*digits, *reversed(shown)]).strip()

    def _amount(self, number: float) -> str:
        exact = Decimal(plain(number)).scaleb(2 if self.is_percent else 0).normalize()
        whole, _, decimals = format(exact, ",f" if "," in self.places else "f").partition(".")
        decimals = decimals.ljust("".join(self.places).partition(".")[2].count("0"), "0")
        return f"{whole}.{decimals}" if decimals else whole

    def show(self, number: float) -> str:
        if self._is_code and number.is_integer() and number >= 0:
            return f"{self.prefix}{self._code(int(number))}{self.suffix}"
        if not (self.prefix or self.suffix):
            return plain(number)
        start = "-" + self.prefix.removeprefix("+") if number < 0 else self.prefix
        return f"{start}{self._amount(abs(number))}{self.suffix}"


def _by_condition(sections: list[list[str]], number: float) -> str:
    """As in the format for phone numbers, which has one section for those without an area code."""
    for tokens in sections:
        condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        if condition is None or _COMPARISONS[condition[1]](number, float(condition[2])):
            return _Picture.of(tokens).show(number)
    return plain(number)


def _words(tokens: list[str]) -> str:
    """What a section shows beside its digits, its sign and its brackets."""
    shown = "".join(_literal(token) for token in tokens if token.lower() != GENERAL.lower())
    return " ".join(shown.translate(_WITHOUT_FIGURES).split())


def _by_sign(sections: list[list[str]], number: float) -> str:
    """Where the sign is shown in words or symbols: `0 "Cr";0 "Dr"`, or `"Yes";;"No"`."""
    position = 1 if number < 0 else 2 * (number == 0)
    tokens = sections[position] if position < len(sections) else sections[0]
    picture = _Picture.of(tokens)
    return picture.show(abs(number)) if picture.places else _words(tokens) or plain(number)


def _says_sign_in_words(sections: list[list[str]]) -> bool:
    if len(sections) < 2:
        return False
    positive, negative = map(_words, sections[:2])
    has_no_digits = bool(positive) and not _Picture.of(sections[0]).places
    return has_no_digits or negative not in ("", positive)


@lru_cache(maxsize=1024)
def formatter(code: str, counts_from_1904: bool = False) -> Formatter:
    sections = _sections(code)
    first = sections[0]  # the others mostly just say how to show a minus and a zero
    if any(map(_ELAPSED.fullmatch, first)):
        return _duration
    if letters := _date_letters(first):
        return partial(_moment, letters, counts_from_1904)
    if any(map(_CONDITION.fullmatch, first)):
        return partial(_by_condition, sections)
    if _says_sign_in_words(sections):
        return partial(_by_sign, sections)
    picture = _Picture.of(first)
    return plain if picture == ("", ["#"], "", False) or not picture.places else picture.show
