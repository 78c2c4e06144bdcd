"""Fits the matcher's model from nothing, writes it into the package, and cross-validates the fitting.

    python -m benchmarks.matching --data FOLDER [--work FOLDER]

`python -m benchmarks --data FOLDER matching` only cross-validates.
"""

import argparse
import json
from pathlib import Path

from benchmarks.bench import DEFAULT_WORK, Bench
from benchmarks.data import Data
from benchmarks.matching.fitting import fit, learn_examples
from benchmarks.matching.tasks import tasks_of
from benchmarks.matching.validation import report
from tablext_es.match.trees import MODEL_FILE


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Data, required=True, help="the benchmark folder, with data/ and bench/")
    parser.add_argument("--work", type=Path, default=DEFAULT_WORK, help="for stores and made-up tables")
    arguments = parser.parse_args()
    with Bench(arguments.data, arguments.work, ["embedded"], None) as bench:
        store, tasks = tasks_of(bench)
        examples = learn_examples(store, tasks)
        Path(MODEL_FILE).write_text(json.dumps(fit(examples), separators=(",", ":")) + "\n")
        print(f"Wrote {MODEL_FILE}.", flush=True)
        report(bench, store, tasks, examples)


if __name__ == "__main__":
    main()
