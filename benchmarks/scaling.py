"""How time, memory, size and the number of requests grow with the corpus and with the query."""

import subprocess
import tarfile
from itertools import islice

from benchmarks.measure import TABLEXT, run
from tablext_es.engine.schema import COLUMNS, ROWS, TABLES

SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvzj" for vowel in "aeiou"]


def made_up_name(number):
    """Distinct for each number below 80 to the fourth."""
    digits = (number * 7_368_787 % 80**4 // 80**place % 80 for place in range(4))
    return "{}{} {}{}n".format(*(SYLLABLES[digit] for digit in digits)).title()


def write_names(path, count, step=1, has_columns=False):
    rows = (
        made_up_name(n) + f",{n % 977},{SYLLABLES[n % 80]}ville" * has_columns for n in range(0, count * step, step)
    )
    path.write_text("\n".join(["Name" + ",Size,Town" * has_columns, *rows]))
    return path


def measure(bench, engine, name, *command):
    """A second run counts the requests, because tracing takes time."""
    command = [*TABLEXT, *map(str, command), *bench.options(engine, name)]
    measured = run(*command)
    row = {"Engine": engine, "Seconds": measured.seconds, "Peak MB": measured.megabytes}
    if engine == "cluster" and "index" not in command:
        traced = subprocess.run([*command, "--trace"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr
        row["Requests"] = sum(line.startswith((b"GET /", b"POST /")) for line in traced.splitlines())
    return row


def first_tables(bench, count):
    path = bench.work / f"first-{count}.tar"
    with tarfile.open(min((bench.data / "wikitables").iterdir()), "r|xz") as source, tarfile.open(path, "w") as target:
        for member in islice((member for member in source if member.isfile()), count):
            target.addfile(member, source.extractfile(member))
    return path


def by_corpus(bench):
    rows, query = [], bench.data / "user-files/vega/us-state-capitals.json"
    for engine in bench.engines:
        for count, name in ((1_000, "part"), (10_000, "part"), (100_000, "wiki")):
            tablext, row = bench.enter_context(bench.open(engine, name)), {"Tables": count, "Engine": engine}
            if name == "part":  # the whole corpus is timed in the part `loading`
                tablext.drop()
                indexing = measure(bench, engine, name, "index", first_tables(bench, count))
                row |= {"index, s": indexing["Seconds"], "index, MB": indexing["Peak MB"]}
            else:
                bench.filled(engine, name)
            row["On disk, MB"] = sum(map(tablext._store.engine.size, (TABLES, COLUMNS, ROWS))) >> 20
            rows.append(row | measure(bench, engine, name, "extend", query))
    bench.report("Growth with the corpus", rows)


def by_query(bench):
    rows = []
    for engine in bench.engines:
        tablext = bench.enter_context(bench.open(engine, "part"))
        for count in (100_000, 1_000_000):
            tablext.drop()
            table = write_names(bench.work / "long.csv", count, has_columns=True)
            rows.append({"Work": "index one table", "Rows": count, **measure(bench, engine, "part", "index", table)})
        for count in (10, 1_000, 10_000, 100_000):
            query = write_names(bench.work / "query.csv", count, step=7)
            rows.append({"Work": "extend from it", "Rows": count, **measure(bench, engine, "part", "extend", query)})
        tablext.drop()
        tablext.load_kb(write_names(bench.work / "list.csv", 200_000, has_columns=True), label="Name")
        for count in (10, 1_000, 10_000, 100_000):
            query = write_names(bench.work / "query.csv", count, step=2, has_columns=True)
            rows.append(
                {"Work": "link to a list of 200,000", "Rows": count, **measure(bench, engine, "part", "link", query)}
            )
        tablext.drop()
    bench.report("Growth with rows", rows)


def main(bench):
    by_corpus(bench)
    by_query(bench)
