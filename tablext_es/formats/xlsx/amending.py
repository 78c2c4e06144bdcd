"""Writing a result into the sheet that its table came from."""

from collections.abc import Collection
from itertools import count

from tablext_es.formats.xlsx.book import Book
from tablext_es.formats.xlsx.cells import CellWriter, text_xml
from tablext_es.formats.xlsx.lists import SortableList, find_lists, widen_filter, widen_table
from tablext_es.formats.xlsx.package import Element
from tablext_es.formats.xlsx.references import MOST_COLUMNS, column_letters
from tablext_es.formats.xlsx.worksheet import Worksheet
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import NewColumn, Output


def _style(cell: Element | None) -> int:
    return 0 if cell is None else int(cell.get("s", 0))


def _first_free_run(occupied: Collection[int], start: int, length: int) -> int:
    return next(first for first in count(start) if not any(first + step in occupied for step in range(length)))


class _Amendment:
    def __init__(self, book: Book, cells: CellWriter, output: Output, sheet_name: str) -> None:
        self._book, self._cells, self._output, self._table = book, cells, output, output.table
        self._part = next(sheet for sheet in book.sheets if sheet.name == sheet_name)
        self._sheet = Worksheet(book.package.edit(self._part.part))
        header_rows = [*self._table.upper_header_rows, *filter(None, [self._table.header_row])]
        first_row = self._table.row_numbers[0]
        self._top = min([*header_rows, first_row])
        self._lists = find_lists(book, self._part, self._sheet)
        own = [found for found in self._lists if found.area.top <= first_row and found.area.bottom >= self._top]
        self._list = min(own, key=lambda found: found.area.left, default=None)
        if self._list and self._list.header_row in header_rows:  # a row of units under that is one of the list's rows
            header_rows = [number for number in header_rows if number <= self._list.area.top]
        self._header_rows = header_rows

    def _free_columns(self, length: int) -> range:
        """Next to the user's Table or filter if there is room, else past the last of their columns."""
        start = 1 + (self._list.area.right if self._list else self._output.last_column)
        bottom = max(self._table.row_numbers[-1], self._list.area.bottom if self._list else 0)
        occupied = self._sheet.occupied_columns(self._top, bottom, start)
        if _first_free_run(occupied, start, length) > start:
            start = _first_free_run(occupied, max(start, self._output.last_column + 1), length)
        if start + length - 1 > MOST_COLUMNS:
            raise InputError("The sheet has cells up to Excel's last column, so none is free. Write CSV instead.")
        return range(start, start + length)

    def _write_headers(self, names: dict[int, str]) -> None:
        for number in self._header_rows:
            present = self._sheet.cells(number)
            style = _style(present.get(self._output.last_column))
            self._sheet.write(number, {c: text_xml(f"{column_letters(c)}{number}", n, style) for c, n in names.items()})

    def _add(self, columns: dict[int, NewColumn], earlier: Collection[int]) -> None:
        for position, number in enumerate(self._table.row_numbers):
            written = {}
            for column, added in columns.items():
                reference = f"{column_letters(column)}{number}"
                if cell := added.cells[position]:
                    written[column] = self._cells.xml(reference, cell)
                elif column in earlier:
                    written[column] = f'<c r="{reference}"/>'
            if written and not (self._list and number == self._list.totals_row):
                self._sheet.write(number, written)

    def _fill(self, position: int, filling: NewColumn) -> None:
        table, column = self._table, self._table.column_numbers[position]
        covered = list(self._sheet.covered_rows(column))
        example = next((n for n, text in zip(table.row_numbers, table.columns[position], strict=True) if text), 0)
        usual_style = _style(self._sheet.cells(example).get(column))
        for number, cell in zip(table.row_numbers, filling.cells, strict=True):
            if cell is None or any(number in rows for rows in covered):
                continue
            blank = self._sheet.cells(number).get(column)
            if blank is None or not self._sheet.has_formula(blank):  # a formula that shows nothing is not a blank
                reference, style = f"{column_letters(column)}{number}", _style(blank) or usual_style
                self._sheet.write(number, {column: self._cells.xml(reference, cell, style, is_filling=True)})

    def _headers_between(self, found: SortableList, names: dict[int, str]) -> dict[int, str] | None:
        """Those of the user's columns between their list and the new ones. None if they cannot be part of it."""
        between = range(found.area.right + 1, min(names))
        if not between:
            return {}
        if found.header_row != self._table.header_row or any(other.area.left in between for other in self._lists):
            return None
        if self._sheet.has_merge_or_array(found.area._replace(left=between[0], right=between[-1])):
            return None
        line, cells = self._table.around[found.area.top], self._sheet.cells(found.area.top)
        labels = [label.casefold() for label in (*line[found.area.left - 1 : between[-1]], *names.values())]
        is_plain_text = all(column in cells and cells[column].get("t") in ("s", "inlineStr") for column in between)
        if not is_plain_text or len(line) < between[-1] or "" in labels or len(set(labels)) < len(labels):
            return None
        return {column: line[column - 1] for column in between}

    def _widen(self, found: SortableList, names: dict[int, str]) -> bool:
        between = self._headers_between(found, names)
        if between is None:
            return False
        if not found.is_table:
            widen_filter(self._book, self._part, self._sheet, found, max(names))
            return True
        is_fed_by_a_query = found.element.get("tableType", "worksheet") != "worksheet"
        if is_fed_by_a_query or found.header_row not in (None, *self._header_rows):
            return False
        widen_table(found, between | names)
        return True

    def write(self) -> None:
        for position, filling in self._output.filling.items():
            self._fill(position, filling)
            self._book.ask_for_recalculation()  # formulas may read the filled cells
        earlier = self._table.earlier_results
        new = [column.name for column in self._output.added if column.name not in earlier]
        names = dict(zip(self._free_columns(len(new)), new, strict=True))
        numbers = {**earlier, **{name: number for number, name in names.items()}}
        self._add({numbers[column.name]: column for column in self._output.added}, set(earlier.values()))
        if not names:
            return
        self._write_headers(names)
        self._sheet.show_columns(list(names))
        place = f"from column {column_letters(min(names))} on"
        if not self._header_rows:
            self._output.remarks.append(f"The sheet has no header. The new columns, {place}, are {', '.join(new)}.")
        if self._list and not self._widen(self._list, names):
            self._output.remarks.append(
                f"The sheet's Table or filter could not be widened over the new columns, {place}. "
                "Sorting it would leave them behind."
            )


def amend_sheet(book: Book, cells: CellWriter, output: Output, sheet_name: str) -> None:
    _Amendment(book, cells, output, sheet_name).write()
