"""Parquet, in and out."""

import io
import re
from typing import Any

import pyarrow
import pyarrow.parquet
from pyarrow import types

from tablext_es.formats import limits
from tablext_es.formats.decoding import cell_text
from tablext_es.formats.grid import Grid
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import Output, distinct_names

Column = Any  # pyarrow has no type stubs

_RESULT_MARK = b"tablext"
_UNNAMED_INDEX = "__index_level_"
_EMPTY_FRACTION = re.compile(r"\.0+(?!\d)")


def _texts(column: Column) -> list[str]:
    if types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if types.is_floating(column.type):
        # By way of its own shortest digits, or a 32-bit 19.99 would come out as 19.9899997711.
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    elif types.is_timestamp(column.type) or types.is_date(column.type) or types.is_time(column.type):
        # Python's own types have no nanoseconds, and end with the year 9999.
        moments = column.cast(pyarrow.string()).fill_null("").to_pylist()
        return [re.sub(r" 00:00:00(?:Z|[+-]\d+)?$", "", _EMPTY_FRACTION.sub("", moment)) for moment in moments]
    return list(map(cell_text, column.to_pylist()))


def _data_columns(table: Any) -> list[int]:
    """pandas saves an unnamed index as a column, which matters only if it holds names."""
    return [
        position
        for position, field in enumerate(table.schema)
        if not (field.name.startswith(_UNNAMED_INDEX) and types.is_integer(field.type))
    ]


def read_parquet(data: bytes) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        whole = file.read()
        table = whole.select(_data_columns(whole))
        columns = list(map(_texts, table.columns))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"it is not a readable Parquet file ({error}).") from None
    headers = ["" if name.startswith(_UNNAMED_INDEX) else name for name in table.column_names]
    records = [headers, *map(list, zip(*columns, strict=True))]
    return Grid(records, header_rows=1, has_result_mark=_RESULT_MARK in (whole.schema.metadata or {}), frame=whole)


def _filled(own: Column, texts: list[object], new_values: list[object]) -> Column:
    """In the column's own type, unless a new value does not fit that."""
    if types.is_string(own.type) or types.is_large_string(own.type):
        new_values = [text if new is not None else None for text, new in zip(texts, new_values, strict=True)]
    try:
        added = pyarrow.array(new_values).cast(own.type).to_pylist()
        merged = [old if new is None else new for old, new in zip(own.to_pylist(), added, strict=True)]
        return pyarrow.array(merged, own.type)
    except pyarrow.ArrowException, ValueError, OverflowError:
        return pyarrow.array(texts)


def _with_own_types(output: Output, table: Any) -> Any:
    positions = _data_columns(table)
    for position, column in output.filling.items():
        index = positions[position]
        filled = _filled(table.column(index), output.own_texts(position), column.typed_values())
        table = table.set_column(index, table.column_names[index], filled)
    for column in output.added:
        table = table.append_column(column.name, pyarrow.array(column.typed_values()))
    return table.rename_columns(distinct_names(table.column_names)).replace_schema_metadata(table.schema.metadata)


def render_parquet(output: Output, is_marked: bool) -> bytes:
    original = output.table.frame
    if isinstance(original, pyarrow.Table):
        table = _with_own_types(output, original)
    else:
        table = pyarrow.table(output.named_columns())
    if is_marked:
        table = table.replace_schema_metadata({**(table.schema.metadata or {}), _RESULT_MARK: b"result"})
    data = io.BytesIO()
    pyarrow.parquet.write_table(table, data)
    return data.getvalue()
