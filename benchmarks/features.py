"""A small run as a whole process, and each format in and out."""

import compileall
import statistics
import sys
from pathlib import Path

import pandas

from benchmarks.measure import TABLEXT, run, timed
from benchmarks.scaling import write_names
from tablext_es.calls.arguments import load_table
from tablext_es.formats.reading import ReadOptions
from tablext_es.formats.writing import FORMATS

PACKAGE = Path(__file__).parents[1] / "tablext_es"
EXAMPLES = Path(__file__).parents[1] / "examples"
ROWS = 20_000


def start_up(bench):
    compileall.compile_dir(PACKAGE, quiet=1)  # as pip does, and has done for the imports beside it
    rows = []
    for engine in bench.engines:
        with bench.open(engine, "part") as tablext:
            tablext.drop()
            tablext.index(EXAMPLES / "corpus")
        for options in ([], ["--add", "capital"]):
            own = [*TABLEXT, "extend", EXAMPLES / "countries.csv", *options, *bench.options(engine, "part")]
            commands = (own, [sys.executable, "-c", "import numpy, rapidfuzz, typer"])
            runs = [[run(*command, watches_memory=False).seconds for command in commands] for _ in range(11)]
            ours, imports = map(statistics.median, zip(*runs, strict=True))
            rows.append(
                {
                    "Command": " ".join(["extend", *options]),
                    "Engine": engine,
                    "Seconds": ours,
                    "The imports": imports,
                    "Ratio": ours / imports,
                }
            )
    bench.report("A small run", rows)


def formats(bench):
    table = write_names(bench.work / "formats.csv", ROWS, has_columns=True)
    frame, rows = pandas.read_csv(table), {}
    writers = {
        "csv": lambda path: None,
        "tsv": lambda path: frame.to_csv(path, sep="\t", index=False),
        "csv.gz": lambda path: frame.to_csv(path, index=False),
        "json": lambda path: frame.to_json(path, orient="records"),
        "jsonl": lambda path: frame.to_json(path, orient="records", lines=True),
        "html": lambda path: frame.to_html(path, index=False),
        "xlsx": lambda path: frame.to_excel(path, index=False),
        "parquet": frame.to_parquet,
    }
    for name, write in writers.items():
        write(path := bench.work / f"formats.{name}")
        rows[name] = {"Format": name, "Read, s": timed(load_table, path, ReadOptions())[0]}
    with bench.open(bench.engines[0], "part") as tablext:
        tablext.drop()
        tablext.index(table, include_outputs=True)
        extension = tablext.extend(frame[["Name"]])
        tablext.drop()
    for name in FORMATS:
        rows[name]["Write, s"] = timed(extension.render, name)[0]
    bench.report(f"Formats at {ROWS:,} rows", list(rows.values()))


def main(bench):
    start_up(bench)
    formats(bench)
