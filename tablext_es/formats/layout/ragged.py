"""Rows of delimited text with more or fewer cells than the header, whose values may stand in the wrong columns."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tablext_es.formats.grid import Grid, Row
from tablext_es.tables.profile import spread, value_type
from tablext_es.tables.totals import is_total_word

_ROWS_COMPARED = 200


class Ragged(NamedTuple):
    faults: dict[int, str]  # by row number: why its cells cannot be trusted
    notes: list[str]


class _Columns:
    """What the complete rows hold."""

    def __init__(self, complete: Sequence[Row], width: int) -> None:
        sample = spread(complete, _ROWS_COMPARED)
        self._values = [{row[column].strip() for row in sample} - {""} for column in range(width)]
        self._types = [set(map(value_type, values)) - {None} for values in self._values]

    def _is_misplaced(self, column: int, cell: str) -> bool:
        kind = value_type(cell)
        if kind is None or cell in self._values[column] or not self._types[column]:
            return False
        # Home and away teams share their values, but towns and countries do not.
        own, neighbours = self._values[column], self._values[max(0, column - 1) : column + 2]
        is_a_neighbours = any(cell in values and values.isdisjoint(own) for values in neighbours)
        return is_a_neighbours or kind not in self._types[column]

    def has_misplaced_cell(self, record: Row) -> bool:
        cells = map(str.strip, record[: len(self._values)])
        return any(self._is_misplaced(column, cell) for column, cell in enumerate(cells))

    def ends_with_remarks(self, record: Row) -> bool:
        """A figure in the last column shows that nothing before it has moved, and text after it is not its rest."""
        width = len(self._values)
        has_figure = value_type(record[width - 1]) in ("number", "date")
        are_remarks = all(value_type(cell) in ("text", None) for cell in record[width:])
        return has_figure and are_remarks and not self.has_misplaced_cell(record)


def _line_numbers(records: Sequence[Row]) -> list[int]:
    """Where each record starts, as an editor counts: a cell may hold line breaks."""
    lines = [1]
    for record in records:
        lines.append(lines[-1] + 1 + "".join(record).count("\n"))
    return lines


def find_ragged(grid: Grid, header_numbers: Sequence[int], row_numbers: Sequence[int]) -> Ragged:
    records = {number: grid.records[number - 1] for number in row_numbers}
    lengths = Counter(map(len, records.values()))
    header_lengths = [len(grid.records[number - 1]) for number in header_numbers]
    width = max(header_lengths or [lengths.most_common(1)[0][0]])
    if lengths.keys() == {width}:
        return Ragged({}, [])
    lines = _line_numbers(grid.records)
    too_long = {number for number, record in records.items() if "".join(record[width:]).strip()}
    if len(too_long) == len(records) > 1:
        first = lines[row_numbers[0] - 1]
        fault = f"line {first} and all after it have more cells than the header's {width}, so they may be shifted"
        return Ragged(dict.fromkeys(row_numbers, fault), [])
    fitting = {number: record for number, record in records.items() if number not in too_long}
    # Some programs end every row but the header with a separator.
    usual_length = Counter(map(len, fitting.values())).most_common(1)[0][0] if fitting else width
    complete_lengths = (width, max(width, usual_length))
    complete = {number: record for number, record in fitting.items() if len(record) in complete_lengths}
    columns = _Columns(list(complete.values()), width)
    faults: dict[int, str] = {}
    notes: list[str] = []
    for number, record in records.items():
        if number in complete:
            continue
        counted = f"line {lines[number - 1]} has {len(record)} cells for {width} columns"
        if number in too_long:
            if not columns.ends_with_remarks(record):
                faults[number] = (
                    f"{counted}, so its values may be shifted (a cell that holds the separator needs quotes)"
                )
        elif len(record) > 1 and not is_total_word(record[0]):
            if columns.has_misplaced_cell(record):
                faults[number] = f"{counted}, and its values seem shifted"
            elif len(record) == width - 1 and len(complete) > len(records) / 2 and not notes:
                notes.append(f"Its {counted}. The last column was taken to be the empty one.")
    return Ragged(faults, notes)
