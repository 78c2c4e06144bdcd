"""Table search as users see it: by overlap with a column, or by keywords."""

from collections.abc import Collection
from dataclasses import dataclass

from tablext_es.corpus.reader import ColumnHit, Corpus
from tablext_es.engine.queries import where
from tablext_es.runtime.errors import InputError
from tablext_es.values.text import fold


@dataclass(frozen=True)
class TableHit:
    """`score` is the number of shared values, or of keyword points."""

    table: str
    score: float
    headers: list[str]  # the matched column's, or in a keyword search all of them
    column: int | None = None  # counted from 1
    overlap: float | None = None


def value_overlap(shared: int, column_size: int, query_size: int) -> float:
    """Equation 3.1 of the thesis, over distinct values."""
    return shared / min(column_size, query_size)


def best_of_each_table(hits: list[ColumnHit]) -> list[ColumnHit]:
    """Ties within a table go to its key column, then to the leftmost."""
    best: dict[str, ColumnHit] = {}
    for hit in hits:
        rival = best.setdefault(hit.version, hit)
        if (hit.shared, hit.is_key, -hit.column) > (rival.shared, rival.is_key, -rival.column):
            best[hit.version] = hit
    return list(best.values())


def search_by_values(corpus: Corpus, values: Collection[str], top: int) -> list[TableHit]:
    limit = top + top // 5 + 2  # a few tables match in several columns
    while True:
        columns = corpus.overlapping_columns("values", values, limit)
        hits = best_of_each_table(columns)
        if len(hits) >= top or len(columns) < limit:
            break
        limit *= 3
    if not hits:
        corpus.require_tables()
    return [
        TableHit(
            hit.table, hit.shared, [hit.header], hit.column + 1, value_overlap(hit.shared, hit.distinct, len(values))
        )
        for hit in hits[:top]
    ]


def search_by_words(corpus: Corpus, text: str, top: int) -> list[TableHit]:
    hits = corpus.tables_with_words(text, top)
    if not hits:
        corpus.require_tables()
    return [TableHit(table.id, score, table.headers) for table, score in hits]


def find_row(corpus: Corpus, table_id: str, number: int, stated: str) -> tuple[list[str], list[str]]:
    """Rows are indexed by their cells, not their numbers, so what the row states is tried first."""
    for table in corpus.table_documents(where("table", [table_id])):
        if number == table["header_row"]:
            return [""] * len(table["headers"]), table["headers"]
        for holding in ([fold(stated)], None):
            for row in corpus.rows([table["version"]], holding)[table["version"]]:
                if row.number == number:
                    return table["headers"], row.cells
    raise InputError(f"The store has no row {number} of {table_id}. The table may have changed.")
