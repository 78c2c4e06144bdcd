"""Runs tablext and its peers side by side, and prints the tables of docs/benchmarks.md."""

import argparse
import os
from importlib import import_module
from pathlib import Path

from benchmarks.bench import DEFAULT_WORK, Bench
from benchmarks.data import Data

PARTS = (
    "loading",
    "extension",
    "linking",
    "matching",
    "searching",
    "lookups",
    "scaling",
    "features",
    "libraries",
    "serving",
    "failover",
    "plot",
)
ENGINES = ("embedded", "cluster")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--data", type=Data, required=True, help="the benchmark folder, with data/ and bench/")
    parser.add_argument("--engine", choices=ENGINES, help="default: both")
    parser.add_argument("--url", help="a cluster to use, in which the collections bench-* are replaced")
    parser.add_argument("--work", type=Path, default=DEFAULT_WORK, help="for stores and results")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    os.environ["XDG_DATA_HOME"] = str(arguments.work.resolve() / "data")  # keeps the user's own ledger out of it
    with Bench(
        arguments.data, arguments.work, [arguments.engine] if arguments.engine else ENGINES, arguments.url
    ) as bench:
        for part in arguments.parts or PARTS:
            import_module(f"benchmarks.{part}").main(bench)


main()
