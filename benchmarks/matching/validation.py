"""Figures for tables that the model has not seen."""

from functools import partial

from benchmarks.data import LINK_SETS, LIST_SETS
from benchmarks.matching.examples import link_tasks
from benchmarks.matching.fitting import as_model, fit, held_out_models

MEASURES = ("f1", "sure_precision", "sure_recall", "calibration_error")


def cross_validate(store, tasks, examples):
    """Each benchmark table with its links, by a model fitted without it and without what was cut from it."""
    scored = [task for task in tasks if task.kind in (*LIST_SETS, *LINK_SETS)]
    return link_tasks(store, scored, held_out_models(examples))


def _figures(scores):
    return {measure: scores[measure] for measure in MEASURES}


def score_sets(data, linked):
    lines = []
    for kind in (*LIST_SETS, *LINK_SETS):
        results = [result for task, result in linked if task.kind == kind]
        scorer = "lists" if kind in LIST_SETS else "link"
        lines.append({"Set": kind, **_figures(data.score(scorer, f"{scorer}/{kind}.gold.csv", results))})
    return lines


def score_record_sets(data, linked):
    gold = data.scorer.read_gold(data / "lists/records.gold.csv")
    lines = []
    for task, result in linked:
        if task.kind == "records":
            own = [line for line in gold if line["table"] == task.origin]
            lines.append({"Set": task.origin, **_figures(data.scorer.judge_links(own, {task.origin: result}))})
    return lines


def _is_from(origin, task):
    return task.origin == origin


def _of_its_table(models, task):
    return models[task.origin]


def leave_out_each_record_set(store, tasks, examples):
    records = [task for task in tasks if task.kind == "records"]
    models = {task.origin: as_model(fit(examples, partial(_is_from, task.origin))) for task in records}
    return link_tasks(store, records, partial(_of_its_table, models))


def report(bench, store, tasks, examples):
    bench.report("Matching, cross-validated", score_sets(bench.data, cross_validate(store, tasks, examples)))
    left_out = leave_out_each_record_set(store, tasks, examples)
    bench.report("Each record set, left out of the fitting", score_record_sets(bench.data, left_out))
