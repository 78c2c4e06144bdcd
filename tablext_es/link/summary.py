"""What the links of a column show as a whole: its type, and what each other column states and counted for."""

from collections import Counter, defaultdict
from statistics import fmean

from tablext_es.kb.lookup import Entities
from tablext_es.link.result import Property
from tablext_es.match.model import MentionColumn, Verdict

_MOST_ENTITIES = 0.6
_ROWS_FOR_A_PROPERTY = 10  # one in this many, and at least two, must agree with it
_COUNTS_AGAINST_FROM = -1  # bits; such a column is shown although few rows agree with it

Pairing = tuple[int, str]  # a position in the context, and a property


def _mean(bits: list[float]) -> float | None:
    return round(fmean(bits), 1) + 0.0 if bits else None  # adding 0.0 turns -0.0 into 0.0


class Summary:
    def __init__(self) -> None:
        self._typed = 0
        self._types = Counter[str]()
        self._agreeing = Counter[Pairing]()
        self._bits_for: dict[Pairing, list[float]] = defaultdict(list)
        self._bits_against: dict[Pairing, list[float]] = defaultdict(list)

    def add(self, verdict: Verdict) -> None:
        if verdict.entity is None:
            return
        self._typed += bool(verdict.entity.types)
        self._types.update(verdict.entity.types)
        self._agreeing.update(verdict.agreements)
        for weight in verdict.weights:
            self._bits_for[weight.position, weight.property].append(weight.bits_if_same)
            self._bits_against[weight.position, weight.property].append(weight.bits_if_different)

    def merge(self, other: Summary) -> None:
        self._typed += other._typed
        self._types.update(other._types)
        self._agreeing.update(other._agreeing)
        for pairing in other._bits_for:
            self._bits_for[pairing] += other._bits_for[pairing]
            self._bits_against[pairing] += other._bits_against[pairing]

    def column_type(self, entities: Entities) -> str | None:
        """The most specific type that most of the typed entities have."""
        common = [name for name, count in self._types.items() if count > _MOST_ENTITIES * self._typed]
        return min(common, key=entities.type_share, default=None)

    def properties(self, column: MentionColumn) -> list[Property]:
        mentions = len(column.mentions)
        fewest = min(mentions, max(2, mentions // _ROWS_FOR_A_PROPERTY))
        found: dict[int, Property] = {}
        for pairing in sorted({*self._agreeing, *self._bits_against}, key=lambda own: (-self._agreeing[own], own)):
            position, name = pairing
            rows = self._agreeing[pairing]
            weights = _mean(self._bits_for[pairing]), _mean(self._bits_against[pairing])
            has_counted = (weights[1] or 0) <= _COUNTS_AGAINST_FROM
            if (rows >= fewest or has_counted) and position not in found:
                other = column.context[position]
                found[position] = Property(other.position + 1, other.header, name, rows, *weights)
        return sorted(found.values(), key=lambda own: own.column)
