"""Every question that is asked of the knowledge bases. Each goes to the engine once for a whole table."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Document, Near, Prefix, Query, Terms, Words, where
from tablext_es.kb.catalog import KnowledgeBase
from tablext_es.kb.entity import Entity
from tablext_es.kb.names import fact_term, name_grams, value_words
from tablext_es.runtime.errors import UnusableStoreError
from tablext_es.values.text import fold

ANY = Query()
_MOST_WORDS = 12
_MOST_RECORD_WORDS = 60
_STOP_WORDS = frozenset({"the", "of", "and", "a", "in", "for", "to", "on", "at", "de", "la"})


def of_types(types: Collection[str]) -> Query:
    return where("types", types) if types else ANY


def with_facts(facts: Iterable[tuple[str, str]]) -> Query:
    """Entities that have all of these properties with these values."""
    return Query(filters=[Terms("fact_terms", [fact_term(name, value)]) for name, value in facts])


def with_words(name: str, share: float = 0.0) -> Query:
    """Entities whose label has at least this share of the name's words, and at least one."""
    words = list(dict.fromkeys(fold(name).split()))
    words = ([word for word in words if word not in _STOP_WORDS] or words)[:_MOST_WORDS]
    return Query([Words("label_words", words, max(1, math.ceil(share * len(words))))])


def starting_with(text: str) -> Query:
    """Entities whose label has the words typed so far, the last of them perhaps unfinished."""
    *whole, last = fold(text).split()[:_MOST_WORDS] or [""]
    return Query(filters=[*(Terms("label_words", [word]) for word in whole), Prefix("label_words", last)])


def with_name_grams(name: str) -> Query:
    return Query([Words("name_grams", name_grams(name))])


def with_record_words(cells: Iterable[str]) -> Query:
    """Entities that have these cells' words in any field, the rarer the better."""
    words = dict.fromkeys(word for cell in cells for word in sorted(value_words(cell)))
    return Query([Words("record_words", list(words)[:_MOST_RECORD_WORDS])])


def spelled_like(term: str) -> Query:
    return Query(filters=[Near("names", term, 1)])


class Entities:
    """Some knowledge bases as one published state shows them, narrowed to some types if any are given."""

    def __init__(self, engine: Engine, kbs: Sequence[KnowledgeBase], types: Sequence[str] = ()) -> None:
        self.engine, self.kbs = engine, kbs
        self.size = sum(kb.entities for kb in kbs)
        self._within = of_types([spelling for name in types for spelling in self._spellings(name)])
        self._known: dict[tuple[str, str], Entity] = {}
        self._word_counts: dict[str, int] = {}

    def _spellings(self, type_name: str) -> list[str]:
        counted = [name for kb in self.kbs for name in kb.type_counts]
        found = [name for name in counted if fold(name).replace(" ", "") == fold(type_name).replace(" ", "")]
        if not found and not any(self.engine.count(kb.index, where("types", [type_name])) for kb in self.kbs):
            hint = f"The commonest are {', '.join(counted[:10])}." if counted else "Leave out --type."
            raise UnusableStoreError(f"No entity has the type {type_name!r}. {hint}")
        return found or [type_name]

    def type_share(self, type_name: str) -> float:
        """The share of all entities that have this type; small for one too rare to be counted."""
        return max(1, sum(kb.type_counts.get(type_name, 0) for kb in self.kbs)) / self.size

    def word_counts(self, words: Collection[str]) -> dict[str, int]:
        """For each word, the number of entities whose label has it."""
        uncounted = [word for word in words if word not in self._word_counts]
        counts = Counter[str]()
        for kb in self.kbs if uncounted else ():
            counts.update(self.engine.term_frequencies(kb.index, "label_words", uncounted))
        self._word_counts.update(counts)
        return {word: self._word_counts[word] for word in words}

    def _entity(self, kb: KnowledgeBase, stored: Document) -> Entity:
        """One object for each entity, so that they compare by identity."""
        return self._known.get((kb.name, stored["id"])) or self._known.setdefault(
            (kb.name, stored["id"]), Entity(kb.name, **stored)
        )

    def forget(self) -> None:
        """Lets go of the entities fetched so far, between the blocks of a long table."""
        self._known = {}

    def _scan(self, query: Query) -> Iterator[Entity]:
        return (
            self._entity(kb, stored)
            for kb in self.kbs
            for stored in self.engine.scan(kb.index, query.narrowed(self._within))
        )

    def named(self, terms: Collection[str], within: Query = ANY) -> dict[str, list[Entity]]:
        """For each name term, its entities, the most popular first."""
        found: dict[str, list[Entity]] = defaultdict(list)
        wanted = set(terms)
        for entity in sorted(self._scan(where("names", wanted).narrowed(within)), key=by_popularity) if wanted else ():
            for term in wanted.intersection(entity.names):
                found[term].append(entity)
        return found

    def with_ids(self, ids: Collection[str]) -> dict[str, list[Entity]]:
        found: dict[str, list[Entity]] = defaultdict(list)
        for entity in self._scan(Query(filters=[Terms("id", ids)])) if ids else ():
            found[entity.id].append(entity)
        return found

    def best(
        self, queries: Sequence[Query], limit: int, among: Sequence[KnowledgeBase] | None = None
    ) -> list[list[Entity]]:
        """For each query, up to `limit` entities from each knowledge base, or from each of those named."""
        kbs = self.kbs if among is None else among
        found: list[list[Entity]] = [[] for _ in queries]
        narrowed = [query.narrowed(self._within) for query in queries]
        for kb in kbs if queries else ():
            for entities, hits in zip(found, self.engine.search(kb.index, narrowed, limit), strict=True):
                entities += (self._entity(kb, hit.document) for hit in hits)
        return found


def by_popularity(entity: Entity) -> tuple[float, str, str]:
    return -entity.popularity, entity.id, entity.kb
