"""Units of measure and scale words, in cells and in headers."""

import re
from functools import lru_cache
from typing import NamedTuple

from tablext_es.values.text import CACHE_SIZE, clean


class Unit(NamedTuple):
    symbol: str
    dimension: str
    factor: float  # to the dimension's base unit


def _squared(*names: str) -> str:
    return "|".join(f"{name}2|{name}²|sq {name}|square {name}|sq{name}" for name in names)


def _per(spellings: str) -> str:
    return "|".join(f"/{name}|per {name}" for name in spellings.split("|"))


_KILOMETRES = "km|kms|kilometre|kilometres|kilometer|kilometers"
_MILES = "mi|mile|miles"
_SPELLINGS = {
    Unit("m", "length", 1): "m|metre|metres|meter|meters",
    Unit("km", "length", 1e3): _KILOMETRES,
    Unit("cm", "length", 0.01): "cm",
    Unit("mm", "length", 1e-3): "mm",
    Unit("ft", "length", 0.3048): "ft|feet|foot",
    Unit("in", "length", 0.0254): "in|inch|inches",
    Unit("mi", "length", 1609.344): _MILES,
    Unit("m²", "area", 1): _squared("m", "metre", "metres", "meter", "meters"),
    Unit("km²", "area", 1e6): _squared(*_KILOMETRES.split("|")),
    Unit("sq mi", "area", 2589988.11): _squared(*_MILES.split("|")),
    Unit("sq ft", "area", 0.09290304): _squared("ft", "feet"),
    Unit("ha", "area", 1e4): "ha|hectare|hectares",
    Unit("acres", "area", 4046.8564): "acre|acres",
    Unit("/km²", "density", 1): _per(_squared("km")),
    Unit("/sq mi", "density", 1 / 2.58998811): _per(_squared("mi", "mile")),
    Unit("m³", "volume", 1): "m3|m³",
    Unit("km³", "volume", 1e9): "km3|km³",
    Unit("cu mi", "volume", 4.168181825e9): "cu mi",
    Unit("litres", "volume", 1e-3): "l|ltr|litre|litres|liter|liters",
    Unit("cl", "volume", 1e-5): "cl",
    Unit("ml", "volume", 1e-6): "ml",
    Unit("kg", "mass", 1): "kg|kgs|kilogram|kilograms",
    Unit("g", "mass", 1e-3): "g|gram|grams",
    Unit("mg", "mass", 1e-6): "mg",
    Unit("mcg", "mass", 1e-9): "mcg|microgram|micrograms",
    Unit("tonnes", "mass", 1e3): "tonne|tonnes",
    Unit("lb", "mass", 0.45359237): "lb|lbs",
    Unit("seconds", "time", 1): "sec|seconds",
    Unit("min", "time", 60): "min|mins|minutes",
    Unit("hours", "time", 3600): "hrs|hour|hours",
    Unit("days", "time", 86400): "day|days",
    Unit("years", "time", 31557600): "yrs|years",
    Unit("km/h", "speed", 1): "km/h|kph",
    Unit("mph", "speed", 1.609344): "mph",
    Unit("knots", "speed", 1.852): "kn|knots",
    Unit("kB", "data", 1e3): "kb",
    Unit("MB", "data", 1e6): "mb",
    Unit("GB", "data", 1e9): "gb",
    Unit("kW", "power", 1e3): "kw",
    Unit("MW", "power", 1e6): "mw",
    Unit("%", "percent", 1): "%|percent|per cent",
    Unit("°", "angle", 1): "°",
    # Neither temperatures nor currencies convert by a fixed factor, so each is a dimension of its own.
    Unit("°C", "celsius", 1): "°c",
    Unit("°F", "fahrenheit", 1): "°f",
    Unit("$", "dollars", 1): "$|us$|$us|usd|dollars",
    Unit("€", "euros", 1): "€|eur|euros",
    Unit("£", "pounds", 1): "£|gbp",
    Unit("¥", "yen", 1): "¥|jpy",
    Unit("₹", "rupees", 1): "₹|inr",
}
# Not every ISO code, because ALL, TOP and CUP are words too. "kr" is the sign of several currencies.
_MORE_CURRENCIES = {
    "AUD": "aud|a$", "BRL": "brl|r$", "CAD": "cad|ca$|c$", "CHF": "chf", "CNY": "cny|rmb", "CZK": "czk|kč",
    "DKK": "dkk", "HKD": "hkd|hk$", "HUF": "huf", "KRW": "krw|₩", "MXN": "mxn", "NOK": "nok", "NZD": "nzd|nz$",
    "PLN": "pln|zł", "RUB": "₽", "SEK": "sek", "SGD": "sgd", "TRY": "₺", "ZAR": "zar", "kr": "kr",
}  # fmt: skip
_SPELLINGS |= {Unit(code, code, 1): spellings for code, spellings in _MORE_CURRENCIES.items()}
UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split("|")}
IMPERIAL = frozenset({"ft", "in", "mi", "sq mi", "sq ft", "acres", "/sq mi", "cu mi", "lb", "mph"})
PACK_DIMENSIONS = frozenset({"volume", "mass"})  # in which goods are sized
CURRENCIES = frozenset({"dollars", "euros", "pounds", "yen", "rupees", *_MORE_CURRENCIES})

SCALE_NAMES = {1e3: "thousands", 1e6: "millions", 1e9: "billions", 1e12: "trillions"}
SCALES = {
    **dict.fromkeys(["thousand", "thousands", "000s", "'000", "1000s", "1,000s"], 1e3),
    **dict.fromkeys(["million", "millions", "mil", "mill", "mn", "mio", "mln"], 1e6),
    **dict.fromkeys(["billion", "billions", "bil", "bn", "bln"], 1e9),
    **dict.fromkeys(["trillion", "trillions", "tn"], 1e12),
}
MONEY_SCALES = {**SCALES, "k": 1e3, "m": 1e6, "b": 1e9}  # "$5m" is no length


def _any_of(spellings: list[str]) -> re.Pattern[str]:
    """Whole words, longest first. A sign may touch a word, as in '$bil'."""
    words, signs = list[str](), list[str]()
    for spelling in sorted(spellings, key=len, reverse=True):
        pattern = re.escape(spelling).replace(r"\ ", r"\.? ?")
        (words if spelling[0].isalnum() else signs).append(pattern)
    # One boundary around all of them is several times faster, to compile and to match, than one around each.
    # Only ASCII letters ignore case: to Unicode, the Turkish "MİL" would be "mil".
    any_word, any_sign = "|".join(words), "|".join(signs)
    return re.compile(rf"(?:(?<![^\W_])(?ai:{any_word})|(?ai:{any_sign}))(?:(?![^\W_])|(?<![^\W_]))")


@lru_cache(maxsize=1)
def _header_patterns() -> tuple[re.Pattern[str], re.Pattern[str], dict[str, Unit]]:
    # "in" is a unit only as "(in)", and "l" as "(l)"; "day" and "hour" name an attribute more often than a unit.
    spellings = [s for s in UNITS if s not in ("in", "day", "hour", "foot", "mile", "min", "kr", "l", "cl")]
    return _any_of(spellings), _any_of(list(SCALES)), {s.replace(" ", ""): unit for s, unit in UNITS.items()}


class HeaderMeasure(NamedTuple):
    name: str  # the header without its unit and scale
    unit: Unit | None
    scale: float


_BRACKETED_UNIT = re.compile(r"\((?ai:in|min|kr|l|cl)\.?\)")
_MONEY_SCALE = re.compile(r"(?<=[$€£]) ?[kmbKMB]\b")
_LEFTOVER = re.compile(r"\(\W*(?:in|of|us)?\W*\)|[\s,_]+in\W*$", re.IGNORECASE)


@lru_cache(maxsize=CACHE_SIZE)
def header_measure(header: str) -> HeaderMeasure:
    """'Sales ($bil)' is 'Sales' in billions of dollars."""
    unit_pattern, scale_pattern, units = _header_patterns()
    name = header = clean(header)
    unit, scale = None, 1.0
    if found := _MONEY_SCALE.search(name) or scale_pattern.search(name):
        scale, name = MONEY_SCALES[found[0].strip().lower()], name[: found.start()] + name[found.end() :]
    if found := _BRACKETED_UNIT.search(name) or unit_pattern.search(name):
        rest = name[: found.start()] + name[found.end() :]
        if rest.strip() or len(found[0]) > 1 or not found[0].isalpha():  # a lone "G" or "M" is an abbreviation
            unit, name = units.get(re.sub(r"[ .()]", "", found[0].lower())), rest
    if unit and unit.dimension == "area" and re.search(r"density|\bper\b|/", name, re.IGNORECASE):
        unit = UNITS.get(f"/{unit.symbol}")
    if name != header:
        name = " ".join(_LEFTOVER.sub("", name).replace("_", " ").split()).strip(" ,").replace(" )", ")")
    return HeaderMeasure(name or header, unit, scale)
