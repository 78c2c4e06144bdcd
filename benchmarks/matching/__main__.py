"""Fits the matcher's model from nothing, and writes it into the package.

    python -m benchmarks.matching --data FOLDER [--work FOLDER]

`python -m benchmarks --data FOLDER matching` cross-validates it.
"""

import argparse
import json
from pathlib import Path

from benchmarks.bench import DEFAULT_WORK, Bench
from benchmarks.data import Data
from benchmarks.matching.fitting import fit, learn_examples
from benchmarks.matching.tasks import tasks_of
from tablext_es.match.trees import MODEL_FILE


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Data, required=True, help="the benchmark folder, with data/ and bench/")
    parser.add_argument("--work", type=Path, default=DEFAULT_WORK, help="for stores and made-up tables")
    arguments = parser.parse_args()
    with Bench(arguments.data, arguments.work, ["embedded"], None) as bench:
        document = fit(learn_examples(*tasks_of(bench)))
    Path(MODEL_FILE).write_text(json.dumps(document, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
