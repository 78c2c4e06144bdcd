"""A table of text cells, exactly as its file has them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

from tablext_es.runtime.errors import InputError
from tablext_es.tables.headers import is_attribute_name
from tablext_es.tables.profile import (
    UNSTATED,
    ColumnProfile,
    Notation,
    ambiguity,
    describe_day_counts,
    detect_key,
    profile_columns,
)
from tablext_es.tables.totals import find_totals
from tablext_es.values.text import clean, digest, fold, name_key

ColumnRef = str | int

_MOST_FAULTS_NAMED = 3
MOST_BLANK_ROWS = 100  # in a run; more come only from a stray cell far down a sheet


@dataclass(frozen=True)
class Workbook:
    """The Excel file that a table came from, so that results can be written into a copy of it."""

    data: bytes = field(repr=False)
    sheet: str


@dataclass(frozen=True)
class Table:
    id: str
    headers: list[str]  # blank where the file has none
    rows: list[list[str]] = field(repr=False)  # each as long as `headers`
    row_numbers: Sequence[int] = field(repr=False)  # as a spreadsheet shows them
    header_row: int | None = None  # the last one, where there are several
    upper_header_rows: Sequence[int] = ()
    column_numbers: Sequence[int] = ()  # in the file, where empty columns count too
    # The file's lines above and below the rows, by number: titles, header tiers and notes.
    around: Mapping[int, list[str]] = field(default_factory=dict, repr=False)
    earlier_results: Mapping[str, int] = field(default_factory=dict)  # the numbers of columns to write over, by header
    title: str = ""
    date: str = ""
    stated_key: int | None = None
    stated_profiles: list[ColumnProfile] | None = None
    notation: Notation = UNSTATED  # for the columns whose own values do not show it
    separator: str | None = None  # of its CSV file
    has_byte_order_mark: bool = False
    left_out: int = 0  # lines of titles and notes around the table
    notes: Sequence[str] = ()  # what the user should know about how it was read
    faults: Mapping[int, str] = field(default_factory=dict)  # by row number, why its cells cannot be trusted
    has_result_mark: bool = False  # whether its file says that tablext wrote it
    workbook: Workbook | None = None
    frame: Any = field(default=None, repr=False, compare=False)  # the data frame or Arrow table that it came from

    @cached_property
    def columns(self) -> list[Sequence[str]]:
        return list(zip(*self.rows, strict=True)) or [() for _ in self.headers]

    @cached_property
    def profiles(self) -> list[ColumnProfile]:
        if self.stated_profiles:
            return self.stated_profiles
        profiles = profile_columns(self.headers, self.columns, self.notation)
        if not self.upper_header_rows:
            return profiles
        labels = self._lowest_tier()
        uses = Counter(labels)
        return [
            own._replace(label=label) if uses[label] == 1 else own for own, label in zip(profiles, labels, strict=True)
        ]

    @property
    def ambiguities(self) -> list[str]:
        return self._of_columns(map(ambiguity, self.columns, self.profiles, strict=True)) + self.lost_dates

    @property
    def lost_dates(self) -> list[str]:
        return self._of_columns(map(describe_day_counts, self.headers, self.columns, strict=True))

    def _of_columns(self, remarks: Iterable[str | None]) -> list[str]:
        return [f"In {self.column_name(column)!r}, {what}." for column, what in enumerate(remarks) if what]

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

    @cached_property
    def uses_decimal_comma(self) -> bool:
        shown = {profile.decimal_comma for profile in self.profiles} - {None}
        return shown == {True} if shown else bool(self.notation.decimal_comma)

    def joined_cells(self, columns: Sequence[int]) -> list[str]:
        """Each row's cells in these columns as one name. A single column's stay exactly as they are."""
        if len(columns) == 1:
            return list(self.columns[columns[0]])
        return [" ".join(row[column].strip() for column in columns if clean(row[column])) for row in self.rows]

    def names_in(self, *columns: int) -> list[str]:
        """The same, with a blank for each row of sums and each that cannot be trusted."""
        names = self.joined_cells(columns)
        for position in find_totals(self.rows, names):
            names[position] = ""
        if not self.faults:
            return names
        return ["" if number in self.faults else name for name, number in zip(names, self.row_numbers, strict=True)]

    def describe_faults(self, outcome: str) -> list[str]:
        """What became of those rows, and why."""
        if not self.faults:
            return []
        reasons = list(dict.fromkeys(self.faults.values()))
        rows = "1 row was" if len(self.faults) == 1 else f"{len(self.faults):,} rows were"
        more = "; and more" if len(reasons) > _MOST_FAULTS_NAMED else ""
        return [f"{rows} {outcome}: {'; '.join(reasons[:_MOST_FAULTS_NAMED])}{more}."]

    def without_faults(self) -> Table:
        if not self.faults:
            return self
        is_sound = [number not in self.faults for number in self.row_numbers]
        rows, numbers = list(compress(self.rows, is_sound)), list(compress(self.row_numbers, is_sound))
        notes = [*self.notes, *self.describe_faults("left out")]
        return replace(self, rows=rows, row_numbers=numbers, faults={}, notes=notes)

    def without_columns(self, headers: Collection[str]) -> Table:
        kept = [position for position, header in enumerate(self.headers) if header not in headers]
        if len(kept) in (0, len(self.headers)):
            return self
        return replace(
            self,
            headers=[self.headers[position] for position in kept],
            rows=[[row[position] for position in kept] for row in self.rows],
            column_numbers=[self.column_numbers[position] for position in kept],
            frame=None,
        )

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

    def quote_columns(self, columns: Sequence[int]) -> str:
        return " and ".join(repr(self.column_name(column)) for column in columns)

    def _lowest_tier(self) -> list[str]:
        line = self.around.get(self.header_row or 0, [])
        return [line[number - 1] if number <= len(line) else "" for number in self.column_numbers]

    def find_column(self, reference: ColumnRef) -> int:
        """The position of a column given by its header, or by its number counted from 1."""
        if isinstance(reference, str):
            found = [i for i, header in enumerate(self.headers) if header == reference]
            for labels in (self.headers, self._lowest_tier()):
                found = found or [i for i, label in enumerate(labels) if fold(label) == fold(reference) != ""]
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
