"""Finding the attribute that was asked for: by its name, and by the cells that the user already has."""

from collections.abc import Mapping
from dataclasses import replace

from tablext_es.extend.auto.agreement import are_comparable, compare, converted, own_column
from tablext_es.extend.auto.voting import trust
from tablext_es.extend.model import Candidate, Claim, Found, Group, Job, Rejection
from tablext_es.tables.headers import header_similarity, read_header
from tablext_es.tables.text import fold
from tablext_es.tables.units import header_measure

_LEAST_LIKENESS = 0.4


def merged_claims(members: list[Candidate]) -> Mapping[int, list[Claim]]:
    return {subject: own for member in reversed(members) for subject, own in member.claims.items()}


def _header_likeness(name: str, header: str) -> float:
    likeness = 1.0 if fold(name) == fold(header) != "" else header_similarity(name, header)
    wanted, stated = read_header(name).years, read_header(header).years
    return 0.0 if wanted and not stated else 0.9 * likeness if stated and not wanted else likeness


def _likeness(name: str, group: Group, examples: Candidate | None) -> float:
    """How surely a group is the attribute. The user's own cells count for more than any header."""
    leader, unit = group.members[0], header_measure(name).unit
    if unit and leader.unit and unit.dimension != leader.unit.dimension:
        return 0.0
    by_header = max(_header_likeness(name, member.header) for member in group.members)
    if examples is None:
        return by_header
    if not are_comparable(examples, leader):
        return 0.0
    shared, alike, same, variety, _ = compare(examples, merged_claims(group.members), leader.unit)
    if not shared:
        return 0.6 * by_header
    if same >= 0.7 and (by_header or variety > 2 or (leader.type == "text" and variety > 1) or len(examples.claims) == shared == variety):
        return 1.0 + same * min(1, variety / 3) + by_header / 2
    return by_header * (0.3 + 0.7 * alike)


def _weighted(group: Group, likeness: float, name: str) -> list[Candidate]:
    return [
        replace(m, weight=min(1.0, likeness) ** 2 * (1.0 if _header_likeness(name, m.header) >= 0.9 else 0.7))
        for m in group.members
    ]


def choose(job: Job, found: Found, groups: list[Group]) -> Group | None:
    """The best group, with the others of that name that can fill its gaps."""
    assert job.wanted
    name, position = job.wanted.name, job.wanted.position
    examples = None if position is None else own_column(job, found, position)
    rated = [(likeness, group) for group in groups if (likeness := _likeness(name, group, examples)) >= _LEAST_LIKENESS]

    def strength(likeness: float, group: Group) -> float:
        by_subject: dict[int, float] = {}
        for member in group.members:
            own = trust(member) * (20 if member.match.table.id in job.options.preferred else 1)
            by_subject |= {subject: own for subject in member.claims if own > by_subject.get(subject, 0)}
        return float(likeness**3 * sum(by_subject.values()) * len({m.match.table.content for m in group.members}) ** 0.2)

    if not rated:
        return None
    (best_likeness, best), *others = sorted(rated, key=lambda pair: -strength(*pair))
    leader, claims = best.members[0], merged_claims(best.members)
    members = _weighted(best, best_likeness, name)
    years = {read_header(member.header).years for member in best.members}
    for likeness, group in others:
        first = group.members[0]
        if likeness < 0.7 * min(1.0, best_likeness) or not are_comparable(first, leader):
            continue
        agreement = compare(replace(first, claims=merged_claims(group.members)), claims, leader.unit)
        is_other_unit = first.type == "number" and bool(first.unit) != bool(leader.unit) and not agreement.alike
        is_other_year = bool(read_header(first.header).years) and read_header(first.header).years not in years
        if (agreement.shared > 2 and agreement.alike < 0.25) or is_other_unit or is_other_year:
            job.rejected.append(Rejection(first.header, first.match.table.id, "it does not agree with the best sources"))
            continue
        ratio = agreement.ratio if agreement.alike >= 0.5 else 1.0
        members += [converted(m, ratio, leader.unit) for m in _weighted(group, 0.8 * likeness / max(1, best_likeness), name)]
    return Group(members, "single" if position is not None else best.kind, best.disputed)
