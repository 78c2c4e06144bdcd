"""Excel and OpenDocument workbooks."""

import io
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tablext_es.formats import limits
from tablext_es.formats.decoding import cell_text
from tablext_es.formats.layout import Grid
from tablext_es.runtime.errors import InputError
from tablext_es.tables.table import Workbook


def _is_writable_copy(data: bytes) -> bool:
    """Whether this is an xlsx file. Also refuses one that unpacks past the limit."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        limits.check("unpacked bytes", sum(member.file_size for member in package.infolist()), limits.FILE_BYTES)
        return "xl/workbook.xml" in package.namelist()


def _read_sheet(workbook: CalamineWorkbook, name: str) -> list[list[str]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        return []
    limits.check_shape(sheet.end[0] + 1, sheet.end[1] + 1)
    return [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]


def read_workbook(data: bytes, wanted: str | None) -> list[Grid]:
    """Every visible sheet that holds anything, or the wanted one."""
    try:
        is_xlsx = _is_writable_copy(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if wanted is None:
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        elif found := [name for name in names if name.casefold() == wanted.casefold()]:
            names = found
        elif wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            names = [names[int(wanted) - 1]]
        else:
            raise InputError(f"it has no sheet {wanted!r}. Choose from {', '.join(map(repr, names))}.")
        grids = [
            Grid(_read_sheet(workbook, name), name, workbook=Workbook(data, name) if is_xlsx else None)
            for name in names
        ]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        limits.check("cells", limits.CELLS + ("Cell limit" in str(error)), limits.CELLS)
        raise InputError(f"it is not a readable workbook ({error}). Save it again, without a password.") from None
    return [grid for grid in grids if grid.records]
