"""Fits the weights of `link --method auto`, and cross-validates them by table.

    python -m benchmarks.fit_link_weights --data FOLDER --store STORE [--write]

The store must hold the benchmark's knowledge base.
"""

import argparse
import json
import zlib
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.data import LINK_SETS, Data
from tablext_es import Tablext
from tablext_es.calls.arguments import load_table
from tablext_es.formats.reading import ReadOptions
from tablext_es.link.auto.linker import link_auto, weigh_alone, weigh_together
from tablext_es.link.auto.scoring import FEATURES, NONE_FEATURES, WEIGHTS_FILE, Weights, fitted_weights
from tablext_es.link.model import mention_column
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.workers import map_in_order

FOLDS = 5
REGULARISATION = 1e-4
FULL_WEIGHT_ROWS = 60  # a longer table counts as if it had this many rows


def tables(data):
    for name, (folder, options) in LINK_SETS.items():
        for file, gold in data.link_gold(name).items():
            yield name, data / folder / file, options, gold


def fold_of(path):
    return zlib.crc32(path.name.encode()) % FOLDS


def mentions(path, options):
    table = load_table(path, ReadOptions(header=options.get("header")))
    column, by_row = mention_column(table, table.key_columns([options["key"]] if "key" in options else []))
    return column, dict(zip(table.row_numbers, by_row, strict=True))


def choices(row, entity):
    """A matrix with a line for 'none' and one for each candidate, and which line is right."""
    matrix = np.zeros((len(row.candidates) + 1, len(FEATURES)), np.float32)
    matrix[0, -len(NONE_FEATURES) :] = row.none_features
    right = 0
    for line, candidate in enumerate(row.candidates, 1):
        features = (*candidate.features, *candidate.rivalry, *candidate.table_features)
        matrix[line, : len(features)] = features
        right = line if entity and candidate.traits.entity.id.casefold() == entity.casefold() else right
    return matrix, right


def collect(tablext, weights, batch):
    examples = []
    for name, path, options, gold in batch:
        column, by_row = mentions(path, options)
        alone = tablext.with_entities(partial(weigh_alone, column=column, weights=weights))
        together, _ = tablext.with_entities(partial(weigh_together, column=column, weights=weights))
        for stage, maker in enumerate((alone, together)):
            rows = {row.mention: row for row in maker.rows}
            for number, entity in gold.items():
                if (row := rows.get(by_row.get(number))) and row.candidates:
                    examples.append(
                        (stage, name, fold_of(path), min(1, FULL_WEIGHT_ROWS / len(gold)), *choices(row, entity))
                    )
    return examples


def bounds(feature):
    """Agreement never counts against a candidate, nor disagreement for it, whatever these sets happen to show."""
    if "differ" in feature or feature == "other_numbers":
        return None, 0
    return (0, None) if "agree" in feature or "_fit" in feature else (None, None)


def fit_stage(examples):
    """A conditional logit, in which each of the three sets counts the same."""
    totals = Counter()
    for _, name, _, weight, _, _ in examples:
        totals[name] += weight
    weights = np.array([weight / totals[name] / len(totals) for _, name, _, weight, _, _ in examples])
    lines = np.concatenate([example[4] for example in examples]).astype(float)
    sizes = np.array([len(example[4]) for example in examples])
    starts = np.cumsum(sizes) - sizes
    right = starts + [example[5] for example in examples]

    def loss(parameters):
        scores = np.minimum(lines @ parameters, 200)  # a line search may overshoot
        sums = np.add.reduceat(np.exp(scores), starts)
        gradient = (np.exp(scores) * np.repeat(weights / sums, sizes)) @ lines - weights @ lines[right]
        penalty = REGULARISATION * parameters @ parameters
        return weights @ (np.log(sums) - scores[right]) + penalty, gradient + 2 * REGULARISATION * parameters

    return (
        minimize(loss, np.zeros(len(FEATURES)), jac=True, method="L-BFGS-B", bounds=list(map(bounds, FEATURES)))
        .x.round(2)
        .tolist()
    )


def fit(examples, without_fold=None):
    return Weights(*(fit_stage([e for e in examples if e[0] == stage and e[2] != without_fold]) for stage in (0, 1)))


def link_held_out(tablext, weights_by_fold, batch):
    results = []
    for name, path, options, _ in batch:
        column, by_row = mentions(path, options)
        link = partial(link_auto, column=column, weights=weights_by_fold[fold_of(path)])
        verdicts = dict(zip(column.mentions, tablext.with_entities(link), strict=True))
        rows = [
            {"row": number, "entity": v.entity.id, "confidence": v.candidates[0].confidence, "status": v.status}
            for number, mention in by_row.items()
            if (v := verdicts.get(mention)) and v.entity
        ]
        results.append((name, {"table": str(path), "rows": rows}))
    return results


def for_all_tables(data, work):
    return [item for part in map_in_order(work, chunks(tables(data), 10)) for item in part]


def gather_examples(data, tablext):
    return for_all_tables(data, partial(collect, tablext, fitted_weights()))


def cross_validate(data, tablext, examples):
    """Each table is linked with weights fitted on the other folds' tables."""
    by_fold = [fit(examples, without_fold=fold) for fold in range(FOLDS)]
    results = for_all_tables(data, partial(link_held_out, tablext, by_fold))
    return {
        name: data.score("link", f"link/{name}.gold.csv", [r for n, r in results if n == name]) for name in LINK_SETS
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Data, required=True)
    parser.add_argument("--store", required=True)
    parser.add_argument("--prefix")
    parser.add_argument("--write", action="store_true", help="replace the package's weights, instead of validating")
    arguments = parser.parse_args()
    examples = gather_examples(arguments.data, Tablext(arguments.store, prefix=arguments.prefix))
    if arguments.write:
        stages = {
            stage: {f: w for f, w in zip(FEATURES, own, strict=True) if w}
            for stage, own in fit(examples)._asdict().items()
        }
        Path(WEIGHTS_FILE).write_text(json.dumps(stages, indent=2) + "\n")
        return
    for name, scores in cross_validate(
        arguments.data, Tablext(arguments.store, prefix=arguments.prefix), examples
    ).items():
        print(name, json.dumps({measure: round(value, 3) for measure, value in scores.items()}))


if __name__ == "__main__":
    main()
