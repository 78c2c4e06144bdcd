"""Tablext, the one public object. The CLI and the service are thin layers on it."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from tablext_es.calls.arguments import (
    ExtendArguments,
    LinkArguments,
    LoadArguments,
    Locations,
    ReadArguments,
    TableLike,
    as_list,
    extend_options,
    link_options,
    load_table,
    split_arguments,
)
from tablext_es.calls.batch import Failure, run_each, worker_store
from tablext_es.calls.target import open_target
from tablext_es.collection.copies import copy_address
from tablext_es.collection.dropping import drop_collection, drop_copies
from tablext_es.collection.lists import list_addresses
from tablext_es.collection.status import Status, collection_status, is_source
from tablext_es.corpus.indexing import Indexer, IndexReport
from tablext_es.corpus.inputs import Inputs, from_bytes
from tablext_es.corpus.journal import open_journal
from tablext_es.corpus.reader import Corpus
from tablext_es.corpus.records import Reading
from tablext_es.corpus.removal import remove_tables
from tablext_es.corpus.search import TableHit, find_row, search_by_values, search_by_words
from tablext_es.engine.base import Tracer
from tablext_es.engine.connection import ClusterOptions
from tablext_es.engine.store import Address, State, Store, resolve_address
from tablext_es.extend.options import ExtendOptions
from tablext_es.extend.pipeline import extend_table
from tablext_es.extend.result import Extension
from tablext_es.formats.reading import ReadOptions
from tablext_es.formats.sources import STANDARD_INPUT, Location
from tablext_es.kb.catalog import knowledge_bases
from tablext_es.kb.entity import Entity
from tablext_es.kb.loading import LoadReport, load_knowledge_base, remove_knowledge_base
from tablext_es.kb.lookup import Entities
from tablext_es.kb.options import LoadOptions
from tablext_es.link.model import mention_column
from tablext_es.link.options import LinkOptions
from tablext_es.link.pipeline import key_positions, link_table
from tablext_es.link.result import Links
from tablext_es.match.model import Scored
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress, ignore
from tablext_es.tables.headers import spaced
from tablext_es.tables.table import ColumnRef, Table
from tablext_es.values.text import fold

if TYPE_CHECKING:
    from tablext_es.collection.backup import BackupReport


def _extend(options: ExtendOptions, store: Store, table: Table, links: Mapping[int, Scored] | None = None) -> Extension:
    def extend(state: State) -> Extension:
        uses_kb = options.use_kb and options.method == "auto" and state.knowledge_bases
        entities = Entities(store.engine, knowledge_bases(state)) if uses_kb else None
        return extend_table(Corpus(store.engine, state), entities, table, options, links)

    return replace(store.read(extend), is_source=partial(is_source, [store.address]))


def _with_entities[T](store: Store, kb: str | None, types: Sequence[str], work: Callable[[Entities], T]) -> T:
    return store.read(lambda state: work(Entities(store.engine, knowledge_bases(state, kb), types)), reads_corpus=False)


def _link(
    options: LinkOptions, finish: Callable[[Links], Links], store: Store, table: Table, on_progress: OnProgress
) -> Links:
    work = partial(link_table, given=table, options=options, on_progress=on_progress)
    return finish(_with_entities(store, options.kb, options.type, work))


def _then[R, T](work: Callable[[Store, Table], R], then: Callable[[R], T] | None, store: Store, table: Table) -> R | T:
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
        self._main: Address | None = None  # of the collection beside which `collection_for` made this one

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> Address:
        return self._store.address

    def __setstate__(self, address: Address) -> None:
        """In a worker process, it is the same collection."""
        self._store, self._on_progress, self._main = worker_store(address), ignore, None

    def close(self) -> None:
        self._store.close()

    @property
    def prefix(self) -> str:
        return self._store.address.prefix

    @property
    def is_traced(self) -> bool:
        return self._store.trace is not None

    def collection_for(self, corpus: Location) -> Tablext:
        """The collection of its own that `corpus=` keeps for this path."""
        address = copy_address(self._store.address, corpus)
        copy = Tablext(
            address.location,
            prefix=address.prefix,
            cluster=address.cluster,
            trace=self._store.trace,
            on_progress=self._on_progress,
        )
        copy._main = self._store.address
        return copy

    def is_source(self, path: Location) -> bool:
        """Whether this file is indexed."""
        return is_source([self._store.address, *filter(None, [self._main])], path)

    def index(
        self, *paths: Locations, include_outputs: bool = False, prune: bool = False, **reading: Unpack[ReadArguments]
    ) -> IndexReport:
        """Adds or updates the tables in files, folders, archives and URLs, and drops those gone from the folders.

        `prune` drops them also where a folder is empty, or where another machine indexed them.
        """
        inputs = Inputs([path for given in paths for path in as_list(given)])
        with open_journal(self._store) as journal:
            indexer = Indexer(journal, Reading(ReadOptions(**reading), include_outputs), self._on_progress)
            indexer.update(inputs, prune)
        return indexer.report

    def index_bytes(self, files: Mapping[str, bytes], **reading: Unpack[ReadArguments]) -> IndexReport:
        """Adds files held in memory, by name. Their tables' ids start with `upload:`."""
        with open_journal(self._store) as journal:
            indexer = Indexer(journal, Reading(ReadOptions(**reading)), self._on_progress)
            indexer.add((from_bytes(f"upload:{name}", name, data, time.time()) for name, data in files.items()), 0)
        return indexer.report

    def remove(self, *tables: Locations) -> int:
        """Removes tables by id, or all tables of a file or folder. Returns how many."""
        with open_journal(self._store) as journal:
            return remove_tables(journal, [table for given in tables for table in as_list(given)])

    def drop(self) -> list[str]:
        """Deletes this collection and those that `corpus=` and `to=` made beside it. Returns their prefixes."""
        return drop_collection(self._store, is_copy=self._main is not None)

    def drop_list(self, to: Location) -> list[str]:
        """Deletes only what `to=` keeps for this path or URL. Returns the prefixes of the deleted."""
        return drop_copies(list_addresses(self._store, to))

    def status(self) -> Status:
        return collection_status(self._store)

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

    def source_row(self, table: str, row: int, stated: str = "") -> tuple[list[str], list[str]]:
        """The headers and cells of the row that a piece of evidence points to."""
        return self._store.read(lambda state: find_row(Corpus(self._store.engine, state), table, row, stated))

    def extend(
        self, table: TableLike, *, corpus: Location | None = None, **arguments: Unpack[ExtendArguments]
    ) -> Extension:
        """Ranked new columns for a path, a URL, a data frame or a list of names."""
        reading, options = extend_options(arguments)
        loaded = load_table(table, reading)
        if corpus is None:
            return _extend(options, self._store, loaded)
        with self.collection_for(corpus) as own:
            report = own.index(corpus)
            extension = _extend(options, own._store, loaded)
        used = {source.table for column in extension.columns for source in column.sources}
        extension.notes.extend(report.problems)
        extension.notes.extend(f"{table}: {note}" for table, note in report.notes.items() if table in used)
        return replace(extension, is_source=partial(is_source, [own._store.address, self._store.address]))

    @overload
    def extend_each(self, paths: Locations, **arguments: Unpack[ExtendArguments]) -> Iterator[Extension | Failure]: ...
    @overload
    def extend_each[T](
        self, paths: Locations, then: Callable[[Extension], T], **arguments: Unpack[ExtendArguments]
    ) -> Iterator[T | Failure]: ...
    def extend_each(
        self, paths: Locations, then: Callable[[Extension], Any] | None = None, **arguments: Unpack[ExtendArguments]
    ) -> Iterator[Any]:
        """Extends every table in files and folders, in order, on all cores. `then` runs in the workers too."""
        reading, options = extend_options(arguments)
        work = partial(_then, partial(_extend, options), then)
        return run_each(self._store, as_list(paths), reading, work, self._on_progress)

    def extend_entities(self, entities: Sequence[Entity], **arguments: Unpack[ExtendArguments]) -> Extension:
        """The same for entities that `with_entities` found, which need no linking."""
        kinds = Counter(name for entity in entities for name in entity.types[:1]).most_common(1)
        names = load_table({spaced(kinds[0][0]) if kinds else "name": [e.label for e in entities]}, ReadOptions())
        links = {row: Scored(entity, 1.0) for row, entity in enumerate(entities)}
        return _extend(extend_options({**arguments, "key": 1})[1], self._store, names, links)

    def link(self, table: TableLike, **arguments: Unpack[LinkArguments]) -> Links:
        """The entity of each row of a path, a URL, a data frame or a list of names. `to=` takes the same."""
        reading, options, list_options = link_options(arguments)
        loaded = load_table(table, reading)
        with open_target(self._store, list_options, self._on_progress) as target:
            return _link(target.applied_to(options), target.finish, target.store, loaded, self._on_progress)

    @overload
    def link_each(self, paths: Locations, **arguments: Unpack[LinkArguments]) -> Iterator[Links | Failure]: ...
    @overload
    def link_each[T](
        self, paths: Locations, then: Callable[[Links], T], **arguments: Unpack[LinkArguments]
    ) -> Iterator[T | Failure]: ...
    def link_each(
        self, paths: Locations, then: Callable[[Links], Any] | None = None, **arguments: Unpack[LinkArguments]
    ) -> Iterator[Any]:
        """Links every table in files and folders, in order, on all cores. `then` runs in the workers too."""
        reading, options, list_options = link_options(arguments)
        locations = as_list(paths)
        if isinstance(list_options.to, str) and list_options.to == STANDARD_INPUT and STANDARD_INPUT in locations:
            raise InputError("Standard input cannot be both the table and the list. Give a file for one of them.")
        is_one_file = len(locations) == 1 and not os.path.isdir(locations[0])
        on_progress = self._on_progress if is_one_file else ignore

        def results() -> Iterator[Any]:
            with open_target(self._store, list_options, self._on_progress) as target:
                work = partial(_link, target.applied_to(options), target.finish, on_progress=on_progress)
                yield from run_each(target.store, locations, reading, partial(_then, work, then), self._on_progress)

        return results()

    def write_ontologies(self, table: TableLike, folder: Location, **arguments: Unpack[LinkArguments]) -> list[Path]:
        """Writes the table and its block of the knowledge base as OWL, for an outside matcher."""
        from tablext_es.link.paper.alignment import write_ontologies
        from tablext_es.link.paper.ontology import build_ontology

        reading, options, list_options = link_options({**arguments, "method": "ontology"})
        loaded = load_table(table, reading)
        column, _ = mention_column(loaded, key_positions(loaded, options))
        with open_target(self._store, list_options, self._on_progress) as target:
            ontology = _with_entities(target.store, options.kb, options.type, partial(build_ontology, column=column))
        return write_ontologies(ontology, folder)

    def with_entities[T](self, work: Callable[[Entities], T], kb: str | None = None, types: Sequence[str] = ()) -> T:
        """Runs low-level lookups against one consistent state of the knowledge bases."""
        return _with_entities(self._store, kb, types, work)

    def load_kb(self, *paths: Locations, **arguments: Unpack[LoadArguments]) -> LoadReport:
        """Loads dumps or plain lists as one knowledge base, in the place of any of that name."""
        reading, options = split_arguments(LoadOptions, arguments)
        locations = [path for given in paths for path in as_list(given)]
        return load_knowledge_base(self._store, locations, reading, options, self._on_progress)

    def remove_kb(self, name: str) -> None:
        remove_knowledge_base(self._store, name)

    def embed(self, kb: str | None = None, *, seed: int = 0) -> dict[str, int]:
        """Trains the vectors that the embeddings and hybrid methods need. Returns how many, by knowledge base."""
        from tablext_es.kb.embeddings import embed

        return embed(self._store, kb, seed, self._on_progress)

    def export(self, path: Location) -> BackupReport:
        """Writes all tables, entities and vectors to a zip file."""
        from tablext_es.collection.backup import export_store

        return export_store(self._store, path, self._on_progress)

    def import_(self, path: Location) -> BackupReport:
        """Reads an export. It replaces tables of the same id and knowledge bases of the same name."""
        from tablext_es.collection.backup import import_store

        return import_store(self._store, path, self._on_progress)

    def create_data_views(self, kibana_url: str | None = None) -> list[str]:
        """Makes Kibana show this collection. Returns the views' names."""
        from tablext_es.collection.kibana import create_data_views

        return create_data_views(self._store.address, kibana_url or os.environ.get("TABLEXT_KIBANA_URL"))
