"""Fits the matcher's model, and cross-validates it."""


def main(bench):
    from benchmarks.matching.validation import report  # worker processes import this package, and need no LightGBM

    report(bench)
