"""pandas and polars data frames and plain lists, in and out. Neither library is needed until it is used."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from importlib import import_module
from typing import Any

from tablext_es.formats.decoding import cell_text
from tablext_es.formats.grid import Grid
from tablext_es.formats.json_tables import grid_of_items
from tablext_es.formats.layout.finding import find_table
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import NewCell, Output
from tablext_es.tables.table import Table


def _library(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def _pandas_texts(column: Any) -> list[str]:
    if str(column.dtype).lower() == "float32":  # by way of its own shortest digits, so that 19.99 stays 19.99
        column = column.astype("float32").astype(str).astype("float64")
    return list(map(cell_text, column.astype(object).where(column.notna(), None)))


def _pandas_grid(frame: Any) -> Grid:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = [_pandas_texts(column) for _, column in frame.items()]
    return Grid([list(map(str, frame.columns)), *map(list, zip(*columns, strict=True))], header_rows=1)


def _polars_grid(frame: Any) -> Grid:
    polars = _import("polars")
    widened = frame.with_columns(polars.col(polars.Float32).cast(polars.String).cast(polars.Float64))
    return Grid([frame.columns, *(list(map(cell_text, row)) for row in widened.iter_rows())], header_rows=1)


def table_from_memory(data: Any) -> Table:
    """A data frame, a series, a list of names, a list of records, or a dictionary of columns."""
    library = _library(data)
    if library in ("pandas", "polars") and hasattr(data, "to_frame"):
        data = data.to_frame(data.name or "name")
    if library == "pandas" and hasattr(data, "columns"):
        return replace(find_table("data frame", _pandas_grid(data)), frame=data)
    if library == "polars":
        data = data.collect() if hasattr(data, "collect") else data
        return replace(find_table("data frame", _polars_grid(data)), frame=data)
    if isinstance(data, Mapping):
        lengths = {len(own) if isinstance(own, Sized) and not isinstance(own, str) else -1 for own in data.values()}
        if len(lengths) != 1 or -1 in lengths:
            raise InputError("The columns must be lists of one length. Give each one value for each row.")
        data = [dict(zip(map(str, data), row, strict=True)) for row in zip(*data.values(), strict=True)]
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise InputError(f"Cannot use a {type(data).__name__}. Give a path, a data frame or a list of names.")
    items = [list(item) if isinstance(item, tuple) else item for item in data]
    if not items:
        raise InputError("The list is empty. Give at least one name.")
    grid = grid_of_items(items)
    return find_table("list", grid if grid.header_rows else replace(grid, header_rows=0))


def _import(library: str) -> Any:
    try:
        return import_module(library)
    except ImportError:
        raise InputError(f"{library} is not installed. Run `pip install {library}`.") from None


def _filled(own: list[Any], cells: Iterable[NewCell | None], is_text: bool) -> list[Any]:
    return [
        old if new is None else new.text if is_text or new.typed is None else new.typed
        for old, new in zip(own, cells, strict=True)
    ]


def to_pandas(output: Output) -> Any:
    """A pandas input keeps its index and types."""
    pandas, frame = _import("pandas"), output.table.frame

    def series(values: list[object], index: Any) -> Any:
        return pandas.Series(values, index=index, dtype=object).convert_dtypes()

    if _library(frame) != "pandas":
        return pandas.DataFrame({name: series(values, None) for name, values in output.named_columns().items()})
    frame = frame.copy()
    index_columns = len(output.table.headers) - len(frame.columns)
    for position, column in output.filling.items():
        if position >= index_columns:
            own = frame.iloc[:, position - index_columns]
            values = _filled(own.tolist(), column.cells, pandas.api.types.is_string_dtype(own.dropna()))
            frame.isetitem(position - index_columns, series(values, frame.index).array)
    for column in output.added:
        frame[column.name] = series(column.typed_values(), frame.index).array
    return frame


def to_polars(output: Output) -> Any:
    """A polars input keeps its types."""
    polars, frame = _import("polars"), output.table.frame
    if _library(frame) != "polars":
        return polars.DataFrame(output.named_columns())
    changed = [polars.Series(column.name, column.typed_values()) for column in output.added]
    for position, column in output.filling.items():
        own = frame.to_series(position)
        changed.append(
            polars.Series(own.name, _filled(own.to_list(), column.cells, own.dtype == polars.String), strict=False)
        )
    return frame.with_columns(changed)
