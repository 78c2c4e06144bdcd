"""The queries that both engines run. All terms are normalised before they get here."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

Document = dict[str, Any]


class Terms(NamedTuple):
    """The field holds any of the values. Unscored."""

    field: str
    values: Collection[str]


class AtMost(NamedTuple):
    """Unscored."""

    field: str
    number: int


class Near(NamedTuple):
    """The field holds a term within this many edits of the text. Unscored."""

    field: str
    text: str
    edits: int


class Prefix(NamedTuple):
    """The field holds a term that starts with the text. Unscored."""

    field: str
    text: str


class Overlap(NamedTuple):
    """Scores the number of the values that the field holds."""

    field: str
    values: Collection[str]
    at_least: int = 1


class Words(NamedTuple):
    """Scores by BM25, which differs a little between engines: use it to find candidates only."""

    field: str
    words: Collection[str]
    at_least: int = 1


Clause = Terms | AtMost | Near | Prefix | Overlap | Words


class Query(NamedTuple):
    """Documents that match a scored clause (if any is given), every filter, and nothing excluded."""

    scored: Sequence[Overlap | Words] = ()
    filters: Sequence[Terms | AtMost | Near | Prefix] = ()
    excluded: Sequence[Terms | AtMost] = ()

    def narrowed(self, other: Query) -> Query:
        return Query(self.scored, (*self.filters, *other.filters), (*self.excluded, *other.excluded))


def where(field: str, values: Collection[str]) -> Query:
    return Query(filters=[Terms(field, values)])


class Hit(NamedTuple):
    score: float
    document: Document
