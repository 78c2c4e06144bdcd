"""Tablext, the one public object. The CLI and the service are thin layers on it."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self, TypeVar, Unpack, overload

from tablext_es.arguments import (
    ExtendArguments,
    Locations,
    ReadArguments,
    TableLike,
    as_list,
    load_table,
    split_arguments,
)
from tablext_es.batch import Failure, run_each
from tablext_es.corpus.indexing import Indexer, IndexReport
from tablext_es.corpus.inputs import Inputs, from_bytes
from tablext_es.corpus.journal import open_journal
from tablext_es.corpus.reader import Corpus
from tablext_es.corpus.removal import remove_tables
from tablext_es.corpus.search import TableHit, search_by_values, search_by_words
from tablext_es.engine.base import Tracer
from tablext_es.engine.connection import ClusterOptions
from tablext_es.engine.schema import COLUMNS, FILES, ROWS, TABLES
from tablext_es.engine.store import State, Store, resolve_address
from tablext_es.errors import InputError
from tablext_es.extend.options import ExtendOptions
from tablext_es.extend.pipeline import extend_table
from tablext_es.extend.result import Extension
from tablext_es.progress import OnProgress, ignore
from tablext_es.result import output_ledger
from tablext_es.tables.reading import ReadOptions
from tablext_es.tables.sources import Location, source_id
from tablext_es.tables.table import ColumnRef, Table
from tablext_es.tables.text import digest, fold

R = TypeVar("R")
T = TypeVar("T")


@dataclass(frozen=True)
class Status:
    tables: int
    columns: int
    rows: int
    entities: int
    knowledge_bases: dict[str, int] = field(default_factory=dict)  # entities, by name


def _extend(options: ExtendOptions, store: Store, table: Table) -> Extension:
    return store.read(lambda state: extend_table(Corpus(store.engine, state), table, options))


def _then(work: Callable[[Store, Table], R], then: Callable[[R], T] | None, store: Store, table: Table) -> R | T:
    result = work(store, table)
    return then(result) if then else result


class Tablext:
    """A collection of tables and knowledge bases in a store. One object may serve many threads.

    `store` is a folder for the embedded engine, or a cluster's URL (several, with commas between them).
    `trace` is called with each engine request, and `on_progress` during long work.
    """

    def __init__(
        self,
        store: Location | None = None,
        *,
        prefix: str | None = None,
        cluster: ClusterOptions | None = None,
        trace: Tracer | None = None,
        on_progress: OnProgress = ignore,
    ) -> None:
        self._store = Store(resolve_address(store, prefix, cluster), trace)
        self._on_progress = on_progress

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.engine.close()

    @property
    def prefix(self) -> str:
        return self._store.address.prefix

    def collection_for(self, corpus: Location) -> "Tablext":
        """The collection of its own that `corpus=` keeps for this path."""
        address, prefix = (
            self._store.address,
            f"{self.prefix}-corpus-{digest(source_id(corpus).encode(errors='replace'))}",
        )
        return Tablext(
            address.location,
            prefix=prefix,
            cluster=address.cluster,
            trace=self._store.trace,
            on_progress=self._on_progress,
        )

    def index(self, *paths: Locations, include_outputs: bool = False, **reading: Unpack[ReadArguments]) -> IndexReport:
        """Adds or updates the tables in files, folders, archives and URLs, and drops those gone from the folders."""
        inputs = Inputs([path for given in paths for path in as_list(given)])
        with open_journal(self._store) as journal:
            indexer = Indexer(journal, ReadOptions(**reading), output_ledger(not include_outputs), self._on_progress)
            indexer.add(inputs, inputs.total_size())
            indexer.drop_gone(inputs.folders)
        indexer.report.failed.update(inputs.unreadable)
        return indexer.report

    def index_bytes(self, files: Mapping[str, bytes], **reading: Unpack[ReadArguments]) -> IndexReport:
        """Adds files held in memory, by name. Their tables' ids start with `upload:`."""
        with open_journal(self._store) as journal:
            indexer = Indexer(journal, ReadOptions(**reading), output_ledger(), self._on_progress)
            indexer.add((from_bytes(f"upload:{name}", name, data, time.time()) for name, data in files.items()), 0)
        return indexer.report

    def remove(self, *tables: Locations) -> int:
        """Removes tables by id, or all tables of a file or folder. Returns how many."""
        with open_journal(self._store) as journal:
            return remove_tables(journal, [table for given in tables for table in as_list(given)])

    def drop(self) -> None:
        """Deletes all tables and knowledge bases of this collection."""
        with self._store.writer() as writer:
            writer.retire_indices([TABLES, COLUMNS, ROWS, FILES], batch=0, indexing=False, retired=[])

    def status(self) -> Status:
        def count(state: State) -> Status:
            corpus = Corpus(self._store.engine, state)
            sizes = {name: int(kb["entities"]) for name, kb in state.knowledge_bases.items()}
            return Status(corpus.count(TABLES), corpus.count(COLUMNS), corpus.count(ROWS), sum(sizes.values()), sizes)

        return self._store.read(count)

    def search(
        self,
        table: TableLike = None,
        *,
        text: str | None = None,
        key: ColumnRef | None = None,
        top: int = 20,
        **reading: Unpack[ReadArguments],
    ) -> list[TableHit]:
        """The tables that share the most values with a table's key column, or that best match some words."""
        if (table is None) == (text is None) or top < 1:
            raise InputError("Search by a table or by --text, not by both, and with --top of 1 or more.")
        find: Callable[[Corpus], list[TableHit]] = partial(search_by_words, text=text or "", top=top)
        if text is None:
            loaded = load_table(table, ReadOptions(**reading))
            cells = loaded.columns[loaded.key_columns([] if key is None else [key])[0]]
            find = partial(search_by_values, values=set(map(fold, cells)) - {""}, top=top)
        return self._store.read(lambda state: find(Corpus(self._store.engine, state)), is_quick=True)

    def extend(
        self, table: TableLike, *, corpus: Location | None = None, **arguments: Unpack[ExtendArguments]
    ) -> Extension:
        """Ranked new columns for a path, a URL, a data frame or a list of names."""
        reading, options = split_arguments(ExtendOptions, arguments)
        loaded = load_table(table, reading)
        if corpus is None:
            return _extend(options, self._store, loaded)
        with self.collection_for(corpus) as own:
            failed = own.index(corpus).failed
            extension = _extend(options, own._store, loaded)
        extension.notes.extend(f"Cannot use {file}: {reason}" for file, reason in failed.items())
        return extension

    @overload
    def extend_each(self, paths: Locations, **arguments: Unpack[ExtendArguments]) -> Iterator[Extension | Failure]: ...
    @overload
    def extend_each(
        self, paths: Locations, then: Callable[[Extension], T], **arguments: Unpack[ExtendArguments]
    ) -> Iterator[T | Failure]: ...
    def extend_each(
        self, paths: Locations, then: Callable[[Extension], Any] | None = None, **arguments: Unpack[ExtendArguments]
    ) -> Iterator[Any]:
        """Extends every table in files and folders, in order, on all cores. `then` runs in the workers too."""
        reading, options = split_arguments(ExtendOptions, arguments)
        return self._each(paths, reading, partial(_then, partial(_extend, options), then))

    def _each(self, paths: Locations, reading: ReadOptions, work: Callable[[Store, Table], T]) -> Iterator[T | Failure]:
        locations: Sequence[str] = as_list(paths)
        return run_each(self._store, locations, reading, work, self._on_progress)
