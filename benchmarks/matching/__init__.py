"""Fits the matcher's model, and cross-validates it."""


def main(bench):
    # Imported here, as the other parts use the tasks and need no LightGBM.
    from benchmarks.matching.fitting import learn_examples
    from benchmarks.matching.tasks import tasks_of
    from benchmarks.matching.validation import report

    store, tasks = tasks_of(bench)
    report(bench, store, tasks, learn_examples(store, tasks))
