"""Which character parts the cells of delimited text."""

import csv
import io
import re
from collections import Counter
from itertools import islice

_USUAL = "\t;,|"
_UNUSUAL = "#^~¦§:\x01\x1f"  # these stand in names too, so they must part every line alike
_SAMPLE_CHARACTERS = 20_000
_SAMPLE_RECORDS = 50
_HINT = re.compile(r"sep=(.)[\r\n]")  # Excel's
# A list such as {a|b}, or one of HTML's entities.
_MARKUP = re.compile(r"\{[^{}\r\n]*\|[^{}\r\n]*\}|&(?:nbsp|amp|quot|[lg]t|[mn]dash|minus|#\d+);")
_LABEL = re.compile(r"\s*[^\W\d]")
# Between separators that line the records up about equally, the one that makes more columns wins.
_BONUS_FOR_A_COLUMN = 0.01
_MOST_COLUMNS_COUNTED = 9


def _records(sample: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    return [record for record in islice(reader, _SAMPLE_RECORDS) if record]


def _only_stands_in_cells(sample: str, separator: str, records: list[list[str]]) -> bool:
    """Where it does not part the first line, that is a title above a table, or else a header of other cells."""
    if len(records[0]) > 1:
        return False
    parted = [record for record in records if len(record) > 1]
    width, count = Counter(map(len, parted)).most_common(1)[0]
    if len(parted) < max(2, len(records) / 2) or "\n" in records[0][0]:
        return True
    header = next(record for record in parted if len(record) == width)
    if 2 * header.count("") >= len(header) and parted[0] is header:
        return True
    is_title = len(records[0][0].split()) > 2 or not sample.splitlines()[1].strip()
    is_punctuation = sample.count(separator) == sample.count(f"{separator} ")
    is_irregular = 2 * count <= len(parted)
    return not is_title and (is_irregular or (is_punctuation and width == 2))


def _regularity(sample: str, separator: str) -> float:
    """How well a separator lines the records up in columns; 0 if it makes no table."""
    records = _records(sample, separator)
    widths = Counter(len(record) for record in records if len(record) > 1)
    if not widths or _only_stands_in_cells(sample, separator, records):
        return 0.0
    width, count = widths.most_common(1)[0]
    stray_quotes = sum('"' in cell for record in records for cell in record)
    # The first record counts half again, because a header seldom holds another separator by chance.
    regular = 2 * count + (len(records[0]) == width)
    examined = 2 * (len(records) + stray_quotes) + 1
    return regular / examined + _BONUS_FOR_A_COLUMN * min(width, _MOST_COLUMNS_COUNTED)


def _parts_every_line(sample: str, separator: str) -> bool:
    header, *rows = _records(sample, separator)
    if len(sample) > _SAMPLE_CHARACTERS / 2:
        rows = rows[:-1]  # the last may be cut short
    is_header = len(header) > 1 and all(map(_LABEL.match, header))
    is_punctuation = f"{separator} " in sample
    return is_header and not is_punctuation and len(rows) > 1 and all(len(row) == len(header) for row in rows)


def find_separator(text: str) -> str | None:
    """None for a single column."""
    if hint := _HINT.match(text):
        return hint[1]
    sample = _MARKUP.sub("cell", text.lstrip("\r\n")[:_SAMPLE_CHARACTERS])
    first_line = re.split("[\r\n]", sample, maxsplit=1)[0]
    if not any(separator in first_line for separator in _USUAL):
        for separator in _UNUSUAL:
            if separator in first_line and _parts_every_line(sample, separator):
                return separator
    # A title has a space after its commas, so a first line with several bare separators is a row.
    parting_the_first = [own for own in _USUAL if first_line.count(own) - first_line.count(f"{own} ") > 1]
    present = [own for own in _USUAL if own in (first_line if parting_the_first else sample)]
    if present == [","] and "," in first_line:
        return ","
    scores = {separator: _regularity(sample, separator) for separator in present}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] else None
