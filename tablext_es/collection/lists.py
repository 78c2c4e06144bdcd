"""The collections that `link --to LIST` keeps beside the main one, so that no other call sees their entities."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory

from tablext_es.collection.copies import addresses_beside, path_digest
from tablext_es.engine.schema import name_separator
from tablext_es.engine.store import Address, Store, resolve_address
from tablext_es.formats.sources import Location, is_url, source_id
from tablext_es.kb.catalog import knowledge_bases
from tablext_es.kb.list_columns import ListColumns
from tablext_es.kb.loading import Load, default_name, origin_of, staging_path
from tablext_es.kb.staging import remove_staging
from tablext_es.kb.table_loading import load_if_changed, table_load
from tablext_es.runtime.errors import DamagedStoreError, StoreBusyError
from tablext_es.runtime.progress import OnProgress, Progress
from tablext_es.tables.table import Table
from tablext_es.values.text import digest

_UNNAMED = "list"  # the knowledge base of a data frame or an upload
_READING_DIGITS = 8
_SECONDS_BETWEEN_TRIES = 0.2
_MOST_SECONDS_WAITED = 900  # for another run to load the same list; millions of rows take minutes


@dataclass(frozen=True)
class LinkList:
    """A list as `--to` has read it."""

    table: Table
    columns: ListColumns
    location: str | None = None  # its path or URL; None for a data frame or an upload
    sheet: str | None = None


@dataclass(frozen=True)
class ListCopy:
    prefix: str
    path: str | None  # None where it is damaged, or its first load did not finish
    entities: int | None


def _prefix_for_path(address: Address, location: Location) -> str:
    steps = [address.prefix, "list", path_digest(source_id(location))]
    return name_separator(address.prefix).join(steps)


def _list_address(address: Address, location: str, link_list: LinkList) -> Address:
    """One for each way of reading the file, or two runs with another --id would replace each other's ids."""
    reading = digest(ascii((link_list.sheet, link_list.columns)).encode())
    return replace(address, prefix=_prefix_for_path(address, location) + reading[:_READING_DIGITS])


def list_addresses(store: Store, location: Location | None = None) -> list[Address]:
    """Those of one file, or all."""
    addresses = addresses_beside(store, "list")
    if location is None:
        return addresses
    start = _prefix_for_path(store.address, location)
    return [address for address in addresses if address.prefix.startswith(start)]


def describe_list(address: Address) -> ListCopy:
    with closing(Store(address)) as store:
        try:
            state = store.state()
        except DamagedStoreError:
            return ListCopy(address.prefix, None, None)
    if not state.knowledge_bases:
        return ListCopy(address.prefix, None, None)
    kb = knowledge_bases(state)[0]
    return ListCopy(address.prefix, kb.origin, kb.entities)


def _load_or_wait(store: Store, load: Load, on_progress: OnProgress) -> None:
    """Another run that is writing here is loading the same file, so its work will do for both."""
    deadline = time.monotonic() + _MOST_SECONDS_WAITED
    while True:
        try:
            return load_if_changed(store, load, on_progress)
        except StoreBusyError:
            if time.monotonic() > deadline:
                raise
        on_progress(Progress("Waiting for another run to load the list", 0, "entities", None))
        time.sleep(_SECONDS_BETWEEN_TRIES)


@contextmanager
def _temporary_store(main: Store) -> Iterator[Store]:
    """In a folder whatever the main store is, so that even a killed run leaves nothing in a shared cluster."""
    with TemporaryDirectory(prefix="tablext-list-") as folder:
        address = resolve_address(folder, _UNNAMED, None)
        with closing(Store(address, main.trace)) as store:
            try:
                yield store
            finally:
                remove_staging(staging_path(store))


@contextmanager
def open_list(main: Store, link_list: LinkList, on_progress: OnProgress) -> Iterator[Store]:
    """A collection whose only knowledge base is this list as it is now."""
    table, columns, location = link_list.table, link_list.columns, link_list.location
    if location and (is_url(location) or os.path.isfile(source_id(location))):  # a pipe cannot be read again
        load = table_load(table, columns, default_name(location), origin_of(location))
        with closing(Store(_list_address(main.address, location, link_list), main.trace)) as store:
            _load_or_wait(store, load, on_progress)
            yield store
    else:
        with _temporary_store(main) as store:
            load_if_changed(store, table_load(table, columns, _UNNAMED, ""), on_progress)
            yield store
