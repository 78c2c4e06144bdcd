"""CSV and TSV."""

import csv
import io
from collections import Counter
from itertools import islice

from tablext_es.formats import limits
from tablext_es.formats.layout import Grid
from tablext_es.runtime.errors import InputError
from tablext_es.tables.profile import Notation

_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS = 20_000
_SAMPLE_RECORDS = 50

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))


def _sample(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=""), delimiter=separator, skipinitialspace=True)
    return [record for record in islice(reader, _SAMPLE_RECORDS) if record]


def _regularity(records: list[list[str]]) -> float:
    """How well a separator lines the records up in columns; 0 if it makes no table."""
    widths = Counter(len(record) for record in records if len(record) > 1)
    if not widths:
        return 0.0
    width, count = widths.most_common(1)[0]
    if len(records[0]) == 1 and widths.total() < max(2, 0.5 * len(records)):
        return 0.0  # a list of names, some with a comma
    stray_quotes = sum('"' in cell for record in records for cell in record)
    return (count + 0.5 * (len(records[0]) == width)) / (len(records) + 0.5 + stray_quotes) + 0.01 * min(width, 9)


def _find_separator(text: str) -> str:
    if text.startswith("sep=") and text[5:6] in ("\r", "\n"):  # Excel's hint
        return text[4]
    present = [separator for separator in _SEPARATORS if separator in text[:_SAMPLE_CHARACTERS]]
    if present == [","] and "," in text[: text.find("\n")]:
        return ","
    scores = {separator: _regularity(_sample(text, separator)) for separator in present}
    best = max(scores, key=scores.__getitem__, default=",")
    return best if scores.get(best) else "\x1f"  # one column: split at nothing


def read_delimited(text: str, separator: str | None) -> Grid:
    separator = separator or _find_separator(text)
    first_line = text[: text.find("\n")]
    padded = first_line.count(separator) == first_line.count(separator + " ") > 0  # typed as "a, b, c"
    # The sentinel shows a quote that is never closed, which would swallow the rows after it.
    lines = io.StringIO(text + ("" if text.endswith(("\n", "\r")) else "\n") + "end", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded and separator != "\t")
    try:
        records = list(islice(reader, limits.ROWS + 2))
    except csv.Error as error:
        limits.check(
            "characters in a cell", limits.CELL_CHARACTERS + ("field limit" in str(error)), limits.CELL_CHARACTERS
        )
        raise InputError(f"line {reader.line_num} is not valid CSV ({error}).") from None
    limits.check("rows", len(records) - 1, limits.ROWS)
    if records.pop() != ["end"]:
        raise InputError(f'row {len(records) + 1} opens a quote (") that is never closed. Close it or remove it.')
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    return Grid(records, notation=Notation(decimal_comma=True if separator == ";" else None))
