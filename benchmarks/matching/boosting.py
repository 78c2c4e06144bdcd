"""Fits one stage of the model: boosted trees under a softmax over a row's candidates and 'none of them'."""

from collections import Counter

import lightgbm
import numpy as np

from tablext_es.match.trees import ALONE, SHARE_OF_ALONE, softmax

DEPTH = 5
TREES = {"alone": 150, "together": 320}
SETTINGS = {
    "learning_rate": 0.1,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "min_sum_hessian_in_leaf": 5,
    "min_data_in_leaf": 50,
    "lambda_l2": 20,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "max_delta_step": 3,
    "monotone_constraints_method": "advanced",
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}
# How much each kind of task counts in all. Within a kind, a table counts by its rows, up to a limit.
SHARES = {
    "records": 2, "names": 3, "t2d": 1.3, "limaye": 0.5, "wikipedia": 2, "tough": 1.5,
    "cut lists": 0.3, "cut tables": 0.4, "made up": 1.6, "other names": 1,
}  # fmt: skip
FULL_WEIGHT_ROWS = 150

# Whatever these tables happen to show, more agreement never counts against a record, nor more conflict for it.
FOR = {
    "similarity", "unspaced_similarity", "head_similarity", "sorted_similarity", "subset_similarity",
    "beginning_similarity", "label_similarity", "same_label", "same_key", "same_term", "shares_code", "is_acronym",
    "shared_numbers", "own_share_matched", "their_share_matched", "own_share_in_fields", "their_share_in_fields",
    "coverage", "context_words_found", "context_codes_found", "context_words_in_topic", "name_cosine", "record_cosine",
    "word_cosine", "row_share_found", "record_share_found", "field_support", "field_rarity", "header_fits",
    "margin_over_other_rows", "name_margin_over_other_rows", "closer_than_neighbour", "same_rewriting",
}  # fmt: skip
FOR_ENDINGS = ("_bits", "_fit", "_soft", "_margin", "_agree", "_same", "_best_share", "_drop_rate")
AGAINST = {
    "edits", "conflicts", "field_objection", "claimed_by_other", "other_namesakes", "other_shares_code",
    "holders_of_respelled", "others_with_all_words", "own_unmatched", "their_unmatched",
}  # fmt: skip
AGAINST_ENDINGS = (
    "_unexplained", "_rarest_unmatched", "_unmatched_rarity", "_misfit", "_lacking_remark", "_unusual_words",
    "_keep_rate", "_conflict", "_differ",
)  # fmt: skip


def _direction(name):
    if name in FOR or name.endswith(FOR_ENDINGS):
        return 1
    return -1 if name in AGAINST or name.endswith(AGAINST_ENDINGS) else 0


def _weights(examples):
    """For each task, the weight of one of its choices; 1 on average."""
    counts = [own.choices.max() + 1 for own in examples]
    sizes = [min(len(own.task.gold), FULL_WEIGHT_ROWS) for own in examples]
    totals = Counter()
    for own, size in zip(examples, sizes, strict=True):
        totals[own.task.kind] += size
    of_tasks = np.array(
        [SHARES[own.task.kind] * size / totals[own.task.kind] for own, size in zip(examples, sizes, strict=True)]
    )
    return of_tasks / of_tasks.sum() * sum(counts) / counts


def _full_tree(node, place, splits, thresholds, leaves):
    """A leaf above the last level is copied to all leaves below it."""
    if place >= len(splits):
        leaves[place - len(splits)] = round(node["leaf_value"], 4)
        return
    if "split_feature" in node:
        splits[place] = node["split_feature"]
        thresholds[place] = float(f"{node['threshold']:.7f}")
    _full_tree(node.get("left_child", node), 2 * place + 1, splits, thresholds, leaves)
    _full_tree(node.get("right_child", node), 2 * place + 2, splits, thresholds, leaves)


def as_document(booster, names):
    """In the form that `tablext_es.match.trees` reads."""
    document = {"features": names, "splits": [], "thresholds": [], "leaves": []}
    for tree in booster.dump_model()["tree_info"]:
        splits, thresholds, leaves = [0] * (2**DEPTH - 1), [0] * (2**DEPTH - 1), [0] * 2**DEPTH
        _full_tree(tree["tree_structure"], 0, splits, thresholds, leaves)
        document["splits"].append(splits)
        document["thresholds"].append(thresholds)
        document["leaves"].append(leaves)
    return document


def fit_stage(stage, examples):
    names = examples[0].names
    table = np.concatenate([own.table for own in examples])
    start = SHARE_OF_ALONE * table[:, names.index(ALONE)] if stage == "together" else 0
    firsts = np.cumsum([0, *(own.choices.max() + 1 for own in examples[:-1])])
    choices = np.concatenate([own.choices + first for own, first in zip(examples, firsts, strict=True)])
    is_right = np.concatenate([own.is_right for own in examples])
    weights = np.repeat(_weights(examples), [len(own.choices) for own in examples])

    def objective(log_odds, _):
        probabilities = softmax(start + log_odds, choices)
        return weights * (probabilities - is_right), weights * probabilities * (1 - probabilities)

    settings = SETTINGS | {"objective": objective, "monotone_constraints": list(map(_direction, names))}
    return as_document(lightgbm.train(settings, lightgbm.Dataset(table, is_right), TREES[stage]), names)
