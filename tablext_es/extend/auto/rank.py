"""Ranking columns by how much they say and how well it is supported, and dropping those that a person would."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tablext_es.extend.auto import group as grouping
from tablext_es.extend.auto.agreement import are_comparable, compare, own_column
from tablext_es.extend.auto.choose import merged_claims
from tablext_es.extend.columns import name_with_source
from tablext_es.extend.model import Basis, Candidate, Found, Group, Job, Rejection
from tablext_es.extend.result import Cell, Column
from tablext_es.tables.headers import header_similarity, is_telling, read_header
from tablext_es.tables.profile import spread

_LEAST_COVERAGE = 0.12  # of the subjects that the best source covers
_LEAST_LISTING_COVERAGE = 0.04  # few countries have a laureate, and the column is still complete
_MOST_CONTESTED = 0.7
_PLENTY = 10
_ROWS_COMPARED = 300


def _reject(job: Job, group: Group, reason: str) -> None:
    job.rejected.extend(Rejection(member.header, member.match.table.id, reason) for member in group.members)


def _whole(group: Group) -> Candidate:
    return replace(group.members[0], claims=merged_claims(group.members))


def _is_users(job: Job, whole: Candidate, group: Group, own: Sequence[Candidate]) -> bool:
    for column in own:
        similarity = max(header_similarity(column.header, member.header) for member in group.members)
        agreement = compare(column, whole.claims, whole.unit) if are_comparable(column, whole) else None
        if agreement and agreement.same >= (0.5 if similarity else 0.85) and (similarity or agreement.variety > 2):
            return True
    years = read_header(whole.header).years
    return any(
        header_similarity(header, whole.header) == 1 and read_header(header).years == years
        for position, header in enumerate(job.table.headers)
        if not read_header(header).is_generic and position != job.key_columns[0]
    )


def _objection(job: Job, group: Group, most_covered: int, own: Sequence[Candidate]) -> str | None:
    if all(member.basis is Basis.UNPROVEN for member in group.members):
        return "that table's rows are about something else, and no other source confirms it"
    whole = _whole(group)
    least = _LEAST_LISTING_COVERAGE if whole.basis is Basis.LISTING else _LEAST_COVERAGE
    if len(whole.claims) < max(min(2, most_covered), least * most_covered):
        return f"it covers only {len(whole.claims):,} of the names"
    if _is_users(job, whole, group, own):
        return "your table has it"
    if group.disputed > 0.6 and whole.type != "text":
        return "other tables give other values under this header, so it depends on each table's own topic"
    return None


def group_and_sift(job: Job, found: Found, candidates: list[Candidate]) -> list[Group]:
    """Drops what can be judged before the votes are counted."""
    groups = grouping.group(job, found, candidates)
    if job.wanted:
        return groups
    positions = (i for i in range(len(job.table.headers)) if i != job.key_columns[0])
    own = [column for position in positions if (column := own_column(job, found, position))]
    most_covered = max((len(candidate.claims) for candidate in candidates), default=0)
    kept = []
    for group in groups:
        if reason := _objection(job, group, most_covered, own):
            _reject(job, group, reason)
        else:
            kept.append(group)
    return kept


def _is_named(group: Group) -> bool:
    return any(is_telling(member.header) for member in group.members)


def _contested(cells: Sequence[Cell]) -> float:
    """Of the cells that several rows speak of, the share where they disagree: a role, a score, a season's rank."""
    checked = [cell for cell in cells if sum(len(value.evidence) for value in (*cell.values, *cell.alternatives)) > 1]
    return sum(cell.confidence < 0.55 for cell in checked) / (len(checked) + 1)


def _worth(column: Column, texts: Sequence[str]) -> float:
    """Names say more about a thing than dates and measures do, and those more than codes and phrases."""
    if "code" in (words := read_header(column.name).words) or words == ("date",):  # of whatever its table is about
        return 0.55
    if column.type != "text":
        return 0.85 if column.type == "date" or column.unit else 0.75
    sample = spread(texts, 30)
    is_name = 3.5 < sum(map(len, sample)) / len(sample) < 45 and 3 * sum(text[0].isdigit() for text in sample) < len(
        sample
    )
    return 1.0 if is_name else 0.6


def _score(group: Group, column: Column) -> float:
    distinct = list({id(cell): cell for cell in column.cells}.values())
    cells, contested = [cell for cell in distinct if cell.values], _contested(distinct) * (column.kind == "single")
    if not cells or contested > _MOST_CONTESTED:
        return 0.0
    confidence = sum(cell.values[0].confidence for cell in cells) / len(cells)
    texts = [cell.values[0].text for cell in cells]
    sources = len({member.match.table.content for member in group.members})
    return float(
        column.coverage ** (0.25 if group.members[0].basis is Basis.LISTING else 0.6)
        * confidence**0.5
        * _worth(column, texts)
        * (1 - 0.55 / math.sqrt(sources))
        * (1 - 0.5 * group.disputed)
        * (1 - contested**2)
        * (1.0 if _is_named(group) or column.kind == "set" else 0.8)
        * (0.5 if len(set(texts)) == 1 < len(texts) else (len(set(texts)) / len(texts)) ** 0.15)
    )


class _Compared(NamedTuple):
    column: Column
    texts: dict[int, frozenset[str]]  # of the first rows that have any

    @classmethod
    def of(cls, column: Column) -> _Compared:
        rows = enumerate(column.cells[:_ROWS_COMPARED])
        return cls(
            column, {row: frozenset(v.text.casefold() for v in cell.values) for row, cell in rows if cell.values}
        )


def _repeats(own: _Compared, other: _Compared) -> str | None:
    column, earlier = own.column, other.column
    is_namesake = column.name.casefold() == earlier.name.casefold() and is_telling(column.sources[0].header)
    # The user's own north.csv and south.csv can be told apart by name; tables from the web cannot.
    if is_namesake and (name_with_source(column) in (column.name, name_with_source(earlier)) or earlier.sources[1:]):
        return f"{earlier.name!r} is better supported, and has the same header with other values"
    if column.type != earlier.type or len(shared := own.texts.keys() & other.texts.keys()) < 3:
        return None
    same = len(shared) - sum(own.texts[row].isdisjoint(other.texts[row]) for row in shared)
    if same <= 0.8 * len(shared) or read_header(column.name).years != read_header(earlier.name).years:
        return None
    shares_source = not {s.table for s in column.sources}.isdisjoint(s.table for s in earlier.sources)
    is_varied = len({own.texts[row] for row in shared}) > 5
    return f"it repeats {earlier.name!r}" if not shares_source or (is_varied and same > 0.9 * len(shared)) else None


def rank(job: Job, found: Found, groups: list[Group], columns: list[Column]) -> list[float]:
    scores = list(map(_score, groups, columns, strict=True))
    kept: list[_Compared] = []
    for position in sorted(range(len(columns)), key=lambda i: -scores[i]):
        own = _Compared.of(columns[position])
        reason = next(filter(None, (_repeats(own, earlier) for earlier in kept)), None)
        if len(kept) >= _PLENTY and not _is_named(groups[position]) and own.column.kind != "set":
            reason = "its header does not say what it is"
        if reason or not scores[position]:
            _reject(job, groups[position], reason or "its sources contradict each other, or may be about namesakes")
            scores[position] = -1.0
        else:
            kept.append(own)
    return scores
