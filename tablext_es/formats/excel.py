"""Results as Excel: typed cells, doubtful ones marked, and a sheet of sources."""

import io
import re
from copy import copy
from datetime import date
from itertools import count
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import NewCell, Output, distinct_names
from tablext_es.tables.table import Workbook

Sheet = Any  # openpyxl's streamed and ordinary sheets share no base class

_DOUBTFUL = PatternFill("solid", start_color="FFF2CC")
_BOLD = Font(bold=True)
_MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767
# Only what Excel shows back exactly as it was written.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}|-?(?:0|[1-9]\d{0,4})\.\d{0,3}[1-9]")


def _put(cell: Any, value: str | float | NewCell) -> Any:
    if isinstance(value, NewCell) and value.is_doubtful:
        cell.fill = _DOUBTFUL
    content: str | float | date
    if isinstance(value, NewCell):
        is_too_early = isinstance(value.typed, date) and value.typed.year < 1900  # for Excel's calendar
        content = value.text if value.typed is None or is_too_early else value.typed
    else:
        content = value
    if not isinstance(content, str):
        cell.value = content
    elif len(content) > _LONGEST_CELL:
        raise InputError(f"A cell is longer than Excel's {_LONGEST_CELL:,} characters. Write CSV or Parquet instead.")
    else:
        cell.value = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", content)
        cell.data_type = "s"  # never a formula
    return cell


def _appendable(sheet: Sheet, value: str | float | NewCell) -> Any:
    if isinstance(value, str) and value[:1].isalnum() and value.isprintable() and len(value) <= _LONGEST_CELL:
        return value  # several times faster than a cell object
    return None if value == "" else value if isinstance(value, int | float) else _put(WriteOnlyCell(sheet), value)


def _append_header(sheet: Sheet, headers: Any) -> None:
    sheet.freeze_panes = "A2"
    cells = [_put(WriteOnlyCell(sheet), header) for header in headers]
    for number, cell in enumerate(cells, 1):
        cell.font = _BOLD
        sheet.column_dimensions[get_column_letter(number)].width = min(40, max(16, len(cell.value) + 2))
    sheet.append(cells)


def _new_workbook(output: Output) -> openpyxl.Workbook:
    if len(output.table.rows) >= _MOST_ROWS:
        raise InputError(f"Excel holds at most {_MOST_ROWS:,} rows. Write CSV or Parquet instead.")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Table")
    _append_header(sheet, output.headers)
    numeric = [
        position
        for position, (cells, profile) in enumerate(zip(output.table.columns, output.table.profiles, strict=True))
        if all(_PLAIN_NUMBER.fullmatch(c) and not (profile.decimal_comma and "." in c) for c in cells if c)
    ]
    for row in output.rows():
        cells = [_appendable(sheet, value) for value in row]
        for position in numeric:
            if isinstance(cells[position], str) or (row[position] and isinstance(row[position], str)):
                cells[position] = float(str(row[position]))
        sheet.append(cells)
    return workbook


def _first_free_column(sheet: Sheet, start: int) -> int:
    cells = (cell for row in sheet.iter_rows(min_col=start) for cell in row)
    return 1 + int(max((c.column for c in cells if c.value is not None or isinstance(c, MergedCell)), default=start))


def _amended_workbook(output: Output, original: Workbook, keep_macros: bool) -> openpyxl.Workbook:
    workbook = openpyxl.load_workbook(io.BytesIO(original.data), rich_text=True, keep_vba=keep_macros)
    sheet: Sheet = workbook[original.sheet]
    table, last = output.table, output.table.column_numbers[-1]
    free = count(_first_free_column(sheet, last))
    placed = [(table.column_numbers[position], column) for position, column in output.filling.items()]
    for column in output.added:
        number = original.earlier_results.get(column.name) or next(free)
        placed.append((number, column))
        sheet.column_dimensions[get_column_letter(number)].width = 18
        if table.header_row:
            header, model = _put(sheet.cell(table.header_row, number), column.name), sheet.cell(table.header_row, last)
            header.font, header.fill, header.border = copy(model.font), copy(model.fill), copy(model.border)
    for number, column in placed:
        for row_number, new in zip(table.row_numbers, column.cells, strict=True):
            if isinstance(cell := sheet.cell(row_number, number), MergedCell):
                continue
            if column.name in original.earlier_results:
                cell.value, cell.fill = None, PatternFill()
            if new and cell.data_type != "f":  # a formula that shows nothing is not a blank to fill
                _put(cell, new)
    return workbook


def render_workbook(output: Output, keep_macros: bool) -> bytes:
    original = output.table.workbook
    workbook = _amended_workbook(output, original, keep_macros) if original else _new_workbook(output)
    for number, row in enumerate(output.evidence):
        if number % (_MOST_ROWS - 1) == 0:
            sheet = workbook.create_sheet(distinct_names(["Sources"], workbook.sheetnames)[0])
        if number:
            sheet.append([_appendable(sheet, value) for value in row])
        else:
            _append_header(sheet, row)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()
