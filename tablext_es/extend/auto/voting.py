"""Choosing among the values that sources give for one subject."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from tablext_es.extend.auto.closeness import closeness
from tablext_es.extend.model import Basis, Candidate, Claim, Group, Job
from tablext_es.values.readings import Reading

_MOST_COMPARED = 8
_DOUBTFUL, _UNWRITTEN = 0.65, 0.4
_CERTAINTY_POWER = 6  # one row with the very name outvotes several with a variant of it
_TRUST = {
    Basis.KEY: 0.88,
    Basis.FACT: 0.9,
    Basis.ONE_TO_ONE: 0.85,
    Basis.DEPENDENCY: 0.85,
    Basis.LISTING: 0.8,
    Basis.UNPROVEN: 0.62,
}


def trust(member: Candidate) -> float:
    """How often such a source is right, when nothing confirms or contradicts it."""
    if member.basis is Basis.UNPROVEN and member.type == "number":
        return 0.4  # beside a capital, "Population" is the country's
    return _TRUST[member.basis] * (0.6 + 0.4 * member.match.fit)


def _resemblance(member: Candidate, subject_count: int) -> float:
    """A source that lists just these subjects is likelier to mean the same season or edition as the query."""
    others = max(0, member.match.distinct - len(member.claims))
    return float((0.05 + len(member.claims) / (subject_count + others / 2)) ** 1.4)


class Option(NamedTuple):
    """One value of a cell, with the claims that state it: the most trusted first."""

    confidence: float
    claims: list[tuple[int, Claim]]  # each with its source's position in the group

    @property
    def reading(self) -> Reading:
        return self.claims[0][1].reading

    def best_reading(self, factor: float) -> Reading:
        """The commonest spelling; of amounts, the most precise one that needs no conversion."""
        readings = [claim.reading for _, claim in self.claims]
        if len(readings) == 1:
            return readings[0]
        if readings[0].amount is not None:
            return min(readings, key=lambda reading: (abs(reading.factor / factor - 1) > 1e-6, reading.step))
        return Counter(readings).most_common(1)[0][0]


def _merge_equal(stated: list[list[tuple[int, Claim]]]) -> list[list[tuple[int, Claim]]]:
    """One amount in two units, or rounded twice, is one value."""
    if stated[0][0][1].reading.amount is None:
        return stated
    merged: list[list[tuple[int, Claim]]] = []
    for own in stated:
        reading = own[0][1].reading
        for other in merged[:_MOST_COMPARED]:
            first = other[0][1].reading
            if closeness(reading, first) >= (1 if reading.factor == first.factor else 0.95):
                other += own
                break
        else:
            merged.append(own)
    return merged


def _fuller_first(options: list[Option]) -> list[Option]:
    """'Kuwait City' says all that 'Kuwait' does, so the votes for the short form are its votes too."""
    best, words = options[0], set(options[0].reading.token.split())
    for other in options[1:3] if best.reading.amount is None else ():
        fuller = set(other.reading.token.split())
        is_supported = len(other.claims) > 1 and other.confidence >= 0.7 * best.confidence
        is_one_word_more = words < fuller and [len(word) > 3 for word in fuller - words] == [True]
        if (
            is_supported
            and is_one_word_more
            and closeness(best.reading, other.reading)
            and "," not in other.reading.text
        ):
            rest = [best._replace(confidence=other.confidence), *(own for own in options[1:] if own is not other)]
            return [other._replace(confidence=best.confidence), *rest]
    return options


class Ballot:
    def __init__(self, job: Job, group: Group, subject_count: int) -> None:
        self._members, self._is_set = group.members, group.kind == "set"
        self._contents = [member.match.table.content for member in group.members]
        self._trusts = [trust(member) for member in group.members]
        likeness = max(member.likeness for member in group.members)
        self._ceiling = 0.99 if likeness >= 0.7 else _DOUBTFUL if likeness else _UNWRITTEN
        self._is_preferred = [member.match.table.id in job.options.preferred for member in group.members]
        dates = sorted({member.match.table.date for member in group.members}, reverse=True)
        # Between equals, the newer source comes first.
        self._standing = [
            (not own, dates.index(m.match.table.date)) for own, m in zip(self._is_preferred, group.members, strict=True)
        ]
        self._weights = [
            own * m.weight * (_resemblance(m, subject_count) if job.wanted else 1.0)
            for m, own in zip(group.members, self._trusts, strict=True)
        ]
        self.stated: dict[int, list[tuple[int, Claim]]] = defaultdict(list)
        for position, member in enumerate(group.members):
            for subject, claims in member.claims.items():
                self.stated[subject] += [(position, claim) for claim in claims]
        if len(set(self._contents)) > 2 and not self._is_set:
            self._weigh_by_record()

    def _weigh_by_record(self) -> None:
        """A source that mostly agrees with the others counts for more where they differ."""
        agreeing, checked = [0.0] * len(self._members), [0] * len(self._members)
        for claims in list(self.stated.values())[:200]:
            if len({self._contents[position] for position, _ in claims}) > 2:
                winner = self._count(claims)[0].reading
                for position, claim in claims:
                    agreeing[position] += closeness(claim.reading, winner)
                    checked[position] += 1
        for position, (right, count) in enumerate(zip(agreeing, checked, strict=True)):
            record = (right + 4) / (count + 4)
            self._weights[position] *= record**2
            self._trusts[position] *= 0.5 + 0.5 * record

    def _by_source(
        self, claims: Sequence[tuple[int, Claim]], amounts: Sequence[float], power: int = 1
    ) -> dict[str, float]:
        """Copies of a table, and rows of one table, count once."""
        best: dict[str, float] = {}
        for position, claim in claims:
            content = self._contents[position]
            best[content] = max(best.get(content, 0.0), amounts[position] * claim.certainty**power)
        return best

    def options(self, claims: list[tuple[int, Claim]]) -> list[Option]:
        """The best first."""
        return [Option(min(self._ceiling, confidence), own) for confidence, own in self._count(claims)]

    def _count(self, claims: list[tuple[int, Claim]]) -> list[Option]:
        if len(claims) == 1:
            return [Option(self._trusts[claims[0][0]] * claims[0][1].certainty, claims)]
        by_token: dict[str, list[tuple[int, Claim]]] = defaultdict(list)
        for pair in sorted(
            claims,
            key=lambda pair: (
                self._standing[pair[0]][0],
                -self._weights[pair[0]] * pair[1].certainty,
                self._standing[pair[0]][1],
            ),
        ):
            by_token[pair[1].reading.token].append(pair)
        stated = _merge_equal(list(by_token.values()))
        trusts = [self._by_source(own, self._trusts) for own in stated]
        if self._is_set or len(stated) == 1:
            options = [
                Option(1 - prod(1 - t for t in own.values()), pairs) for own, pairs in zip(trusts, stated, strict=True)
            ]
            return sorted(options, key=lambda option: -option.confidence)
        has_preferred = self._is_preferred[stated[0][0][0]] and stated[0][0][1].certainty > 0.5
        votes = [
            sum(self._by_source(own, self._weights, _CERTAINTY_POWER).values())
            * (1000 if has_preferred and self._is_preferred[own[0][0]] else 1)
            for own in stated
        ]
        leading = sorted(range(len(stated)), key=lambda i: -votes[i])[:_MOST_COMPARED]
        # Among many sources, figures a tenth apart are years apart; between two, they are a contradiction.
        least_near = 0.5 if len(claims) > 2 else 0.6
        options = []
        for i, own in enumerate(stated):
            support, doubt = votes[i], prod(1 - t for t in trusts[i].values())
            for j in leading if i in leading else ():
                # Values that one source lists separately are different, however alike.
                is_apart = j == i or not {p for p, _ in own}.isdisjoint(p for p, _ in stated[j])
                if not is_apart and (near := closeness(own[0][1].reading, stated[j][0][1].reading)) >= least_near:
                    support += 0.99 * near * votes[j]
                    doubt *= prod(1 - near * t / 2 for t in trusts[j].values())
            is_tied = own[0][1].reading.amount is not None and votes[i] <= votes[leading[1]]
            options.append(Option(min(_DOUBTFUL if is_tied else 1, (1 - doubt) * support / sum(votes)), own))
        return _fuller_first(sorted(options, key=lambda option: -round(option.confidence, 9)))
