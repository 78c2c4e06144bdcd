"""The shipped model: two sums of shallow trees, kept as data and run with numpy."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np
import orjson

from tablext_es.match.arrays import Features, Floats, Ints, Numbers, group_sum
from tablext_es.match.pairs import Pairs

MODEL_FILE = os.path.join(os.path.dirname(__file__), "model.json")
ALONE = "alone_log_odds"  # the first stage's answer, as a feature
# The second stage starts from this much of it. With none, a table that shows nothing loses what a row alone would
# get; with all, the second stage is too sure in cross-validation.
SHARE_OF_ALONE = 0.6
_PAIRS_AT_ONCE = 256  # their nodes fit the processor's cache


class Scorer(Protocol):
    def __call__(self, features: Features, pairs: Pairs) -> Floats:
        """For each pair, the log odds of its record against 'none of them'."""


@dataclass(frozen=True)
class Trees:
    """Full binary trees of one depth, up to 8. The children of node n are 2n + 1 and, above its threshold, 2n + 2."""

    names: list[str]
    # Many nodes make the same test. For each distinct one: a position in `names`, and a threshold.
    tested: Ints
    thresholds: Numbers
    test_of_node: Ints  # for each node and tree
    leaves: Numbers  # for each tree

    @classmethod
    def from_document(cls, stored: Mapping[str, Any]) -> Trees:
        splits = np.array(stored["splits"], np.int64).T
        thresholds = np.array(stored["thresholds"], np.float32).T
        tests = splits << 32 | thresholds.view(np.uint32)
        _, firsts, test_of_node = np.unique(tests, return_index=True, return_inverse=True)
        leaves = np.array(stored["leaves"], np.float32)
        return cls(stored["features"], splits.take(firsts), thresholds.take(firsts), test_of_node, leaves)

    def _leaves_reached(self, table: Numbers) -> Numbers:
        """For each tree and pair. Settling all nodes from the bottom up is quicker than walking down each tree."""
        is_above = (table.T[self.tested] > self.thresholds[:, None]).view(np.uint8)
        first_node = len(self.test_of_node) // 2
        reached: Numbers = is_above[self.test_of_node[first_node:]]  # of each node's own leaves, counted from its left
        leaves_of_a_child = 2
        while first_node:
            parents = self.test_of_node[first_node // 2 : first_node]
            left, right = reached[0::2], reached[1::2] + leaves_of_a_child
            reached = left + is_above[parents] * (right - left)
            first_node //= 2
            leaves_of_a_child *= 2
        reached_from_root: Numbers = reached[0]
        return reached_from_root

    def _score(self, table: Numbers) -> Floats:
        tree_count, leaf_count = self.leaves.shape
        first_leaves = np.arange(tree_count)[:, None] * leaf_count
        scores: Floats = self.leaves.take(first_leaves + self._leaves_reached(table)).sum(axis=0, dtype=np.float64)
        return scores

    def __call__(self, features: Features, pairs: Pairs) -> Floats:
        table = feature_table(features, self.names)
        starts = range(0, len(table), _PAIRS_AT_ONCE)
        return np.concatenate([self._score(table[start : start + _PAIRS_AT_ONCE]) for start in starts])


class Model(NamedTuple):
    alone: Scorer  # for a row by itself
    together: Scorer  # what the other rows add to that, or take from it


def feature_table(features: Features, names: list[str]) -> Numbers:
    """A line for each pair. Rounding keeps the order of a sum from deciding a split."""
    columns = np.array([features[name] for name in names], np.float64)
    return columns.round(5, out=columns).astype(np.float32).T


def read_model(path: str) -> Model:
    with open(path, "rb") as file:
        stored = orjson.loads(file.read())
    return Model(*(Trees.from_document(stored[stage]) for stage in Model._fields))


@cache
def shipped_model() -> Model:
    return read_model(MODEL_FILE)


def softmax(log_odds: Floats, rows: Ints) -> Floats:
    """A row's candidates share its probability with 'none of them'."""
    odds = np.exp(log_odds)
    all_odds = 1 + group_sum(odds, rows, 0)
    probabilities: Floats = odds / all_odds[rows]
    return probabilities
