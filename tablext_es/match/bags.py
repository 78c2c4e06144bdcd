"""Sets of words or trigrams as sparse rows, so that the overlap of many pairs is one array operation."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from tablext_es.match.arrays import Flags, Floats, Ints, distinct, group_sum, ints, ranges, share

_TERM_BITS = 32
_GRAM_MULTIPLIER = 257  # above the codes of Latin letters, so that their trigrams never collide
_GRAM_CODES = 2**25


class Entries(NamedTuple):
    """One line for each term of each pair."""

    pair: Ints
    term: Ints


class Bags:
    """A set of terms for each pair. Pairs with the same row, or the same record, share theirs."""

    def __init__(self, owners: Ints, terms: Ints, owner_of_pair: Ints) -> None:
        keys = np.sort(owners << _TERM_BITS | terms)
        is_first = np.ones(len(keys), np.bool_)
        is_first[1:] = keys[1:] != keys[:-1]
        self._keys = keys[is_first]
        self._owner_of_pair = owner_of_pair
        self._owners = self._keys >> _TERM_BITS
        self._sizes = np.bincount(self._owners, minlength=int(owner_of_pair.max(initial=-1)) + 1)
        self.sizes: Ints = self._sizes[owner_of_pair]
        self.terms: Ints = self._keys & (2**_TERM_BITS - 1)  # of each distinct set once

    @property
    def distinct_sets(self) -> int:
        return len(self._sizes)

    def entries(self) -> Entries:
        starts = np.cumsum(self._sizes) - self._sizes
        pairs, positions = ranges(starts[self._owner_of_pair], self.sizes)
        return Entries(pairs, self.terms[positions])

    def hold(self, entries: Entries) -> Flags:
        """For each entry, whether its pair's set has its term."""
        if not len(self._keys):
            return np.zeros(len(entries.pair), np.bool_)
        wanted = self._owner_of_pair[entries.pair] << _TERM_BITS | entries.term
        found: Flags = self._keys.take(np.searchsorted(self._keys, wanted), mode="clip") == wanted
        return found

    def total(self, weights: Floats) -> Floats:
        """For each pair, the sum of its terms' weights."""
        return group_sum(weights[self.terms], self._owners, len(self._sizes))[self._owner_of_pair]

    def shared(self, other: Bags) -> Entries:
        entries = self.entries()
        is_shared = other.hold(entries)
        return Entries(entries.pair[is_shared], entries.term[is_shared])

    def count_shared(self, other: Bags) -> Ints:
        return np.bincount(self.shared(other).pair, minlength=len(self._owner_of_pair))


class Vocabulary[T: Hashable]:
    """Numbers the terms of bags that are to be compared."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def terms(self) -> list[T]:
        return list(self._numbers)

    def bags[H: Hashable](self, items: Sequence[H], terms_of: Callable[[H], Collection[T]]) -> Bags:
        """`items` has one item for each pair."""
        owners, owner_of_pair = distinct(items)
        sets = list(map(terms_of, owners))
        terms = ints(map(self._numbers.__getitem__, chain.from_iterable(sets)))
        return Bags(np.repeat(np.arange(len(sets)), ints(map(len, sets))), terms, owner_of_pair)


def _trigrams(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Each trigram's text and code."""
    padded = [f" {text} " for text in texts]
    letters = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32).astype(np.int64)
    owners = np.repeat(np.arange(len(texts)), ints(map(len, padded)))
    codes = (letters[:-2] * _GRAM_MULTIPLIER + letters[1:-1]) * _GRAM_MULTIPLIER + letters[2:]
    is_within = (owners[:-2] == owners[2:]) & (letters[1:-1] != ord(" "))
    return owners[:-2][is_within], codes[is_within] % _GRAM_CODES


def trigram_bags(first: Sequence[str], second: Sequence[str]) -> tuple[Bags, Bags]:
    """Of the two texts of each pair."""
    own, own_of_pair = distinct(first)
    theirs, their_of_pair = distinct(second)
    owners, codes = _trigrams([*own, *theirs])
    terms = np.unique(codes, return_inverse=True)[1]
    is_own = owners < len(own)
    own_bags = Bags(owners[is_own], terms[is_own], own_of_pair)
    return own_bags, Bags(owners[~is_own] - len(own), terms[~is_own], their_of_pair)


def inverse_frequencies(*sides: Bags) -> Floats:
    """For each term, how rare it is among the sets of these bags."""
    holders = np.bincount(np.concatenate([bags.terms for bags in sides]))
    rarity: Floats = np.log((sum(bags.distinct_sets for bags in sides) + 1) / np.maximum(holders, 1))
    return rarity


def cosine(first: Bags, second: Bags, weights: Floats) -> Floats:
    squares = weights**2
    shared = first.shared(second)
    products = group_sum(squares[shared.term], shared.pair, len(first.sizes))
    return share(products, np.sqrt(first.total(squares) * second.total(squares)))
