"""Finding the attribute that was asked for: by its name, and by the cells that the user already has."""

import math
import os
from collections.abc import Mapping
from dataclasses import replace

from tablext_es.extend.auto.agreement import are_comparable, compare, converted, own_column
from tablext_es.extend.auto.voting import trust
from tablext_es.extend.model import Candidate, Claim, Found, Group, Job, Rejection
from tablext_es.tables.headers import header_similarity, read_header
from tablext_es.values.text import clean, fold
from tablext_es.values.units import header_measure

_LEAST_LIKENESS = 0.4
_LIKENESS_OF_A_TIER = 0.9  # sure, but after a column that has just that header
_FORM_WORDS = frozenset({"date", "year"})


def merged_claims(members: list[Candidate]) -> Mapping[int, list[Claim]]:
    return {subject: own for member in reversed(members) for subject, own in member.claims.items()}


def _without_subject(header: str, subject: str) -> str:
    """In a table of countries, 'Country code' is the code."""
    meaning = read_header(header)
    rest = words = [word for word in meaning.words if word in meaning.core]
    for own in read_header(subject).words:
        rest = [word.removeprefix(own) if len(word) > len(own) + 3 else word for word in rest if word != own]
    return " ".join([*rest, *meaning.years]) if rest and rest != words else header


def _header_likeness(job: Job, member: Candidate) -> float:
    name, header = job.wanted.name if job.wanted else "", member.header
    if fold(name) == fold(header) != "":
        return 1.0
    wanted, stated = read_header(name), read_header(header)
    if fold(name) == fold(member.match.table.profiles[member.column].label) != "" and not stated.years:
        return _LIKENESS_OF_A_TIER
    if wanted.years and not stated.years:
        return 0.0
    short_name = _without_subject(name, job.key_header)
    short_header = _without_subject(
        _without_subject(header, job.key_header), member.match.table.headers[member.match.column]
    )
    likeness = max(header_similarity(name, header), 0.95 * header_similarity(short_name, short_header))
    if likeness < 0.7 and stated.core < read_header(short_name).core - _FORM_WORDS:
        return 0.45 if likeness > 0.5 else 0.0  # "City" may be the "City served"
    return 0.9 * likeness if stated.years and not wanted.years else likeness


def _are_opposed(first: str, second: str) -> bool:
    """'Billing city' is not 'Shipping city', however often the two agree."""
    one, other = read_header(first).words, read_header(second).words
    return len(one) == len(other) == 2 and one[1] == other[1] and not header_similarity(first, second)


def _likeness(job: Job, name: str, group: Group, examples: Candidate | None) -> float:
    """How surely a group is the attribute. The user's own cells count for more than any header."""
    leader, unit = group.members[0], header_measure(name).unit
    if unit and leader.unit and unit.dimension != leader.unit.dimension:
        return 0.0
    by_headers = [_header_likeness(job, member) for member in group.members]
    by_header = max(by_headers)
    if by_header < 0.7:  # one loose header among many does not rename a group
        by_header *= math.sqrt(sum(map(bool, by_headers)) / len(by_headers))
    if examples is None:
        is_added = job.wanted and job.wanted.position is None
        if is_added and unit and not leader.unit:
            return min(by_header, 0.6)  # it may be in any unit
        return 0.0 if is_added and by_header <= _LEAST_LIKENESS else by_header
    if not are_comparable(examples, leader) or all(_are_opposed(name, member.header) for member in group.members):
        return 0.0
    shared, alike, same, variety, _ = compare(examples, merged_claims(group.members), leader.unit)
    if not shared:
        return 0.6 * by_header
    if same >= 0.7 and (
        by_header or variety > 2 or (leader.type == "text" and variety > 1) or len(examples.claims) == shared == variety
    ):
        return 1.0 + same * min(1, variety / 3) + by_header / 2
    return by_header * (0.3 + 0.7 * alike)


def _weighted(job: Job, group: Group, likeness: float) -> list[Candidate]:
    return [
        replace(
            m,
            weight=min(1.0, likeness) ** 2 * (1.0 if _header_likeness(job, m) >= 0.9 else 0.7),
            likeness=min(1.0, likeness),
        )
        for m in group.members
    ]


def choose(job: Job, found: Found, groups: list[Group]) -> Group | None:
    """The best group, with the others of that name that can fill its gaps."""
    assert job.wanted
    name, position = job.wanted.name, job.wanted.position
    examples = None if position is None else own_column(job, found, position)
    rated = [
        (likeness, group) for group in groups if (likeness := _likeness(job, name, group, examples)) >= _LEAST_LIKENESS
    ]

    def strength(likeness: float, group: Group) -> float:
        by_subject: dict[int, float] = {}
        for member in group.members:
            own = trust(member) * (20 if member.match.table.id in job.options.preferred else 1)
            by_subject |= {subject: own for subject in member.claims if own > by_subject.get(subject, 0)}
        return float(
            likeness**3 * sum(by_subject.values()) * len({m.match.table.content for m in group.members}) ** 0.2
        )

    if not rated:
        return None
    # Between equals, the latest year comes first.
    rated.sort(key=lambda pair: max(read_header(pair[1].members[0].header).years, default=""), reverse=True)
    (best_likeness, best), *others = sorted(rated, key=lambda pair: -strength(*pair))
    leader, claims = best.members[0], merged_claims(best.members)
    members = _weighted(job, best, best_likeness)
    if best_likeness < 0.7:
        header = clean(max(best.members, key=lambda member: _header_likeness(job, member)).header)
        job.notes.append(f"No source has {name!r}; {header!r} came closest. Check that it is what you mean.")
    years = {read_header(member.header).years for member in best.members}
    rivals: list[Candidate] = []
    for likeness, group in others:
        first = group.members[0]
        if likeness < 0.7 * min(1.0, best_likeness) or not are_comparable(first, leader):
            continue
        agreement = compare(replace(first, claims=merged_claims(group.members)), claims, leader.unit)
        is_other_unit = first.type == "number" and bool(first.unit) != bool(leader.unit) and not agreement.alike
        is_other_year = bool(read_header(first.header).years) and read_header(first.header).years not in years
        is_contradicted = agreement.shared > 2 - (first.type == "number") and agreement.alike < 0.25
        if is_contradicted and not is_other_year and strength(likeness, group) > 0.6 * strength(best_likeness, best):
            rivals.append(first)
        if is_contradicted or is_other_unit or is_other_year:
            job.rejected.append(
                Rejection(first.header, first.match.table.id, "it does not agree with the best sources")
            )
            continue
        ratio = agreement.ratio if agreement.alike >= 0.5 else 1.0
        members += [
            converted(m, ratio, leader.unit) for m in _weighted(job, group, 0.8 * likeness / max(1, best_likeness))
        ]
    if rivals and best_likeness <= 1:  # else the user's cells have settled it
        places = (f"{m.header!r} in {os.path.basename(m.match.table.id)}" for m in (leader, rivals[0]))
        # Where every table says something else, the answer depends on each table's own topic.
        is_open = len({rival.match.table.id for rival in rivals} - {leader.match.table.id}) > 1
        outcome = "So do others, so the cells stay empty" if is_open else "The first was taken, as doubtful"
        job.notes.append(f"{' and '.join(places)} disagree. {outcome}; --prefer chooses.")
        members = [replace(member, likeness=0.0 if is_open else min(member.likeness, 0.6)) for member in members]
    keeps_name = best_likeness < 0.7 or (all(years) and not read_header(name).years)
    return Group(members, "single" if position is not None else best.kind, best.disputed, keeps_name=keeps_name)
