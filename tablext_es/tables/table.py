"""A table of text cells, exactly as its file has them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tablext_es.runtime.errors import InputError
from tablext_es.tables.headers import is_attribute_name
from tablext_es.tables.profile import UNSTATED, ColumnProfile, Notation, ambiguity, detect_key, profile_columns
from tablext_es.values.text import digest, fold, name_key

ColumnRef = str | int

_PART_SUMS = frozenset({"subtotal", "sub total", "grand total"})
_CLOSING_SUMS = frozenset({"total", "totals", "sum", "average", "overall", "all", "gesamt", "summe"})


@dataclass(frozen=True)
class Workbook:
    """The Excel file that a table came from, so that results can be written into a copy of it."""

    data: bytes = field(repr=False)
    sheet: str
    earlier_results: dict[str, int] = field(default_factory=dict)  # columns to write over, by header


@dataclass(frozen=True)
class Table:
    id: str
    headers: list[str]  # blank where the file has none
    rows: list[list[str]] = field(repr=False)  # each as long as `headers`
    row_numbers: Sequence[int] = field(repr=False)  # as a spreadsheet shows them
    header_row: int | None = None  # the last one, where there are several
    column_numbers: Sequence[int] = ()  # in the file, where empty columns count too
    title: str = ""
    date: str = ""
    stated_key: int | None = None
    stated_profiles: list[ColumnProfile] | None = None
    notation: Notation = UNSTATED  # for the columns whose own values do not show it
    left_out: int = 0  # lines of titles and notes around the table
    notes: Sequence[str] = ()  # what the user should know about how it was read
    workbook: Workbook | None = None
    frame: Any = field(default=None, repr=False, compare=False)  # the data frame that it came from

    @cached_property
    def columns(self) -> list[Sequence[str]]:
        return list(zip(*self.rows, strict=True)) or [() for _ in self.headers]

    @cached_property
    def profiles(self) -> list[ColumnProfile]:
        return self.stated_profiles or profile_columns(self.headers, self.columns, self.notation)

    @property
    def ambiguities(self) -> list[str]:
        found = (ambiguity(cells, profile) for cells, profile in zip(self.columns, self.profiles, strict=True))
        return [
            f"In {self.column_name(column)!r}, {what}. --notation settles it."
            for column, what in enumerate(found)
            if what
        ]

    @cached_property
    def key(self) -> int | None:
        """The column that names the rows, if any does."""
        if self.stated_key is not None:
            return self.stated_key
        return detect_key(self.headers, self.columns, [profile.type for profile in self.profiles])

    @cached_property
    def content(self) -> str:
        """Equal for copies of a table, whatever their headers, row order or letter case."""
        return digest("\n".join(sorted(map("\t".join, self.rows))).lower().encode(errors="replace"))

    def names_in(self, column: int) -> list[str]:
        """A column's cells, with a blank for each row of sums: another table's "Total" is not the same thing."""
        names = ["" if fold(cell) in _PART_SUMS else cell for cell in self.columns[column]]
        return [*names[:-1], ""] if len(names) > 2 and fold(names[-1]) in _CLOSING_SUMS else names

    def header_as_name(self, column: int) -> str:
        """The header's name key, where nothing in the table shows that it is not its first name."""
        is_unproven = all(profile.type == "text" for profile in self.profiles) and self.frame is None
        return name_key(self.headers[column]) if is_unproven and not is_attribute_name(self.headers[column]) else ""

    def header_hint(self, column: int) -> str:
        return f"{self.headers[column]!r} was taken for the header. If it is the first name, add --no-header."

    def require_rows(self) -> None:
        if not self.rows:
            raise InputError(f"{self.id} has a header and no rows. If its first row is data, add --no-header.")

    def column_name(self, column: int) -> str:
        return self.headers[column] if self.headers[column].strip() else f"column {column + 1}"

    def find_column(self, reference: ColumnRef) -> int:
        """The position of a column given by its header, or by its number counted from 1."""
        if isinstance(reference, str):
            found = [i for i, header in enumerate(self.headers) if header == reference]
            found = found or [i for i, header in enumerate(self.headers) if fold(header) == fold(reference) != ""]
            if len(found) == 1:
                return found[0]
            if found:
                numbers = " or ".join(str(i + 1) for i in found)
                raise InputError(f"{self.id} has several columns called {reference!r}. Give its number: {numbers}.")
        if str(reference).isdecimal() and 1 <= int(reference) <= len(self.headers):
            return int(reference) - 1
        names = ", ".join(repr(self.column_name(i)) for i in range(min(len(self.headers), 20)))
        raise InputError(f"{self.id} has no column {reference!r}. Choose from {names}, or a number from 1.")

    def key_columns(self, references: Sequence[ColumnRef]) -> list[int]:
        """The columns that the user named, or else the detected key."""
        if references:
            return list(dict.fromkeys(map(self.find_column, references)))
        if self.key is not None:
            return [self.key]
        filled = [i for i, cells in enumerate(self.columns) if any(cells)]
        if len(filled) != 1:
            raise InputError(f"{self.id} has no column of names. Choose the key column with --key.")
        return filled
