"""Table search and whole extensions on 100,000 tables, beside DuckDB and SetSimilaritySearch."""

import csv
import gc
import json
import statistics
import sys
from itertools import islice

import duckdb
import pyarrow
import tantivy
from SetSimilaritySearch import SearchIndex

from benchmarks.measure import median_ms, timed
from tablext_es.corpus.reader import Corpus
from tablext_es.engine import dsl, embedded
from tablext_es.engine.queries import Overlap, Query
from tablext_es.engine.schema import COLUMNS
from tablext_es.runtime.chunks import chunks
from tablext_es.values.text import CACHE_SIZE, fold

TOP = 50
OVERLAP = "SELECT col, count(*) AS shared FROM cells WHERE value IN ({}) GROUP BY col"


def column_sets(tablext):
    """Each column's distinct values as tablext normalises them, under a number whose high bits are its table's."""
    corpus = Corpus(tablext._store.engine, tablext._store.state())
    for start, tables in enumerate(chunks(corpus.table_documents(Query()), 1024)):
        for number, rows in enumerate(corpus.rows([table["version"] for table in tables]).values(), 1024 * start):
            for position, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
                if values := set(map(fold, cells)) - {""}:
                    yield number << 13 | position, values


class DuckDB:
    def __init__(self, columns):
        pairs = pyarrow.table(
            {
                "value": [v for own in columns.values() for v in own],
                "col": [n for n, own in columns.items() for _ in own],
            }
        )
        self._database = duckdb.connect()
        self._database.register("pairs", pairs)
        self._database.execute("CREATE TABLE cells AS SELECT * FROM pairs ORDER BY value, col")

    def _overlap(self, names):
        return OVERLAP.format(", ".join(f"'{value}'" for value in set(map(fold, names))))  # folding removes quotes

    def search(self, names):
        return self._database.execute(f"{self._overlap(names)} ORDER BY shared DESC LIMIT {TOP}").fetchall()

    def table_scores(self, names):
        query = f"SELECT max(shared) FROM ({self._overlap(names)}) GROUP BY col >> 13 ORDER BY 1 DESC LIMIT {TOP}"
        return [shared for (shared,) in self._database.execute(query).fetchall()]


def bare_search(tablext):
    """The engine's own top columns, without documents, ties or the state."""
    engine = tablext._store.engine
    is_embedded = isinstance(engine, embedded.EmbeddedEngine)
    searcher = tantivy.Index.open(str(engine._path(COLUMNS))).searcher() if is_embedded else None

    def search(names):
        query = Query([Overlap("values", set(map(fold, names)))])
        if is_embedded:
            return searcher.search(embedded._translate("columns", query), TOP, count=False)
        body = {**dsl.preview(query, TOP), "_source": False, "track_total_hits": False}
        return engine._connection.request("POST", f"/{COLUMNS.name(engine.prefix)}/_search?request_cache=false", body)

    return search


def table_search(bench, duck, sets):
    names = list(dict.fromkeys(name for _, _, own in bench.key_columns("fill/wikipedia") for name in own if fold(name)))
    rows = []
    for size in (10, 100, 1000):
        queries = [names[start : start + size] for start in islice(range(0, len(names) - size, 97), 40)]
        warming = [query[::-1][1:] for query in queries]
        for engine in bench.engines:
            tablext = bench.filled(engine, "wiki")
            searches = {
                "tablext": lambda names, tablext=tablext: tablext.search(names, key=1, top=TOP),
                "Bare engine": bare_search(tablext),
                "DuckDB": duck.search,
                "SetSimilaritySearch": lambda names: sets.query(set(map(fold, names))),
            }
            for search in searches.values():
                list(map(search, warming))
            row = {
                "Keys": size,
                "Engine": engine,
                **{name: median_ms(search, queries) for name, search in searches.items()},
            }
            is_exact = all([hit.score for hit in searches["tablext"](own)] == duck.table_scores(own) for own in queries)
            rows.append(row | {"Times faster than DuckDB": row["DuckDB"] / row["tablext"], "Same scores": is_exact})
    bench.report("Table search, median ms", rows)


def popular_keys(data):
    with (data / "user-files/vega/gapminder-health-income.csv").open(encoding="utf-8") as file:
        yield "187 countries", [{"Country": [row["country"] for row in csv.DictReader(file)]}]
    states = json.loads((data / "user-files/vega/us-state-capitals.json").read_bytes())
    yield "50 US states", [{"State": [row["state"] for row in states]}]


def forget_cached_text():
    """So that a repeated query gains nothing from the one before."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("tablext_es") else ():
            if hasattr(value, "cache_clear") and value.cache_info().maxsize == CACHE_SIZE:
                value.cache_clear()


def whole_extension(bench, duck):
    usual = [{header: names} for _, header, names in bench.key_columns("fill/wikipedia")]
    rows = []
    for name, tables in (("fill/wikipedia", usual), *((name, 5 * own) for name, own in popular_keys(bench.data))):
        for engine in bench.engines:
            tablext, own, theirs = bench.filled(engine, "wiki"), [], []
            for table in tables:
                forget_cached_text()
                own.append(timed(tablext.extend, table, key=1)[0])
                theirs.append(timed(duck.search, *table.values())[0])
            own, theirs = 1000 * statistics.median(own), 1000 * statistics.median(theirs)
            rows.append(
                {"Keys": name, "Engine": engine, "tablext": own, "DuckDB's search": theirs, "Ratio": own / theirs}
            )
    bench.report("A whole extension, median ms", rows)


def main(bench):
    columns = dict(column_sets(bench.filled(bench.engines[0], "wiki")))
    duck = DuckDB(columns)
    sets = SearchIndex(list(columns.values()), similarity_func_name="containment", similarity_threshold=0.3)
    gc.freeze()  # or Python's collector walks the peers' millions of objects in tablext's time
    table_search(bench, duck, sets)
    whole_extension(bench, duck)
