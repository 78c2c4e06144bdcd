"""Places in a sheet, as in B7 and A1:C5."""

import re
from functools import cache

from tablext_es.formats.sheets.cells import Area

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_AREA = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?")


@cache
def column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters!r} is no column")
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


@cache
def column_letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest else "") + chr(ord("A") + last)


def cell_column(reference: str | None, previous: int) -> int:
    """A cell without a reference follows the one before it."""
    return column_number(reference.rstrip("0123456789")) if reference else previous + 1


def parse_area(reference: str | None) -> Area | None:
    if not (found := _AREA.fullmatch(reference or "")):
        return None
    left, top, right, bottom = found.groups()
    return Area(int(top), column_number(left), int(bottom or top), column_number(right or left))


def area_reference(area: Area, anchor: str = "") -> str:
    """With the anchor `$`, it is absolute."""
    corners = ((area.left, area.top), (area.right, area.bottom))
    return ":".join(f"{anchor}{column_letters(column)}{anchor}{row}" for column, row in corners)
