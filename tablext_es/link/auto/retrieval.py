"""Finding candidates: all exact names in one request; only the rest pays for words and typos."""

from collections.abc import Sequence

from tablext_es.engine.queries import Query
from tablext_es.kb.lookup import Entities, spelled_like, with_words
from tablext_es.link.auto.candidates import CandidateMaker, Row

_HITS = 8
_SHORTEST_TYPO, _LONGEST_TYPO = 5, 30


def add_named(entities: Entities, maker: CandidateMaker) -> None:
    found = entities.named({term for row in maker.rows for term in (row.name.key, *row.name.whole_terms)})
    for row in maker.rows:
        maker.add(row, (entity for term in (row.name.key, *row.name.whole_terms) for entity in found.get(term, ())))


def _add_best(entities: Entities, maker: CandidateMaker, rows: Sequence[Row], queries: dict[str, Query]) -> None:
    found = dict(zip(queries, entities.best(list(queries.values()), _HITS), strict=True))
    for row in rows:
        maker.add(row, found.get(row.name.key, ()))


def add_similar(
    entities: Entities, maker: CandidateMaker, rows: Sequence[Row], usual_words: Sequence[str] = ()
) -> None:
    """`usual_words` are those that the other rows' labels add to their cells."""
    found = entities.named({term for row in rows for term in row.name.partial_terms})
    for row in rows:
        for term in row.name.partial_terms:
            maker.add(row, found.get(term, ()))
    by_words = {row.name.key: with_words(row.name.text, helped_by=usual_words) for row in rows}
    _add_best(entities, maker, rows, by_words)
    unmatched = [row for row in rows if all(candidate.name.similarity < 0.8 for candidate in row.candidates)]
    keys = (row.name.key for row in unmatched if _SHORTEST_TYPO <= len(row.name.key) <= _LONGEST_TYPO)
    _add_best(entities, maker, unmatched, {key: spelled_like(key) for key in keys})
