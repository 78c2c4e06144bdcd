"""Excel's binary formats."""

import io
from functools import partial
from typing import Any

from tablext_es.formats.decoding import cell_text
from tablext_es.formats.sheets.cells import Area, Cells, Sheet
from tablext_es.formats.sheets.number_formats import BUILT_IN, GENERAL, formatter


def xls_sheets(data: bytes) -> list[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def number_format(style: Any) -> str:
        stated = book.format_map.get(style.format_key)
        return str(BUILT_IN.get(style.format_key) or (stated and stated.format_str) or GENERAL)

    formatters = [formatter(number_format(style), bool(book.datemode)) for style in book.xf_list]

    def text_of(cell: Any) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return formatters[int(cell.xf_index)](float(cell.value))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, ""))
        return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    def read(sheet: Any) -> Cells:
        cells = Cells(
            merges=[Area(top + 1, left + 1, bottom, right) for top, bottom, left, right in sheet.merged_cells]
        )
        for number, row in enumerate(sheet.get_rows(), 1):
            cells.add_row(number, list(map(text_of, row)))
        return cells

    return [Sheet(sheet.name, not sheet.visibility, partial(read, sheet)) for sheet in book.sheets()]


def xlsb_sheets(data: bytes) -> list[Sheet]:
    """By value and date alone: no well-kept library reads this format's number formats."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def read(name: str) -> Cells:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        corners = sheet.merged_cell_ranges
        cells = Cells(merges=[Area(*(position + 1 for position in (*first, *last))) for first, last in corners])
        for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
            cells.add_row(number, list(map(cell_text, row)))
        return cells

    return [
        Sheet(sheet.name, sheet.visible == SheetVisibleEnum.Visible, partial(read, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]
