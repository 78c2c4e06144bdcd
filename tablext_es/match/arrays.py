"""Sums and maxima within groups, such as the pairs of one row."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[Any]
Features = dict[str, Numbers]  # by name, a value for each pair


def floats(values: Iterable[float]) -> Floats:
    return np.fromiter(values, np.float64)


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def distinct[H: Hashable](items: Sequence[H]) -> tuple[list[H], Ints]:
    """The items without repeats, and where each one is among those."""
    numbers: dict[H, int] = defaultdict(count().__next__)
    places = ints(map(numbers.__getitem__, items))
    return list(numbers), places


def group_sum(values: Numbers, groups: Ints, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def group_max(values: Numbers, groups: Ints, size: int, empty: float = 0.0) -> Floats:
    """Never below `empty`."""
    maxima = np.full(size, empty, np.float64)
    np.maximum.at(maxima, groups, values.astype(np.float64, copy=False))
    return maxima


def group_min(values: Numbers, groups: Ints, size: int, empty: float) -> Floats:
    """Never above `empty`."""
    return -group_max(-values.astype(np.float64), groups, size, -empty)


def sum_of_others(values: Numbers, groups: Ints) -> Floats:
    """For each item, the sum over the other items of its group."""
    others: Floats = group_sum(values, groups, 0)[groups] - values
    return others


def best_of_others(values: Numbers, groups: Ints, empty: float = 0.0) -> Floats:
    """For each item, the highest value among the other items of its group."""
    size = int(groups.max(initial=-1)) + 1
    best = group_max(values, groups, size, empty)[groups]
    is_best = values >= best
    runner_up = group_max(np.where(is_best, empty, values), groups, size, empty)[groups]
    is_tied = group_sum(is_best, groups, size)[groups] > 1
    return np.where(is_best & ~is_tied, runner_up, best)


def rank_in_group(values: Numbers, groups: Ints) -> Ints:
    """0 for the highest of its group. Of equal values, the earlier comes first."""
    order = np.lexsort((-values, groups))
    in_order = groups[order]
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    return ranks


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """All the positions of many ranges, each with the number of its range."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    offsets = starts - (np.cumsum(sizes) - sizes)
    return owners, np.arange(len(owners)) + offsets[owners]


def share(part: Numbers, whole: Numbers, empty: float = 0.0) -> Floats:
    shares: Floats = np.divide(part, whole, out=np.full(len(part), empty, np.float64), where=whole > 0)
    return shares
