"""A table as documents: one for the table, one for each column, one for each row."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from tablext_es.corpus.parts import COLUMN_TERMS, is_too_long, part_documents, slices
from tablext_es.engine.queries import Document
from tablext_es.engine.schema import COLUMNS, PARTS, ROWS, TABLES, Index
from tablext_es.runtime.chunks import chunks
from tablext_es.tables.headers import search_words
from tablext_es.tables.table import Table
from tablext_es.values.text import digest, fold, name_key

# A table lists this many of its names, for matching typos and telling what kind of thing it is about.
LISTED_NAMES = 5_000
_ROWS_AT_ONCE = 10_000
_PARTS_AT_ONCE = 16


class Origin(NamedTuple):
    file: str
    blob: str  # the file, or its archive member
    blob_digest: str


def version_of(table_id: str, origin: Origin) -> str:
    return digest(f"{table_id}\n{origin.blob_digest}".encode())


def _rank(table: Table, size: int, column: int) -> int:
    """Breaks ties: the smaller column first, then by content, so the order does not depend on the engine."""
    by_id = int(digest(table.id.encode()), 16) >> 46
    return min(size, 0xFFFF) << 46 | int(table.content, 16) >> 44 << 26 | by_id << 8 | column & 0xFF


def _in_requests(index: Index, parts: Iterator[Document]) -> Iterator[tuple[Index, list[Document]]]:
    return ((index, chunk) for chunk in chunks(parts, _PARTS_AT_ONCE))


def table_documents(table: Table, origin: Origin, batch: int) -> Iterator[tuple[Index, list[Document]]]:
    version = version_of(table.id, origin)
    shared = {"version": version, "batch": batch, "table": table.id}
    header_words = " ".join({word for header in table.headers for word in search_words(header)})
    term_columns: list[list[str]] = []
    columns: list[Document] = []
    seen: set[str] = set()
    words: list[str] = []
    key_names: list[str] = []
    for position, (cells, profile) in enumerate(zip(table.columns, table.profiles, strict=True)):
        folded = list(map(fold, cells))
        values, names = set(folded) - {""}, []
        term_columns.append(folded)
        if profile.type == "text":
            keys = list(map(name_key, cells))
            term_columns += [keys] if keys != folded else []
            names = list(filter(None, dict.fromkeys(keys)))
            words += values
            if position == table.key:
                key_names = next(slices(names[:LISTED_NAMES]), [])
        columns.append(
            {
                **shared,
                "uid": f"{version}.{position}",
                "rank": _rank(table, len(values), position),
                "content": table.content,
                "column": position + 1,
                "header": table.headers[position],
                "type": profile.type,
                "is_key": position == table.key,
                "distinct": len(values),
                "values": list(values),
                "repeats": list(values & seen),  # lets a count of columns become a count of tables
                "names": names,
                "table_header_words": header_words if profile.type == "text" else "",
            }
        )
        seen |= values
    if is_too_long(words):
        distinct_words = {word for value in words for word in value.split()}
        yield from _in_requests(PARTS, part_documents(columns[table.key or 0], "words", distinct_words))
        words = []
    for column in columns:
        if is_too_long(*(column[field] for field in COLUMN_TERMS)):
            for field in COLUMN_TERMS:
                yield from _in_requests(PARTS, part_documents(column, field, column[field]))
                column[field] = []
    yield COLUMNS, columns
    del columns, seen
    rows = (
        {
            **shared,
            "uid": f"{version}.{number}",
            "row": number,
            "cells": cells,
            "values": list(filter(None, set(terms))),
        }
        for number, cells, terms in zip(table.row_numbers, table.rows, zip(*term_columns, strict=True), strict=True)
    )
    yield from ((ROWS, chunk) for chunk in chunks(rows, _ROWS_AT_ONCE))
    header_terms = list(filter(None, set(map(fold, table.headers))))
    file_words = fold(table.id.rpartition("/")[2])
    document = {
        **shared,
        **origin._asdict(),
        "uid": version,
        "rank": _rank(table, 0, 0),
        "content": table.content,
        "title": table.title,
        "date": table.date,
        "indexed_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "row_count": len(table.rows),
        "column_count": len(table.headers),
        "key_column": None if table.key is None else table.key + 1,
        "key_names": key_names,
        "header_row": table.header_row,
        "headers": table.headers,
        "profiles": [profile._asdict() for profile in table.profiles],
        "header_terms": header_terms,
        "title_words": " ".join([fold(table.title), file_words, *header_terms]),
        "words": " ".join(words),
    }
    yield TABLES, [document]
