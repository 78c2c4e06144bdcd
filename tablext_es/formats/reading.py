"""From a file's bytes to its tables."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tablext_es.formats import limits, sources
from tablext_es.formats.decoding import decode
from tablext_es.formats.delimited import read_delimited
from tablext_es.formats.grid import Grid
from tablext_es.formats.json_tables import read_json
from tablext_es.formats.layout.finding import find_table
from tablext_es.formats.sources import Blob, Member
from tablext_es.runtime.errors import InputError, blaming_the_input, check_choice
from tablext_es.tables.profile import NOTATIONS
from tablext_es.tables.table import Table

READER_VERSION = 2  # raised when a file would be read differently, so that stores read theirs again
PART_MARK = "#"
FIRST_SHEET = "/first"  # no sheet can have this name
_MOST_COVER_LINES = 2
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
        except LookupError, ValueError:
            raise InputError(f"There is no encoding {self.encoding!r}. Try utf-8 or cp1252.") from None


def _text_grids(text: str, suffix: str, wanted: str | None, separator: str | None) -> list[Grid]:
    if suffix in _PAGES:
        from tablext_es.formats.pages import read_page

        return [grid for grid in read_page(text) if wanted in (None, grid.part, grid.part.split()[-1])]
    if suffix == ".json" or suffix in _JSON_LINES:
        return [grid for grid in read_json(text, suffix in _JSON_LINES) if wanted in (None, grid.part) or not grid.part]
    return [read_delimited(text, separator or ("\t" if suffix == ".tsv" and "\t" in text else None))]


def _grids(blob: Blob, options: ReadOptions) -> list[Grid]:
    suffix, wanted = blob.suffix, None if options.sheet == FIRST_SHEET else options.sheet
    # Standard input has no name, and exports called .xls are often HTML or plain text.
    if suffix not in TABLE_SUFFIXES or suffix == ".xls" or blob.data.startswith(b"PK\x03\x04"):
        suffix = next((s for start, s in _SUFFIX_OF_FIRST_BYTES.items() if blob.data.startswith(start)), ".csv")
    if suffix in _WORKBOOKS:
        from tablext_es.formats.sheets.reading import read_workbook

        return read_workbook(blob.data, wanted)
    if suffix == ".parquet":
        from tablext_es.formats.parquet import read_parquet

        return [read_parquet(blob.data)]
    text, notes = decode(blob.data, options.encoding)
    grids = _text_grids(text, suffix, wanted, options.separator)
    return [replace(grid, notes=[*notes, *grid.notes]) for grid in grids] if notes else grids


def _is_cover_sheet(table: Table) -> bool:
    """A line or two of text is no table beside a sheet that holds one."""
    return len(table.rows) <= (_MOST_COVER_LINES if len(table.headers) == 1 else 0)


def _without_cover_sheets(tables: list[Table]) -> list[Table]:
    kept = [table for table in tables if not _is_cover_sheet(table)]
    if not kept:
        return tables
    parts = [repr(table.id.rpartition(PART_MARK)[2]) for table in tables if _is_cover_sheet(table) and table.rows]
    if parts:
        note = f"{', '.join(parts)} was left out as a cover sheet. --sheet takes it."
        kept[0] = replace(kept[0], notes=[*kept[0].notes, note])
    return kept


def _table(blob: Blob, grid: Grid, options: ReadOptions) -> Table:
    if len(blob.data) > limits.CELL_CHARACTERS or grid.workbook:
        longest = max(max(map(len, record), default=0) for record in grid.records)
        limits.check("characters in a cell", longest, limits.CELL_CHARACTERS)
    if len(blob.data) > limits.ROW_CHARACTERS or grid.workbook:
        limits.check("characters in a row", max(sum(map(len, row)) for row in grid.records), limits.ROW_CHARACTERS)
    notation = NOTATIONS[options.notation] if options.notation else grid.notation
    if blob.suffix in (*_WORKBOOKS, ".parquet"):  # typed numbers come with a point
        notation = notation._replace(decimal_comma=False)
    grid = replace(grid, date=grid.date or blob.date, notation=notation)
    table = find_table(blob.id + PART_MARK + grid.part if grid.part else blob.id, grid, options.header)
    return replace(table, has_byte_order_mark=True) if blob.data.startswith(codecs.BOM_UTF8) else table


def parse_blob(blob: Blob, options: ReadOptions) -> list[Table]:
    """Each table is named after the file, and after its sheet or place where the format has those."""
    if not blob.data.strip():
        raise InputError("it is empty.")
    with blaming_the_input():
        grids = [grid for grid in _grids(blob, options) if any(cell.strip() for row in grid.records for cell in row)]
        return _without_cover_sheets([_table(blob, grid, options) for grid in grids])


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name in front of a reader's complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot use {name}: {error}") from None


def _with_faults_noted(table: Table) -> Table:
    """The user's own table comes back whole, so such rows stay."""
    return replace(table, notes=[*table.notes, *table.describe_faults("not looked up")]) if table.faults else table


def _parse_members(members: Iterator[Member], packed_size: int, options: ReadOptions) -> list[Table]:
    tables: list[Table] = []
    for blob in sources.read_blobs(members, packed_size):
        found = parse_blob(blob, options)
        if len(found) == 1:
            found = [replace(found[0], id=blob.id)]
        elif options.sheet == FIRST_SHEET and blob.suffix in _WORKBOOKS:
            sheet = found[0].id.removeprefix(blob.id + PART_MARK)
            note = f"Took the sheet {sheet!r}, of {len(found)}. --sheet takes another."
            found = [replace(found[0], notes=[*found[0].notes, note])]
        tables += found
    if not tables:
        raise InputError("it holds no table.")
    return list(map(_with_faults_noted, tables))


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
