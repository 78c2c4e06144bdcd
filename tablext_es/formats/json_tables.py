"""JSON records, JSON Lines, and Web Data Commons JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from tablext_es.formats import limits
from tablext_es.formats.decoding import cell_text
from tablext_es.formats.grid import Grid
from tablext_es.runtime.errors import InputError

# Numbers stay as they were written: 1.10 is not 1.1, and long ids keep their digits.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)


# Text that was cut inside an emoji leaves half of its pair of escapes, which no file or store can hold.
_HALF_A_CHARACTER = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<half>\\ud[89a-f]\w\w)", re.IGNORECASE)


def _mended(escape: re.Match[str]) -> str:
    return "\N{REPLACEMENT CHARACTER}" if escape["half"] else escape[0]


def _documents(text: str) -> Iterator[Any]:
    """One document, or one on each line."""
    position, text = 0, _HALF_A_CHARACTER.sub(_mended, text.strip())
    while position < len(text):
        try:
            document, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}).") from None
        except RecursionError:
            limits.check("levels of nesting", limits.JSON_DEPTH + 1, limits.JSON_DEPTH)
        yield document
        while text[position : position + 1].isspace():
            position += 1


def _flatten(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, str]]:
    limits.check("levels of nesting", depth, limits.JSON_DEPTH)
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.", depth + 1)
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield prefix + name, "{" + "|".join(value) + "}" if len(value) > 1 else "".join(value)
        else:
            yield prefix + name, cell_text(value)


def grid_of_items(items: list[Any], part: str = "") -> Grid:
    if any(items) and all(isinstance(item, dict | None) for item in items):
        records = [dict(_flatten(item or {})) for item in items]
        headers = list(dict.fromkeys(name for record in records for name in record))
        limits.check_shape(len(records), len(headers))
        rows = [[record.get(name, "") for name in headers] for record in records]
        return Grid([headers, *rows], part, header_rows=1)
    if all(isinstance(item, list) for item in items):
        return Grid([list(map(cell_text, item)) for item in items], part)
    return Grid([[cell_text(item)] for item in items], part, header_rows=0)


def _modified_date(stated: object) -> str:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, TypeError):
        return parsedate_to_datetime(str(stated)).date().isoformat()
    return ""


def _from_web_data_commons(document: dict[str, Any], part: str) -> Grid:
    lines = [list(map(cell_text, line)) for line in document["relation"]]
    # The relation is stored by column. A vertical table has its entities in the columns.
    vertical = document.get("tableOrientation") == "VERTICAL"
    limits.check("cells", len(lines) * max(map(len, lines), default=0), limits.CELLS)
    records = lines if vertical else [list(row) for row in zip_longest(*lines, fillvalue="")]
    key = str(document.get("keyColumnIndex"))
    has_key = not vertical and document.get("hasKeyColumn") and key.isdecimal() and int(key) < len(lines)
    has_header = document.get("hasHeader") or document.get("headerRowIndex") == "0"  # the two disagree at times
    return Grid(
        records,
        part,
        header_rows=int(bool(has_header)) if "hasHeader" in document else None,
        title=" ".join(filter(None, (cell_text(document.get(name)).strip() for name in ("pageTitle", "title"))))[:300],
        date=_modified_date(document.get("lastModified")),
        key=int(key) if has_key and "hasHeader" in document else None,
    )


def _is_web_table(document: Any) -> bool:
    relation = document.get("relation") if isinstance(document, dict) else None
    return isinstance(relation, list) and bool(relation) and all(isinstance(line, list) for line in relation)


def _with_index(index: list[Any], headers: list[Any], rows: list[list[Any]]) -> Grid:
    """As pandas saves a frame. Its index is a column if it holds names, and not just the rows' numbers."""
    if len(index) == len(rows) and not all(str(label).isdecimal() for label in index):
        headers, rows = ["", *headers], [[label, *row] for label, row in zip(index, rows, strict=True)]
    return Grid(grid_of_items([headers, *rows]).records, header_rows=1)


def _are_columns_by_row_number(document: dict[str, Any]) -> bool:
    return bool(document) and all(
        isinstance(own, dict) and own and all(map(str.isdecimal, own)) for own in document.values()
    )


def _from_object(document: dict[str, Any]) -> list[Grid]:
    if _are_columns_by_row_number(document):
        index = list(dict.fromkeys(label for column in document.values() for label in column))
        return [
            _with_index([], list(document), [[column.get(label) for column in document.values()] for label in index])
        ]
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    if isinstance(document.get("columns"), list) and "data" in lists and isinstance(lists["data"][0], list):
        return [_with_index(lists.get("index", []), document["columns"], lists["data"])]
    if tables := {name: items for name, items in lists.items() if isinstance(items[0], dict)}:
        return [grid_of_items(items, name if len(tables) > 1 else "") for name, items in tables.items()]
    if lists and len(lists) == len(document):  # one list for each column
        return [Grid(grid_of_items([list(lists), *map(list, zip_longest(*lists.values()))]).records, header_rows=1)]
    return [grid_of_items([document])]


def read_json(text: str, one_record_a_line: bool) -> list[Grid]:
    documents = list(_documents(text))
    if documents and all(map(_is_web_table, documents)):
        return [_from_web_data_commons(d, str(n) if len(documents) > 1 else "") for n, d in enumerate(documents, 1)]
    is_array_of_records = len(documents) == 1 and isinstance(documents[0], list) and dict in map(type, documents[0])
    if len(documents) != 1 or (one_record_a_line and not is_array_of_records):
        return [grid_of_items(documents)]
    if isinstance(documents[0], dict):
        return _from_object(documents[0])
    return [grid_of_items(documents[0] if isinstance(documents[0], list) else documents)]
