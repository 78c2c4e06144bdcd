"""What the other rows' likely records say that this one should be like."""

from collections.abc import Hashable

import numpy as np

from tablext_es.match.arrays import Features, Floats, distinct, floats, group_max, group_sum, share
from tablext_es.match.bags import Bags, Entries, Vocabulary
from tablext_es.match.compare.habits import added_words
from tablext_es.match.model import ListStatistics
from tablext_es.match.pairs import Pairs, Record
from tablext_es.match.votes import MANY_VOTES, Votes

_WEIGHT_OF_A_UNIVERSAL_TYPE = 0.2
_MANY_ROWS = 5  # of one name


def _consensus(prefix: str, traits: Bags, weights: Floats, votes: Votes) -> Features:
    """Whether a pair has the traits that the other names' records have in common."""
    size = len(votes.voters)
    entries = traits.entries()
    pair, term = entries
    all_votes = votes.for_terms(entries)
    others = votes.of_other_names(entries)
    turnout = votes.of_others(traits.sizes > 0) + 1  # one doubter, so that two rows are no rule
    worth = group_sum(others**2 * weights[term], pair, size)
    # What all traits together are worth, less the name's own part in that.
    own_part = weights[term] * votes.strength[pair] * (all_votes[term] + others)
    possible = (all_votes**2 * weights[: len(all_votes)]).sum() - group_sum(own_part, votes.voters[pair], size)
    possible = np.maximum(possible[votes.voters], 0).round(9)
    consensus = np.sqrt(possible) / turnout
    fit = np.minimum(share(worth, possible), 1)
    has_traits = traits.sizes > 0
    # Where the others have nothing in common, all four are 0: that is neither for the pair nor against it.
    return {
        f"{prefix}_fit": fit * np.minimum(consensus, 1),
        f"{prefix}_best_share": group_max(others / turnout[pair] * weights[term], pair, size),
        f"{prefix}_misfit": (1 - fit) * consensus * has_traits,
        f"{prefix}_unknown": consensus * ~has_traits,
    }


def _links(record: Record) -> set[str]:
    return {*record.entity.facts, *record.entity.references()}


def _same_name(pairs: Pairs, votes: Votes) -> Features:
    """What the other rows with this very name make of the record."""
    _, records = distinct(pairs.records)
    of_name = votes.of_own_name(Entries(np.arange(len(pairs)), records))
    of_other_rows = (of_name - votes.strength) * votes.rows_of_name
    other_rows = votes.rows_of_name - 1
    return {
        "chosen_by_same_name": share(of_other_rows, other_rows, empty=-1),
        "rows_with_same_name": np.minimum(other_rows, _MANY_ROWS),
    }


def _typical(pairs: Pairs, votes: Votes) -> Features:
    """How the pair compares with the other names' likely pairs."""
    found = votes.of_others(np.ones(len(pairs)))
    names = int(votes.voters.max()) + 1

    unexplained = pairs.features["own_unexplained"] + pairs.features["their_unexplained"]

    def above_usual(values: Floats) -> Floats:
        return values - share(votes.of_others(values), found.round(9))

    return {
        "other_names_found": np.minimum(found, MANY_VOTES),
        "share_of_names_found": (found + 1) / (names + 1),
        "share_found_exactly": votes.of_others(pairs.features["same_term"]) / (found + 1),
        "share_with_same_label": votes.of_others(pairs.features["same_label"]) / (found + 1),
        "share_with_type": votes.of_others(pairs.features["has_type"]) / (found + 1),
        # Few rows show no habit of slips, so many doubters join them.
        "share_with_slips": votes.of_others(pairs.features["near_words"] > 0) / (found + MANY_VOTES),
        "share_worded_otherwise": votes.of_others(unexplained > 0) / (found + 1),
        "unexplained_above_usual": above_usual(unexplained),
        "popularity_above_usual": above_usual(pairs.features["popularity"]),
        "similarity_above_usual": above_usual(pairs.features["similarity"]),
    }


def compare_with_other_rows(pairs: Pairs, votes: Votes, statistics: ListStatistics) -> Features:
    types = Vocabulary[str]()
    type_bags = types.bags(pairs.records, lambda record: record.entity.types)
    type_shares = np.minimum(floats(map(statistics.type_share, types.terms)), 1)
    specificity = _WEIGHT_OF_A_UNIVERSAL_TYPE - np.log(type_shares)
    features = _consensus("type", type_bags, specificity / (1 + specificity), votes)
    others = Vocabulary[Hashable]()
    traits = {
        "topic": others.bags(pairs.records, lambda record: record.topic_words),
        "link": others.bags(pairs.records, _links),
        "label": others.bags(list(zip(pairs.row_names, pairs.labels, strict=True)), added_words),
    }
    for prefix, bags in traits.items():
        features |= _consensus(prefix, bags, np.ones(len(others)), votes)
    return features | _same_name(pairs, votes) | _typical(pairs, votes)
