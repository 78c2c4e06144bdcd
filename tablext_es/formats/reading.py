"""From a file's bytes to its tables."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tablext_es.formats import limits, sources
from tablext_es.formats.decoding import decode
from tablext_es.formats.delimited import read_delimited
from tablext_es.formats.json_tables import read_json
from tablext_es.formats.layout import Grid, find_table
from tablext_es.formats.sources import Blob, Member
from tablext_es.runtime.errors import InputError, check_choice
from tablext_es.tables.profile import NOTATIONS
from tablext_es.tables.table import Table

PART_MARK = "#"
FIRST_SHEET = "/first"  # no sheet can have this name
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PAGES = (".html", ".htm")
_JSON_LINES = (".jsonl", ".ndjson")
# What a folder or an archive is searched for. A file that is named directly may have any name.
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".json", ".parquet", *_JSON_LINES, *_WORKBOOKS, *_PAGES})
_SUFFIX_OF_FIRST_BYTES = {
    b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx", b"\xd0\xcf\x11\xe0": ".xls", b"<": ".html",
    b"[{": ".json", b"[\n": ".json", b"[\r": ".json", b'["': ".json", b'{"': ".json", b"{\n": ".json", b"{\r": ".json",
}  # fmt: skip


@dataclass(frozen=True)
class ReadOptions:
    """What to tell the reader where a file is ambiguous. Anything left as None is found out."""

    header: bool | None = None
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    notation: str | None = None

    def __post_init__(self) -> None:
        check_choice("notation", self.notation or "eu", list(NOTATIONS))
        if self.separator in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"The separator must be one character, such as ';', or 'tab'; not {self.separator!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding {self.encoding!r}. Try utf-8 or cp1252.") from None


def _grids(blob: Blob, options: ReadOptions) -> list[Grid]:
    suffix, wanted = blob.suffix, None if options.sheet == FIRST_SHEET else options.sheet
    # Standard input has no name, and exports called .xls are often HTML or plain text.
    if suffix not in TABLE_SUFFIXES or suffix == ".xls" or blob.data.startswith(b"PK\x03\x04"):
        suffix = next((s for start, s in _SUFFIX_OF_FIRST_BYTES.items() if blob.data.startswith(start)), ".csv")
    if suffix in _WORKBOOKS:
        from tablext_es.formats.spreadsheets import read_workbook

        return read_workbook(blob.data, wanted)
    if suffix == ".parquet":
        from tablext_es.formats.parquet import read_parquet

        return [read_parquet(blob.data)]
    text = decode(blob.data, options.encoding)
    if suffix in _PAGES:
        from tablext_es.formats.pages import read_page

        return [grid for grid in read_page(text) if wanted in (None, grid.part, grid.part.split()[-1])]
    if suffix == ".json" or suffix in _JSON_LINES:
        return [grid for grid in read_json(text, suffix in _JSON_LINES) if wanted in (None, grid.part) or not grid.part]
    return [read_delimited(text, options.separator or ("\t" if suffix == ".tsv" and "\t" in text else None))]


def parse_blob(blob: Blob, options: ReadOptions) -> list[Table]:
    """Each table is named after the file, and after its sheet or place where the format has those."""
    if not blob.data.strip():
        raise InputError("it is empty.")
    tables = []
    for grid in _grids(blob, options):
        if not any(cell.strip() for record in grid.records for cell in record):
            continue
        if len(blob.data) > limits.CELL_CHARACTERS or grid.workbook:
            longest = max(max(map(len, record), default=0) for record in grid.records)
            limits.check("characters in a cell", longest, limits.CELL_CHARACTERS)
        table_id = blob.id + PART_MARK + grid.part if grid.part else blob.id
        notation = NOTATIONS[options.notation] if options.notation else grid.notation
        if blob.suffix in (*_WORKBOOKS, ".parquet"):  # typed numbers come with a point
            notation = notation._replace(decimal_comma=False)
        tables.append(
            find_table(table_id, replace(grid, date=grid.date or blob.date, notation=notation), options.header)
        )
    # A cover sheet with a line or two of text is no table beside a sheet that holds one.
    return [table for table in tables if len(table.rows) > 2 * (len(table.headers) == 1)] or tables


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name in front of a reader's complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot use {name}: {error}") from None


def _parse_members(members: Iterator[Member], packed_size: int, options: ReadOptions) -> list[Table]:
    tables: list[Table] = []
    for blob in sources.read_blobs(members, packed_size):
        found = parse_blob(blob, options)
        if len(found) == 1:
            found = [replace(found[0], id=blob.id)]
        elif options.sheet == FIRST_SHEET and blob.suffix in _WORKBOOKS:
            sheet = found[0].id.removeprefix(blob.id + PART_MARK)
            found = [replace(found[0], notes=[f"Took the sheet {sheet!r}, of {len(found)}. --sheet takes another."])]
        tables += found
    if not tables:
        raise InputError("it holds no table.")
    return tables


def read_tables(location: str, options: ReadOptions) -> list[Table]:
    """The tables of one file, URL or archive. A file's only table is named as the file was."""
    name = sources.source_id(location) if sources.is_url(location) else sources.printable(location)
    with naming(name):
        return _parse_members(
            sources.open_members(location, TABLE_SUFFIXES, name), sources.file_size(location), options
        )


def read_upload(name: str, data: bytes, options: ReadOptions) -> list[Table]:
    """The tables in bytes that arrived under this name. The name is never opened."""
    with naming(name):
        return _parse_members(sources.unpack(name, name, io.BytesIO(data), 0.0, TABLE_SUFFIXES), len(data), options)


def only_table(tables: list[Table]) -> Table:
    if len(tables) > 1:
        parts = ", ".join(repr(table.id.rpartition(PART_MARK)[2]) for table in tables[:10])
        raise InputError(f"There are {len(tables)} tables here: {parts}. Choose one with --sheet.")
    return tables[0]
