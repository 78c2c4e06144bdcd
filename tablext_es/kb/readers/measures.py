"""An amount with the unit or currency that a dump names in words."""

import re
from decimal import Decimal
from functools import cache

from tablext_es.values.units import UNITS

# DBpedia's and Wikidata's names, where neither the units of tables nor the Unicode CLDR has them.
_OTHER_NAMES = {
    "unitedstatesdollar": "USD", "poundsterling": "GBP", "renminbi": "CNY", "polishzłoty": "PLN", "pound": "lb",
    "inhabitantspersquarekilometre": "/km²", "inhabitantspersquaremile": "/sq mi", "cubicmetre": "m³",
    "cubickilometre": "km³", "centimetre": "cm", "millimetre": "mm", "squarefoot": "sq ft", "second": "seconds",
    "minute": "min", "kilometreperhour": "km/h", "mileperhour": "mph", "kilowatt": "kW", "megawatt": "MW",
    "degreecelsius": "°C", "degreefahrenheit": "°F",
}  # fmt: skip
_WITH_EXPONENT = re.compile(r"-?\d+(?:\.\d*)?[eE][-+]?\d\d?")


def _run_together(name: str) -> str:
    return name.lower().replace(" ", "")


@cache
def _symbols() -> dict[str, str]:
    from babel import Locale

    currencies = {_run_together(name): code for code, name in Locale("en").currencies.items()}
    units = {_run_together(spelling): unit.symbol for spelling, unit in UNITS.items()}
    return units | currencies | _OTHER_NAMES


def measure_text(amount: str, unit_name: str) -> str:
    """'4.2E8' in 'japaneseYen' is '420000000 JPY'. An unknown unit stays in words, so that it is never lost."""
    digits = format(Decimal(amount), "f") if _WITH_EXPONENT.fullmatch(amount) else amount
    return f"{digits} {_symbols().get(_run_together(unit_name), unit_name)}"
