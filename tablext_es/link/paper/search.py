"""The lookup service. The paper takes one as given, and credits its ranking by in-degree (section 4.2)."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from tablext_es.engine.queries import Query
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import ANY, Entities, by_popularity, with_words
from tablext_es.match.model import MentionColumn
from tablext_es.tables.profile import spread
from tablext_es.values.text import fold, name_key, sort_words

_WORD_HITS = 20
_REFERENCE_SAMPLE = 20  # the paper's "first few values", but spread out, since a sorted column repeats its first


class Namesakes(NamedTuple):
    """Each list has the most popular first."""

    exact: list[Entity]  # the name is their label or an alias
    variants: list[Entity]  # it is that but for word order or a qualifier, as in 'Mercury (planet)'

    @property
    def entities(self) -> list[Entity]:
        return [*self.exact, *self.variants]


class Results(NamedTuple):
    entities: list[Entity]
    is_unique: bool = False  # a lone result counts only if it has the very name; one that shares words is a guess


def _folded_names(entity: Entity) -> list[str]:
    return [fold(name) for name in (entity.label, *entity.aliases)]


def similarity(name: str, entity: Entity) -> float:
    """From 0 to 1, by edit distance to the closest of its label and aliases."""
    return max(fuzz.ratio(fold(name), own) for own in _folded_names(entity)) / 100


def by_label_similarity(name: str, found: Iterable[Entity]) -> list[Entity]:
    return sorted(found, key=lambda entity: (-fuzz.ratio(fold(name), fold(entity.label)), by_popularity(entity)))


def _whole_key(name: str) -> str:
    """Unlike `name_key`, it keeps a qualifier."""
    return sort_words(fold(name))


def _split_namesakes(name: str, with_whole_key: list[Entity], with_short_key: list[Entity]) -> Namesakes:
    folded = fold(name)
    exact = [entity for entity in {*with_whole_key, *with_short_key} if folded in _folded_names(entity)]
    if not exact:
        return Namesakes([], with_whole_key or with_short_key)
    exact.sort(key=lambda entity: (-entity.popularity, fold(entity.label) != folded, entity.id, entity.kb))
    # By the whole key, so that the cell 'Mercury (planet)' does not bring in the other Mercuries.
    variants = [entity for entity in with_whole_key if folded not in _folded_names(entity)]
    return Namesakes(exact, variants)


def namesakes(entities: Entities, names: Collection[str]) -> dict[str, Namesakes]:
    found = entities.named({*map(_whole_key, names), *map(name_key, names)})
    return {
        name: _split_namesakes(name, found.get(_whole_key(name), []), found.get(name_key(name), [])) for name in names
    }


def search_words(entities: Entities, names: Collection[str], within: Query = ANY) -> dict[str, list[Entity]]:
    """Entities whose label has all of the name's words, the most similar first."""
    queries = [with_words(name, share=1).narrowed(within) for name in names]
    hits = entities.best(queries, _WORD_HITS)
    return {name: by_label_similarity(name, found) for name, found in zip(names, hits, strict=True)}


def search(entities: Entities, names: Collection[str]) -> dict[str, Results]:
    """A name's namesakes; failing those, labels with all of its words."""
    results = {}
    for name, found in namesakes(entities, names).items():
        results[name] = Results(found.entities, is_unique=len(found.exact) == 1 and not found.variants)
    unknown = [name for name in results if not results[name].entities]
    for name, hits in search_words(entities, unknown).items():
        results[name] = Results(hits)
    return results


def reference_columns(entities: Entities, column: MentionColumn) -> list[int]:
    """The text columns most of whose values are names of entities."""
    samples = {}
    for position, other in enumerate(column.context):
        if other.profile.type == "text":
            cells = dict.fromkeys(mention.context[position] for mention in column.mentions)
            samples[position] = spread([cell for cell in cells if fold(cell)], _REFERENCE_SAMPLE)
    results = search(entities, {cell for sample in samples.values() for cell in sample})
    positions = []
    for position, sample in samples.items():
        known = [cell for cell in sample if results[cell].entities]
        if 2 * len(known) > len(sample):
            positions.append(position)
    return positions
