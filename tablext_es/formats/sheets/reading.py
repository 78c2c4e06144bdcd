"""Telling the kinds of workbook apart, and choosing their sheets."""

from collections.abc import Sequence
from dataclasses import replace

from tablext_es.formats.grid import Grid
from tablext_es.formats.sheets import ods, older
from tablext_es.formats.sheets.cells import Sheet
from tablext_es.formats.xlsx.book import Book
from tablext_es.formats.xlsx.package import Package
from tablext_es.formats.xlsx.reading import XlsxReader
from tablext_es.runtime.errors import InputError, describe_unexpected
from tablext_es.tables.table import Workbook


def _chosen(sheets: Sequence[Sheet], wanted: str | None) -> list[Sheet]:
    if wanted is None:
        return [sheet for sheet in sheets if sheet.is_visible]
    if found := [sheet for sheet in sheets if sheet.name.casefold() == wanted.casefold()]:
        return found
    if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
        return [sheets[int(wanted) - 1]]
    names = ", ".join(repr(sheet.name) for sheet in sheets)
    raise InputError(f"it has no sheet {wanted!r}. Choose from {names}.")


def _grids(sheets: Sequence[Sheet], wanted: str | None) -> list[Grid]:
    return [sheet.read().to_grid(sheet.name) for sheet in _chosen(sheets, wanted)]


def _read(data: bytes, wanted: str | None) -> list[Grid]:
    if not data.startswith(b"PK"):
        return _grids(older.xls_sheets(data), wanted)
    package = Package(data)
    if ods.CONTENT in package:
        return _grids(ods.ods_sheets(package), wanted)
    if "xl/workbook.bin" in package:
        return _grids(older.xlsb_sheets(data), wanted)
    book = Book(package)
    grids = _grids(XlsxReader(book).sheets(), wanted)
    return [replace(grid, workbook=Workbook(data, grid.part), has_result_mark=book.is_result) for grid in grids]


def read_workbook(data: bytes, wanted: str | None) -> list[Grid]:
    """Every visible sheet, or the wanted one."""
    try:
        return _read(data, wanted)
    except InputError:
        raise
    except Exception as error:  # a damaged part can fail in any way
        cause = describe_unexpected(error)
        raise InputError(f"it is not a readable workbook ({cause}). Save it again, without a password.") from None
