"""Writing a column's values in one unit and one form: the sources' own, or that of the user's cells."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tablext_es.extend.auto.agreement import compare, own_column
from tablext_es.extend.auto.choose import merged_claims
from tablext_es.extend.model import Candidate, Found, Group, Job
from tablext_es.tables.headers import read_header
from tablext_es.values.numbers import format_number, parse_quantity
from tablext_es.values.readings import Reading
from tablext_es.values.units import IMPERIAL, SCALE_NAMES, Unit, header_measure

_AROUND_DIGITS = re.compile(r"([^\d\-−]*)[-−]?\d(?:[\d.,' ]*\d)?(\D*)")
_GROUPED = re.compile(r"\d([,.' ])\d{3}(?!\d)")
_DECIMAL_COMMA = re.compile(r",\d\d?$|\.\d{3},")
_DATE_FORMS = (
    "{0:%Y}", "{0:%Y-%m-%d}", "{0:%d.%m.%Y}", "{0:%m/%d/%Y}", "{0:%d/%m/%Y}", "{0.month}/{0.day}/{0:%Y}",
    "{0.day}/{0.month}/{0:%Y}", "{0.day} {0:%B %Y}", "{0:%B} {0.day}, {0:%Y}", "{0.day} {0:%b %Y}",
    "{0:%b} {0.day}, {0:%Y}",
)  # fmt: skip


class Style(NamedTuple):
    unit: str = ""  # for the column's name
    factor: float = 1.0  # base units in one unit as shown
    keeps_units: bool = False  # in the cells, because all of them have the same
    is_learned: bool = False  # from the user's cells
    prefix: str = ""
    suffix: str = ""
    grouping: str = ""
    decimal_mark: str = "."
    least_decimals: int = 0
    date_form: str = ""
    letter_case: str = ""

    def _may_stay(self, text: str, number: float) -> bool:
        quantity = None if self.is_learned or _DECIMAL_COMMA.search(text) else parse_quantity(text)
        if not quantity or quantity.scale != 1 or (quantity.unit and not self.keeps_units):
            return False
        return abs(quantity.number - number) <= 1e-9 * abs(number)

    def _number(self, plain: str) -> str:
        whole, _, decimals = plain.lstrip("-").partition(".")
        decimals = decimals.ljust(self.least_decimals, "0")
        digits = f"{int(whole):,}".replace(",", self.grouping) + (self.decimal_mark + decimals) * bool(decimals)
        return f"{'-' * plain.startswith('-')}{self.prefix}{digits}{self.suffix}"

    def write(self, reading: Reading, is_date: bool) -> tuple[str, float | str | None]:
        """The text of a value, and what it means."""
        if reading.amount is not None:
            number = reading.amount / self.factor
            plain = format_number(number, reading.step / self.factor)
            return reading.text if self._may_stay(reading.text, number) else self._number(plain), float(plain)
        if is_date and re.fullmatch(r"\d{4}(-\d\d){0,2}", reading.token):
            if self.date_form == _DATE_FORMS[0]:
                return reading.token[:4], reading.token[:4]
            if self.date_form and len(reading.token) == 10:
                return self.date_form.format(datetime.date.fromisoformat(reading.token)), reading.token
            return reading.text, reading.token
        return {"upper": reading.text.upper(), "lower": reading.text.lower()}.get(self.letter_case, reading.text), None


class _Measure(NamedTuple):
    unit: Unit | None
    scale: float
    factor: float  # base units in one unit; it holds any scale that only the figures gave away

    @classmethod
    def stated(cls, unit: Unit | None, scale: float) -> _Measure:
        return cls(unit, scale, scale * (unit.factor if unit else 1))

    @classmethod
    def of(cls, member: Candidate) -> _Measure:
        reading = next(iter(member.claims.values()))[0].reading
        scale_in_cell = quantity.scale / member.scale if (quantity := parse_quantity(reading.text)) else 1.0
        unit_in_cell = reading.unit.factor / member.unit.factor if reading.unit and member.unit else 1.0
        own = scale_in_cell if quantity and quantity.scale > 1 else 1.0
        return cls(member.unit, member.scale, reading.factor / own / unit_in_cell)

    @property
    def is_stated(self) -> bool:
        return abs(self.factor / self.stated(self.unit, self.scale).factor - 1) < 1e-6

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.unit and self.unit.symbol, SCALE_NAMES.get(float(f"{self.scale:.6g}"))]))


def _measure(group: Group, asked: str) -> _Measure:
    """The one that was asked for; else the commonest, and a metric one first."""
    own, wanted = group.members[0].unit, header_measure(asked)
    if wanted.unit and own and wanted.unit.dimension == own.dimension:
        return _Measure.stated(wanted.unit, wanted.scale)
    if wanted.scale > 1 and not own:
        return _Measure.stated(None, wanted.scale)
    usage = Counter[_Measure]()
    for member in group.members:
        usage[_Measure.of(member)] += len(member.claims)
    stated = [measure for measure in usage if measure.is_stated]
    best = max(stated or usage, key=lambda m: (not m.unit or m.unit.symbol not in IMPERIAL, usage[m]))
    if best.name:
        return best
    # A scale that its source leaves unsaid cannot be named, so the largest figures are shown.
    factors = [measure.factor for measure in usage]
    return best._replace(
        factor=min(factors) if max(factors) > 999 * min(factors) else usage.most_common(1)[0][0].factor
    )


def _number_style(group: Group, chosen: Sequence[Reading], asked: str) -> Style:
    measure = _measure(group, f"value ({group.unit})" if group.unit else asked)
    in_cells = (parse_quantity(reading.text) for reading in chosen)
    keeps_units = all(q and q.unit == measure.unit and q.scale == 1 for q in in_cells)
    marks = [found[1] for reading in chosen if (found := _GROUPED.search(reading.text))]
    return Style(measure.name, measure.factor, keeps_units, grouping="," * (2 * marks.count(",") > len(chosen)))


def _learn_number_style(examples: Candidate, group: Group, fallback: Style) -> Style:
    readings = [own[0].reading for own in examples.claims.values()]
    leader, first = group.members[0], readings[0]
    agreement = compare(examples, merged_claims(group.members), leader.unit)
    is_known = agreement.alike >= 0.5 or (examples.unit and leader.unit)
    factor = first.factor * (agreement.ratio if agreement.alike >= 0.5 else 1.0) if is_known else fallback.factor
    around = _AROUND_DIGITS.fullmatch(first.text)
    decimal_mark = "," if examples.match.table.profiles[examples.column].decimal_comma else "."
    marks = [found[1] for r in readings if (found := _GROUPED.search(r.text)) and found[1] != decimal_mark]
    prefix, suffix = (around[1], around[2]) if around and is_known else ("", "")
    decimals = min(max(0, round(-math.log10(r.step / r.factor))) for r in readings) if len(readings) > 1 else 0
    return Style("", factor, False, True, prefix, suffix, marks[0] if marks else "", decimal_mark, decimals)


def _learn_date_form(readings: Sequence[Reading]) -> str:
    with suppress(ValueError):
        dates = [(r.text, datetime.date.fromisoformat(f"{r.token}-01-01"[:10])) for r in readings]
        return next((form for form in _DATE_FORMS if all(form.format(date) == text for text, date in dates)), "")
    return ""


def style_for(job: Job, found: Found, group: Group, chosen: Sequence[Reading]) -> Style:
    wanted, kind = job.wanted, group.members[0].type
    examples = own_column(job, found, wanted.position) if wanted and wanted.position is not None else None
    if kind == "number":
        style = _number_style(group, chosen, wanted.name if wanted else "")
        return _learn_number_style(examples, group, style) if examples else style
    readings = [own[0].reading for own in examples.claims.values()][:50] if examples else []
    if kind == "date":
        is_year = wanted is not None and "year" in read_header(wanted.name).words
        return Style(date_form=_learn_date_form(readings) if readings else _DATE_FORMS[0] * is_year)
    cases = (case for case in ("upper", "lower") if all(getattr(r.text, f"is{case}")() for r in readings))
    return Style(letter_case=next(cases, "") if len(readings) > 1 else "")
