"""Section 3.3: the table as an ontology, and token blocking."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities, by_popularity, with_words
from tablext_es.link.paper.paris import match
from tablext_es.link.paper.search import namesakes, reference_columns
from tablext_es.match.model import MentionColumn, Verdict

_BLOCK_SIZE = 30  # for each row, beside its namesakes; all that share a token would be most of a large base


@dataclass(frozen=True)
class TableOntology:
    """The TBox is the class and its properties; the ABox is one instance for each mention."""

    column: MentionColumn
    object_properties: Sequence[int]
    blocks: list[list[Entity]]  # for each instance, the entities that share a token with its label


def _blocks(entities: Entities, column: MentionColumn) -> list[list[Entity]]:
    """Each is in the lookup's order: namesakes first, then the rest by popularity."""
    names = list(dict.fromkeys(mention.name for mention in column.mentions))
    named = namesakes(entities, names)
    sharing_a_token = entities.best([with_words(name) for name in names], _BLOCK_SIZE)
    blocks = {}
    for name, hits in zip(names, sharing_a_token, strict=True):
        others = sorted(hits, key=by_popularity)
        blocks[name] = list(dict.fromkeys([*named[name].entities, *others]))
    return [blocks[mention.name] for mention in column.mentions]


def build_ontology(entities: Entities, column: MentionColumn) -> TableOntology:
    return TableOntology(column, reference_columns(entities, column), _blocks(entities, column))


def link_ontology(entities: Entities, column: MentionColumn) -> list[Verdict]:
    return match(column.mentions, _blocks(entities, column))
