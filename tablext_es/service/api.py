"""The routes under /api."""

import os
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Query, Request, Response, UploadFile
from pydantic import BaseModel, TypeAdapter

from tablext_es.calls.target import reading_a_list
from tablext_es.client import Tablext
from tablext_es.collection.status import Status
from tablext_es.corpus.indexing import IndexReport
from tablext_es.corpus.search import TableHit
from tablext_es.extend.recipe import parse_recipe
from tablext_es.formats.reading import ReadOptions, naming, read_upload
from tablext_es.link.decisions.layout import sheet_of_decisions
from tablext_es.runtime.errors import InputError
from tablext_es.service import answers, shapes
from tablext_es.service.answers import Upload, answer
from tablext_es.service.forms import (
    Choices,
    Count,
    ExtendForm,
    IndexForm,
    LinkForm,
    ReadForm,
    SearchForm,
    TableForm,
    upload_name,
)
from tablext_es.tables.table import Table

router = APIRouter(prefix="/api")

_READING = set(ReadForm.model_fields)
_DECIDED_ROWS = TypeAdapter(dict[int, str | None])


async def _client(request: Request) -> Tablext:
    tablext: Tablext = request.app.state.tablext
    return tablext


Client = Annotated[Tablext, Depends(_client)]


def _upload(file: UploadFile, form: ReadForm) -> Upload:
    return Upload(upload_name(file), file.file.read(), ReadOptions(**form.model_dump(include=_READING)))


def _decisions(file: UploadFile) -> Table:
    return sheet_of_decisions(read_upload(upload_name(file), file.file.read(), ReadOptions(header=True)))


def _arguments(form: BaseModel, *handled: str) -> Any:
    return {name: value for name, value in form if name not in {"file", "format", *_READING, *handled}}


def _respond(data: bytes, format: str = "json") -> Response:
    attachment = {} if format == "json" else {"Content-Disposition": "attachment"}
    return Response(data, media_type=shapes.MEDIA_TYPES[format], headers=attachment)


@router.get("/status")
def status(tablext: Client) -> Status:
    """Counts what the collection holds."""
    return tablext.status()


@router.post("/read", response_model=shapes.Reading)
def read(form: Annotated[TableForm, File()]) -> Response:
    """A file's header, key column and rows, as tablext reads them."""
    return _respond(answers.describe(_upload(form.file, form)))


@router.post("/extend", response_model=shapes.Extension, responses=shapes.OR_A_FILE)
def extend(tablext: Client, form: Annotated[ExtendForm, File()]) -> Response:
    """Ranked new columns for a table, columns by name, or its blanks filled."""
    arguments = _arguments(form, "recipe", "choices")
    if form.recipe:
        with naming(upload_name(form.recipe)):
            arguments["recipe"] = parse_recipe(form.recipe.file.read())
    choices = Choices.model_validate_json(form.choices) if form.choices else None
    work = partial(answers.extend, tablext, arguments, choices, form.format)
    return _respond(answer(tablext, work, _upload(form.file, form)), form.format)


@router.post("/link", response_model=shapes.Links, responses=shapes.OR_A_FILE)
def link(tablext: Client, form: Annotated[LinkForm, File()]) -> Response:
    """Which entity each row is."""
    arguments = _arguments(form, "to", "decisions", "decided_rows")
    arguments["decisions"] = list(map(_decisions, form.decisions))
    if form.to:
        reading = ReadOptions(header=form.to_header, sheet=form.to_sheet)
        with reading_a_list():
            arguments["to"] = Upload(upload_name(form.to), form.to.file.read(), reading).table()
    if form.decided_rows:
        arguments["decided_rows"] = _DECIDED_ROWS.validate_json(form.decided_rows)
    work = partial(answers.link, tablext, arguments, form.format)
    return _respond(answer(tablext, work, _upload(form.file, form)), form.format)


@router.get("/search")
def search_by_words(tablext: Client, text: str, top: Count = 20) -> list[TableHit]:
    """The tables whose titles, headers and cells best match some words."""
    return tablext.search(text=text, top=top)


@router.post("/search")
def search_by_table(tablext: Client, form: Annotated[SearchForm, File()]) -> list[TableHit]:
    """The tables that share the most values with a table's key column."""
    return tablext.search(_upload(form.file, form).table(), key=form.key, top=form.top)


@router.post("/tables")
def add_tables(tablext: Client, form: Annotated[IndexForm, File()]) -> IndexReport:
    """Adds files to the corpus as `upload:NAME`, in the place of any earlier upload of that name."""
    files = {upload_name(file): file.file.read() for file in form.file}
    if len(files) < len(form.file):
        raise InputError("Two files have one name, so one would replace the other. Rename one.")
    report = tablext.index_bytes(files, **form.model_dump(include=_READING))
    if problems := {} if report.tables else report.failed | report.skipped:
        raise InputError(" ".join(f"Cannot use {file}: {reason}" for file, reason in problems.items()))
    return report


@router.delete("/tables")
def remove_tables(tablext: Client, table: Annotated[list[str], Query()]) -> dict[str, int]:
    """Removes tables by id from the store. Their files stay."""
    if not all(os.path.isabs(own) or ":" in own for own in table):  # else it would be taken from the server's folder
        raise InputError("Give each table's whole id, as a search or a result shows it.")
    return {"removed": tablext.remove(table)}


@router.get("/tables/row")
def source_row(tablext: Client, table: str, row: int, stated: str = "") -> shapes.SourceRow:
    """The row that a piece of evidence points to. `stated` finds it sooner in a long table."""
    headers, cells = tablext.source_row(table, row, stated)
    return shapes.SourceRow(headers=headers, cells=cells)
