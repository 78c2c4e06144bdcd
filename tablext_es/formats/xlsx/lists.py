"""Excel Tables and filters. Sorting one that leaves out the new columns would tear the rows apart."""

from collections.abc import Mapping
from typing import NamedTuple

from tablext_es.formats.sheets.cells import Area
from tablext_es.formats.xlsx.book import Book, SheetPart
from tablext_es.formats.xlsx.package import Element, append, escaped
from tablext_es.formats.xlsx.references import area_reference, parse_area
from tablext_es.formats.xlsx.worksheet import Worksheet, widen

_FILTER_NAME = "_xlnm._FilterDatabase"


class SortableList(NamedTuple):
    element: Element  # a Table, or the sheet's filter
    area: Area
    is_table: bool

    @property
    def header_row(self) -> int | None:
        return None if self.element.get("headerRowCount") == "0" else self.area.top

    @property
    def totals_row(self) -> int | None:
        return self.area.bottom if self.element.get("totalsRowCount") == "1" else None


def find_lists(book: Book, part: SheetPart, sheet: Worksheet) -> list[SortableList]:
    tables = [book.package.edit(own) for own in book.package.related(part.part, "table")]
    elements = [*((table, True) for table in tables), *((own, False) for own in sheet.root.findall("{*}autoFilter"))]
    return [SortableList(own, area, is_table) for own, is_table in elements if (area := parse_area(own.get("ref")))]


def _widen_with_its_sorting(element: Element, right: int) -> None:
    for own in (element, *element.iter("{*}autoFilter", "{*}sortState")):
        widen(own, right)


def widen_filter(book: Book, part: SheetPart, sheet: Worksheet, found: SortableList, right: int) -> None:
    _widen_with_its_sorting(found.element, right)
    widen(sheet.root.find("{*}sortState"), right)
    for name in book.root.iterfind("{*}definedNames/*"):
        if name.get("name") == _FILTER_NAME and name.get("localSheetId") == str(part.position):
            sheet_name = (name.text or "").rpartition("!")[0]
            name.text = f"{sheet_name}!{area_reference(found.area._replace(right=right), '$')}"


def widen_table(found: SortableList, headers: Mapping[int, str]) -> None:
    """`headers` has the text of each new column's header cell, which Excel wants the Table to repeat."""
    _widen_with_its_sorting(found.element, max(headers))
    columns = found.element.find("{*}tableColumns")
    first_id = 1 + max(int(column.get("id")) for column in columns)
    for new_id, (_, header) in enumerate(sorted(headers.items()), first_id):
        append(columns, "tableColumn", id=str(new_id), name=escaped(header).replace("\n", "_x000a_"))
    columns.set("count", str(len(columns)))
