"""The two names word by word: which words find a partner, of what kind, and how rare those are that do not."""

from collections.abc import Sequence
from operator import contains
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from tablext_es.match.arrays import (
    Features,
    Flags,
    Floats,
    Ints,
    floats,
    group_max,
    group_min,
    group_sum,
    ints,
    ranges,
    share,
)
from tablext_es.match.bags import Bags, Entries, Vocabulary
from tablext_es.match.model import ListStatistics
from tablext_es.match.pairs import Pairs
from tablext_es.values.names import Name
from tablext_es.values.text import STOP_WORDS
from tablext_es.values.words import Likeness, word_likeness

_SHORTEST_PIECE = 3  # a shorter word stands inside others by chance
_LEAST_SIMILARITY = 0.7  # unrelated words reach this much
_MOST_COUNTED = 100_000


class _Side(NamedTuple):
    """The words of one side's names, and what each finds on the other side."""

    entries: Entries
    likeness: Floats
    similarity: Floats  # to the most like word, where no rule explains the difference
    is_piece: Flags  # of the other name's words run together, or of their initials

    @property
    def is_matched(self) -> Flags:
        return (self.likeness > Likeness.NONE) | self.is_piece


def _qualifier(name: Name) -> tuple[str, ...]:
    return name.qualifier


def _likenesses(own: Entries, theirs: Entries, words: Sequence[str], size: int) -> list[tuple[Floats, Floats]]:
    """For each side's words, the best likeness and similarity to a word on the other side of the pair."""
    their_sizes = np.bincount(theirs.pair, minlength=size)
    their_starts = np.cumsum(their_sizes) - their_sizes
    first, second = ranges(their_starts[own.pair], their_sizes[own.pair])
    word_pairs, numbers = np.unique(own.term[first] * len(words) + theirs.term[second], return_inverse=True)
    own_terms, their_terms = np.divmod(word_pairs, len(words))
    own_words = [words[term] for term in own_terms.tolist()]
    their_words = [words[term] for term in their_terms.tolist()]
    similarity = process.cpdist(own_words, their_words, scorer=JaroWinkler.similarity, score_cutoff=_LEAST_SIMILARITY)
    likeness = ints(map(word_likeness, own_words, their_words, strict=True))
    return [
        (group_max(likeness[numbers], side, len(entries.pair)), group_max(similarity[numbers], side, len(entries.pair)))
        for side, entries in ((first, own), (second, theirs))
    ]


def _are_pieces(entries: Entries, words: Sequence[str], others: Sequence[Name]) -> Flags:
    """'Mobil' of 'TarnMobil', and 'IBM' of 'International Business Machines'."""
    wholes = {name: f"{name.letters} {name.initials}" for name in set(others)}
    wanted = [words[term] for term in entries.term.tolist()]
    within = [others[pair] for pair in entries.pair.tolist()]
    is_inside = floats(map(contains, map(wholes.__getitem__, within), wanted, strict=True)) > 0
    is_long = ints(map(len, wanted)) >= _SHORTEST_PIECE
    for entry in np.flatnonzero(is_inside & ~is_long).tolist():
        is_long[entry] = len(wanted[entry]) == 2 and wanted[entry] in within[entry].initials
    return is_inside & is_long


def _spelled_out(entries: Entries, words: Sequence[str], names: Sequence[Name], pieces: Entries) -> Flags:
    """The words for which an acronym on the other side stands."""
    spelled: set[tuple[int, str]] = set()
    for pair, term in zip(pieces.pair.tolist(), pieces.term.tolist(), strict=True):
        start = names[pair].initials.find(words[term])
        if start >= 0:
            spelled.update((pair, word) for word in names[pair].main_words[start : start + len(words[term])])
    if not spelled:
        return np.zeros(len(entries.pair), np.bool_)
    wanted = zip(entries.pair.tolist(), map(words.__getitem__, entries.term.tolist()), strict=True)
    return floats(map(spelled.__contains__, wanted)) > 0


def _only(entries: Entries, is_kept: Flags) -> Entries:
    return Entries(entries.pair[is_kept], entries.term[is_kept])


def _align(own: Sequence[Name], theirs: Sequence[Name], vocabulary: Vocabulary[str]) -> tuple[_Side, _Side]:
    names = (own, theirs)
    entries = [vocabulary.bags(side, lambda name: name.words).entries() for side in names]
    all_words = [vocabulary.bags(side, lambda name: name.all_words) for side in names]
    is_open = [~all_words[1].hold(entries[0]), ~all_words[0].hold(entries[1])]
    open_words = [_only(entries[side], is_open[side]) for side in (0, 1)]
    words = vocabulary.terms
    likenesses = _likenesses(open_words[0], open_words[1], words, len(own))
    pieces = [_are_pieces(open_words[side], words, names[1 - side]) for side in (0, 1)]
    sides = []
    for side in (0, 1):
        their_pieces = _only(open_words[1 - side], pieces[1 - side])
        likeness = np.full(len(is_open[side]), float(Likeness.SAME))
        similarity = np.ones(len(likeness))
        likeness[is_open[side]], similarity[is_open[side]] = likenesses[side]
        is_piece = np.zeros(len(likeness), np.bool_)
        is_piece[is_open[side]] = pieces[side] | _spelled_out(open_words[side], words, names[side], their_pieces)
        sides.append(_Side(entries[side], likeness, similarity, is_piece))
    return sides[0], sides[1]


def _coverage(
    prefix: str, side: _Side, rarity: Floats, is_in_fields: Flags, is_stop_word: Flags, size: int
) -> Features:
    pair, term = side.entries
    weights = rarity[term]
    total = group_sum(weights, pair, size)
    is_unmatched = ~side.is_matched
    return {
        f"{prefix}_share_same": share(group_sum(weights * (side.likeness == Likeness.SAME), pair, size), total),
        f"{prefix}_share_matched": share(group_sum(weights * side.is_matched, pair, size), total),
        f"{prefix}_share_soft": share(group_sum(weights * side.similarity**2, pair, size), total),
        f"{prefix}_nearest_unmatched": group_max(side.similarity * is_unmatched, pair, size),
        f"{prefix}_share_in_fields": share(group_sum(weights * (side.is_matched | is_in_fields), pair, size), total),
        f"{prefix}_unmatched": group_sum(is_unmatched, pair, size),
        f"{prefix}_unexplained": group_sum(is_unmatched & ~is_in_fields & ~is_stop_word[term], pair, size),
        f"{prefix}_unmatched_rarity": group_sum(weights * is_unmatched, pair, size),
        f"{prefix}_rarest_unmatched": group_max(weights * is_unmatched, pair, size),
        f"{prefix}_rarest_unexplained": group_max(weights * (is_unmatched & ~is_in_fields), pair, size),
    }


def _likeness_of(side: _Side, wanted: Ints) -> Floats:
    """Of one word of each pair."""
    pair, term = side.entries
    likeness = np.maximum(side.likeness, side.is_piece * Likeness.SHORTENED)
    return group_max(likeness * (term == wanted[pair]), pair, len(wanted))


def _ends(prefix: str, side: _Side, names: Sequence[Name], numbers: dict[str, int]) -> Features:
    first = ints(numbers[name.words[0]] if name.words else -1 for name in names)
    last = ints(numbers[name.words[-1]] if name.words else -1 for name in names)
    return {f"{prefix}_first_word": _likeness_of(side, first), f"{prefix}_last_word": _likeness_of(side, last)}


def _remarks(prefix: str, remarks: Bags, others: Bags, rarity: Floats) -> Features:
    """'(magazine)' in a list of magazines says nothing. '(Leeds)' does."""
    entries = remarks.entries()
    lacking = _only(entries, ~others.hold(entries))
    return {f"{prefix}_rarest_lacking_remark": group_max(rarity[lacking.term], lacking.pair, len(remarks.sizes))}


def compare_words(pairs: Pairs, statistics: ListStatistics) -> Features:
    size = len(pairs)
    vocabulary = Vocabulary[str]()
    own, theirs = _align(pairs.row_names, pairs.names, vocabulary)
    own_remarks, their_remarks = (vocabulary.bags(names, _qualifier) for names in (pairs.row_names, pairs.names))
    words = vocabulary.terms
    numbers = {word: number for number, word in enumerate(words)}
    counts = floats(statistics.word_counts(words).values())
    # From 0 for a word of every name to 1 for a word of one name or none, whatever the list's size.
    rarity = np.log((statistics.size + 1) / np.clip(counts, 1, statistics.size)) / np.log(statistics.size + 1)
    record_words = vocabulary.bags(pairs.records, lambda record: record.words)
    row_words = vocabulary.bags(pairs.rows, lambda row: row.context_words.union(row.name.words))
    in_record, in_row = record_words.hold(own.entries), row_words.hold(theirs.entries)
    pair, term = own.entries
    is_stop_word = floats(len(word) > 1 and word in STOP_WORDS for word in words) > 0
    is_shared = theirs.likeness > Likeness.NICKNAME
    shared = _only(theirs.entries, is_shared)
    is_respelled = (own.likeness > Likeness.NONE) & (own.likeness < Likeness.SAME)
    features = {
        "shared_rarity": group_sum(rarity[shared.term], shared.pair, size),
        "rarest_shared": group_max(rarity[shared.term], shared.pair, size),
        "holders_of_rarest_shared": group_min(counts[shared.term], shared.pair, size, _MOST_COUNTED),
        # A spelling that other names of the list use is a word in its own right, and no slip.
        "holders_of_respelled": group_max(counts[term] * is_respelled, pair, size),
        "unknown_words": group_sum((counts[term] == 0) & ~own.is_matched, pair, size),
        "pieces": group_sum(own.is_piece & (own.likeness == Likeness.NONE), pair, size),
    }
    for likeness in set(Likeness) - {Likeness.NONE, Likeness.SAME}:
        features[f"{likeness.name.lower()}_words"] = group_sum(own.likeness == likeness, pair, size)
    return {
        **features,
        **_coverage("own", own, rarity, in_record, is_stop_word, size),
        **_coverage("their", theirs, rarity, in_row, is_stop_word, size),
        **_remarks("own", own_remarks, record_words, rarity),
        **_remarks("their", their_remarks, row_words, rarity),
        **_ends("own", own, pairs.row_names, numbers),
        **_ends("their", theirs, pairs.names, numbers),
    }
