"""How a pair stands against the row's other candidates, and against the other rows that want its record."""

from collections.abc import Iterable

import numpy as np

from tablext_es.match.arrays import (
    Features,
    Floats,
    Ints,
    best_of_others,
    distinct,
    group_max,
    group_sum,
    rank_in_group,
    sum_of_others,
)
from tablext_es.match.compare.names import similarities
from tablext_es.match.pairs import Pairs

_NEIGHBOURS = 3
_NEAR = 0.05  # of a name's words, by their rarity
_COMPARED = (
    "similarity", "sorted_similarity", "head_similarity", "own_share_matched", "own_share_soft", "own_share_in_fields",
    "their_share_in_fields", "shared_rarity", "code_overlap", "context_words_found", "their_remarks_found",
    "own_remarks_found", "headed_agree", "fact_count",
)  # fmt: skip


def margins(features: Features, names: Iterable[str], rows: Ints) -> Features:
    """By how much each pair beats the best other candidate of its row."""
    return {f"{name}_margin": features[name] - best_of_others(features[name], rows) for name in names}


def _crowding(pairs: Pairs) -> Floats:
    """How like its name is to another record's. Among close neighbours a near match proves little."""
    rows = pairs.row_numbers
    ranks = rank_in_group(pairs.features["similarity"], rows)
    nearest = np.zeros(len(pairs))
    for rank in range(_NEIGHBOURS):
        neighbour_of_row = np.full(int(rows.max()) + 1, -1)
        neighbour_of_row[rows[ranks == rank]] = np.flatnonzero(ranks == rank)
        neighbours = neighbour_of_row[rows]
        likeness = similarities(pairs.names, [pairs.names[neighbour] for neighbour in neighbours.tolist()])
        nearest = np.maximum(nearest, likeness * ((neighbours >= 0) & (ranks != rank)))
    return nearest


def compare_candidates(pairs: Pairs) -> Features:
    features, rows = pairs.features, pairs.row_numbers
    is_clear = features["conflicts"] == 0
    is_namesake = features["same_term"] * is_clear
    coverage = features["own_share_matched"] + features["their_share_matched"]
    holds_all_words = (features["own_unmatched"] == 0) & is_clear
    namesakes_popularity = np.where(is_namesake, features["popularity"], 0)
    crowding = _crowding(pairs)
    best_share = best_of_others(features["own_share_matched"], rows)
    is_near_best = features["own_share_matched"] >= np.maximum(best_share, features["own_share_matched"]) - _NEAR
    return {
        **margins(features, _COMPARED, rows),
        **margins({"coverage": coverage * is_clear}, ["coverage"], rows),
        "coverage": coverage,
        "other_namesakes": sum_of_others(is_namesake, rows),
        "other_has_label": best_of_others(features["same_label"] * is_clear, rows),
        "others_with_all_words": sum_of_others(holds_all_words.astype(np.float64), rows),
        "others_near_best": sum_of_others(is_near_best.astype(np.float64), rows),
        "other_shares_code": best_of_others(features["shares_code"], rows),
        "popularity_margin": features["popularity"] - best_of_others(namesakes_popularity, rows),
        "crowding": crowding,
        "closer_than_neighbour": features["similarity"] - crowding,
    }


def compare_claims(pairs: Pairs, voters: Ints, probabilities: Floats, likeness: Floats) -> Features:
    """`voters` numbers the rows' names: two rows with one name do not compete."""
    _, records = distinct(pairs.records)
    claims, claim_of_pair = np.unique(records * (int(voters.max()) + 1) + voters, return_inverse=True)
    record_of_claim = claims // (int(voters.max()) + 1)
    strength = group_max(probabilities, claim_of_pair, len(claims))
    best_likeness = group_max(likeness, claim_of_pair, len(claims))
    rival = best_of_others(strength, record_of_claim)
    # In some tables many spellings mean one record, and in others each record has one row at most.
    shared_claims = group_sum(strength * rival, record_of_claim, int(records.max()) + 1)
    shared_elsewhere = shared_claims.sum() - shared_claims[records]
    return {
        "claimed_by_other": rival[claim_of_pair],
        "margin_over_other_rows": likeness - best_of_others(best_likeness, record_of_claim)[claim_of_pair],
        "records_are_shared": shared_elsewhere / (strength.sum() + 1),
    }
