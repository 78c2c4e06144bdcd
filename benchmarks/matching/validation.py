"""Figures for tables that the model has not seen."""

from functools import partial

from benchmarks.data import LINK_SETS, LIST_SETS
from benchmarks.matching.boosting import fit_stage
from benchmarks.matching.examples import link_tasks
from benchmarks.matching.tasks import FOLDS
from tablext_es.match.trees import Model, Trees

MEASURES = ("f1", "sure_precision", "sure_recall", "calibration_error")


def fit(examples, is_left_out=lambda task: False):
    """The document of a model."""
    kept = ([own for own in stage if not is_left_out(own.task)] for stage in examples)
    return {stage: fit_stage(stage, own) for stage, own in zip(Model._fields, kept, strict=True)}


def as_model(document):
    return Model(*(Trees.from_document(document[stage]) for stage in Model._fields))


def _of_its_fold(models, task):
    return models[task.fold]


def cross_validate(store, tasks, examples):
    """Each benchmark table with its links, by a model fitted without it and without what was cut from it."""
    models = [as_model(fit(examples, lambda task, fold=fold: task.fold == fold)) for fold in range(FOLDS)]
    scored = [task for task in tasks if task.kind in (*LIST_SETS, *LINK_SETS)]
    return link_tasks(store, scored, partial(_of_its_fold, models))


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
