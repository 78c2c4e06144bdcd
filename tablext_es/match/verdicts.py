"""From probabilities to a verdict for each row: linked, review or none, with the rules applied and the evidence."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tablext_es.match.compare.fields import Field
from tablext_es.match.evidence import (
    NAME_DIFFERS,
    NO_NAME,
    describe_field,
    describe_fields,
    describe_name,
    describe_type,
)
from tablext_es.match.field_rules import FieldComparison, contradictions, single_out
from tablext_es.match.identifiers import StatedId, bears_name
from tablext_es.match.model import FieldWeight, LinkStatus, Scored, Verdict
from tablext_es.match.name_rules import name_objections, word_objections
from tablext_es.match.pairs import Pairs, Row
from tablext_es.match.weighing import Weighing
from tablext_es.values.agreement import Agreement

LINKED_FROM = 0.85  # in cross-validation, about 97 in 100 links above it are right
REVIEW_FROM = 0.4  # a proposal pays from about half the F1 that is reached
_MOST_AGAINST_A_RULE = LINKED_FROM - 0.01
_BY_ID_ALONE = 0.6  # the id is one record's and the name is not: either may be the slip
_ONE_OF_THE_NAMESAKES = 0.75
_SHOWN_FROM = 0.01
_MOST_REPEATS = 0.1  # of a unique identifier's values; a list has some things twice, under two names
_FEWEST_FOR_A_USUAL_TYPE = 3
_FEATURES_FOR_RULES = (
    "conflicts", "edits", "similarity", "same_term", "part_is_name", "is_acronym", "shares_code",
    "own_unmatched", "own_unexplained", "own_share_matched", "own_likely_least_drop_rate",
    "their_unmatched", "their_unexplained", "their_share_matched", "their_likely_least_drop_rate",
    "spelling_words", "slip_words", "near_words", "shortened_words", "nickname_words", "initial_words", "pieces",
    "share_with_slips", "share_worded_otherwise",
)  # fmt: skip


def _is_unique(field: Field, pairs: Pairs) -> bool:
    """A record that the list has twice shares its value with itself alone."""
    stated = {
        (record.name.key, value.token) for record, value in zip(pairs.records, field.values, strict=True) if value
    }
    repeats = len(stated) - len({token for _, token in stated})
    return repeats <= max(1, _MOST_REPEATS * len(stated))


def _weight(field: FieldComparison) -> FieldWeight:
    bits = field.bits_by_level
    best_agreement = max(bits[Agreement.PARTIAL :])
    return FieldWeight(field.pair.position, field.pair.property, best_agreement, bits[Agreement.DIFFERENT])


class _Judge:
    def __init__(self, weighing: Weighing) -> None:
        self._pairs = pairs = weighing.pairs
        self._probabilities: list[float] = weighing.probabilities.tolist()
        self._fields = weighing.fields
        self._is_alone = not weighing.table_features
        self._has_other_rows = not self._is_alone and len(weighing.rows) > 1
        self._weights = weighing.weights
        features = weighing.table_features or pairs.features
        self._features = {name: features[name] for name in _FEATURES_FOR_RULES if name in features}
        self._are_unique = [self._is_alone or _is_unique(field, pairs) for field in self._fields]
        self._ranked: dict[Row, list[int]] = defaultdict(list)
        for pair in sorted(range(len(pairs)), key=self._order):
            self._ranked[pairs.rows[pair]].append(pair)
        self._usual_types = [] if self._is_alone else self._find_usual_types(weighing)

    def _order(self, pair: int) -> tuple[float, str, str]:
        entity = self._pairs.records[pair].entity
        return -round(self._probabilities[pair], 6), entity.id, entity.kb

    def _find_usual_types(self, weighing: Weighing) -> list[str]:
        likely = {self._pairs.records[pair].entity for pair in np.flatnonzero(weighing.probabilities > 0.5).tolist()}
        typed = [entity for entity in likely if entity.types]
        counts = Counter(name for entity in typed for name in entity.types)
        usual = [name for name, count in counts.items() if count >= _FEWEST_FOR_A_USUAL_TYPE and 2 * count > len(typed)]
        return sorted(usual, key=lambda name: (weighing.statistics.type_share(name), name))

    def _compared_fields(self, pair: int) -> list[FieldComparison]:
        compared = []
        for field, weights, is_unique in zip(self._fields, self._weights, self._are_unique, strict=True):
            cell, value = self._pairs.rows[pair].cells[field.pair.position], field.values[pair]
            if cell and value:
                agreement = Agreement(field.levels[pair])
                bits = weights.bits_by_level[pair].tolist()
                reliability = float(weights.reliability[pair])
                compared.append(FieldComparison(field.pair, cell, value, agreement, bits, reliability, is_unique))
        return compared

    def _scored(self, pairs: Sequence[int]) -> list[Scored]:
        return [Scored(self._pairs.records[pair].entity, self._probabilities[pair]) for pair in pairs]

    def _namesakes(self, ranked: Sequence[int]) -> list[int]:
        features = self._pairs.features
        return [pair for pair in ranked if features["same_term"][pair] and not features["conflicts"][pair]]

    def _is_likely(self, ranked: Sequence[int]) -> bool:
        """Namesakes that nothing tells apart share the probability. One of them is still likely."""
        of_namesakes = sum(self._probabilities[pair] for pair in self._namesakes(ranked))
        # Only other rows can show that namesakes are all of the wrong kind.
        enough = _ONE_OF_THE_NAMESAKES if self._has_other_rows else REVIEW_FROM
        return self._probabilities[ranked[0]] >= REVIEW_FROM or of_namesakes >= enough

    def _confidence(self, ranked: Sequence[int]) -> float:
        """A query's properties rule out the namesakes that differ. The one that agrees takes their share."""
        best, *others = ranked
        confidence = self._probabilities[best]
        if self._is_alone and self._agreements(best) == {True}:
            ruled_out = [pair for pair in self._namesakes(others) if self._agreements(pair) == {False}]
            confidence += sum(self._probabilities[pair] for pair in ruled_out)
        return confidence

    def _agreements(self, pair: int) -> set[bool]:
        return {field.agrees for field in self._compared_fields(pair)}

    def _explain(self, pair: int, confidence: float, stated: StatedId | None) -> Verdict:
        row, record, name = self._pairs.rows[pair], self._pairs.records[pair], self._pairs.names[pair]
        fields = self._compared_fields(pair)
        features = {feature: values[pair] for feature, values in self._features.items()}
        about_name = describe_name(row, record, name, features)
        evidence = [about_name, *describe_fields(row, record, fields), *describe_type(record, self._usual_types)]
        objections = [*name_objections(row, record, name, fields), *map(describe_field, contradictions(record, fields))]
        if about_name == NAME_DIFFERS:
            objections.append(about_name)
        if not objections and not (stated and record.entity in stated.holders):
            objections = word_objections(row, record, name, features, fields)
        others = [other for other in self._ranked[row] if other != pair and self._probabilities[other] >= _SHOWN_FROM]
        if stated and record.entity in stated.holders:
            evidence.insert(0, f"{stated.text} is its id")
        elif stated:
            objections.append(f"its id is {record.entity.id}, not {stated.text}")
        elif namesakes := len(self._namesakes(others)):
            evidence.append(f"{namesakes} more with the row's name")
        if objections:
            confidence = min(confidence, _MOST_AGAINST_A_RULE)
        status: LinkStatus = "linked" if confidence >= LINKED_FROM else "review"
        runners_up = [
            other._replace(confidence=min(other.confidence, 1 - confidence)) for other in self._scored(others)
        ]
        return Verdict(
            status,
            [Scored(record.entity, confidence), *runners_up],
            list(dict.fromkeys([*objections, *evidence])),
            [(field.pair.position, field.pair.property) for field in fields if field.agrees],
            list(map(_weight, fields)),
            bool(objections),
        )

    def _without_a_name(self, row: Row, stated: StatedId | None) -> Verdict:
        """The model is fitted on names, so this goes by the row's id, or by fields that fit one record alone."""
        fields_of = {self._pairs.records[pair]: self._compared_fields(pair) for pair in self._ranked[row]}
        if stated:
            fitting = [record for record in fields_of if record.entity in stated.holders]
        else:
            fitting = [record for record, fields in fields_of.items() if single_out(record, fields)]
        if len(fitting) != 1:
            return Verdict(evidence=[NO_NAME])
        (record,) = fitting
        fields = fields_of[record]
        evidence = describe_fields(row, record, fields)
        if stated and not contradictions(record, fields):
            return Verdict("linked", [Scored(record.entity, 1.0)], [f"{stated.text} is its id", *evidence])
        return Verdict("review", [Scored(record.entity, _BY_ID_ALONE)], [NO_NAME, *evidence])

    def verdict(self, row: Row, stated: StatedId | None) -> Verdict:
        if not row.mention.name:
            return self._without_a_name(row, stated)
        ranked = self._ranked[row]
        if not ranked:
            return Verdict(evidence=["no entity is like it"])
        by_id = [pair for pair in ranked if stated and self._pairs.records[pair].entity in stated.holders]
        named = [pair for pair in by_id if bears_name(self._pairs.records[pair].entity, row.mention.name)]
        if len(named) == 1:
            return self._explain(named[0], 1.0, stated)
        if self._is_likely(ranked):
            return self._explain(ranked[0], self._confidence(ranked), stated)
        if len(by_id) == 1:
            return self._explain(by_id[0], _BY_ID_ALONE, stated)
        shown = [pair for pair in ranked if self._probabilities[pair] >= _SHOWN_FROM]
        return Verdict("none", self._scored(shown), ["no candidate is likely"])


def decide(weighing: Weighing, stated_ids: Mapping[Row, StatedId]) -> list[Verdict]:
    judge = _Judge(weighing)
    return [judge.verdict(row, stated_ids.get(row)) for row in weighing.rows]
