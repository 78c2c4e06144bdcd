"""What the other rows say that a candidate should be like. A row never votes for itself."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from collections.abc import Set as AbstractSet
from heapq import nsmallest
from operator import mul
from typing import NamedTuple

from tablext_es.link.auto.candidates import Candidate, Row

_LEAST_VOTE = 0.05
_VOTING_CANDIDATES = 3
_TRAITS_KEPT = 16

Votes = dict[str, float]


class TableFit(NamedTuple):
    type_fits: float
    type_differs: float
    type_unknown: float
    words_fit: float
    words_differ: float
    links_fit: float
    label_fits: float
    label_differs: float
    column_agrees: float
    column_differs: float
    taken_by_other_name: float
    inexact_among_exact: float
    popularity_differs: float


class Tally:
    """How common each trait is among the column's likely entities."""

    def __init__(self, weight: Callable[[str], float] = lambda _: 1.0) -> None:
        self._weight = weight
        self._own: dict[str, list[tuple[float, AbstractSet[str]]]] = defaultdict(list)
        self._votes: Votes = defaultdict(float)
        self._total = 0.0
        self.common: Votes = {}
        self._weights: list[float] = []

    def vote(self, name: str, strength: float, traits: AbstractSet[str]) -> None:
        if traits:
            self._own[name].append((strength, traits))
            self._total += strength
            votes = self._votes
            for trait in traits:
                votes[trait] += strength

    def close(self) -> None:
        shared = [trait for trait, votes in self._votes.items() if votes > 0.5]
        best = nsmallest(_TRAITS_KEPT, shared, key=lambda t: (-round(self._votes[t] ** 2 * self._weight(t), 6), t))
        self.common = {trait: self._votes[trait] for trait in best}
        self._weights = list(map(self._weight, best))

    def expectation(self, name: str) -> tuple[Votes, float]:
        """Without this name's votes: each trait's worth (1 in all for a typical entity), and how alike those are."""
        votes, total = dict(self.common), self._total + 1  # one doubter, so that two rows are not a rule
        for strength, traits in self._own.get(name, ()):
            total -= strength
            for trait in votes.keys() & traits:
                votes[trait] -= strength
        counts = votes.values()
        worth = list(map(mul, map(mul, counts, counts), self._weights))
        if (typical := sum(map(mul, worth, counts)) / total) < 1e-6:
            return {}, 0.0
        return dict(zip(votes, map(typical.__rtruediv__, worth), strict=True)), typical / sum(worth)


def _fit(expected: Votes, traits: AbstractSet[str]) -> float:
    shared = expected.keys() & traits
    return min(1.0, math.fsum(map(expected.__getitem__, shared))) if shared else 0.0


def voters(rows: Iterable[Row]) -> list[tuple[Row, Candidate, float]]:
    """A name that fills many rows has one vote in all."""
    rows = list(rows)
    repeats = Counter(row.name.key for row in rows)
    return [
        (row, candidate, candidate.probability / repeats[row.name.key])
        for row in rows
        for candidate in row.candidates[:_VOTING_CANDIDATES]
        if candidate.probability > _LEAST_VOTE
    ]


def _added_words(row: Row, candidate: Candidate) -> frozenset[str]:
    """What the label has beyond the cell, such as 'F.C.' or 'film'; and, after a minus, what it lacks."""
    added = candidate.traits.label_words - row.name.words
    if candidate.name.cell_words_found < 1 and not candidate.name.respelled:
        added |= {f"-{word}" for word in row.name.words - candidate.traits.label_words}
    return added or frozenset([""])


class TableView:
    def __init__(self, rows: Collection[Row], type_share: Callable[[str], float]) -> None:
        specificity: Votes = {}

        def weigh_type(name: str) -> float:
            return specificity.get(name) or specificity.setdefault(name, 0.2 - math.log(min(1.0, type_share(name))))

        self.types, self._words, self._links, self.labels = Tally(weigh_type), Tally(), Tally(), Tally()
        self._agreeing: dict[tuple[int, str], float] = defaultdict(float)
        self._stated: dict[str, float] = defaultdict(float)
        self._claims: dict[str, Votes] = defaultdict(lambda: defaultdict(float))
        for row, candidate, vote in voters(rows):
            name, traits = row.name.key, candidate.traits
            self.types.vote(name, vote, traits.types)
            self._words.vote(name, vote, traits.words)
            self._links.vote(name, vote, traits.links)
            self.labels.vote(name, vote, _added_words(row, candidate))
            self._claims[traits.entity.id][name] += vote
            for agreement in candidate.agreements:
                self._agreeing[agreement] += candidate.probability
            for property_name in traits.entity.facts:
                self._stated[property_name] += candidate.probability
        for tally in (self.types, self._words, self._links, self.labels):
            tally.close()
        # The property that each other column expresses: the one that it agrees with most.
        self.properties: dict[int, str] = {}
        for (position, property_name), agreeing in sorted(
            self._agreeing.items(), key=lambda item: (-round(item[1], 6), item[0])
        ):
            if agreeing > 1:
                self.properties.setdefault(position, property_name)
        best = {row.name.key: row.confidence for row in rows}
        self._found, self._names = sum(best.values()), len(best)
        likeliest = [row.candidates[0] for row in rows if row.candidates]
        total = sum(candidate.probability for candidate in likeliest) + 1e-9
        self._exact_share = sum(c.probability for c in likeliest if c.name.similarity == 1) / (total + 1)
        self._popularity = sum(c.probability * math.log1p(c.traits.entity.popularity) for c in likeliest) / total
        self._expectations: dict[str, list[tuple[Votes, float]]] = {}

    def usual_label_words(self) -> list[str]:
        usual = (word for word, votes in self.labels.common.items() if votes > max(0.7, 0.15 * self._found))
        return [word for word in usual if word and word[0] != "-"][:4]

    def found_share(self, row: Row) -> float:
        """How many of the other names have a likely entity."""
        return max(0.0, self._found - row.confidence + 1) / (self._names + 1)

    def reliability(self, position: int, property_name: str, own: float = 0.0, own_stated: float = 0.0) -> float:
        """How often this column agrees with this property, where an entity has it."""
        agreeing = self._agreeing.get((position, property_name), 0.0) - own
        return max(0.0, agreeing) / (max(0.0, self._stated[property_name] - own_stated) + 1)

    def _column_fit(self, row: Row, candidate: Candidate) -> tuple[float, float]:
        if not candidate.agreements and not self.properties:
            return 0.0, 0.0

        def reliability(position: int, name: str) -> float:
            voting = [c for c in row.candidates[:_VOTING_CANDIDATES] if c.probability > _LEAST_VOTE]
            own = sum(c.probability for c in voting if (position, name) in c.agreements)
            return self.reliability(
                position, name, own, sum(c.probability for c in voting if name in c.traits.entity.facts)
            )

        agreeing: dict[int, float] = {}
        for position, name in candidate.agreements:
            agreeing[position] = max(agreeing.get(position, 0.0), reliability(position, name))
        differing = sum(reliability(position, name) ** 2 for position, name in self.contradictions(row, candidate))
        return min(2.0, sum(agreeing.values())), min(2.0, differing)

    def contradictions(self, row: Row, candidate: Candidate) -> list[tuple[int, str]]:
        """A contradiction counts against a candidate; a missing fact does not."""
        facts = candidate.traits.entity.facts
        stated = [(position, name) for position, name in self.properties.items() if name in facts]
        if not stated:
            return stated
        unsettled = {position for position, _ in row.values.cells} - {position for position, _ in candidate.agreements}
        return [(position, name) for position, name in stated if position in unsettled]

    def fit(self, row: Row, candidate: Candidate) -> TableFit:
        name, traits = row.name.key, candidate.traits
        if name not in self._expectations:
            self._expectations[name] = [
                t.expectation(name) for t in (self.types, self._words, self._links, self.labels)
            ]
        (types, one_type), (words, one_topic), (links, _), (labels, one_pattern) = self._expectations[name]
        type_fit, word_fit = _fit(types, traits.types), _fit(words, traits.words)
        label_fit = _fit(labels, _added_words(row, candidate))
        claims = self._claims.get(traits.entity.id)
        return TableFit(
            type_fit * one_type,
            (1 - type_fit) * one_type if traits.types else 0.0,
            0.0 if traits.types else one_type,
            word_fit * math.sqrt(one_topic),
            (1 - word_fit) * one_topic if traits.types or traits.entity.description else 0.0,
            _fit(links, traits.links),
            label_fit * one_pattern if not candidate.name.same_label else 0.0,
            (1 - label_fit) * one_pattern,
            *self._column_fit(row, candidate),
            max((vote for other, vote in claims.items() if other != name), default=0.0) if claims else 0.0,
            self._exact_share * (candidate.name.similarity < 1 and not candidate.name.respelled),
            abs(math.log1p(traits.entity.popularity) - self._popularity) / 5 * self.found_share(row),
        )
