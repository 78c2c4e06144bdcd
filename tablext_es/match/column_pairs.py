"""Which property each of the table's columns states: by its header, and by the values of the likely pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tablext_es.kb.entity import value_text
from tablext_es.kb.names import value_words
from tablext_es.match.arrays import Floats
from tablext_es.match.cells import Cell, Kind, closest_value, read_fact
from tablext_es.match.model import ContextColumn
from tablext_es.match.pairs import Pairs, Record
from tablext_es.tables.headers import are_synonyms, header_similarity, is_telling
from tablext_es.tables.profile import spread
from tablext_es.values.agreement import Agreement, unstated_ratio
from tablext_es.values.units import Unit

_LIKELY = 0.1
_SAMPLE_SIZE = 40  # of pairs, for each column
_LEAST_AGREEING_SHARE = 0.25
# Numbers agree by chance far more often than words do, above all once a unit may be guessed.
_LEAST_AGREEING_SHARE_OF_MEASURES = 0.5
_FEWEST_AGREEING_MEASURES = 2
_FEWEST_FOR_A_GUESSED_UNIT = 3


class ColumnPair(NamedTuple):
    position: int  # in the context
    property: str
    ratio: float = 1.0  # turns the column's amounts into the property's unit


class _Example(NamedTuple):
    cell: Cell
    record: Record
    probability: float


def pairs_by_header(columns: Sequence[ContextColumn], pairs: Pairs) -> list[ColumnPair]:
    facts = (record.entity.facts for record in set(pairs.records))
    properties = sorted(set[str]().union(*facts))
    return [
        ColumnPair(position, name)
        for position, column in enumerate(columns)
        if is_telling(column.header)
        for name in properties
        if are_synonyms(column.header, name)
    ]


def _properties_to_try(example: _Example) -> Iterator[str]:
    """Those that could agree with the cell. Comparing it with every fact would take most of the time."""
    cell, record, _ = example
    words = value_words(cell.reading.text)
    if cell.kind == Kind.TEXT and words.isdisjoint(record.fact_words):
        return
    for name, values in record.entity.facts.items():
        if cell.kind == Kind.TEXT:
            is_possible = any(not words.isdisjoint(value_words(value_text(value))) for value in values)
        else:
            is_possible = isinstance(values[0], str) and (cell.kind == Kind.IDENTIFIER or not values[0][:4].isalpha())
        if is_possible:
            yield name


def _ratio(examples: Sequence[_Example], name: str) -> float:
    ratios = []
    units: tuple[Unit | None, Unit | None] = (None, None)
    for cell, record, _ in examples:
        fact = read_fact(cell, name, record.entity.facts[name][0])
        if fact and fact.amount and cell.reading.amount:
            ratios.append(fact.amount / cell.reading.amount)
            units = (cell.reading.unit, fact.unit)
    return unstated_ratio(ratios, *units)


def _support(position: int, name: str, examples: Sequence[_Example], is_headed_so: bool) -> tuple[float, ColumnPair]:
    """The likely rows that agree with the property; 0 where that may be chance."""
    stating = [example for example in examples if name in example.record.entity.facts]
    is_measure = examples[0].cell.kind == Kind.MEASURE
    ratio = _ratio(stating, name) if is_measure else 1.0
    agreeing = []
    for example in stating:
        closest = closest_value(example.cell, name, example.record.entity.facts[name], ratio)
        if closest and closest[0] >= Agreement.PARTIAL:
            agreeing.append(example)
    votes = sum(example.probability for example in agreeing)
    all_votes = sum(example.probability for example in stating)
    variety = len({example.cell.reading.token for example in agreeing})
    if ratio != 1 and variety < _FEWEST_FOR_A_GUESSED_UNIT:
        return 0.0, ColumnPair(position, name)
    if is_measure and not is_headed_so:
        is_borne_out = variety >= _FEWEST_AGREEING_MEASURES and votes >= _LEAST_AGREEING_SHARE_OF_MEASURES * all_votes
    else:
        is_borne_out = is_headed_so or votes >= _LEAST_AGREEING_SHARE * all_votes
    return votes * is_borne_out, ColumnPair(position, name, ratio)


def _likely_pairs(pairs: Pairs, probabilities: Floats) -> list[int]:
    """In the table's order. A record that many rows want is heard once, for the likeliest of them."""
    likely = np.flatnonzero(probabilities >= _LIKELY).tolist()
    likely.sort(key=lambda pair: (round(float(probabilities[pair]), 6), -pairs.rows[pair].number))
    of_record = {pairs.records[pair]: pair for pair in likely}
    return sorted(of_record.values(), key=lambda pair: (pairs.rows[pair].number, pairs.records[pair].entity.id))


def pair_columns(columns: Sequence[ContextColumn], pairs: Pairs, probabilities: Floats) -> list[ColumnPair]:
    """For each column at most one property: the one that agrees most, or else the one that its header names."""
    headed: dict[int, list[str]] = defaultdict(list)
    for pair in pairs_by_header(columns, pairs):
        headed[pair.position].append(pair.property)
    likely = _likely_pairs(pairs, probabilities)
    found = []
    for position, column in enumerate(columns):
        filled = [(cell, pair) for pair in likely if (cell := pairs.rows[pair].cells[position])]
        examples = [
            _Example(cell, pairs.records[pair], probabilities[pair]) for cell, pair in spread(filled, _SAMPLE_SIZE)
        ]
        named = sorted(headed[position], key=lambda name: -header_similarity(column.header, name))
        tried = sorted({name for example in examples for name in _properties_to_try(example)})
        supported = [_support(position, name, examples, name in named) for name in (*named, *tried) if examples]
        votes, best = max(supported, key=lambda support: round(support[0], 6), default=(0.0, None))
        if votes and best:
            found.append(best)
        elif named:
            found.append(ColumnPair(position, named[0]))
    return found
