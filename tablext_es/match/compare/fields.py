"""Each paired column against its property, and how much that counts in these two tables (Fellegi and Sunter, 1969)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablext_es.match.arrays import Features, Flags, Floats, Ints, floats, group_sum, ints
from tablext_es.match.cells import Kind, closest_value
from tablext_es.match.column_pairs import ColumnPair
from tablext_es.match.pairs import Pairs
from tablext_es.match.votes import Votes
from tablext_es.values.agreement import Agreement
from tablext_es.values.readings import Reading

MISSING = -1
# What is assumed before the tables are heard, in rows: for each level of agreement, from different to the same.
# It is worth two right pairs and four wrong ones, so a dozen rows overrule it.
_RIGHT_PAIRS = np.array([0.3, 0.15, 0.25, 0.2, 1.1])
_WRONG_PAIRS = np.array([3.2, 0.3, 0.2, 0.1, 0.2])
_WIDEST_GAP = 3.0  # between the logarithms of two amounts


@dataclass(frozen=True)
class Field:
    """One column pair, compared for every pair of a row and a record."""

    pair: ColumnPair
    kinds: Ints
    levels: Ints  # an Agreement, or MISSING
    values: list[Reading | None]  # the record's closest

    @property
    def agrees(self) -> Flags:
        return self.levels >= Agreement.PARTIAL

    @property
    def differs(self) -> Flags:
        return np.equal(self.levels, Agreement.DIFFERENT)


@dataclass(frozen=True)
class Weights:
    """For each pair, what the other rows show about one field."""

    bits_by_level: Floats  # how much likelier each level of agreement is for a right pair than for a wrong one
    bits: Floats  # the same for its own level
    reliability: Floats  # how often right pairs agree


def compare_field(pairs: Pairs, pair: ColumnPair) -> Field:
    cells = [row.cells[pair.position] for row in pairs.rows]
    levels = np.full(len(pairs), MISSING)
    values: list[Reading | None] = [None] * len(pairs)
    for number, (cell, record) in enumerate(zip(cells, pairs.records, strict=True)):
        stated = record.entity.facts.get(pair.property)
        if cell and stated and (closest := closest_value(cell, pair.property, stated, pair.ratio)):
            levels[number], values[number] = closest
    return Field(pair, ints(cell.kind if cell else MISSING for cell in cells), levels, values)


def _levels_of_other_names(field: Field, voters: Ints, strength: Floats) -> Floats:
    """For each pair, the votes for each level."""
    is_compared = field.levels != MISSING
    places = voters[is_compared] * len(Agreement) + field.levels[is_compared]
    voter_count = int(voters.max(initial=0)) + 1
    counts = group_sum(strength[is_compared], places, voter_count * len(Agreement))
    by_voter = counts.reshape(voter_count, len(Agreement))
    others: Floats = (by_voter.sum(axis=0) - by_voter)[voters]
    return others


def weigh_field(field: Field, votes: Votes) -> Weights:
    """One step of expectation maximisation: the model's last probabilities say which pairs are right."""
    right = _levels_of_other_names(field, votes.voters, votes.strength) + _RIGHT_PAIRS
    wrong = _levels_of_other_names(field, votes.voters, votes.against.strength) + _WRONG_PAIRS
    right /= right.sum(axis=1, keepdims=True)
    wrong /= wrong.sum(axis=1, keepdims=True)
    bits = np.log2(right / wrong)
    # Whatever few rows seem to show, agreeing never counts against a record, nor differing for it.
    bits[:, Agreement.PARTIAL :] = np.maximum(bits[:, Agreement.PARTIAL :], 0)
    bits[:, Agreement.DIFFERENT] = np.minimum(bits[:, Agreement.DIFFERENT], 0)
    own_level = (np.arange(len(bits)), field.levels)
    is_compared = field.levels != MISSING
    return Weights(
        bits_by_level=bits,
        bits=bits[own_level] * is_compared,
        reliability=right[:, Agreement.PARTIAL :].sum(axis=1),
    )


def count_agreements(fields: Sequence[Field], size: int, prefix: str) -> Features:
    def count(*levels: Agreement, kind: Kind | None = None) -> Floats:
        counts = np.zeros(size)
        for field in fields:
            is_counted = (field.levels >= min(levels)) & (field.levels <= max(levels))
            counts += is_counted if kind is None else is_counted & (field.kinds == kind)
        return counts

    return {
        f"{prefix}_same": count(Agreement.SAME),
        f"{prefix}_agree": count(Agreement.PARTIAL, Agreement.SAME),
        f"{prefix}_rough": count(Agreement.ROUGH),
        f"{prefix}_differ": count(Agreement.DIFFERENT),
        f"{prefix}_identifiers_agree": count(Agreement.SAME, kind=Kind.IDENTIFIER),
        f"{prefix}_identifiers_differ": count(Agreement.DIFFERENT, kind=Kind.IDENTIFIER),
        f"{prefix}_dates_agree": count(Agreement.PARTIAL, Agreement.SAME, kind=Kind.DATE),
        f"{prefix}_dates_differ": count(Agreement.DIFFERENT, kind=Kind.DATE),
    }


def _value_rarity(field: Field, pairs: Pairs) -> Floats:
    """In bits: agreeing on a town that one record has says more than agreeing on the country of all."""
    stated = {record: value.token for record, value in zip(pairs.records, field.values, strict=True) if value}
    holders = Counter(stated.values())
    counts = floats(holders[value.token] if value else 0 for value in field.values)
    return np.log2((len(stated) + 1) / np.maximum(counts, 1))


def _gap(field: Field, pairs: Pairs) -> Floats:
    """Between two amounts. A price may differ by far more than a tolerance, and still tell a set from a part."""
    gaps = np.full(len(pairs), np.inf)
    for number in np.flatnonzero((field.kinds == Kind.MEASURE) & (field.levels != MISSING)).tolist():
        cell, value = pairs.rows[number].cells[field.pair.position], field.values[number]
        if cell and value and cell.reading.amount and value.amount:
            ratio = abs(cell.reading.amount * field.pair.ratio / value.amount)
            gaps[number] = min(abs(math.log(ratio)), _WIDEST_GAP)
    return gaps


def weigh_agreements(fields: Sequence[Field], weights: Sequence[Weights], pairs: Pairs) -> Features:
    support, objection, rarity, lacking = np.zeros((4, len(pairs)))
    gap = np.full(len(pairs), np.inf)
    for field, weight in zip(fields, weights, strict=True):
        support += np.maximum(weight.bits, 0)
        objection += np.maximum(-weight.bits, 0)
        rarity += field.agrees * _value_rarity(field, pairs)
        lacking += weight.reliability * ((field.levels == MISSING) & (field.kinds != MISSING))
        gap = np.minimum(gap, _gap(field, pairs))
    return {
        "field_bits": support - objection,
        "field_support": support,
        "field_objection": objection,
        "field_rarity": rarity,
        "fields_lacking": lacking,
        "measure_gap": np.where(np.isinf(gap), MISSING, gap),
        **count_agreements(fields, len(pairs), "fields"),
    }
