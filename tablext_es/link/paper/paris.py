"""A small matcher after PARIS (Suchanek et al., 2011), one of the two tools that section 3.3 hands its ontologies."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.link.paper.confidence import for_review, prior_share
from tablext_es.match.model import Mention, Scored, Verdict
from tablext_es.values.dates import parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import clean, name_key

_ROUNDS = 4
_FIRST_ALIGNMENT = 0.1  # PARIS's own start, before any instance is matched
_HIGHEST_ALIGNMENT = 0.99  # at 1, one agreement would make a match certain, and no other could tell namesakes apart
_LEAST_PROBABILITY = 0.1
_LEAST_DIFFERENCE = 1e-300  # hundreds of agreeing cells would bring it to 0, which has no odds
_MATCHES_SHOWN = 5
_LABEL = -1  # the label property's place among the context's positions
_NAME = "rdfs:label"

Row = dict[int, str]  # the literal at each position
Statements = dict[str, set[str]]  # each literal with the properties that state it
Pair = tuple[int, str]  # a position in the row and a property of the entity
Agreements = dict[Entity, list[Pair]]  # a row's candidates, each with the pairs that hold the same literal


class Match(NamedTuple):
    entity: Entity
    difference: float  # the probability that it is not the row's entity; that it is would round to 1

    @property
    def probability(self) -> float:
        return 1 - self.difference

    @property
    def odds(self) -> float:
        return self.probability / self.difference


def _literal(text: str) -> str:
    if quantity := parse_quantity(clean(text)):
        return f"{quantity.number * quantity.scale:g}"
    return parse_date(clean(text)) or name_key(text)


def _row(mention: Mention) -> Row:
    cells = {_LABEL: mention.name, **dict(enumerate(mention.context))}
    literals = {position: _literal(cell) for position, cell in cells.items()}
    return {position: literal for position, literal in literals.items() if literal}


def _statements(entity: Entity) -> Statements:
    # Label and aliases are one property, as in kb.owl. Apart, an alias that repeats the label would count twice.
    names = [(_NAME, text) for text in (entity.label, *entity.aliases)]
    stated: Statements = defaultdict(set)
    for name, text in (*names, *entity.statements()):
        if literal := _literal(text):
            stated[literal].add(name)
    return stated


def _agreeing_pairs(row: Row, stated: Statements) -> list[Pair]:
    """The label column holds the instance's label, so it pairs with names alone, where PARIS would try any property.

    Otherwise a team that is called after its country, and has it as a fact too, would outscore the country.
    """
    pairs = []
    for position, literal in row.items():
        for name in sorted(stated.get(literal, ())):
            if position != _LABEL or name == _NAME:
                pairs.append((position, name))
    return pairs


def _agreements(row: Row, block: Sequence[Entity], stated: Mapping[Entity, Statements]) -> Agreements:
    pairs = {entity: _agreeing_pairs(row, stated[entity]) for entity in block}
    return {entity: own for entity, own in pairs.items() if own}


def _inverse_functionality(rows: Iterable[Row], entities: Iterable[Statements]) -> dict[Hashable, float]:
    """For each position and property, how nearly a value determines its subject: distinct values over statements."""
    values: dict[Hashable, list[str]] = defaultdict(list)
    for row in rows:
        for position, literal in row.items():
            values[position].append(literal)
    for stated in entities:
        for literal, names in stated.items():
            for name in names:
                values[name].append(literal)
    return {key: len(set(literals)) / len(literals) for key, literals in values.items()}


def _match_instance(
    candidates: Agreements, aligned: Mapping[Pair, float], inverse_functionality: Mapping[Hashable, float]
) -> list[Match]:
    """The likeliest first. PARIS has no way to part a tie, so tied candidates stay in their block's order."""
    matches = []
    for entity, pairs in candidates.items():
        difference = 1.0
        for position, name in pairs:
            alignment = aligned.get((position, name), 0.0)
            difference *= 1 - alignment * inverse_functionality[position]
            difference *= 1 - alignment * inverse_functionality[name]
        if difference < 1:
            matches.append(Match(entity, max(difference, _LEAST_DIFFERENCE)))
    return sorted(matches, key=lambda found: found.difference)


def _align_properties(
    rows: Sequence[Row], agreements: Sequence[Agreements], matches: Sequence[Sequence[Match]]
) -> dict[Pair, float]:
    """How often a position's literal is also the property's, for each row's best match alone, as in PARIS."""
    agreeing: dict[Pair, float] = defaultdict(float)
    filled: dict[int, float] = defaultdict(float)
    for row, candidates, ranked in zip(rows, agreements, matches, strict=True):
        if not ranked:
            continue
        best = ranked[0]
        for pair in candidates[best.entity]:
            agreeing[pair] += best.probability
        for position in row:
            filled[position] += best.probability
    return {
        (position, name): min(_HIGHEST_ALIGNMENT, weight / filled[position])
        for (position, name), weight in agreeing.items()
    }


def _verdict(ranked: Sequence[Match], candidates: Agreements) -> Verdict:
    """PARIS can give every namesake a probability near 1. A row has one entity, so here they share the odds."""
    if not ranked or ranked[0].probability < _LEAST_PROBABILITY:
        return Verdict()
    all_odds = 1 + sum(found.odds for found in ranked)  # the 1 is for none of them
    scored = []
    for found in ranked[:_MATCHES_SHOWN]:
        tied = [other.entity for other in ranked if other.difference == found.difference]
        share_of_tie = len(tied) * found.odds / all_odds
        scored.append(Scored(found.entity, share_of_tie * prior_share(found.entity, tied)))
    pairs = candidates[ranked[0].entity]
    evidence = [f"{name} agrees" for name in dict.fromkeys(name for _, name in pairs)]
    return for_review(scored, evidence, [(position, name) for position, name in pairs if position != _LABEL])


def match(mentions: Sequence[Mention], blocks: Sequence[Sequence[Entity]]) -> list[Verdict]:
    """Instance equivalence and property alignment, each computed from the other in turn."""
    rows = [_row(mention) for mention in mentions]
    blocked = {entity for block in blocks for entity in block}
    stated = {entity: _statements(entity) for entity in blocked}
    inverse_functionality = _inverse_functionality(rows, stated.values())
    agreements = [_agreements(row, block, stated) for row, block in zip(rows, blocks, strict=True)]

    seen_pairs = {pair for candidates in agreements for pairs in candidates.values() for pair in pairs}
    aligned = dict.fromkeys(seen_pairs, _FIRST_ALIGNMENT)
    matches: list[list[Match]] = []
    for _ in range(_ROUNDS):
        matches = [_match_instance(candidates, aligned, inverse_functionality) for candidates in agreements]
        aligned = _align_properties(rows, agreements, matches)
    return [_verdict(ranked, candidates) for ranked, candidates in zip(matches, agreements, strict=True)]
