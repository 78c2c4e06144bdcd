"""Sizes past which an input is refused. All lie well above real use."""

from tablext_es.runtime.errors import InputError

CELL_CHARACTERS = 1_000_000
ROW_CHARACTERS = 10_000_000  # a row is one document, which a cluster must take in one request
COLUMNS = 5_000
ROWS = 5_000_000
CELLS = 100_000_000
FILE_BYTES = 1 << 30  # one table file, after unpacking
NESTED_ARCHIVES = 3
JSON_DEPTH = 20
# A whole archive may unpack to this many times its own size, and always to FILE_BYTES.
UNPACKED_RATIO = 200


def check(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"it is past the limit of {limit:,} {what}. Split it, or leave that part out.")


def check_shape(rows: int, columns: int) -> None:
    check("rows", rows, ROWS)
    check("columns", columns, COLUMNS)
    check("cells", rows * columns, CELLS)
