"""From a group to a column: one name, one unit, and for each cell a value with its evidence."""

from collections import Counter
from dataclasses import replace

from tablext_es.extend.auto.presenting import style_for
from tablext_es.extend.auto.voting import Ballot, Option
from tablext_es.extend.columns import build_column, source_name
from tablext_es.extend.model import Basis, Found, Group, Job
from tablext_es.extend.result import Cell, Column, Evidence, Value
from tablext_es.tables.headers import is_telling, spaced
from tablext_es.values.text import clean
from tablext_es.values.units import header_measure

WRITTEN_FROM = 0.45  # two sources that contradict each other give less, so the cell stays empty
_MOST_ALTERNATIVES = 8


def _name(group: Group, unit: str) -> str:
    """The header that most sources use; a telling one before 'Name' or 'Total'."""
    votes = Counter[str]()
    spellings: dict[str, str] = {}
    for member in group.members:
        header, measure = clean(member.header), header_measure(member.header)
        if unit and not (unit == "%" and "%" in header):
            header = f"{measure.name} ({unit})" if header and measure.name != unit else ""
        if header := spaced(header) if member.basis is Basis.FACT else header:
            votes[spellings.setdefault(header.casefold(), header)] += len(member.claims) * (
                100 if is_telling(member.header) else 1
            )
    name = votes.most_common(1)[0][0] if votes else f"column {group.members[0].column + 1}" + f" ({unit})" * bool(unit)
    leader = group.members[0]
    is_own_name = leader.kind == "single" and name.casefold() in ("name", "title")
    is_vague = not is_own_name and not any(is_telling(member.header) for member in group.members)
    return (
        f"{name} in {source}"
        if is_vague and (source := source_name(leader.match.table.id, leader.match.table.title))
        else name
    )


def consolidate(job: Job, found: Found, group: Group) -> Column:
    ballot = Ballot(job, group, len(found.names))
    options = {subject: ballot.options(claims) for subject, claims in ballot.stated.items()}
    style = style_for(job, found, group, [own[0].reading for own in options.values()])
    is_date = group.members[0].type == "date"

    def value(option: Option) -> Value:
        text, parsed = style.write(option.best_reading(style.factor), is_date)
        evidence = [Evidence(position, claim.row, claim.reading.text) for position, claim in option.claims]
        return Value(text, round(option.confidence, 2), evidence, parsed)

    cells = {}
    for subject, own in options.items():
        written = sum(option.confidence >= WRITTEN_FROM for option in (own if group.kind == "set" else own[:1]))
        values = list(map(value, own[: written + _MOST_ALTERNATIVES]))
        cells[subject] = Cell(values[:written], values[written:])
    column = build_column(found, group, cells, _name(group, style.unit), style.unit)
    return replace(
        column, reason=column.reason + " Other tables give other values under this header." * (group.disputed > 0.5)
    )
