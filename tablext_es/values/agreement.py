"""How far two values of one kind agree: texts, dates, measures and identifiers."""

from collections.abc import Sequence
from enum import IntEnum
from statistics import median

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from tablext_es.values.conflicts import Conflict, name_conflicts
from tablext_es.values.names import in_latin_letters, read_name
from tablext_es.values.readings import Reading, is_iso_date, read_date, read_identifier, read_number, read_text
from tablext_es.values.text import sort_words
from tablext_es.values.units import UNITS, Unit
from tablext_es.values.words import Likeness, may_abbreviate, word_likeness

_TURNING_WORDS = frozenset({"north", "south", "east", "west", "new", "not", "no", "non", "central", "equatorial"})
_SHORTEST_WITH_A_SLIP = 5
_SLIP_SIMILARITY = 85  # of 100: one letter in seven
_ROUGH_SIMILARITY = 70
_ROUGH_WORD_SHARE = 0.5  # of the shorter text
_LONGEST_COUNTRY_CODE = 3
SMALL_COUNT = 100  # whole numbers below it are equal or different, never close
_HALF_A_STEP = 0.51  # what rounding can hide
_MOST_ROUNDING = 0.1  # or 1 would be 1.4
_THOUSANDS = (1.0, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9)
_IMPERIAL = (0.3048, 1.609344, 2.58998811)  # feet, miles and square miles
_UNSTATED = (*_THOUSANDS, *_IMPERIAL, *(1 / factor for factor in _IMPERIAL))


class Agreement(IntEnum):
    DIFFERENT = 0
    ROUGH = 1  # some of the words; the next year; an amount within an eighth
    PARTIAL = 2  # one says less than the other: a surname, an abbreviation, a year; an amount within 4%
    CLOSE = 3  # a slip of the pen; an amount within 0.5%
    SAME = 4


_TOLERANCES = {Agreement.CLOSE: 0.005, Agreement.PARTIAL: 0.04, Agreement.ROUGH: 0.12}


def _numbers_in(words: set[str]) -> set[str]:
    return {word for word in words if not word.isalpha()}


def compare_texts(first: str, second: str) -> Agreement:
    """Both are name keys."""
    if first == second:
        return Agreement.SAME
    words, others = set(first.split()), set(second.split())
    if words <= others or others <= words:
        is_other_place = not _TURNING_WORDS.isdisjoint(words ^ others)
        return Agreement.ROUGH if is_other_place else Agreement.PARTIAL
    similarity = fuzz.ratio(first, second)
    is_long = len(first) >= _SHORTEST_WITH_A_SLIP
    if is_long and similarity >= _SLIP_SIMILARITY and _numbers_in(words) == _numbers_in(others):
        return Agreement.CLOSE
    if similarity >= _ROUGH_SIMILARITY and is_long:
        return Agreement.ROUGH
    if len(words & others) >= _ROUGH_WORD_SHARE * min(len(words), len(others)):
        return Agreement.ROUGH
    return Agreement.DIFFERENT


def _differ_by_short_forms(first: str, second: str) -> bool:
    """22 High St and 22 High Street."""
    words, others = read_name(first).words, read_name(second).words
    if len(words) != len(others):
        return False
    return set(map(word_likeness, words, others, strict=True)) == {Likeness.SAME, Likeness.SHORTENED}


def compare_descriptions(first: Reading, second: Reading) -> Agreement:
    """The same for cells that describe one thing, where TX is Texas. Among all values, it could be much else."""
    key, other_key = first.token, second.token
    if key.isascii() != other_key.isascii():
        key, other_key = sort_words(in_latin_letters(key)), sort_words(in_latin_letters(other_key))
    agreement = compare_texts(key, other_key)
    if agreement < Agreement.PARTIAL and may_abbreviate(key, other_key):
        return Agreement.PARTIAL
    if agreement == Agreement.ROUGH and _differ_by_short_forms(first.text, second.text):
        return Agreement.CLOSE
    return agreement


def compare_dates(first: str, second: str) -> Agreement:
    """Both are ISO text, as precise as their source."""
    if first == second:
        return Agreement.SAME
    short, long = sorted((first, second), key=len)
    if long.startswith(f"{short}-"):
        return Agreement.PARTIAL
    if len(short) == len("2024-02-01"):
        year, month, day = short.split("-")
        if OSA.distance(short, long) == 1 or long == f"{year}-{day}-{month}":
            return Agreement.CLOSE
        # Many lists write the first of January for a day that they do not know.
        is_year_alone = short.endswith("-01-01") or long.endswith("-01-01")
        return Agreement.ROUGH if is_year_alone and short[:4] == long[:4] else Agreement.DIFFERENT
    years_apart = abs(int(short[:4]) - int(long[:4]))
    return Agreement.ROUGH if years_apart <= 1 else Agreement.DIFFERENT


def compare_measures(first: Reading, second: Reading, ratio: float = 1.0) -> Agreement:
    """The same means as far as the precision of each goes. `ratio` turns the first's amount into the second's unit."""
    if first.amount is None or second.amount is None:
        return Agreement.DIFFERENT
    amount = first.amount * ratio
    step = max(first.step * ratio, second.step)
    gap = abs(amount - second.amount)
    size = max(abs(amount), abs(second.amount))
    if gap <= _HALF_A_STEP * step and gap <= _MOST_ROUNDING * size:
        return Agreement.SAME
    if size < SMALL_COUNT and step >= 1 and not second.unit:
        return Agreement.DIFFERENT
    for agreement, tolerance in _TOLERANCES.items():
        if gap <= tolerance * size:
            return agreement
    return Agreement.DIFFERENT


def compare_identifiers(first: Reading, second: Reading) -> Agreement:
    """A telephone number is the same with its country's code and without."""
    short, long = sorted((first, second), key=lambda reading: len(reading.token))
    has_country_code = long.text.startswith("+") and len(long.token) - len(short.token) <= _LONGEST_COUNTRY_CODE
    is_same = long.token.endswith(short.token) if has_country_code else long.token == short.token
    return Agreement.SAME if is_same else Agreement.DIFFERENT


def _dimension(reading: Reading) -> str | None:
    return reading.unit.dimension if reading.unit else None


def are_same_value(first: str, second: str) -> bool:
    """For two cells of which nothing says what kind of value they hold. A blank is the same as nothing."""
    own, theirs = read_text(first), read_text(second)
    if not own or not theirs:
        return False
    amount, other_amount = (read_number(cell, False, None, 1.0) for cell in (first, second))
    if amount and other_amount:
        return amount.token == other_amount.token and _dimension(amount) == _dimension(other_amount)
    for day_first in (True, False):
        date, other_date = read_date(first, day_first), read_date(second, day_first)
        if date and other_date and is_iso_date(date.token) and date.token == other_date.token:
            return True
    if own.token == theirs.token:
        return Conflict.QUALIFIER not in name_conflicts(read_name(first), read_name(second))
    code, other_code = read_identifier(first), read_identifier(second)
    return bool(code and other_code and code.token == other_code.token)


def unstated_ratio(ratios: Sequence[float], own: Unit | None, theirs: Unit | None) -> float:
    """Where a header leaves out its unit or its scale, the ratios of amounts that should agree may give it away."""
    if not ratios:
        return 1.0
    factors: Sequence[float] = _UNSTATED
    if own and theirs:
        factors = _THOUSANDS
    elif stated := own or theirs:
        sizes = {unit.factor for unit in UNITS.values() if unit.dimension == stated.dimension}
        factors = [*(size if theirs else 1 / size for size in sorted(sizes)), *_THOUSANDS]
    typical = median(ratios)
    best = min(factors, key=lambda factor: abs(typical / factor - 1))
    tolerance = 0.08 if len(ratios) > 2 else 0.005  # one or two amounts come near some factor by chance
    return best if abs(typical / best - 1) < tolerance else 1.0
