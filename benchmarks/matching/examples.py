"""Runs the matcher on the tasks, to gather what its model is shown or to get its answers."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from tablext_es import Tablext
from tablext_es.link.blocks import blocks
from tablext_es.match.matcher import match_table
from tablext_es.match.trees import Model, feature_table
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.workers import map_in_order

MOST_ROWS_OF_A_TASK = 1_500


@dataclass(frozen=True)
class Examples:
    """What one stage of the model was shown for one task. A choice is a row with its candidates."""

    task: object
    names: list
    table: np.ndarray
    choices: np.ndarray  # for each pair, the number of its choice
    is_right: np.ndarray


class Recorder:
    """A stage of a model that also keeps what it is shown. A row may be shown several times, with more candidates."""

    def __init__(self, stage, answers):
        self._stage, self._answers = stage, answers
        self._parts = []
        self._names = []
        self._choices = 0

    def __call__(self, features, pairs):
        is_known = np.array([row.mention in self._answers for row in pairs.rows])
        answers = (self._answers.get(row.mention) for row in pairs.rows)
        ids = (record.entity.id.casefold() for record in pairs.records)
        is_right = np.array([answer == entity for answer, entity in zip(answers, ids, strict=True)])
        choices = pairs.row_numbers + self._choices
        self._choices = choices.max() + 1
        self._names = sorted(features)
        self._parts.append((feature_table(features, self._names)[is_known], choices[is_known], is_right[is_known]))
        return self._stage(features, pairs)

    def examples(self, task):
        if not self._parts:
            return None
        table, choices, is_right = map(np.concatenate, zip(*self._parts, strict=True))
        return Examples(task, self._names, table, np.unique(choices, return_inverse=True)[1], is_right)


@lru_cache(maxsize=2)
def _open(store, prefix):
    return Tablext(store, prefix=prefix)


def _verdicts(store, task, column, model):
    verdicts = {}
    for block in blocks(column):
        found = _open(store, task.prefix).with_entities(partial(match_table, column=block, model=model))
        verdicts.update(zip(block.mentions, found, strict=True))
    return verdicts


def _record(store, model_of, task):
    column, by_number = task.mentions()
    numbers = sorted(task.gold)[:: len(task.gold) // MOST_ROWS_OF_A_TASK + 1]
    answers = {by_number.get(number): (task.gold[number] or "").casefold() for number in numbers}
    alone, together = (Recorder(stage, answers) for stage in model_of(task))
    _verdicts(store, task, column, Model(alone, together))
    return alone.examples(task), together.examples(task)


def _link(store, model_of, task):
    """As `--format jsonl` has it."""
    column, by_number = task.mentions()
    verdicts = _verdicts(store, task, column, model_of(task))
    rows = []
    for number, mention in by_number.items():
        if (verdict := verdicts.get(mention)) and verdict.entity:
            confidence = verdict.candidates[0].confidence
            rows.append(
                {"row": number, "entity": verdict.entity.id, "confidence": confidence, "status": verdict.status}
            )
    return {"table": str(task.path), "rows": rows}


def _run(work, tasks):
    return list(map(work, tasks))


def _for_each(work, tasks):
    long = [[task] for task in tasks if len(task.gold) > 500]
    batches = [*long, *chunks([task for task in tasks if len(task.gold) <= 500], 25)]
    results = (result for part in map_in_order(partial(_run, work), batches) for result in part)
    return list(zip((task for batch in batches for task in batch), results, strict=True))


def gather_examples(store, tasks, model_of):
    """For each stage, the examples of each task."""
    recorded = [both for _, both in _for_each(partial(_record, store, model_of), tasks)]
    return [[own for own in stage if own and len(own.choices)] for stage in zip(*recorded, strict=True)]


def link_tasks(store, tasks, model_of):
    """Each task with its result."""
    return _for_each(partial(_link, store, model_of), tasks)
