"""Section 3.1: the plain lookup, the refined lookup, and FactBase (Algorithm 1)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from tablext_es.engine.queries import Query
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import ANY, Entities, by_popularity, described_by, of_types, with_fact, with_words
from tablext_es.kb.names import fact_term
from tablext_es.match.model import MentionColumn, Scored, Verdict
from tablext_es.tables.profile import spread
from tablext_es.tables.table import Table
from tablext_es.values.text import clean, content_words, fold, name_key, sort_words

_WORD_HITS = 20
_LOOSE_HITS = 200
_FREQUENT = 5  # types and description words
_AGREEMENTS = 5
_REFERENCE_SAMPLE = 20


class Results(NamedTuple):
    entities: list[Entity]
    is_exact: bool = False


def label_column(table: Table) -> int | None:
    """The leftmost column with the most distinct values that are not numbers or dates."""
    texts = [i for i, profile in enumerate(table.profiles) if profile.type == "text"]
    return max(texts, key=lambda i: len(set(map(fold, table.columns[i])) - {""}), default=None)


def _by_similarity(name: str, found: Iterable[Entity]) -> list[Entity]:
    return sorted(found, key=lambda entity: (-fuzz.ratio(fold(name), fold(entity.label)), by_popularity(entity)))


def exact_matches(entities: Entities, names: Iterable[str], within: Query = ANY) -> dict[str, list[Entity]]:
    """Entities with the name as label or alias, the most popular first."""
    terms = {name: (name_key(name), sort_words(fold(name))) for name in names}
    found = entities.named({term for both in terms.values() for term in both}, within)
    return {
        name: sorted(
            {e for term in both for e in found.get(term, ()) if fold(name) in map(fold, (e.label, *e.aliases))},
            key=lambda entity: (-entity.popularity, fold(entity.label) != fold(name), entity.id),
        )
        for name, both in terms.items()
    }


def search(entities: Entities, names: Iterable[str], within: Query = ANY) -> dict[str, Results]:
    """Exact names first; failing those, labels with all of the name's words."""
    results = {name: Results(found, True) for name, found in exact_matches(entities, names, within).items()}
    rest = [name for name, found in results.items() if not found.entities]
    by_words = entities.best([with_words(name, share=1).narrowed(within) for name in rest], _WORD_HITS)
    return results | {name: Results(_by_similarity(name, found)) for name, found in zip(rest, by_words, strict=True)}


def top_verdict(
    name: str, found: Sequence[Entity], evidence: str, agreements: Sequence[tuple[int, str]] = ()
) -> Verdict:
    """The paper's methods have no measure of doubt: they answer `review`, and the confidence is name similarity."""
    if not found:
        return Verdict()
    scored = [Scored(e, max(fuzz.ratio(fold(name), fold(n)) for n in (e.label, *e.aliases)) / 100) for e in found[:5]]
    return Verdict("review", scored, [evidence], agreements)


def _most_frequent(items: Iterable[str]) -> list[str]:
    return [item for item, _ in sorted(Counter(items).items(), key=lambda pair: (-pair[1], pair[0]))[:_FREQUENT]]


def _first_scan(entities: Entities, column: MentionColumn) -> tuple[dict[str, Results], list[Entity]]:
    results = search(entities, {mention.name for mention in column.mentions})
    return results, [found.entities[0] for mention in column.mentions if (found := results[mention.name]).entities]


def link_lookup(entities: Entities, column: MentionColumn) -> list[Verdict]:
    results, _ = _first_scan(entities, column)
    return [top_verdict(m.name, results[m.name].entities, "the top result for the name") for m in column.mentions]


def link_refined(entities: Entities, column: MentionColumn) -> list[Verdict]:
    first, tops = _first_scan(entities, column)
    types = _most_frequent(name for entity in tops for name in entity.types)
    results = search(entities, first, of_types(types)) if types else first
    evidence = f"the top result among the types {', '.join(types)}" if types else "the top result for the name"
    return [top_verdict(m.name, results[m.name].entities, evidence) for m in column.mentions]


def reference_columns(entities: Entities, column: MentionColumn) -> list[int]:
    """The text columns most of whose values are names of entities."""
    samples = {
        i: spread(list(dict.fromkeys(m.context[i] for m in column.mentions if fold(m.context[i]))), _REFERENCE_SAMPLE)
        for i, other in enumerate(column.context)
        if other.profile.type == "text"
    }
    results = search(entities, {cell for sample in samples.values() for cell in sample})
    return [
        i for i, sample in samples.items() if 2 * sum(bool(results[cell].entities) for cell in sample) > len(sample)
    ]


def _facts_in_row(entity: Entity, context: Sequence[str], positions: Sequence[int]) -> list[tuple[int, str]]:
    keys = {i: name_key(context[i]) for i in positions}
    return list(
        dict.fromkeys((i, name) for name, text in entity.statements() for i in keys if name_key(text) == keys[i] != "")
    )


def _relations(agreements: Sequence[Sequence[tuple[int, str]]]) -> dict[int, str]:
    """Five agreements make a relation; in a small table, a majority of at least two."""
    votes = Counter(agreement for found in agreements for agreement in found)
    relations: dict[int, str] = {}
    for (position, name), count in sorted(votes.items(), key=lambda pair: (-pair[1], pair[0])):
        if count >= _AGREEMENTS or (count >= 2 and 2 * count > len(agreements)):
            relations.setdefault(position, name)
    return relations


def link_factbase(entities: Entities, column: MentionColumn) -> list[Verdict]:
    mentions, references = column.mentions, reference_columns(entities, column)
    results, tops = _first_scan(entities, column)
    verdicts: dict[int, Verdict] = {}
    for number, (name, context) in enumerate(mentions):
        found, is_exact = results[name]
        if is_exact and len(found) == 1:
            verdicts[number] = top_verdict(
                name, found, "the only entity of this name", _facts_in_row(found[0], context, references)
            )
    relations = _relations([verdict.agreements for verdict in verdicts.values()])

    types = of_types(_most_frequent(name for entity in tops for name in entity.types))
    words = _most_frequent(word for entity in tops for word in content_words(entity.description))
    # Description words apply only "if applicable": many entities have no description.
    for within, evidence in ((types.narrowed(described_by(words)), "type and description"), (types, "type")):
        rest = [number for number in range(len(mentions)) if number not in verdicts]
        strict = search(entities, {mentions[number].name for number in rest}, within)
        for number in rest:
            if found := strict[mentions[number].name].entities:
                verdicts[number] = top_verdict(
                    mentions[number].name, found, f"the top result with the column's {evidence}"
                )

    for position, relation in sorted(relations.items()):
        rest = [n for n, mention in enumerate(mentions) if n not in verdicts and name_key(mention.context[position])]
        terms = [fact_term(relation, mentions[number].context[position]) for number in rest]
        distinct = list(dict.fromkeys(terms))
        loose = dict(zip(distinct, entities.best(list(map(with_fact, distinct)), _LOOSE_HITS), strict=True))
        for number, term in zip(rest, terms, strict=True):
            name, context = mentions[number]
            if loose[term]:
                evidence = f"{relation} = {clean(context[position])} agrees"
                verdicts[number] = top_verdict(
                    name, _by_similarity(name, loose[term]), evidence, [(position, relation)]
                )
    return [verdicts.get(number, Verdict()) for number in range(len(mentions))]
