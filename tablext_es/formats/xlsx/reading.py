"""The cells of an xlsx file. calamine gives no number formats, and openpyxl is slower and refuses unusual styles."""

import datetime
from functools import cached_property, partial

from tablext_es.formats.decoding import cell_text
from tablext_es.formats.grid import Row
from tablext_es.formats.sheets.cells import Cells, Sheet, put
from tablext_es.formats.sheets.number_formats import formatter, plain
from tablext_es.formats.xlsx.book import Book
from tablext_es.formats.xlsx.package import Element, stream_elements, unescaped
from tablext_es.formats.xlsx.references import cell_column, parse_area
from tablext_es.formats.xlsx.styles import Styles


def _iso_moment(text: str) -> str:
    try:
        return cell_text(datetime.datetime.fromisoformat(text).replace(tzinfo=None))
    except ValueError:  # a time alone
        return text


class XlsxReader:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._value_tag, self._formula_tag = f"{book.namespace}v", f"{book.namespace}f"
        self._inline_tag, self._text_tag = f"{book.namespace}is", f"{book.namespace}t"
        codes = Styles(book).number_formats
        self._formatters = {str(style): formatter(code, book.counts_from_1904) for style, code in enumerate(codes)}
        self._unsaved_formulas = 0

    def sheets(self) -> list[Sheet]:
        """tablext's own sheets of sources are no tables of the user's, so they count as hidden."""
        own = self._book.source_sheets
        return [
            Sheet(sheet.name, sheet.is_visible and sheet.name not in own, partial(self._read, sheet.part))
            for sheet in self._book.sheets
        ]

    def _string(self, element: Element) -> str:
        if len(element) == 1 and element[0].tag == self._text_tag:
            return unescaped(element[0].text or "")
        # Runs of rich text, without the phonetic hints beside them.
        runs = [element, *element.iterchildren("{*}r")]
        return unescaped("".join(run.findtext(self._text_tag) or "" for run in runs))

    @cached_property
    def _shared_strings(self) -> list[str]:
        package = self._book.package
        parts = package.related(self._book.part, "sharedStrings")
        return [self._string(item) for part in parts for item in stream_elements(package.open(part), ["{*}si"])]

    def _text_of(self, cell: Element) -> str:
        if not len(cell):
            return ""
        content = cell[-1]
        tag = content.tag
        if tag == self._inline_tag:
            return self._string(content)
        value: str | None = content.text if tag == self._value_tag else cell.findtext(self._value_tag)
        kind = cell.get("t", "n")
        if not value:
            self._unsaved_formulas += kind != "str" and cell[0].tag == self._formula_tag
            return ""
        if kind == "s":
            return self._shared_strings[int(value)]
        if kind == "n":
            try:
                return self._formatters.get(cell.get("s"), plain)(float(value))
            except ValueError:  # some programs leave out the type of their text
                return value
        if kind == "b":
            return cell_text(value in ("1", "true"))
        return _iso_moment(value) if kind == "d" else unescaped(value)

    def _table_rows(self, part: str) -> range:
        tables = [self._book.package.read(own) for own in self._book.package.related(part, "table")]
        areas = [
            area for table in tables if table.get("headerRowCount") != "0" and (area := parse_area(table.get("ref")))
        ]
        return range(min(area.top for area in areas), max(area.bottom for area in areas) + 1) if areas else range(0)

    def _read(self, part: str) -> Cells:
        cells, number = Cells(table_rows=self._table_rows(part)), 0
        row_tag, merge_tag, cell_tag = (self._book.namespace + name for name in ("row", "mergeCell", "c"))
        self._unsaved_formulas = 0
        for element in stream_elements(self._book.package.open(part), [row_tag, merge_tag]):
            if element.tag == merge_tag:
                cells.merges += filter(None, [parse_area(element.get("ref"))])
                continue
            number = int(element.get("r") or number + 1)
            row: Row = []
            column = 0
            for cell in element.iterchildren(cell_tag):
                column = cell_column(cell.get("r"), column)
                put(row, column, self._text_of(cell))
            cells.add_row(number, row)
        if self._unsaved_formulas:
            cells.notes.append(
                f"{self._unsaved_formulas:,} of its formulas have no saved value, and were read as empty. "
                "Open it in a spreadsheet program and save it."
            )
        return cells
