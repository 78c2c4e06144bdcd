"""Every question that is asked of the corpus, each written once for both engines."""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Document, Hit, Overlap, Query, Terms, where
from tablext_es.engine.schema import COLUMNS, PARTS, ROWS, TABLES, Index
from tablext_es.engine.store import State
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import UnusableStoreError
from tablext_es.tables.headers import is_attribute_name
from tablext_es.tables.profile import ColumnProfile
from tablext_es.values.text import fold

EMPTY_STORE = (
    "The store holds no tables. Add some with `tablext index PATH`; docs/getting-data.md says where to find them."
)
_MOST_KEYWORDS = 200


class CorpusRow(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True, eq=False)
class CorpusTable:
    id: str
    version: str
    content: str  # equal for copies
    headers: list[str]
    profiles: list[ColumnProfile] = field(repr=False)
    key: int | None
    row_count: int
    title: str = ""
    date: str = ""
    key_names: list[str] = field(default_factory=list, repr=False)
    header_row: int | None = None

    def read_for(
        self, column: int, names: Container[str], rows: list[CorpusRow]
    ) -> tuple[CorpusTable, list[CorpusRow]]:
        """A table of text alone gives no sign of having a header. Its first row is data if it holds a query's name."""
        header = self.headers[column]
        if not self.header_row or fold(header) not in names or any(p.type != "text" for p in self.profiles):
            return self, rows
        if is_attribute_name(header) or any(fold(row.cells[column]) == fold(header) for row in rows):
            return self, rows
        headless = replace(self, headers=[""] * len(self.headers), header_row=None)
        return headless, [CorpusRow(self.header_row, self.headers), *rows]

    @classmethod
    def from_document(cls, stored: Document) -> CorpusTable:
        return cls(
            stored["table"],
            stored["version"],
            stored["content"],
            stored["headers"],
            [ColumnProfile(**profile) for profile in stored["profiles"]],
            stored["key_column"] and stored["key_column"] - 1,
            stored["row_count"],
            stored["title"],
            stored["date"],
            stored["key_names"],
            stored["header_row"],
        )


class ColumnHit(NamedTuple):
    table: str
    version: str
    content: str
    column: int  # from 0
    header: str
    is_key: bool
    distinct: int
    shared: int  # how many of the query's values it holds


def _best(hits: list[Hit], limit: int) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.document["rank"]))[:limit]


class Corpus:
    """The corpus as one published state shows it."""

    def __init__(self, engine: Engine, state: State) -> None:
        self._engine, self._visible, self._exists = engine, state.visible, state.batch > 0
        self._has_parts = state.has_parts

    def count(self, index: Index, query: Query | None = None) -> int:
        return (
            self._engine.count(index, self._visible if query is None else query.narrowed(self._visible))
            if self._exists
            else 0
        )

    @cached_property
    def table_count(self) -> int:
        return self.count(TABLES)

    def require_tables(self) -> None:
        if not self.table_count:
            raise UnusableStoreError(EMPTY_STORE)

    def _search_parts(self, query: Query) -> list[Hit]:
        """One hit for each column that was too long for one document, with the sum of its parts' scores."""
        narrowed = query.narrowed(self._visible)
        if not self._has_parts or not (count := self._engine.count(PARTS, self._visible)):
            return []
        sums: dict[tuple[str, int], Hit] = {}
        for score, part in self._engine.search(PARTS, [narrowed], count)[0]:
            column = part["version"], part["column"]
            sums[column] = Hit(score + (sums[column].score if column in sums else 0), part)
        return list(sums.values())

    def overlapping_columns(
        self, field: str, values: Collection[str], limit: int, beside: Collection[str] = ()
    ) -> list[ColumnHit]:
        """The columns that hold the most of the values; if given, only `beside` a header with such a word."""
        if not values or not self._exists:
            return []
        query = Query([Overlap(field, values)], [Terms("table_header_words", beside)] if beside else [])
        hits = self._engine.search(COLUMNS, [query.narrowed(self._visible)], limit)[0]
        return [
            ColumnHit(
                c["table"],
                c["version"],
                c["content"],
                c["column"] - 1,
                c["header"],
                c["is_key"],
                c["distinct"],
                round(score),
            )
            for score, c in _best([*hits, *self._search_parts(query)], limit)
        ]

    def tables_with_words(self, text: str, limit: int) -> list[tuple[CorpusTable, float]]:
        """A word scores 1 in a table's cells, and 2 in its title, file name or headers."""
        words = list(dict.fromkeys(fold(text).split()))[:_MOST_KEYWORDS]
        if not words or not self._exists:
            return []
        query = Query([Overlap(field, words) for field in ("title_words", "title_words", "words")])
        hits = self._engine.search(TABLES, [query.narrowed(self._visible)], limit)[0]
        if in_cells := {part["version"]: score for score, part in self._search_parts(Query([Overlap("words", words)]))}:
            long = where("version", in_cells)
            titled = self._engine.search(TABLES, [query.narrowed(long)], len(in_cells))[0]
            in_titles = {stored["version"]: score for score, stored in titled}
            hits = [hit for hit in hits if hit.document["version"] not in in_cells]
            for stored in self.table_documents(long):
                hits.append(Hit(in_cells[stored["version"]] + in_titles.get(stored["version"], 0), stored))
        return [(CorpusTable.from_document(stored), score) for score, stored in _best(hits, limit)]

    def any_table(self) -> Document | None:
        hits = self._engine.search(TABLES, [self._visible], 1)[0] if self._exists else []
        return hits[0].document if hits else None

    def table_documents(self, query: Query) -> Iterator[Document]:
        return self._engine.scan(TABLES, query.narrowed(self._visible)) if self._exists else iter(())

    def tables(self, versions: Collection[str]) -> dict[str, CorpusTable]:
        found = self.table_documents(where("version", versions)) if versions else ()
        return {stored["version"]: CorpusTable.from_document(stored) for stored in found}

    def rows(self, versions: Collection[str], holding: Collection[str] | None = None) -> dict[str, list[CorpusRow]]:
        """These tables' rows in order: all of them, or those that hold one of the terms."""
        rows: dict[str, list[CorpusRow]] = {version: [] for version in versions}
        query = Query(filters=[Terms("version", versions), *([] if holding is None else [Terms("values", holding)])])
        for stored in self._engine.scan(ROWS, query) if versions else ():
            rows[stored["version"]].append(CorpusRow(stored["row"], stored["cells"]))
        for found in rows.values():
            found.sort()
        return rows

    def rows_anywhere(self, holding: Collection[str]) -> Iterator[tuple[str, list[str]]]:
        """The table version and the cells of every row that holds one of the terms."""
        found = self._engine.scan(ROWS, where("values", holding).narrowed(self._visible))
        return ((stored["version"], stored["cells"]) for stored in found)

    def column_counts(self, field: str, values: Collection[str]) -> dict[str, int]:
        counts = self._engine.value_counts(COLUMNS, field, values, self._visible) if values else {}
        if values and self._has_parts:
            for value, count in self._engine.value_counts(PARTS, field, values, self._visible).items():
                counts[value] += count
        return counts

    def names_in_use(self, names: Collection[str]) -> set[str]:
        indices = [COLUMNS, PARTS] if self._has_parts else [COLUMNS]
        if not any(self.count(index, where("names", names)) for index in indices):
            return set()  # the usual answer, for one query instead of one for each name
        return {name for name, count in self.column_counts("names", names).items() if count}

    def tables_holding(self, values: Collection[str]) -> dict[str, int]:
        """The number of tables that hold each value: its columns, less those that repeat it within a table."""
        counts = self.column_counts("values", values)
        repeats = self.column_counts("repeats", [value for value, count in counts.items() if count > 1])
        return {value: count - repeats.get(value, 0) for value, count in counts.items()}

    def tables_with_headers(self, headers: Sequence[str], beside: str | None = None) -> dict[str, int]:
        within = self._visible if beside is None else where("header_terms", [beside]).narrowed(self._visible)
        return {
            header: count
            for chunk in chunks(headers, 10_000)
            for header, count in self._engine.value_counts(TABLES, "header_terms", chunk, within).items()
        }
