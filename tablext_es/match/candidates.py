"""Finding candidates in the engine, cheapest first. Each step is one request for all of its rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from tablext_es.engine.queries import Query
from tablext_es.kb.catalog import KnowledgeBase
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import (
    Entities,
    spelled_like,
    with_facts,
    with_name_grams,
    with_record_words,
    with_words,
)
from tablext_es.match.cells import Kind
from tablext_es.match.column_pairs import ColumnPair
from tablext_es.match.pairs import Record, Row
from tablext_es.tables.headers import read_header
from tablext_es.values.names import undoubled_terms
from tablext_es.values.text import content_words, sort_words

_HITS = 6  # of one query; on the development lists, more add time and hardly a right entry
_HITS_BY_FACTS = 3
_BEST_KNOWN_NAMESAKES = 20
_MOST_NAMESAKES = 60
_MISSPELT_LENGTHS = range(5, 31)


class Candidate(NamedTuple):
    row: Row
    record: Record
    fellow_holders: int = 0  # where an id or facts alone found it: how many entities have those, itself included


class Finder:
    """Gives each entity to each row once."""

    def __init__(self, entities: Entities, header: str) -> None:
        self._entities = entities
        self._header = read_header(header)
        self._lists = [kb for kb in entities.kbs if kb.has_record_terms]
        self._dumps = [kb for kb in entities.kbs if not kb.has_record_terms]
        self._records: dict[Entity, Record] = {}
        self._respelled: set[Row] = set()
        self._given: dict[Row, set[Entity]] = defaultdict(set)

    def _record(self, entity: Entity) -> Record:
        if entity not in self._records:
            self._records[entity] = Record(entity)
        return self._records[entity]

    def propose(self, row: Row, entities: Iterable[Entity], fellow_holders: int = 0) -> list[Candidate]:
        given = self._given[row]
        new = [entity for entity in dict.fromkeys(entities) if entity not in given]
        given.update(new)
        return [Candidate(row, self._record(entity), fellow_holders) for entity in new]

    def _among_namesakes(self, row: Row, namesakes: Sequence[Entity]) -> Sequence[Entity]:
        """Of very many, the best known, and those that the row points to."""
        if len(namesakes) <= _BEST_KNOWN_NAMESAKES:
            return namesakes
        rest = namesakes[_BEST_KNOWN_NAMESAKES:]
        hints = row.context_words
        shared = {entity: len(hints & self._record(entity).words) for entity in rest if hints}
        hinted = sorted(filter(shared.get, rest), key=lambda entity: -shared[entity])
        unqualified = [entity for entity in rest if content_words(entity.label) == content_words(row.name.text)]
        return [*namesakes[:_BEST_KNOWN_NAMESAKES], *hinted, *unqualified][:_MOST_NAMESAKES]

    def _by_terms(self, rows: Sequence[Row], terms_of: Callable[[Row], Sequence[str]]) -> list[Candidate]:
        terms = list(map(terms_of, rows))
        found = self._entities.named({term for own in terms for term in own})
        candidates = []
        for row, own in zip(rows, terms, strict=True):
            for term in own:
                candidates += self.propose(row, self._among_namesakes(row, found.get(term, ())))
        return candidates

    def _by_query(
        self, rows: Sequence[Row], query_of: Callable[[Row], Query], kbs: Sequence[KnowledgeBase]
    ) -> list[Candidate]:
        if not kbs:
            return []
        hits = self._entities.best(list(map(query_of, rows)), _HITS, kbs)
        return [candidate for row, found in zip(rows, hits, strict=True) for candidate in self.propose(row, found)]

    def _own_terms(self, row: Row) -> Sequence[str]:
        if self._header.is_generic or len(self._header.core) != 1 or len(row.name.words) > 2:
            return row.terms
        (kind,) = self._header.core
        return [*row.terms, sort_words(f"{row.name.key} {kind}")]  # "Superior" under "Lake"

    def by_name(self, rows: Sequence[Row]) -> list[Candidate]:
        return self._by_terms(rows, self._own_terms)

    def _spellings_found(self, row: Row) -> list[str]:
        names = {name for entity in self._given[row] for name in entity.names}
        return sorted(name for name in names if OSA.distance(row.name.key, name, score_cutoff=1) <= 1)

    def _may_be_misspelt(self, row: Row) -> bool:
        """Edit distance is the dearest search. A longer name with a slip is found by its other words."""
        is_short = len(row.name.key) in _MISSPELT_LENGTHS and len(row.name.words) <= 2
        return is_short and not self._spellings_found(row)

    def _by_spelling(self, rows: Sequence[Row]) -> list[Candidate]:
        """In a dump, which has no trigrams. The right spelling may have many namesakes."""
        if not self._dumps:
            return []
        self._respelled.update(rows)
        candidates = self._by_terms(rows, lambda row: undoubled_terms(row.mention.name))
        misspelt = list(filter(self._may_be_misspelt, rows))
        candidates += self._by_query(misspelt, lambda row: spelled_like(row.name.key), self._dumps)
        return candidates + self._by_terms(misspelt, self._spellings_found)

    def by_likeness(self, rows: Sequence[Row]) -> list[Candidate]:
        """By a part of the cell, by some of the name, and in a list by rare words of any field."""
        candidates = self._by_terms(rows, lambda row: row.part_terms)
        candidates += self._by_query(rows, lambda row: with_name_grams(row.mention.name), self._lists)
        candidates += self._by_query(
            rows, lambda row: with_record_words([row.mention.name, *row.other_cells]), self._lists
        )
        candidates += self._by_query(rows, lambda row: with_words(row.mention.name), self._dumps)
        return candidates + self._by_spelling(rows)

    def by_usual_words(self, rows: Sequence[Row], usual_words: Sequence[str]) -> list[Candidate]:
        """Where other rows' labels add 'Mount' or 'F.C.' to their cells, this row's may too."""
        together = [" ".join(usual_words[:count]) for count in range(2, len(usual_words) + 1)]
        additions = [*usual_words, *together]

        def terms_of(row: Row) -> list[str]:
            spellings = [row.name.key]
            if additions and row in self._respelled:
                spellings += self._spellings_found(row)
            return [sort_words(f"{spelling} {words}") for spelling in spellings for words in additions]

        return self._by_terms(rows, terms_of)

    def by_other_names(self, rows: Sequence[Row], positions: Sequence[int]) -> list[Candidate]:
        """By the columns that also name the rows, such as a trading name or a translation."""
        return self._by_terms(rows, lambda row: [row.cell_keys[position] for position in positions])

    def by_facts(self, rows: Sequence[Row], column_pairs: Sequence[ColumnPair]) -> list[Candidate]:
        """The entities that have all that a row states, whatever their name: Burma, by its capital."""
        queries: dict[Row, Query] = {}
        for row in rows:
            cells = ((pair.property, row.cells[pair.position]) for pair in column_pairs)
            if facts := [(name, cell.reading.text) for name, cell in cells if cell and cell.kind == Kind.TEXT]:
                queries[row] = with_facts(facts)
        hits = self._entities.best(list(queries.values()), _HITS_BY_FACTS + 1)
        candidates = []
        for row, holders in zip(queries, hits, strict=True):
            if len(holders) <= _HITS_BY_FACTS:  # else the facts single out nothing
                candidates += self.propose(row, holders, len(holders))
        return candidates
