"""What can be said of one line of a grid, beside the lines under it."""

from collections.abc import Sequence

from tablext_es.formats.grid import Row
from tablext_es.tables.profile import ValueType, majority_type, value_type
from tablext_es.values.dates import YEAR
from tablext_es.values.text import clean

ROWS_EXAMINED = 40
_ROWS_TYPED = 8
_LONGEST_LABEL = 100
_LEAST_PHRASE_WORDS = 3


def count_filled(row: Row) -> int:
    return len(row) - list(map(str.strip, row)).count("")


def first_text(row: Row) -> str:
    return next(filter(str.strip, row)).strip()


def follows_gap(numbers: Sequence[int], index: int) -> bool:
    """Whether there is an empty line above this one."""
    return index > 0 and numbers[index] > numbers[index - 1] + 1


def has_phrase(row: Row) -> bool:
    return len(max(row, key=len).split()) >= _LEAST_PHRASE_WORDS


def is_split_text(row: Row) -> bool:
    """A title or a note that was typed without quotes, so that its commas made cells of it."""
    first, *rest = filter(str.strip, row)
    return bool(rest) and (has_phrase([first]) or ":" in first) and all(cell.startswith(" ") for cell in rest)


def is_banner(row: Row) -> bool:
    """One text spanned across the whole row."""
    return len(row) > 1 and row[0] == row[1] and value_type(row[0]) == "text" and set(row) <= {row[0], ""}


def column_types(body: Sequence[Row]) -> list[ValueType | None]:
    return [majority_type(cells) for cells in zip(*body[:_ROWS_TYPED], strict=True)]


def _is_mostly(row: Row, other: Row) -> bool:
    return len(row) > 1 and 2 * sum(map(str.__eq__, row, other, strict=False)) > len(row)


def _vote(row: Row, column: int, body: Sequence[Row], below: ValueType | None) -> int:
    cell = row[column]
    kind = value_type(cell)
    if kind is None:
        return 0
    if below is None:
        heads_a_blank_column = kind == "text" and len(body) > 2 and not any(other[column] for other in body)
        return int(heads_a_blank_column)
    if below == "text":
        # A label does not come back as a value, except where the whole header is repeated.
        repeats = any(other[column] == cell and not _is_mostly(other, row) for other in body[:ROWS_EXAMINED])
        is_value = kind == "text" and (repeats or len(clean(cell)) > _LONGEST_LABEL)
        return -int(is_value)
    if kind == "text":
        return 1
    if YEAR.fullmatch(clean(cell)):
        has_years_below = any(YEAR.search(other[column]) for other in body[:_ROWS_TYPED])
        return -1 if has_years_below else 1
    dates_the_numbers = kind == "date" and below == "number" and not YEAR.search(body[0][column])
    return 1 if dates_the_numbers else -1


def label_votes(row: Row, body: Sequence[Row]) -> int:
    """Above zero where a row reads as labels for the rows below, below zero where it reads as one of them."""
    return sum(_vote(row, column, body, below) for column, below in enumerate(column_types(body)))
