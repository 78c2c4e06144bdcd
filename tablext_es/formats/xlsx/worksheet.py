"""One sheet's XML, opened for changing single cells."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

from tablext_es.formats.sheets.cells import Area
from tablext_es.formats.xlsx.package import Element, append, child, namespace_of, parse
from tablext_es.formats.xlsx.references import area_reference, cell_column, column_letters, parse_area

_BEFORE_COLUMNS = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr")
_NEW_COLUMN_WIDTH = "18"


class Worksheet:
    def __init__(self, root: Element) -> None:
        self.root, self._namespace = root, namespace_of(root)
        self._data = root.find(f"{self._namespace}sheetData")
        self._rows: dict[int, Element] = {}
        number = 0
        for row in self._data:
            number = int(row.get("r") or number + 1)
            row.set("r", str(number))  # or a row put in above would move it
            self._rows[number] = row
        self._numbers = sorted(self._rows)
        stated = root.iterfind(f"{self._namespace}mergeCells/*")
        self.merges = [area for merge in stated if (area := parse_area(merge.get("ref")))]

    def cells(self, number: int) -> dict[int, Element]:
        """A row's cells, by column."""
        found: dict[int, Element] = {}
        column = 0
        for cell in self._rows[number].iterchildren(f"{self._namespace}c") if number in self._rows else ():
            reference = cell.get("r")
            column = cell_column(reference, column)
            if reference is None:
                cell.set("r", f"{column_letters(column)}{number}")
            found[column] = cell
        return found

    def has_formula(self, cell: Element) -> bool:
        return cell.find(f"{self._namespace}f") is not None

    def occupied_columns(self, top: int, bottom: int, start: int) -> set[int]:
        """The columns from `start` on that have a value, a formula or a merged cell in these rows."""
        numbers = self._numbers[bisect_left(self._numbers, top) : bisect_left(self._numbers, bottom + 1)]
        columns = {c for number in numbers for c, cell in self.cells(number).items() if c >= start and len(cell)}
        for area in self.merges:
            if area.top <= bottom and area.bottom >= top:
                columns.update(range(max(start, area.left), area.right + 1))
        return columns

    def has_merge_or_array(self, area: Area) -> bool:
        """Excel allows neither in a Table."""
        arrays = (parse_area(own.get("ref")) for own in self._data.iterfind(f"*/*/{self._namespace}f[@t='array']"))
        return any(area.overlaps(other) for other in (*self.merges, *filter(None, arrays)))

    def covered_rows(self, column: int) -> Iterator[range]:
        """Where merged cells hide this column's cells."""
        for area in self.merges:
            if area.left <= column <= area.right:
                yield range(area.top + (column == area.left), area.bottom + 1)

    def _row(self, number: int) -> Element:
        if number not in self._rows:
            self._rows[number] = row = append(self._data, "row", r=str(number))
            self._data.insert(bisect_left(self._numbers, number), row)
            insort(self._numbers, number)
        return self._rows[number]

    def write(self, number: int, cells_xml: Mapping[int, str]) -> None:
        """Puts cells into a row, each in the place of any that is in its column."""
        row, present = self._row(number), self.cells(number)
        row.attrib.pop("spans", None)  # a hint at the row's extent, which is no longer true
        joined = "".join(cells_xml.values())
        new = parse(f'<row xmlns="{self._namespace.strip("{}")}">{joined}</row>'.encode(errors="replace"))
        for column, cell in zip(cells_xml, list(new), strict=True):
            if column in present:
                row.replace(present[column], cell)
            else:
                row.insert(sum(other < column for other in present), cell)
            present[column] = cell

    def show_columns(self, numbers: Sequence[int]) -> None:
        """Gives each a width of its own, also where it lies in a run of hidden columns."""
        listing = child(self.root, "cols", after=_BEFORE_COLUMNS)
        for number in numbers:
            for run in list(listing):
                first, last = int(run.get("min")), int(run.get("max"))
                if first <= number <= last:
                    listing.remove(run)
                    for start, end in ((first, number - 1), (number + 1, last)):
                        if start <= end:
                            listing.append(rest := deepcopy(run))
                            rest.attrib.update({"min": str(start), "max": str(end)})
            append(listing, "col", min=str(number), max=str(number), width=_NEW_COLUMN_WIDTH, customWidth="1")
        listing[:] = sorted(listing, key=lambda run: int(run.get("min")))
        widen(self.root.find(f"{self._namespace}dimension"), max(numbers))


def widen(element: Element | None, right: int) -> Area | None:
    """Moves the right edge of an element's `ref` out to this column."""
    if element is None or (area := parse_area(element.get("ref"))) is None:
        return None
    widened = area._replace(right=max(area.right, right))
    element.set("ref", area_reference(widened))
    return widened
