"""Parquet."""

import pyarrow
import pyarrow.parquet

from tablext_es.formats import limits
from tablext_es.formats.decoding import cell_text
from tablext_es.formats.layout import Grid
from tablext_es.runtime.errors import InputError


def read_parquet(data: bytes) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"it is not a readable Parquet file ({error}).") from None
    names = [name for name in table.column_names if not name.startswith("__index_level_")]
    columns = [map(cell_text, table[name].to_pylist()) for name in names]
    return Grid([names, *map(list, zip(*columns, strict=True))], header_rows=1)
