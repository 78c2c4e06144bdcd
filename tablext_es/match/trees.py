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
    """Full binary trees of one depth. The children of node n are 2n + 1 and, above its threshold, 2n + 2."""

    names: list[str]
    splits: Numbers  # for each tree and node, a position in `names`
    thresholds: Numbers
    leaves: Numbers

    @classmethod
    def from_document(cls, stored: Mapping[str, Any]) -> Trees:
        splits = np.array(stored["splits"], np.int32)
        thresholds = np.array(stored["thresholds"], np.float32)
        return cls(stored["features"], splits, thresholds, np.array(stored["leaves"], np.float32))

    def _score(self, table: Numbers) -> Numbers:
        tree_count, node_count = self.splits.shape
        roots = np.arange(tree_count, dtype=np.int32) * node_count
        lines = (np.arange(len(table), dtype=np.int32) * len(self.names))[:, None]
        nodes = np.zeros((len(table), tree_count), np.int32)
        for _ in range(node_count.bit_length()):
            places = nodes + roots
            is_above = table.take(self.splits.take(places) + lines) > self.thresholds.take(places)
            nodes += nodes + 1 + is_above
        first_leaves = np.arange(tree_count) * (node_count + 1)
        scores: Numbers = self.leaves.take(nodes - node_count + first_leaves).sum(axis=1, dtype=np.float64)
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
    table = np.array([features[name] for name in names], np.float64).T
    return np.ascontiguousarray(table.round(5), np.float32)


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
