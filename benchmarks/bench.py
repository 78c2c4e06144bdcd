"""What the parts share: the data, a folder to work in, the stores, and the report."""

import csv
import json
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from benchmarks.measure import TABLEXT, run
from tablext_es import Tablext

DEFAULT_WORK = Path(__file__).with_name("results")
CONTENTS = {"t2d": "t2d", "wiki": "wikitables", "kb": "kb"}


def shown(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return (
            f"{value:,.0f}"
            if value >= 1000
            else f"{value:.1f}"
            if value >= 10
            else f"{value:.3f}"
            if value < 1
            else f"{value:#.3g}"
        )
    return f"{value:,}" if isinstance(value, int) else str(value)


class Bench(ExitStack):
    def __init__(self, data, work, engines, url):
        super().__init__()
        self.data, self.work, self.engines, self._url = data, work.resolve(), engines, url
        self.work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def cluster(self):
        from tests.support.cluster import cluster

        return self._url or self.enter_context(cluster(heap="3g"))

    def location(self, engine):
        return self.cluster if engine == "cluster" else str(self.work / "store")

    def options(self, engine, name):
        return ["--store", self.location(engine), "--prefix", f"bench-{name}"]

    def open(self, engine, name, **options):
        return Tablext(self.location(engine), prefix=f"bench-{name}", **options)

    def filled(self, engine, name):
        """One of the three standard collections, made if it is not there yet."""
        tablext = self.enter_context(self.open(engine, name))
        (tablext.load_kb if name == "kb" else tablext.index)(self.data / CONTENTS[name])
        return tablext

    def results(self, engine, name, *arguments):
        """Runs a command as a user would, and gives its time, memory and JSON Lines."""
        self.filled(engine, name)
        with (path := self.work / "output.jsonl").open("wb") as output:
            measured = run(*TABLEXT, *arguments, "--format", "jsonl", *self.options(engine, name), stdout=output)
        return measured, list(map(json.loads, path.read_bytes().splitlines()))

    def key_columns(self, folder):
        """The header and the names of each table's first column."""
        for path in sorted((self.data / folder).glob("*.csv")):
            with path.open(encoding="utf-8", newline="") as file:
                header, *names = (row[0] for row in csv.reader(file) if row)
            yield path.name, header, names

    def report(self, title, rows):
        """Prints a table, and keeps it for the plot."""
        headers = list(dict.fromkeys(name for row in rows for name in row))
        lines = [headers, ["---"] * len(headers), *([shown(row.get(name, "")) for name in headers] for row in rows)]
        print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)
        (self.work / f"{title}.json").write_text(json.dumps(rows))
