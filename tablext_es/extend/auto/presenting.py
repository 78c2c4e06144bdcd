"""Writing a column's values in one unit and one form: the sources' own, or that of the user's cells."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tablext_es.extend.auto.agreement import compare, own_column
from tablext_es.extend.auto.choose import merged_claims
from tablext_es.extend.model import Candidate, Found, Group, Job, Reading
from tablext_es.tables.headers import read_header
from tablext_es.tables.numbers import format_number, parse_quantity
from tablext_es.tables.units import IMPERIAL, SCALE_NAMES, Unit, header_measure

_AROUND_DIGITS = re.compile(r"([^\d\-−]*)[-−]?\d(?:[\d.,' ]*\d)?(\D*)")
_GROUPED = re.compile(r"\d([,.' ])\d{3}(?!\d)")
_DATE_FORMS = (
    "{0:%Y}", "{0:%Y-%m-%d}", "{0:%d.%m.%Y}", "{0:%m/%d/%Y}", "{0:%d/%m/%Y}", "{0.month}/{0.day}/{0:%Y}",
    "{0.day}/{0.month}/{0:%Y}", "{0.day} {0:%B %Y}", "{0:%B} {0.day}, {0:%Y}", "{0.day} {0:%b %Y}", "{0:%b} {0.day}, {0:%Y}",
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
    date_form: str = ""
    letter_case: str = ""

    def _number(self, reading: Reading, number: float) -> str:
        quantity = None if self.is_learned else parse_quantity(reading.text)
        is_as_written = quantity and quantity.scale == 1 and abs(quantity.number - number) <= 1e-9 * abs(number)
        if (
            quantity
            and is_as_written
            and (self.keeps_units or not quantity.unit)
            and not re.search(r",\d\d?$|\.\d{3},", reading.text)
        ):
            return reading.text
        whole, _, decimals = format_number(abs(number), reading.step / self.factor).partition(".")
        digits = f"{int(whole):,}".replace(",", self.grouping) + (self.decimal_mark + decimals) * bool(decimals)
        return f"{'-' * (number < 0)}{self.prefix}{digits}{self.suffix}"

    def write(self, reading: Reading, is_date: bool) -> tuple[str, float | str | None]:
        """The text of a value, and what it means."""
        if reading.amount is not None:
            number = float(format_number(reading.amount / self.factor, reading.step / self.factor))
            return self._number(reading, reading.amount / self.factor), number
        if is_date and re.fullmatch(r"\d{4}(-\d\d){0,2}", reading.token):
            if self.date_form == _DATE_FORMS[0]:
                return reading.token[:4], reading.token[:4]
            if self.date_form and len(reading.token) == 10:
                return self.date_form.format(datetime.date.fromisoformat(reading.token)), reading.token
            return reading.text, reading.token
        return {"upper": reading.text.upper(), "lower": reading.text.lower()}.get(self.letter_case, reading.text), None


def _unit_name(unit: Unit | None, scale: float) -> str:
    return " ".join(filter(None, [unit and unit.symbol, SCALE_NAMES.get(float(f"{scale:.6g}"))]))


def _number_style(group: Group, chosen: Sequence[Reading], asked: str) -> Style:
    leader, wanted = group.members[0], header_measure(asked)
    if wanted.unit and leader.unit and wanted.unit.dimension == leader.unit.dimension:
        return Style(_unit_name(wanted.unit, wanted.scale), wanted.unit.factor * wanted.scale)
    if wanted.scale > 1 and not leader.unit:
        return Style(_unit_name(None, wanted.scale), wanted.scale)
    usage = Counter[tuple[Unit | None, float, float]]()
    for member in group.members:
        reading = next(iter(member.claims.values()))[0].reading
        in_cell = quantity.scale if (quantity := parse_quantity(reading.text)) else 1.0
        usage[
            member.unit,
            member.scale,
            reading.factor
            / in_cell
            / ((reading.unit and member.unit and reading.unit.factor / member.unit.factor) or 1),
        ] += len(member.claims)
    # A scale that its source leaves unsaid cannot be named, so the largest figures are shown.
    named = [key for key in usage if abs(key[2] / (key[1] * (key[0].factor if key[0] else 1)) - 1) < 1e-6]
    unit, scale, factor = max(named or usage, key=lambda key: (not key[0] or key[0].symbol not in IMPERIAL, usage[key]))
    if not unit and scale == 1:
        factor = (
            min(key[2] for key in usage)
            if max(k[2] for k in usage) > 999 * min(k[2] for k in usage)
            else max(usage, key=usage.__getitem__)[2]
        )
    in_cells = [parse_quantity(reading.text) for reading in chosen]
    return Style(_unit_name(unit, scale), factor, all(q and q.unit == unit and q.scale == 1 for q in in_cells))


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
    return Style("", factor, False, True, prefix, suffix, marks[0] if marks else "", decimal_mark)


def _learn_date_form(readings: Sequence[Reading]) -> str:
    with suppress(ValueError):
        dates = [(r.text, datetime.date.fromisoformat(f"{r.token}-01-01"[:10])) for r in readings]
        return next((form for form in _DATE_FORMS if all(form.format(date) == text for text, date in dates)), "")
    return ""


def style_for(job: Job, found: Found, group: Group, chosen: Sequence[Reading]) -> Style:
    wanted, kind = job.wanted, group.members[0].type
    examples = own_column(job, found, wanted.position) if wanted and wanted.position is not None else None
    if kind == "number":
        style = _number_style(
            group, chosen, f"value ({wanted.unit})" if wanted and wanted.unit else wanted.name if wanted else ""
        )
        return _learn_number_style(examples, group, style) if examples else style
    readings = [own[0].reading for own in examples.claims.values()][:50] if examples else []
    if kind == "date":
        is_year = wanted is not None and "year" in read_header(wanted.name).words
        return Style(date_form=_learn_date_form(readings) if readings else _DATE_FORMS[0] * is_year)
    cases = [
        case
        for case in ("upper", "lower")
        if len(readings) > 1 and all(getattr(r.text, f"is{case}")() for r in readings)
    ]
    return Style(letter_case="".join(cases))
