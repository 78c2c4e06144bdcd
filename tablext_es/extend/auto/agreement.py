"""How far two columns say the same about the subjects that both cover, and in which units."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tablext_es.corpus.reader import CorpusTable
from tablext_es.extend.auto.closeness import closeness
from tablext_es.extend.auto.select import read_claims
from tablext_es.extend.model import Candidate, Claim, Found, Job, JoinedRow, Match
from tablext_es.values.agreement import unstated_ratio
from tablext_es.values.readings import rescaled
from tablext_es.values.units import UNITS, Unit

_SAMPLE_SIZE = 30

Claims = Mapping[int, list[Claim]]


class Agreement(NamedTuple):
    shared: int = 0
    alike: float = 0.0  # the share of those subjects with the same or a near value
    same: float = 0.0
    variety: int = 0  # distinct values on which they agree; two columns of zeros prove nothing
    ratio: float = 1.0  # by which the first column's amounts become the second's


def _unstated_ratio(pairs: list[tuple[list[Claim], list[Claim]]], own: Unit | None, theirs: Unit | None) -> float:
    amounts = ((first[0].reading.amount, second[0].reading.amount) for first, second in pairs)
    return unstated_ratio([second / first for first, second in amounts if first and second], own, theirs)


def compare(candidate: Candidate, claims: Claims, unit: Unit | None) -> Agreement:
    own = candidate.claims
    pairs = list(islice(((own[subject], claims[subject]) for subject in own if subject in claims), _SAMPLE_SIZE))
    if not pairs:
        return Agreement()
    ratio = _unstated_ratio(pairs, candidate.unit, unit) if candidate.type == "number" else 1.0
    alike, same, values = 0, 0, set()
    for first, second in pairs:
        if len(first) == len(second) == 1:
            close = closeness(first[0].reading, second[0].reading, ratio)
        elif not {c.reading.token for c in first}.isdisjoint(c.reading.token for c in second):
            close = 1.0
        else:
            close = max(closeness(a.reading, b.reading, ratio) for a in first[:3] for b in second[:3])
        if close:
            alike, same = alike + 1, same + (close > 0.6)
            values.add(first[0].reading.token)
    return Agreement(len(pairs), alike / len(pairs), same / len(pairs), len(values), ratio)


def are_comparable(first: Candidate, second: Candidate) -> bool:
    if first.unit and second.unit:
        return first.unit.dimension == second.unit.dimension
    return first.type == second.type


def converted(candidate: Candidate, ratio: float, unit: Unit | None) -> Candidate:
    """The candidate in the terms of a column with this unit."""
    if ratio == 1 and (candidate.unit or not unit):
        return candidate
    if unit and not candidate.unit:
        unit = next((u for u in UNITS.values() if u.dimension == unit.dimension and u.factor == ratio), unit)
    claims = {
        subject: [claim._replace(reading=rescaled(claim.reading, ratio, unit)) for claim in own]
        for subject, own in candidate.claims.items()
    }
    return replace(candidate, claims=claims, unit=unit)


def own_column(job: Job, found: Found, position: int) -> Candidate | None:
    """One of the user's columns, in the form of a source's."""
    table = job.table
    first_rows = {
        subject: row
        for row, subject in reversed(list(enumerate(found.subject_of_row)))
        if table.rows[row][position].strip()
    }
    rows = [JoinedRow(subject, row, table.rows[row]) for subject, row in first_rows.items() if subject is not None]
    own = CorpusTable(table.id, "", "", table.headers, table.profiles, job.key_columns[0], len(table.rows))
    return read_claims(Match(own, job.key_columns[0], len(rows), rows, 1.0, True), position)
