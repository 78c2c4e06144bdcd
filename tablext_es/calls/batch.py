"""One piece of work on each table of many files, on all cores."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tablext_es.engine.store import Address, Store
from tablext_es.formats import sources
from tablext_es.formats.reading import TABLE_SUFFIXES, ReadOptions, read_tables
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError, UnusableStoreError, blaming_the_input
from tablext_es.runtime.progress import OnProgress, Progress
from tablext_es.runtime.workers import map_in_order
from tablext_es.tables.table import Table

_FILES_A_TASK = 8
_FILES_WORTH_WORKERS = 32  # fewer are done before the processes have started


class Failure(NamedTuple):
    """An input that could not be used. The rest of its batch goes on."""

    table: str
    message: str


def _run_file[T](
    store: Store, options: ReadOptions, work: Callable[[Store, Table], T], file: str
) -> Iterator[T | Failure]:
    try:
        tables = read_tables(file, options)
    except InputError as error:
        tables = []
        yield Failure(sources.without_credentials(file), str(error))
    for table in tables:
        result: T | Failure
        try:
            with blaming_the_input(table.id):
                result = work(store, table)
        except UnusableStoreError:
            raise
        except InputError as error:
            result = Failure(table.id, str(error))
        yield result


@lru_cache(maxsize=1)
def worker_store(address: Address) -> Store:
    return Store(address)


def _run_files[T](
    address: Address, options: ReadOptions, work: Callable[[Store, Table], T], files: list[str]
) -> list[T | Failure]:
    return [result for file in files for result in _run_file(worker_store(address), options, work, file)]


def run_each[T](
    store: Store,
    locations: Sequence[str],
    options: ReadOptions,
    work: Callable[[Store, Table], T],
    on_progress: OnProgress,
) -> Iterator[T | Failure]:
    files = [file for location in locations for file in sources.walk(location, TABLE_SUFFIXES)]
    if not files:
        raise InputError(f"There is no table file in {', '.join(locations) or 'the call'}. Check the path.")
    if len(files) < _FILES_WORTH_WORKERS or store.trace or sources.STANDARD_INPUT in files:
        size, parts = 1, (list(_run_file(store, options, work, file)) for file in files)
    else:
        task = partial(_run_files, store.address, options, work)
        size, parts = _FILES_A_TASK, (part for part in map_in_order(task, chunks(files, _FILES_A_TASK)))
    for number, results in enumerate(parts, 1):
        yield from results
        done = min(len(files), number * size)
        on_progress(Progress("Working", done, "files", done / len(files)))
