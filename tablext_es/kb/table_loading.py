"""Loading a table that has been read already, as `--to` does."""

from dataclasses import replace
from functools import partial
from itertools import compress

import orjson

from tablext_es.engine.store import Store
from tablext_es.formats.reading import READER_VERSION
from tablext_es.kb.list_columns import ListColumns
from tablext_es.kb.loading import Load, run_load
from tablext_es.kb.options import LoadOptions
from tablext_es.kb.readers.lists import ListReader
from tablext_es.kb.staging import Staging
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress
from tablext_es.tables.table import Table
from tablext_es.values.text import digest

_STEP = "table"  # the only one of such a load


def _without_nameless_rows(table: Table, columns: ListColumns) -> Table:
    """Where the names are the ids, such a row is nothing that could be linked to."""
    if columns.id is not None:
        return table
    has_name = [bool(name.strip()) for name in table.joined_cells(columns.label)]
    rows = list(compress(table.rows, has_name))
    if not rows:
        raise InputError(f"{table.id} has no name in {table.quote_columns(columns.label)}. Choose another --label.")
    return replace(table, rows=rows, row_numbers=list(compress(table.row_numbers, has_name)))


def _stage(table: Table, columns: ListColumns, staging: Staging) -> list[str]:
    if not staging.is_done(_STEP):
        options = LoadOptions(
            id=None if columns.id is None else columns.id + 1,
            label=[position + 1 for position in columns.label],
        )
        for batch in ListReader(options).read(_without_nameless_rows(table, columns)):
            if batch.malformed:  # were it skipped, its rows might be linked to a namesake
                raise InputError(f"Cannot use {table.id}: {batch.malformed[0]}. Correct it.")
            staging.add(batch)
        staging.mark_done(_STEP, 0)
    staging.sort()
    return []


def table_load(table: Table, columns: ListColumns, name: str, origin: str) -> Load:
    """Its signature is that of the cells, so a download or a file that was only saved again is not loaded twice."""
    content = orjson.dumps([READER_VERSION, name, columns.id, columns.label, table.headers, table.rows])
    return Load(name, digest(content), origin, table.id, partial(_stage, table, columns))


def load_if_changed(store: Store, load: Load, on_progress: OnProgress) -> None:
    """An unchanged table needs no writer, so any number of runs can use it at once."""
    loaded = store.state().knowledge_bases.get(load.name)
    if not loaded or loaded["signature"] != load.signature:
        run_load(store, load, on_progress)
