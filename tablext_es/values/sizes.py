"""One spelling for each weight or volume in a name, so that 1000 ml and 1 L are the same words."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tablext_es.values.units import UNITS, Unit

_AMOUNT = re.compile(r"\d{1,9}(?:\.\d{1,9})?")
_USUAL_UNITS = {"volume": ("l", "ml"), "mass": ("kg", "g", "mg", "mcg")}  # the largest first
_CONVERTED = frozenset(UNITS[symbol] for symbol in ("l", "cl", "ml", "kg", "g", "mg", "mcg"))


def _size(unit: Unit) -> Decimal:
    return Decimal(str(unit.factor))


def _in_usual_unit(amount: str, unit: Unit) -> tuple[str, str]:
    """The largest unit of which it is one or more."""
    total = Decimal(amount) * _size(unit)
    usual = _USUAL_UNITS[unit.dimension]
    symbol = next((symbol for symbol in usual if total >= _size(UNITS[symbol])), usual[-1])
    converted = total / _size(UNITS[symbol])
    return f"{converted.normalize():f}", symbol


def with_usual_units(words: Sequence[str]) -> list[str]:
    plain = list(words)
    for position, word in enumerate(words[1:]):
        unit = UNITS.get(word)
        if unit and unit in _CONVERTED and _AMOUNT.fullmatch(words[position]):
            plain[position : position + 2] = _in_usual_unit(words[position], unit)
    return plain
