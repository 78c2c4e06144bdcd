"""How this table writes its names, as the other rows show: which words it drops, and what its right pairs share."""

from collections.abc import Hashable, Mapping

import numpy as np

from tablext_es.match.arrays import Features, Flags, Floats, floats, group_max, group_min, group_sum, ints
from tablext_es.match.bags import Entries, Vocabulary
from tablext_es.match.pairs import Pairs
from tablext_es.match.votes import MANY_VOTES, Votes, among_candidates
from tablext_es.values.names import Name

_MOST_USUAL_WORDS = 4
_LEAST_USUAL_SHARE = 0.15
_LEAST_NAMING_SHARE = 0.5
_LEAST_VOTES = 0.7  # one row that is fairly sure


def added_words(names: tuple[Name, Name]) -> set[str]:
    """The words of the second name that the first lacks, without numbers."""
    own, theirs = names
    return {word for word in theirs.all_words - own.all_words if word.isalpha()}


def _dropped_words(prefix: str, names: list[Name], others: list[Name], polls: Mapping[str, Votes]) -> Features:
    """Whether the words that the other name lacks are ones that this table's right pairs lack too, as 'Ltd' may be."""
    size = len(names)
    vocabulary = Vocabulary[str]()
    entries = vocabulary.bags(names, lambda name: name.all_words).entries()
    is_dropped = ~vocabulary.bags(others, lambda name: name.all_words).hold(entries)
    dropped = Entries(entries.pair[is_dropped], entries.term[is_dropped])
    # However many rows lack their year, another year is another thing.
    may_be_dropped = floats(map(str.isalpha, vocabulary.terms))[dropped.term]
    features = {}
    for poll, votes in polls.items():
        uses = votes.of_other_names(entries)[is_dropped]
        drops = votes.of_other_names(dropped) * may_be_dropped
        drop_rate = drops / (uses + 1)
        keep_rate = (uses - drops) / (uses + 1)
        features[f"{prefix}_{poll}_unusual_words"] = group_sum(1 - drop_rate, dropped.pair, size)
        features[f"{prefix}_{poll}_least_drop_rate"] = group_min(drop_rate, dropped.pair, size, 1.0)
        features[f"{prefix}_{poll}_most_keep_rate"] = group_max(keep_rate, dropped.pair, size)
    return features


def _rewriting(names: tuple[Name, Name]) -> list[Hashable]:
    own, theirs = names
    return [(own.all_words - theirs.all_words, theirs.all_words - own.all_words)]


def _same_rewriting(pairs: Pairs, votes: Votes) -> Floats:
    """How many other names differ from their candidate by the very same words, as after a brand is renamed."""
    both = list(zip(pairs.row_names, pairs.names, strict=True))
    rewritings = Vocabulary[Hashable]().bags(both, _rewriting).entries()
    return np.minimum(votes.of_other_names(rewritings), MANY_VOTES)


def _bits(holds: Flags, is_compared: Flags, votes: Votes) -> Floats:
    """How much likelier a test's outcome is among the other names' right pairs than among their wrong ones."""

    def rate(among: Votes) -> Floats:
        return (among.of_others(holds & is_compared) + 1) / (among.of_others(is_compared) + 2)

    if_right = rate(votes)
    if_wrong = rate(votes.against)
    odds = np.where(holds, if_right / if_wrong, (1 - if_right) / (1 - if_wrong))
    bits: Floats = np.log2(odds) * is_compared
    return bits


def _weigh_tests(features: Features, votes: Votes) -> Features:
    """The weights that fields get, for what is no field. In a table of towns and states, 'Salem, Ohio' needs Ohio."""
    always = np.ones(len(votes.voters), np.bool_)
    has_remarks = features["their_remarks_found"] >= 0
    has_context = features["context_words"] > 0
    have_codes = features["shares_code"] + features["codes_differ"] > 0
    tests = {
        "their_remarks_found": has_remarks,
        "context_words_found": has_context,
        "context_words_in_topic": has_context,
        "shares_code": have_codes,
        "own_first_word": always,
        "own_last_word": always,
        "conflicts": always,
        "own_unmatched": always,
        "their_unmatched": always,
    }
    return {f"{name}_bits": _bits(features[name] > 0, is_compared, votes) for name, is_compared in tests.items()}


def compare_with_habits(pairs: Pairs, votes: Votes) -> Features:
    polls = {"likely": votes, "leading": among_candidates(votes)}
    return {
        **_dropped_words("own", pairs.row_names, pairs.names, polls),
        **_dropped_words("their", pairs.names, pairs.row_names, polls),
        **_weigh_tests(pairs.features, votes),
        "same_rewriting": _same_rewriting(pairs, polls["leading"]),
    }


def usual_label_words(pairs: Pairs, votes: Votes) -> list[str]:
    """The words that many likely labels add to their cells."""
    vocabulary = Vocabulary[str]()
    both = list(zip(pairs.row_names, pairs.labels, strict=True))
    support = votes.for_terms(vocabulary.bags(both, added_words).entries())
    least = max(_LEAST_VOTES, _LEAST_USUAL_SHARE * votes.strength.sum())
    ranked = sorted(zip((-support).round(6).tolist(), vocabulary.terms, strict=True))
    return [word for lack, word in ranked if -lack > least][:_MOST_USUAL_WORDS]


def naming_columns(pairs: Pairs, votes: Votes) -> list[int]:
    """The positions of the other columns that also hold a name of most rows' records."""
    named = [
        (pair, position)
        for pair, (row, record) in enumerate(zip(pairs.rows, pairs.records, strict=True))
        for position, key in enumerate(row.cell_keys)
        if key in record.entity.names
    ]
    support = votes.for_terms(Entries(ints(pair for pair, _ in named), ints(position for _, position in named)))
    least = max(_LEAST_VOTES, _LEAST_NAMING_SHARE * votes.strength.sum())
    return np.flatnonzero(support.round(6) > least).tolist()
