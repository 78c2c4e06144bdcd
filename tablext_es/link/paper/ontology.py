"""Section 3.3: the table as an ontology, token blocking, and a small matcher after PARIS (Suchanek et al., 2011)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities, by_popularity, with_words
from tablext_es.link.paper.lookups import exact_matches, reference_columns
from tablext_es.match.model import MentionColumn, Scored, Verdict
from tablext_es.values.dates import parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import clean, name_key

_BLOCK_SIZE = 30  # for each row, beside the exact names; all that share a token would be most of a large base
_ROUNDS = 4
_FIRST_ALIGNMENT = 0.1
_LEAST_PROBABILITY = 0.1
_LABEL = -1  # the label property's place among the context's positions

Statements = dict[str, list[str]]  # each literal with the properties that state it


@dataclass(frozen=True)
class TableOntology:
    """The TBox is the class and its properties; the ABox is one instance for each mention."""

    column: MentionColumn
    object_properties: Sequence[int]
    blocks: list[list[Entity]]  # for each instance, the entities that share a token with its label


def build_ontology(entities: Entities, column: MentionColumn) -> TableOntology:
    names = list(dict.fromkeys(mention.name for mention in column.mentions))
    exact, sharing = exact_matches(entities, names), entities.best(list(map(with_words, names)), _BLOCK_SIZE)
    blocks = {name: list(dict.fromkeys([*exact[name], *found])) for name, found in zip(names, sharing, strict=True)}
    return TableOntology(column, reference_columns(entities, column), [blocks[m.name] for m in column.mentions])


def _literal(text: str) -> str:
    quantity = parse_quantity(clean(text))
    return f"{quantity.number * quantity.scale:g}" if quantity else parse_date(clean(text)) or name_key(text)


def _statements(entity: Entity) -> Statements:
    stated: Statements = defaultdict(list)
    for name, text in (
        ("rdfs:label", entity.label),
        *(("alias", alias) for alias in entity.aliases),
        *entity.statements(),
    ):
        if (literal := _literal(text)) and name not in stated[literal]:
            stated[literal].append(name)
    return stated


def _inverse_functionality(pairs: Iterable[tuple[object, str]]) -> dict[object, float]:
    """For each property, how nearly a value determines its subject: distinct values over statements."""
    counts = Counter(pairs)
    distinct, total = Counter(name for name, _ in counts), Counter[object]()
    for (name, _), count in counts.items():
        total[name] += count
    return {name: distinct[name] / total[name] for name in total}


def match(ontology: TableOntology) -> list[Verdict]:
    """Instance equivalence and property alignment, each computed from the other in turn."""
    rows = [
        {
            position: literal
            for position, cell in ((_LABEL, m.name), *enumerate(m.context))
            if (literal := _literal(cell))
        }
        for m in ontology.column.mentions
    ]
    stated = {entity: _statements(entity) for entity in {entity for block in ontology.blocks for entity in block}}
    telling = _inverse_functionality(
        [
            *(pair for row in rows for pair in row.items()),
            *((name, literal) for own in stated.values() for literal, names in own.items() for name in names),
        ]
    )
    shared = [
        {
            e: found
            for e in block
            if (found := [(p, name) for p, literal in row.items() for name in stated[e].get(literal, ())])
        }
        for row, block in zip(rows, ontology.blocks, strict=True)
    ]
    aligned: dict[tuple[int, str], float] = defaultdict(lambda: _FIRST_ALIGNMENT)
    ranked: list[list[Scored]] = []
    for _ in range(_ROUNDS):
        ranked = []
        agreeing, weight = Counter[tuple[int, str]](), Counter[int]()
        for row, candidates in zip(rows, shared, strict=True):
            scored = []
            for entity, pairs in candidates.items():
                different = 1.0
                for position, name in pairs:
                    different *= (1 - aligned[position, name] * telling[position]) * (
                        1 - aligned[position, name] * telling[name]
                    )
                scored.append(Scored(entity, round(1 - different, 6)))
            ranked.append(sorted(scored, key=lambda s: (-s.confidence, by_popularity(s.entity))))
            for best in ranked[-1][:1]:  # PARIS keeps each instance's best assignment
                agreeing.update(dict.fromkeys(candidates[best.entity], best.confidence))
                weight.update(dict.fromkeys(row, best.confidence))
        aligned = defaultdict(
            float, {pair: min(0.99, votes / weight[pair[0]]) for pair, votes in agreeing.items() if votes}
        )
    verdicts = []
    for scored, candidates in zip(ranked, shared, strict=True):
        pairs = candidates[scored[0].entity] if scored and scored[0].confidence >= _LEAST_PROBABILITY else []
        evidence = [f"{name} agrees" for name in dict.fromkeys(name for _, name in pairs)]
        verdicts.append(
            Verdict("review", scored, evidence, [pair for pair in pairs if pair[0] != _LABEL]) if pairs else Verdict()
        )
    return verdicts


def link_ontology(entities: Entities, column: MentionColumn) -> list[Verdict]:
    return match(build_ontology(entities, column))
