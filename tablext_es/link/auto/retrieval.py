"""Finding candidates: all exact names in one request; only the rest pays for words and typos."""

from collections.abc import Sequence

from tablext_es.engine.queries import Query
from tablext_es.kb.lookup import Entities, spelled_like, with_words
from tablext_es.link.auto.candidates import CandidateMaker, Row
from tablext_es.values.text import sort_words

_HITS = 5
_SHORTEST_TYPO, _LONGEST_TYPO = 5, 30


def add_named(entities: Entities, maker: CandidateMaker) -> None:
    found = entities.named({term for row in maker.rows for term in (row.name.key, *row.name.whole_terms)})
    for row in maker.rows:
        maker.add(row, (entity for term in (row.name.key, *row.name.whole_terms) for entity in found.get(term, ())))


def add_patterned(entities: Entities, maker: CandidateMaker, usual_words: Sequence[str]) -> None:
    """Where other rows' labels add 'Mount' or 'F.C.' to their cells, this row's may too."""
    additions = {*usual_words, *(" ".join(usual_words[:count]) for count in range(2, len(usual_words) + 1))}
    terms = {row.name.key: [sort_words(f"{row.name.key} {words}") for words in sorted(additions)] for row in maker.rows}
    found = entities.named({term for own in terms.values() for term in own})
    for row in maker.rows if found else ():
        maker.add(row, (entity for term in terms[row.name.key] for entity in found.get(term, ())))


def _add_best(entities: Entities, maker: CandidateMaker, rows: Sequence[Row], queries: dict[str, Query]) -> None:
    found = dict(zip(queries, entities.best(list(queries.values()), _HITS), strict=True))
    for row in rows:
        maker.add(row, found.get(row.name.text, ()))


def _may_be_misspelt(row: Row) -> bool:
    """Edit distance is the dearest search. A longer name with a typo is found by its other words."""
    if not _SHORTEST_TYPO <= len(row.name.key) <= _LONGEST_TYPO or len(row.name.words) > 2:
        return False
    is_unknown = bool(row.name.words.difference(*(candidate.traits.label_words for candidate in row.candidates)))
    return is_unknown and all(candidate.name.similarity < 0.8 for candidate in row.candidates)


def add_similar(entities: Entities, maker: CandidateMaker, rows: Sequence[Row]) -> None:
    found = entities.named({term for row in rows for term in row.name.partial_terms})
    for row in rows:
        for term in row.name.partial_terms:
            maker.add(row, found.get(term, ()))
    _add_best(entities, maker, rows, {row.name.text: with_words(row.name.text) for row in rows})
    misspelt = list(filter(_may_be_misspelt, rows))
    _add_best(entities, maker, misspelt, {row.name.text: spelled_like(row.name.key) for row in misspelt})
