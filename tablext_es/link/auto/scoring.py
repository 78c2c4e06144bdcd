"""From features to probabilities: a softmax over a row's candidates and 'none of them'."""

import math
import os
from collections.abc import Sequence
from functools import cache
from operator import mul
from typing import NamedTuple

import orjson

from tablext_es.link.auto.candidates import OWN_FEATURES, Row
from tablext_es.link.auto.coherence import TableFit, TableView
from tablext_es.link.auto.rivalry import Rivalry, rivalries

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")
NONE_FEATURES = ("none", "none_if_one_word", "none_if_number", "none_if_others_found")
FEATURES = (*OWN_FEATURES, *Rivalry._fields, *TableFit._fields, *NONE_FEATURES)
# A name meets an unrelated namesake less often in a small knowledge base than in the one that the weights
# were fitted on. The odds of a close name rise with the fourth root of the ratio, up to a limit.
# Its facts are better kept too, so one that a namesake gets right counts as much against a candidate.
_FITTED_SIZE = 2_000_000
_MOST_SMALLNESS = 2.5


class Weights(NamedTuple):
    """Each lists one weight for each of FEATURES."""

    alone: Sequence[float]  # for a row by itself
    together: Sequence[float]  # once the other rows have been heard


@cache
def fitted_weights() -> Weights:
    with open(WEIGHTS_FILE, "rb") as file:
        stored = orjson.loads(file.read())
    return Weights(*([stored[stage].get(name, 0.0) for name in FEATURES] for stage in Weights._fields))


def smallness(size: int) -> float:
    return min(_MOST_SMALLNESS, max(0.0, math.log(_FITTED_SIZE / max(1, size)) / 4))


def score(rows: Sequence[Row], weights: Sequence[float], bonus: float, view: TableView | None = None) -> None:
    """Sets each candidate's probability, and sorts them by it."""
    rival_weights, none_weights = weights[len(OWN_FEATURES) :], weights[-len(NONE_FEATURES) :]
    table_weights = rival_weights[len(Rivalry._fields) :]
    for row in rows:
        row.none_features = (
            1.0,
            len(row.name.words) == 1,
            row.name.key.isdigit(),
            view.found_share(row) if view else 0.0,
        )
        odds = []
        none = sum(map(mul, none_weights, row.none_features))
        if not all(candidate.rivalry for candidate in row.candidates):  # there are new ones
            for candidate, rivalry in zip(row.candidates, rivalries(row.candidates), strict=True):
                candidate.rivalry = rivalry
        for candidate in row.candidates:
            total = sum(map(mul, weights, candidate.features)) + sum(map(mul, rival_weights, candidate.rivalry))
            total += bonus * (candidate.closeness - candidate.rivalry[0])
            if view:
                candidate.table_features = view.fit(row, candidate)
                total += sum(map(mul, table_weights, candidate.table_features))
            odds.append(math.exp(total - none))
        all_odds = 1 + math.fsum(odds)
        for candidate, own in zip(row.candidates, odds, strict=True):
            candidate.probability = own / all_odds
        row.candidates.sort(key=lambda c: (-round(c.probability, 9), c.traits.entity.id, c.traits.entity.kb))
