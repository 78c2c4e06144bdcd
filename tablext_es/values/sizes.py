"""One spelling for each weight or volume in a name, so that 1000 ml and 1 L are the same words."""

import re
from collections.abc import Sequence
from decimal import Decimal

_AMOUNT = re.compile(r"\d{1,9}(?:\.\d{1,9})?")
# Each unit's size in the smallest of its kind. The usual units stand largest first.
_USUAL_VOLUMES = {"l": 1_000, "ml": 1}
_USUAL_WEIGHTS = {"kg": 1_000_000, "g": 1_000, "mg": 1}
_LITRES = dict.fromkeys(("ltr", "litre", "litres", "liter", "liters"), 1_000)
_VOLUMES = _USUAL_VOLUMES | _LITRES | {"dl": 100, "cl": 10}
_WEIGHTS = _USUAL_WEIGHTS | {"kgs": 1_000_000, "gram": 1_000, "grams": 1_000}


def _in_usual_unit(amount: str, unit: str) -> tuple[str, str]:
    """The largest unit of which it is one or more."""
    sizes, usual = (_VOLUMES, _USUAL_VOLUMES) if unit in _VOLUMES else (_WEIGHTS, _USUAL_WEIGHTS)
    total = Decimal(amount) * sizes[unit]
    *_, smallest = usual
    chosen = next((name for name, size in usual.items() if total >= size), smallest)
    converted = total / usual[chosen]
    return f"{converted.normalize():f}", chosen


def with_usual_units(words: Sequence[str]) -> list[str]:
    plain = list(words)
    for position, word in enumerate(words[1:]):
        if (word in _VOLUMES or word in _WEIGHTS) and _AMOUNT.fullmatch(words[position]):
            plain[position : position + 2] = _in_usual_unit(words[position], word)
    return plain
