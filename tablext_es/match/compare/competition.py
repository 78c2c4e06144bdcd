"""How a pair stands against the row's other candidates, and against the other rows that want its record."""

from collections.abc import Iterable

import numpy as np

from tablext_es.match.arrays import (
    Features,
    Floats,
    Ints,
    Numbers,
    best_of_others,
    distinct,
    group_max,
    rank_in_group,
    sum_of_others,
)
from tablext_es.match.compare.names import similarities
from tablext_es.match.pairs import Pairs

_NEIGHBOURS = 3
_MANY_CLAIMS = 5
_NEAR = 0.05  # of a name's words, by their rarity
_COMPARED = (
    "similarity", "sorted_similarity", "head_similarity", "own_share_matched", "own_share_soft", "own_share_in_fields",
    "their_share_in_fields", "shared_rarity", "context_words_found", "their_remarks_found",
    "own_remarks_found", "headed_agree", "fact_count", "coverage",
)  # fmt: skip


def margins(features: Features, names: Iterable[str], rows: Ints) -> Features:
    """By how much each pair beats the best other candidate of its row whose name is not in conflict."""
    is_rival = features["conflicts"] == 0
    return {f"{name}_margin": features[name] - best_of_others(features[name] * is_rival, rows) for name in names}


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
    coverage = features["own_share_in_fields"] + features["their_share_in_fields"]
    holds_all_words = (features["own_unmatched"] == 0) & is_clear
    namesakes_popularity = np.where(is_namesake, features["popularity"], 0)
    crowding = _crowding(pairs)
    best_share = best_of_others(features["own_share_matched"], rows)
    is_near_best = features["own_share_matched"] >= np.maximum(best_share, features["own_share_matched"]) - _NEAR
    return {
        **margins(features | {"coverage": coverage}, _COMPARED, rows),
        "coverage": coverage,
        "other_namesakes": sum_of_others(is_namesake, rows),
        "others_with_all_words": sum_of_others(holds_all_words.astype(np.float64), rows),
        "others_near_best": sum_of_others(is_near_best.astype(np.float64), rows),
        "other_shares_code": best_of_others(features["shares_code"], rows),
        "popularity_margin": features["popularity"] - best_of_others(namesakes_popularity, rows),
        "crowding": crowding,
        "closer_than_neighbour": features["similarity"] - crowding,
    }


def _likeness_to_rival(pairs: Pairs, records: Ints, voters: Ints, probabilities: Floats) -> Floats:
    """How like the row's name is to the likeliest other name that wants its record: two spellings do not compete."""
    rivals = np.full(len(pairs), -1)
    is_open = np.ones(len(pairs), np.bool_)
    # The leader is everyone's rival. The leader's own is the best of another name.
    for _ in range(2):
        leaders = np.full(int(records.max()) + 1, -1)
        is_leader = is_open & (rank_in_group(np.where(is_open, probabilities.round(6), -1), records) == 0)
        leaders[records[is_leader]] = np.flatnonzero(is_leader)
        leader = leaders[records]
        is_open = (leader >= 0) & (voters[leader] != voters)
        rivals = np.where((rivals < 0) & is_open, leader, rivals)
    names = pairs.row_names
    likeness = similarities(names, [names[rival] for rival in rivals.tolist()])
    return np.where(rivals >= 0, likeness, -1)


def compare_claims(pairs: Pairs, voters: Ints, probabilities: Floats, likeness: Floats) -> Features:
    """A claim is one name's on one record, so that two rows with one name do not compete."""
    _, records = distinct(pairs.records)
    voter_count = int(voters.max()) + 1
    claims, claim_of_pair = np.unique(records * voter_count + voters, return_inverse=True)
    record_of_claim = claims // voter_count
    strength = group_max(probabilities, claim_of_pair, len(claims))
    rival_strength = best_of_others(strength, record_of_claim)

    def margin(values: Numbers) -> Floats:
        best = group_max(values, claim_of_pair, len(claims))
        return values - best_of_others(best, record_of_claim)[claim_of_pair]

    # In some tables many spellings mean one record, and in others each record has one row at most.
    shared = strength * rival_strength
    shared_by_others = (shared.sum() - shared) / (strength.sum() - strength + 1)
    return {
        "claimed_by_other": rival_strength[claim_of_pair],
        "other_claims": np.minimum(sum_of_others(strength, record_of_claim), _MANY_CLAIMS)[claim_of_pair],
        "likeness_to_rival": _likeness_to_rival(pairs, records, voters, probabilities),
        "margin_over_other_rows": margin(likeness),
        "name_margin_over_other_rows": margin(pairs.features["similarity"]),
        "records_are_shared": shared_by_others[claim_of_pair],
    }
