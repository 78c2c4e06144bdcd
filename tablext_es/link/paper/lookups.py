"""Section 3.1: the plain lookup, the refined lookup, and FactBase (Algorithm 1)."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities, of_types, with_facts
from tablext_es.link.paper.confidence import for_review, prior_share
from tablext_es.link.paper.search import (
    Results,
    by_label_similarity,
    reference_columns,
    search,
    search_words,
    similarity,
)
from tablext_es.match.model import Mention, MentionColumn, Scored, Verdict
from tablext_es.tables.table import Table
from tablext_es.values.text import clean, content_words, fold, name_key

_FREQUENT = 5  # the paper's number of types; it gives none for description words
_AGREEMENTS = 5  # the paper's number, for a relation
_FEWEST_AGREEMENTS = 2  # in a table too small for five, where they must also be a majority
_OFTEN_UNTYPED = 0.25  # from this share of a column's top results, having no type is usual there
_LOOSE_HITS = 200
_LOOSE_SIMILARITY = 0.75  # the paper's "big margin"; below it, most answers are another entity with the same fact
_RESULTS_SHOWN = 5

Agreement = tuple[int, str]  # a position in the context, and a property whose value the cell there has


class AcceptableTypes(NamedTuple):
    names: list[str]
    is_untyped_usual: bool

    def fits(self, entity: Entity) -> bool:
        return any(name in self.names for name in entity.types)


def label_column(table: Table) -> int | None:
    """The leftmost column with the most distinct values that are not numbers or dates."""
    texts = [i for i, profile in enumerate(table.profiles) if profile.type == "text"]
    return max(texts, key=lambda i: len(set(map(fold, table.columns[i])) - {""}), default=None)


def _top_verdict(name: str, found: Sequence[Entity], evidence: str, agreements: Sequence[Agreement] = ()) -> Verdict:
    """The confidence is the name's similarity, shared with the results that are at least as similar."""
    similarities = {entity: similarity(name, entity) for entity in found}
    scored = []
    for entity in found[:_RESULTS_SHOWN]:
        rivals = [other for other in found if similarities[other] >= similarities[entity]]
        scored.append(Scored(entity, similarities[entity] * prior_share(entity, rivals)))
    return for_review(scored, [evidence], agreements)


def _first_scan(entities: Entities, column: MentionColumn) -> dict[str, Results]:
    return search(entities, {mention.name for mention in column.mentions})


def _top_results(column: MentionColumn, results: Mapping[str, Results]) -> list[Entity]:
    return [top for mention in column.mentions for top in results[mention.name].entities[:1]]


def _most_frequent(items: Iterable[str]) -> list[str]:
    """Up to five. What occurs once is left out if anything recurs, or a wrong top result would vouch for itself."""
    counts = Counter(items)
    recurring = [item for item in counts if counts[item] > 1]
    ranked = sorted(recurring or counts, key=lambda item: (-counts[item], item))
    return ranked[:_FREQUENT]


def _acceptable_types(tops: Sequence[Entity]) -> AcceptableTypes:
    # Only each result's most specific type: the paper leaves class hierarchies out, and roots would fill the five.
    types = [entity.types[0] for entity in tops if entity.types]
    untyped = len(tops) - len(types)
    return AcceptableTypes(_most_frequent(types), untyped > _OFTEN_UNTYPED * len(tops))


def _of_acceptable_type(found: Sequence[Entity], types: AcceptableTypes) -> list[Entity]:
    """The paper drops a result that has no type. Here its type is unknown, not wrong: many entities lack one."""
    fitting = [entity for entity in found if types.fits(entity)]
    if fitting and not types.is_untyped_usual:
        return fitting
    return [entity for entity in found if types.fits(entity) or not entity.types]


def _search_by_type(
    entities: Entities, results: Mapping[str, Results], types: AcceptableTypes
) -> dict[str, list[Entity]]:
    """The second lookup. The first already holds all namesakes, so the engine is asked only where none is left."""
    kept = {name: _of_acceptable_type(found.entities, types) for name, found in results.items()}
    emptied = [name for name in kept if results[name].entities and not kept[name]]
    return kept | search_words(entities, emptied, of_types(types.names))


def _type_evidence(found: Sequence[Entity], types: AcceptableTypes) -> str:
    if found and found[0].types:
        return f"the top result among the types {', '.join(types.names)}"
    return "the top result for the name; its type is unknown"


def link_lookup(entities: Entities, column: MentionColumn) -> list[Verdict]:
    results = _first_scan(entities, column)
    return [_top_verdict(name, results[name].entities, "the top result for the name") for name, _ in column.mentions]


def link_refined(entities: Entities, column: MentionColumn) -> list[Verdict]:
    results = _first_scan(entities, column)
    types = _acceptable_types(_top_results(column, results))
    refined = _search_by_type(entities, results, types)
    return [_top_verdict(name, refined[name], _type_evidence(refined[name], types)) for name, _ in column.mentions]


def _facts_in_row(entity: Entity, context: Sequence[str], positions: Sequence[int]) -> list[Agreement]:
    keys = {position: name_key(context[position]) for position in positions}
    agreements = []
    for name, text in entity.statements():
        for position, key in keys.items():
            if key and key == name_key(text):
                agreements.append((position, name))
    return list(dict.fromkeys(agreements))


def _link_unique(entities: Entities, column: MentionColumn, results: Mapping[str, Results]) -> dict[Mention, Verdict]:
    """Lines 14 to 19."""
    references = reference_columns(entities, column)
    verdicts = {}
    for mention in column.mentions:
        found, is_unique = results[mention.name]
        if is_unique:
            agreements = _facts_in_row(found[0], mention.context, references)
            verdicts[mention] = _top_verdict(mention.name, found, "the only entity of this name", agreements)
    return verdicts


def _relations(unique: Collection[Verdict]) -> dict[int, str]:
    """Each reference column's property. Line 23 takes the first seen; this follows the prose, which counts them."""
    votes = Counter(agreement for verdict in unique for agreement in verdict.agreements)
    relations: dict[int, str] = {}
    for (position, name), count in sorted(votes.items(), key=lambda pair: (-pair[1], pair[0])):
        is_majority = count >= _FEWEST_AGREEMENTS and 2 * count > len(unique)
        if count >= _AGREEMENTS or is_majority:
            relations.setdefault(position, name)
    return relations


def _with_description_words(found: list[Entity], words: Collection[str]) -> list[Entity]:
    """The paper asks for a frequent word "if applicable": not of an entity without a description, nor if none has."""
    kept = [
        entity for entity in found if not entity.description or not content_words(entity.description).isdisjoint(words)
    ]
    return kept or found


def _link_strictly(
    entities: Entities, mentions: Sequence[Mention], results: Mapping[str, Results], tops: Sequence[Entity]
) -> dict[Mention, Verdict]:
    """Lines 20, 21 and 27 to 31."""
    types = _acceptable_types(tops)
    words = _most_frequent(word for entity in tops for word in content_words(entity.description))
    by_type = _search_by_type(entities, {name: results[name] for name, _ in mentions}, types)
    verdicts = {}
    for mention in mentions:
        if found := _with_description_words(by_type[mention.name], words):
            verdicts[mention] = _top_verdict(mention.name, found, _type_evidence(found, types))
    return verdicts


def _within_margin(name: str, with_the_fact: list[Entity]) -> list[Entity]:
    # A fact that only one entity has needs no likeness of name: so Burma is Myanmar, by its capital.
    if len(with_the_fact) == 1:
        return with_the_fact
    close = [entity for entity in with_the_fact if similarity(name, entity) >= _LOOSE_SIMILARITY]
    return by_label_similarity(name, close)


def _link_loosely(
    entities: Entities, mentions: Sequence[Mention], position: int, relation: str
) -> dict[Mention, Verdict]:
    """Lines 33 to 37, for one relation."""
    values = {mention: mention.context[position] for mention in mentions if name_key(mention.context[position])}
    distinct = sorted(set(values.values()))
    hits = entities.best([with_facts([(relation, value)]) for value in distinct], _LOOSE_HITS)
    by_value = dict(zip(distinct, hits, strict=True))
    verdicts = {}
    for mention, value in values.items():
        if found := _within_margin(mention.name, by_value[value]):
            evidence = f"{relation} = {clean(value)} agrees"
            verdicts[mention] = _top_verdict(mention.name, found, evidence, [(position, relation)])
    return verdicts


def link_factbase(entities: Entities, column: MentionColumn) -> list[Verdict]:
    results = _first_scan(entities, column)
    verdicts = _link_unique(entities, column, results)
    relations = _relations(verdicts.values())

    rest = [mention for mention in column.mentions if mention not in verdicts]
    verdicts |= _link_strictly(entities, rest, results, _top_results(column, results))
    for position, relation in sorted(relations.items()):
        rest = [mention for mention in rest if mention not in verdicts]
        verdicts |= _link_loosely(entities, rest, position, relation)
    return [verdicts.get(mention, Verdict()) for mention in column.mentions]
