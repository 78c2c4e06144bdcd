"""Results as Excel: typed cells, doubtful ones marked, and a sheet of sources."""

import io
import re
import zipfile
from collections.abc import Collection, Iterable, Sequence

from tablext_es.formats.xlsx.amending import amend_sheet
from tablext_es.formats.xlsx.book import Book
from tablext_es.formats.xlsx.cells import CellWriter, number_xml, text_xml
from tablext_es.formats.xlsx.package import CONTENT_TYPES, Package
from tablext_es.formats.xlsx.references import MOST_COLUMNS, MOST_ROWS, column_letters
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import NewCell, Output, distinct_names
from tablext_es.tables.profile import ColumnProfile

Line = Sequence[str | float | NewCell]

_NARROWEST, _WIDEST = 16, 40  # in characters
# Only what Excel shows back exactly as it was written.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}|-?(?:0|[1-9]\d{0,4})\.\d{0,3}[1-9]")
_FORMATS = "http://schemas.openxmlformats.org"
_EMPTY_WORKBOOK = {
    CONTENT_TYPES: f'<Types xmlns="{_FORMATS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_FORMATS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_FORMATS}/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns="{_FORMATS}/spreadsheetml/2006/main">'
    "<bookViews><workbookView/></bookViews><sheets/></workbook>",
}


def _empty_workbook() -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in _EMPTY_WORKBOOK.items():
            archive.writestr(name, content)
    return data.getvalue()


def _text(cell: str | float | NewCell) -> str:
    return cell.text if isinstance(cell, NewCell) else str(cell)


class _NewSheet:
    def __init__(self, book: Book, cells: CellWriter, filled_columns: Collection[int] = ()) -> None:
        self._book, self._cells, self._filled_columns = book, cells, filled_columns
        self._rows: list[bytes] = []
        self._header: Line = ()
        self._header_row = 0

    def _cell_xml(self, column: int, row: int, value: str | float | NewCell) -> str:
        reference = f"{column_letters(column)}{row}"
        if isinstance(value, NewCell):
            return self._cells.xml(reference, value, is_filling=column in self._filled_columns)
        return text_xml(reference, value) if isinstance(value, str) else number_xml(reference, value)

    def _add(self, cells: Iterable[str], width: int) -> None:
        if len(self._rows) == MOST_ROWS or width > MOST_COLUMNS:
            raise InputError(
                f"Excel holds at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. Write CSV or Parquet instead."
            )
        self._rows.append(f'<row r="{len(self._rows) + 1}">{"".join(cells)}</row>'.encode(errors="replace"))

    def add_header(self, line: Line) -> None:
        self._header, self._header_row = line, len(self._rows) + 1
        bold = self._cells.styles.derive(0, is_bold=True)
        labels = [(column, _text(cell)) for column, cell in enumerate(line, 1) if cell]
        self._add((text_xml(f"{column_letters(c)}{self._header_row}", text, bold) for c, text in labels), len(line))

    def add_lines(self, lines: Iterable[Line]) -> None:
        for line in lines:
            row = len(self._rows) + 1
            self._add((self._cell_xml(c, row, value) for c, value in enumerate(line, 1) if value != ""), len(line))

    def save(self, name: str) -> None:
        widths = (min(_WIDEST, max(_NARROWEST, len(_text(cell)) + 2)) for cell in self._header)
        columns = "".join(f'<col min="{n}" max="{n}" width="{w}" customWidth="1"/>' for n, w in enumerate(widths, 1))
        start = (
            '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
            f'<worksheet xmlns="{self._book.namespace.strip("{}")}"><sheetViews><sheetView workbookViewId="0">'
            f'<pane ySplit="{self._header_row}" topLeftCell="A{self._header_row + 1}" activePane="bottomLeft" '
            f'state="frozen"/></sheetView></sheetViews><cols>{columns}</cols><sheetData>'
        )
        self._book.add_sheet(name, b"".join([start.encode(), *self._rows, b"</sheetData></worksheet>"]))


def _holds_plain_numbers(cells: Sequence[str], profile: ColumnProfile) -> bool:
    filled = list(filter(None, cells))
    has_thousands_points = profile.decimal_comma and "." in "".join(filled)
    return bool(filled) and not has_thousands_points and all(map(_PLAIN_NUMBER.fullmatch, filled))


def _numeric_columns(output: Output) -> list[int]:
    """The places in a line of the user's columns that become numbers."""
    table = output.table
    columns = zip(table.column_numbers, table.columns, table.profiles, strict=True)
    return [number - 1 for number, cells, profile in columns if _holds_plain_numbers(cells, profile)]


def _add_table(book: Book, cells: CellWriter, output: Output, keeps_titles: bool) -> None:
    numeric = _numeric_columns(output)

    table = output.table
    filled = {table.column_numbers[position]: table.columns[position] for position in output.filling}
    # Beside the user's cells that stay text, typed ones would be all that a sum counts.
    texts = [number - 1 for number, own in filled.items() if any(own) and number - 1 not in numeric]

    def with_numbers(line: Line) -> Line:
        typed = list(line)
        for place in texts:
            if isinstance(new := line[place], NewCell):
                typed[place] = new._replace(typed=None)
        for place in numeric:
            if isinstance(own := line[place], str) and own:
                typed[place] = float(own)
        return typed

    sheet = _NewSheet(book, cells, filled.keys())
    layout = output.layout(keeps_titles)
    sheet.add_lines(layout.above)
    sheet.add_header(layout.header)
    sheet.add_lines(map(with_numbers, layout.body))
    sheet.add_lines(layout.below)
    sheet.save("Table")


def _add_sources(book: Book, cells: CellWriter, evidence: Iterable[Line]) -> list[str]:
    lines, names = iter(evidence), []
    header = next(lines)
    for chunk in list(chunks(lines, MOST_ROWS - 1)) or [[]]:
        sheet = _NewSheet(book, cells)
        sheet.add_header(header)
        sheet.add_lines(chunk)
        names += distinct_names(["Sources"], book.names)
        sheet.save(names[-1])
    return names


def render_workbook(output: Output, is_marked: bool, keeps_macros: bool, keeps_titles: bool) -> bytes:
    original = output.table.workbook
    book = Book(Package(original.data if original else _empty_workbook()))
    cells = CellWriter(book)
    if original:
        amend_sheet(book, cells, output, original.sheet)
        book.forget_folder()
    else:
        _add_table(book, cells, output, keeps_titles)
    if output.has_answers:
        book.note_source_sheets(_add_sources(book, cells, output.evidence))
    if is_marked:
        book.mark_as_result()
    book.set_macros(keeps_macros)
    return book.package.to_bytes()
