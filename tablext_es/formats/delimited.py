"""CSV and TSV, also where their quotes are not as the standard has them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from tablext_es.formats import limits
from tablext_es.formats.grid import Grid, Row
from tablext_es.formats.layout.lines import has_phrase
from tablext_es.formats.separators import find_separator
from tablext_es.runtime.errors import InputError
from tablext_es.tables.profile import Notation

_NO_SEPARATOR = "\0"  # decoded text never holds it
_BACKSLASH_ESCAPE = re.compile(r'\\(["\\])')
_COLUMN_GAP = re.compile(r"\S(?: {2,}|[#^~¦§|;])\S")
_LINES_SAMPLED = 50

csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))  # cells are measured after reading


class _Splitter:
    def __init__(self, text: str, separator: str, is_stated: bool) -> None:
        self._text, self._separator, self._is_stated = text, separator, is_stated
        first_line, *more = islice(io.StringIO(text[: limits.CELL_CHARACTERS] or "\n", newline=""), 2)
        # The spaces after a title's commas say nothing of the table.
        example = more[0] if more and has_phrase(first_line.split(separator)[:1]) else first_line
        is_typed_with_spaces = example.count(separator) == example.count(separator + " ") > 0
        self._is_padded = is_typed_with_spaces and separator != "\t"
        self._quotes_every_cell = first_line.startswith('"') and f'"{separator}"' in first_line
        self.notes: list[str] = []

    def _reader(self, lines: Iterable[str]) -> Iterator[Row]:
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=self._is_padded, strict=True)

    def _standard(self, text: str) -> list[Row]:
        return list(islice(self._reader(io.StringIO(text, newline="")), limits.ROWS + 1))

    def _looks_like_rows(self, record: Row, width: int) -> bool:
        """Whether its lines would each be a whole row, as where two stray quotes have made one cell of them."""
        joined = self._separator.join(record)
        return "\n" in joined and all(line.count(self._separator) == width - 1 for line in joined.split("\n"))

    def _holds_rows(self, record: Row, width: int) -> bool:
        """The same, beyond doubt. The lines of an address may have a comma before a space, or at their end."""
        if width < 2 or not self._looks_like_rows(record, width):
            return False
        after_punctuation = "\r\n" if self._is_padded else " \r\n"
        has_punctuation = any(self._separator + after in cell for cell in record for after in after_punctuation)
        return self._separator == "\t" or not has_punctuation

    def _split_loosely(self, line: str, number: int) -> Row:
        """A quote that does not enclose its whole cell is part of the text."""
        separator = re.escape(self._separator)
        enclosed = r'(?:[^"]|"")*'
        if self._quotes_every_cell:  # then a quote ends its cell only before the next one's
            enclosed += rf'|(?:(?!"{separator}).)*'
        cell = re.compile(rf'(?: *"(?P<quoted>{enclosed})" *|(?P<bare>[^{separator}]*)){separator}')
        record = []
        for found in cell.finditer(line.rstrip("\r\n") + self._separator):
            bare = found["bare"]
            if bare is None:
                record.append(found["quoted"].replace('""', '"'))
            elif bare.startswith('"') and bare.count('"') % 2 and self._separator != "\t":
                raise InputError(f'line {number} opens a quote (") that is never closed. Close it or remove it.')
            else:
                record.append(bare.lstrip(" ") if self._is_padded else bare)
        return record

    def _note_stray_quote(self, line: int) -> None:
        if self._separator != "\t" and not self.notes:  # TSV is usually written without any quoting
            self.notes.append(
                f'The quote (") in line {line} was read as text, because it would take in the rows after it. '
                "If the cell really has several lines, name the --separator."
            )

    def _line_by_line(self) -> list[Row]:
        lines = io.StringIO(self._text, newline="").readlines()
        widths = Counter(line.count(self._separator) + 1 for line in lines[:_LINES_SAMPLED])
        width = widths.most_common(1)[0][0]
        records: list[Row] = []
        position = 0
        while position < len(lines):
            rest = iter(range(position, len(lines)))
            try:
                record = next(self._reader(map(lines.__getitem__, rest)))
            except csv.Error:
                record = None
            if record is None:
                records.append(self._split_loosely(lines[position], position + 1))
                position += 1
                continue
            end = next(rest, len(lines))
            if self._holds_rows(record, width):
                records += [line.rstrip("\r\n").split(self._separator) for line in lines[position:end]]
                self._note_stray_quote(position + 1)
            else:
                records.append(record)
            position = end
        return records

    def _seem_sound(self, records: list[Row]) -> bool:
        has_cells_of_several_lines = len(records) < self._text.count("\n") + (not self._text.endswith("\n"))
        if not has_cells_of_several_lines or (self._is_stated and self._separator != "\t"):
            return True
        width = Counter(map(len, records)).most_common(1)[0][0]
        doubtful = {number: row for number, row in enumerate(records, 1) if self._looks_like_rows(row, width)}
        if any(self._holds_rows(record, width) for record in doubtful.values()):
            return False
        if doubtful:
            self.notes.append(
                f'The quote (") in row {min(doubtful)} makes one cell of several lines. Check that it should.'
            )
        return True

    def split(self) -> list[Row]:
        with suppress(csv.Error):
            records = self._standard(self._text)
            return records if self._seem_sound(records) else self._line_by_line()
        if '\\"' in self._text:  # as MySQL and many scripts write a quote
            with suppress(csv.Error):
                return self._standard(_BACKSLASH_ESCAPE.sub(lambda found: found[1].replace('"', '""'), self._text))
        return self._line_by_line()


def _seems_to_have_columns(records: list[Row]) -> bool:
    lines = [record[0] for record in records[:_LINES_SAMPLED] if record]
    return len(lines) > 2 and all(map(_COLUMN_GAP.search, lines))


def read_delimited(text: str, stated: str | None) -> Grid:
    text = text.replace("\r\r\n", "\r\n")  # as a program on Windows leaves it that adds its own \r
    separator = stated or find_separator(text)
    splitter = _Splitter(text, separator or _NO_SEPARATOR, is_stated=bool(stated))
    records = splitter.split()
    limits.check("rows", len(records), limits.ROWS)
    notes = splitter.notes
    if separator is None and _seems_to_have_columns(records):
        notes.append("It was read as one column. If it has several, name their --separator, or save it as CSV.")
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    notation = Notation(decimal_comma=True if separator == ";" else None)
    return Grid(records, notation=notation, separator=separator, notes=notes)
