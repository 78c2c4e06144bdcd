"""How well a row's other cells agree with a candidate's facts."""

import math
from typing import NamedTuple

from tablext_es.link.auto.traits import RowValues, Traits, Value

_TOLERANCE = 0.02
# Sources often leave the unit unsaid: feet, miles, square miles and powers of a thousand.
_FACTORS = (1.0, 1e3, 1e-3, 1e6, 0.3048, 1609.344, 2589988.11)
_TELLING_NUMBER = 100  # smaller ones agree by chance


class RowFit(NamedTuple):
    facts_agree: float
    numbers_agree: float
    year_agrees: float
    year_differs: float
    label_year_differs: float
    qualifier_in_row: float
    qualifier_differs: float
    row_words_found: float
    qualifier_agrees: float  # with a fact: "Springfield, Illinois" and its state


_NOTHING_TO_COMPARE = RowFit._make([0.0] * len(RowFit._fields))


def _are_close(cell: Value, fact: Value) -> bool:
    for expected in fact.numbers:
        for number in cell.numbers:
            if number == expected:
                return True
            if number and not cell.year and abs(expected) >= _TELLING_NUMBER:
                ratio = expected / number
                if any(abs(ratio / factor - 1) < _TOLERANCE for factor in _FACTORS):
                    return True
    return False


def compare(row: RowValues, traits: Traits) -> tuple[RowFit, list[tuple[int, str]]]:
    """Also lists each cell's position with each property that it agrees with."""
    if not (row.cells or row.qualifier or row.years):
        return _NOTHING_TO_COMPARE, []
    agreements: list[tuple[int, str]] = []
    texts = numbers = 0
    facts = traits.facts
    for position, cell in row.cells:
        before = len(agreements)
        if words := cell.words:
            if not words.isdisjoint(facts.words):
                agreements += [
                    (position, name) for name, fact in facts.texts if fact.words <= words or words <= fact.words
                ]
                texts += len(agreements) > before
            if len(words) > 1 or not cell.year:
                continue
        for name, fact in facts.measures:
            if cell.date and fact.date:
                if cell.date == fact.date:
                    agreements.append((position, name))
                    numbers += 1
            elif cell.year and cell.year == fact.year:
                agreements.append((position, name))
            elif cell.numbers and _are_close(cell, fact):
                agreements.append((position, name))
                numbers += abs(cell.numbers[0]) >= _TELLING_NUMBER
    has_year = not row.years.isdisjoint(facts.years)
    is_near = has_year or (
        bool(facts.years) and any(str(int(year) + step) in facts.years for year in row.years for step in (-1, 1))
    )
    qualifier = traits.qualifier - traits.label_years
    is_abbreviated = traits.initials in row.words
    fit = RowFit(
        math.log2(1 + texts),
        min(numbers, 2) / 2,
        1.0 if has_year else 0.5 * is_near,
        bool(row.years and facts.years) and not is_near,
        bool(row.years and traits.label_years) and not is_near,
        is_abbreviated or (len(qualifier & row.words) / len(qualifier) if qualifier else 0.0),
        bool(row.qualifier and traits.qualifier) and not is_abbreviated and row.qualifier.isdisjoint(traits.words),
        math.log2(1 + len(row.words & traits.words)),
        bool(row.qualifier) and row.qualifier <= facts.words,
    )
    return fit, list(dict.fromkeys(agreements)) if agreements[1:] else agreements
