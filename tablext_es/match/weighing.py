"""From candidates to probabilities: first each row by itself, then with what the rest of the table shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tablext_es.match.arrays import Features, Flags, Floats, group_max, ints, rank_in_group
from tablext_es.match.candidates import Candidate
from tablext_es.match.column_pairs import ColumnPair, pair_columns, pairs_by_header
from tablext_es.match.compare.coherence import compare_with_other_rows
from tablext_es.match.compare.competition import compare_candidates, compare_claims, margins
from tablext_es.match.compare.fields import (
    Field,
    Weights,
    compare_field,
    count_agreements,
    weigh_agreements,
    weigh_field,
)
from tablext_es.match.compare.habits import compare_with_habits, naming_columns, usual_label_words
from tablext_es.match.compare.names import compare_names
from tablext_es.match.compare.records import compare_by_rarity, compare_records
from tablext_es.match.compare.words import compare_words
from tablext_es.match.model import ListStatistics, MentionColumn
from tablext_es.match.pairs import NO_PAIRS, Pairs, Row
from tablext_es.match.trees import ALONE, SHARE_OF_ALONE, Model, softmax
from tablext_es.match.votes import cast_votes, no_votes

_HOPELESS_BELOW = 0.002  # the second stage is not run on pairs this unlikely, which saves time
_ALWAYS_KEPT = 2  # of a row's candidates: a margin needs a runner-up
_MARGINS = ("name_cosine", "record_cosine", "word_cosine", "field_bits", "field_rarity", "type_fit", "link_fit")


@dataclass
class Weighing:
    """The pairs of one table so far, each with its latest probability."""

    column: MentionColumn
    rows: list[Row]
    statistics: ListStatistics
    model: Model
    pairs: Pairs = NO_PAIRS
    probabilities: Floats = field(default_factory=lambda: np.zeros(0))
    fields: Sequence[Field] = ()
    weights: Sequence[Weights] = ()
    table_features: Features = field(default_factory=dict)  # empty until the other rows have been heard

    def unsure_rows(self, below: float) -> list[Row]:
        confidences = group_max(self.probabilities, self.pairs.row_numbers, len(self.rows))
        return [self.rows[number] for number in np.flatnonzero(confidences < below).tolist()]

    def _compare(self, candidates: Sequence[Candidate]) -> Pairs:
        """The features that no other pair has a part in."""
        rows = [candidate.row for candidate in candidates]
        records = [candidate.record for candidate in candidates]
        names = [record.name_nearest_to(row) for row, record in zip(rows, records, strict=True)]
        pairs = Pairs(rows, records, names, {})
        headed = [compare_field(pairs, pair) for pair in pairs_by_header(self.column.context, pairs)]
        pairs.features.update(
            **compare_names(pairs),
            **compare_words(pairs, self.statistics),
            **compare_records(pairs, self.column.header),
            **count_agreements(headed, len(pairs), "headed"),
            fellow_holders=ints(candidate.fellow_holders for candidate in candidates),
        )
        return pairs

    def add(self, candidates: Sequence[Candidate]) -> None:
        """Weighs each row that gets a candidate anew, by itself."""
        if not candidates:
            return
        new = self._compare(candidates)
        is_affected = np.isin(self.pairs.row_numbers, new.row_numbers)
        affected = self.pairs.where(is_affected) + new
        affected.features.update(compare_candidates(affected))
        log_odds = self.model.alone(affected.features, affected)
        affected.features[ALONE] = log_odds
        probabilities = softmax(log_odds, affected.row_numbers)
        self.pairs = self.pairs.where(~is_affected) + affected
        self.probabilities = np.concatenate([self.probabilities[~is_affected], probabilities])

    def drop_hopeless(self) -> None:
        is_ahead = rank_in_group(self.probabilities, self.pairs.row_numbers) < _ALWAYS_KEPT
        is_kept: Flags = is_ahead | (self.probabilities >= _HOPELESS_BELOW)
        if len(self.pairs):
            is_kept |= self.pairs.features["fellow_holders"] > 0  # the model does not see all that speaks for these
        self.pairs = self.pairs.where(is_kept)
        self.probabilities = self.probabilities[is_kept]

    def paired_columns(self) -> list[ColumnPair]:
        return pair_columns(self.column.context, self.pairs, self.probabilities)

    def usual_label_words(self) -> list[str]:
        return usual_label_words(self.pairs, cast_votes(self.pairs, self.probabilities))

    def naming_columns(self) -> list[int]:
        return naming_columns(self.pairs, cast_votes(self.pairs, self.probabilities))

    def compare_headed_fields(self) -> None:
        """For the rules and the evidence, where no table is heard: the weights are the assumed ones."""
        self.fields = [compare_field(self.pairs, pair) for pair in pairs_by_header(self.column.context, self.pairs)]
        self.weights = [weigh_field(field, no_votes(self.pairs)) for field in self.fields]

    def weigh_together(self, column_pairs: Sequence[ColumnPair]) -> None:
        """Learns the fields' weights and the table's habits from the last probabilities, and gives new ones."""
        pairs, rows = self.pairs, self.pairs.row_numbers
        votes = cast_votes(pairs, self.probabilities)
        self.fields = [compare_field(pairs, pair) for pair in column_pairs]
        self.weights = [weigh_field(field, votes) for field in self.fields]
        features = {
            **pairs.features,
            **compare_by_rarity(pairs),
            **weigh_agreements(self.fields, self.weights, pairs),
            **compare_with_habits(pairs, votes),
            **compare_with_other_rows(pairs, votes, self.statistics),
        }
        features |= compare_claims(pairs, votes.voters, self.probabilities, features["record_cosine"])
        features |= margins(features, _MARGINS, rows)
        self.table_features = features
        log_odds = SHARE_OF_ALONE * features[ALONE] + self.model.together(features, pairs)
        self.probabilities = softmax(log_odds, rows)
