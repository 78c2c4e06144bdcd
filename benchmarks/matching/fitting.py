"""Fits the model in rounds, as what it is shown depends on the model before it: who is searched for, and who votes."""

from functools import partial

from benchmarks.matching.boosting import fit_stage
from benchmarks.matching.examples import gather_examples
from benchmarks.matching.tasks import FOLDS
from tablext_es.match.trees import ALONE, SHARE_OF_ALONE, Model, Trees


def fit(examples, is_left_out=lambda task: False):
    """The document of a model."""
    kept = ([own for own in stage if not is_left_out(own.task)] for stage in examples)
    return {stage: fit_stage(stage, own) for stage, own in zip(Model._fields, kept, strict=True)}


def as_model(document):
    return Model(*(Trees.from_document(document[stage]) for stage in Model._fields))


def _guess(features, pairs):
    """Stands in until there is a model."""
    return 0.08 * features["similarity"] + 4 * features["same_term"] + 0.3 * features["popularity"] - 8


def _no_correction(features, pairs):
    return (1 - SHARE_OF_ALONE) * features[ALONE]


def _first_guess(task):
    return Model(_guess, _no_correction)


def _of_its_fold(models, task):
    return models[task.fold]


def _first_stage_alone(model_of, task):
    return Model(model_of(task).alone, _no_correction)


def held_out_models(examples):
    """A function that gives each task a model which was fitted without it, and without what was cut from it."""
    models = [as_model(fit(examples, lambda task, fold=fold: task.fold == fold)) for fold in range(FOLDS)]
    return partial(_of_its_fold, models)


def learn_examples(store, tasks):
    """Each task's come from a model that has not seen it. Else the second stage would trust the first too much."""
    examples = gather_examples(store, tasks, _first_guess)
    # The second stage has so far only learned to correct the guess.
    examples = gather_examples(store, tasks, partial(_first_stage_alone, held_out_models(examples)))
    return gather_examples(store, tasks, held_out_models(examples))
