"""What the other rows' likely records say that this one should be like."""

from collections.abc import Hashable

import numpy as np

from tablext_es.match.arrays import Features, Floats, floats, group_max, group_min, group_sum, share
from tablext_es.match.bags import Bags, Entries, Vocabulary
from tablext_es.match.model import ListStatistics
from tablext_es.match.pairs import Pairs, Record
from tablext_es.match.votes import Votes
from tablext_es.values.names import Name

_WEIGHT_OF_A_UNIVERSAL_TYPE = 0.2
_MANY = 50  # beyond which a count could only tell one table from another
_MOST_USUAL_WORDS = 4
_LEAST_USUAL_SHARE = 0.15
_LEAST_USUAL_VOTES = 0.7


def _consensus(prefix: str, traits: Bags, weights: Floats, votes: Votes) -> Features:
    """Whether a pair has the traits that the other names' records have in common."""
    size = len(votes.voters)
    entries = traits.entries()
    pair, term = entries
    all_votes, own_votes = votes.for_terms(entries)
    others = all_votes[term] - own_votes
    turnout = votes.of_others((traits.sizes > 0).astype(np.float64)) + 1  # one doubter, so that two rows are no rule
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


def _all_words(name: Name) -> set[str]:
    return {*name.words, *name.qualifier}


def _added_words(names: tuple[Name, Name]) -> set[str]:
    own, theirs = names
    return {word for word in _all_words(theirs) - _all_words(own) if word.isalpha()}


def _usual_differences(prefix: str, names: list[Name], others: list[Name], votes: Votes) -> Features:
    """Whether the words that the other name lacks are ones that this table's right pairs lack too, as 'Ltd' may be."""
    size = len(names)
    vocabulary = Vocabulary[str]()
    bags = vocabulary.bags(names, _all_words)
    entries = bags.entries()
    is_dropped = ~vocabulary.bags(others, _all_words).hold(entries)
    dropped = Entries(entries.pair[is_dropped], entries.term[is_dropped])
    all_uses, own_uses = votes.for_terms(entries)
    all_drops, own_drops = votes.for_terms(dropped)
    uses = (all_uses[entries.term] - own_uses)[is_dropped]
    drops = all_drops[dropped.term] - own_drops
    is_number = floats(not word.isalpha() for word in vocabulary.terms)
    drops *= 1 - is_number[dropped.term]  # however many rows lack their year, another year is another thing
    drop_rate = drops / (uses + 1)
    users = np.bincount(bags.terms)[dropped.term]  # a word of many names says what kind of thing they are
    return {
        f"{prefix}_distinctive_words": group_sum(1 / users, dropped.pair, size),
        f"{prefix}_most_distinctive_word": group_max(1 / users, dropped.pair, size),
        f"{prefix}_unusual_words": group_sum(1 - drop_rate, dropped.pair, size),
        f"{prefix}_least_drop_rate": group_min(drop_rate, dropped.pair, size, 1.0),
        f"{prefix}_most_keep_rate": group_max((uses - drops) / (uses + 1), dropped.pair, size),
    }


def _typical(pairs: Pairs, votes: Votes) -> Features:
    """How the pair compares with the other names' likely pairs."""
    found = votes.of_others(np.ones(len(pairs)))
    names = int(votes.voters.max()) + 1

    def mean(name: str) -> Floats:
        return share(votes.of_others(pairs.features[name]), found.round(9))

    return {
        "other_names_found": np.minimum(found, _MANY),
        "share_of_names_found": (found + 1) / (names + 1),
        "share_found_exactly": votes.of_others(pairs.features["same_term"]) / (found + 1),
        "share_with_same_label": votes.of_others(pairs.features["same_label"]) / (found + 1),
        "share_with_type": votes.of_others(pairs.features["has_type"]) / (found + 1),
        "popularity_above_usual": pairs.features["popularity"] - mean("popularity"),
        "similarity_above_usual": pairs.features["similarity"] - mean("similarity"),
    }


def compare_with_other_rows(pairs: Pairs, votes: Votes, statistics: ListStatistics) -> Features:
    types = Vocabulary[str]()
    type_bags = types.bags(pairs.records, lambda record: record.entity.types)
    type_shares = np.minimum(floats(map(statistics.type_share, types.terms)), 1)
    specificity = _WEIGHT_OF_A_UNIVERSAL_TYPE - np.log(type_shares)
    features = _consensus("type", type_bags, specificity / (1 + specificity), votes)
    labels = [record.name for record in pairs.records]
    others = Vocabulary[Hashable]()
    traits = {
        "topic": others.bags(pairs.records, lambda record: record.topic_words),
        "link": others.bags(pairs.records, _links),
        "label": others.bags(list(zip(pairs.row_names, labels, strict=True)), _added_words),
    }
    for prefix, bags in traits.items():
        features |= _consensus(prefix, bags, np.ones(len(others)), votes)
    return {
        **features,
        **_usual_differences("own", pairs.row_names, pairs.names, votes),
        **_usual_differences("their", pairs.names, pairs.row_names, votes),
        **_typical(pairs, votes),
    }


def usual_label_words(pairs: Pairs, votes: Votes) -> list[str]:
    """The words that many likely labels add to their cells."""
    vocabulary = Vocabulary[str]()
    both = [(row.name, record.name) for row, record in zip(pairs.rows, pairs.records, strict=True)]
    support, _ = votes.for_terms(vocabulary.bags(both, _added_words).entries())
    least = max(_LEAST_USUAL_VOTES, _LEAST_USUAL_SHARE * votes.strength.sum())
    ranked = sorted(zip((-support).round(6).tolist(), vocabulary.terms, strict=True))
    return [word for lack, word in ranked if -lack > least][:_MOST_USUAL_WORDS]
