"""From an uploaded table to the bytes of an answer. It pickles, so that long work runs in another process."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import orjson

from tablext_es.calls.arguments import ExtendArguments, LinkArguments
from tablext_es.client import Tablext
from tablext_es.extend.result import Extension
from tablext_es.formats.reading import FIRST_SHEET, PART_MARK, ReadOptions, only_table, read_upload
from tablext_es.formats.result import Result
from tablext_es.runtime.workers import run_in_worker, worker_count
from tablext_es.service.forms import Choices
from tablext_es.service.turns import Turns
from tablext_es.tables.table import Table

_BYTES_WORTH_A_PROCESS = 30_000
_TURNS = Turns(seconds=0.2)  # most short requests end within it, and a wait of that long is hardly felt
_FREE_WORKERS = threading.Semaphore(worker_count())


class Upload(NamedTuple):
    name: str
    data: bytes
    options: ReadOptions

    def table(self) -> Table:
        first = replace(self.options, sheet=self.options.sheet or FIRST_SHEET)
        return only_table(read_upload(self.name, self.data, first))


def answer(tablext: Tablext, work: Callable[[Upload], bytes], upload: Upload) -> bytes:
    """While all workers are busy, a request runs here rather than waiting behind theirs."""
    if len(upload.data) <= _BYTES_WORTH_A_PROCESS or tablext.is_traced or not _FREE_WORKERS.acquire(blocking=False):
        with _TURNS.take():
            return work(upload)
    try:
        return run_in_worker(work, upload)
    finally:
        _FREE_WORKERS.release()


def _render(result: Result, format: str) -> bytes:
    return result.render("jsonl" if format == "json" else format)


def describe(upload: Upload) -> bytes:
    tables = read_upload(upload.name, upload.data, replace(upload.options, sheet=None))
    sheets = [table.id.rpartition(PART_MARK)[2] for table in tables if len(tables) > 1 and PART_MARK in table.id]
    table = upload.table() if upload.options.sheet else tables[0] if sheets else only_table(tables)
    described: dict[str, Any] = {
        "table": table.id,
        "headers": list(map(table.column_name, range(len(table.headers)))),
        "has_header": bool(table.header_row),
        "key": None if table.key is None else table.key + 1,
        "rows": table.rows,
        "row_numbers": list(table.row_numbers),
        "sheets": sheets,
    }
    return orjson.dumps(described)


def _chosen(tablext: Tablext, table: Table, arguments: ExtendArguments, choices: Choices) -> Extension:
    extension = tablext.extend(table, **arguments)
    if choices.asked:
        by_name: ExtendArguments = {**arguments, "add": choices.asked, "fill": False}
        extension = replace(extension, columns=[*tablext.extend(table, **by_name).columns, *extension.columns])
    extension = extension.choose(*choices.columns)
    for name, values in choices.corrections.items():
        extension = extension.correct(name, values)
    return extension


def extend(tablext: Tablext, arguments: ExtendArguments, choices: Choices | None, format: str, upload: Upload) -> bytes:
    table = upload.table()
    extension = _chosen(tablext, table, arguments, choices) if choices else tablext.extend(table, **arguments)
    return extension.recipe().to_json() if format == "recipe" else _render(extension, format)


def link(tablext: Tablext, arguments: LinkArguments, format: str, upload: Upload) -> bytes:
    return _render(tablext.link(upload.table(), **arguments), format)
