"""The lines under a table. A line is a row unless it, and each line after it, shows itself to be a note."""

import re
from collections.abc import Sequence

from tablext_es.formats.grid import Row
from tablext_es.formats.layout.lines import (
    column_types,
    count_filled,
    first_text,
    follows_gap,
    is_banner,
    is_split_text,
)
from tablext_es.tables.profile import detect_key, spread

_MOST_NOTES = 30
_ROWS_SAMPLED = 200
_CAPTION = re.compile(r"(?:sources?|(?:foot)?notes?|references?|key|legend|quelle|fuente)\b ?\d* ?[:.]", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:[*†‡©]|#\s|\(\d\)|\[\d\]).* ")
_SYMBOL = re.compile(r"[^\w\s]{1,3}|[a-z]|\([a-z\d]\)")
_SYMBOL_AND_MEANING = re.compile(rf"(?:[:.]+|(?:{_SYMBOL.pattern}) ?[=:]) [a-z]")
_LEAST_SENTENCE_WORDS = 5
_MOST_NAME_WORDS = 10


def _is_prose(text: str) -> bool:
    """A long name has capitals, and does not end like a sentence."""
    words = text.split()
    is_lower_case = 2 * sum(word[0].islower() for word in words) > len(words)
    is_whole = text.endswith((".", "!")) or len(words) > _MOST_NAME_WORDS
    return len(words) >= _LEAST_SENTENCE_WORDS and is_lower_case and is_whole


class _Ending:
    """The last lines of a grid, beside the rows above them."""

    def __init__(self, rows: Sequence[Row], numbers: Sequence[int], start: int) -> None:
        self._rows, self._numbers, self._start = rows, numbers, start
        self._body = spread(rows[:start], _ROWS_SAMPLED)

    def _block(self, index: int) -> int | None:
        """The line after the nearest empty line above, if that is in the ending."""
        return next((i for i in range(index, self._start - 1, -1) if follows_gap(self._numbers, i)), None)

    def _has_one_text(self, index: int) -> bool:
        row = self._rows[index]
        return count_filled(row) == 1 or is_banner(row) or is_split_text(row)

    def _is_legend_entry(self, index: int) -> bool:
        if index >= len(self._rows) or self._block(index) is None:
            return False
        row = self._rows[index]
        if count_filled(row) == 1:
            return bool(_SYMBOL_AND_MEANING.match(first_text(row)))
        if not _SYMBOL.fullmatch(row[0].strip()) or any(_SYMBOL.fullmatch(own[0].strip()) for own in self._body):
            return False
        # "?, Peru" is a row that still lacks its code.
        meaning = row[1].strip()[:1]
        return meaning.islower() or (meaning.isalpha() and column_types(self._body)[1] in ("number", "date"))

    def _is_heading(self, index: int) -> bool:
        """'Notes:' on a line of its own, or the line above a legend."""
        if not self._has_one_text(index):
            return False
        return bool(_CAPTION.fullmatch(first_text(self._rows[index]))) or (
            self._block(index) == index and self._is_legend_entry(index + 1)
        )

    def _is_unlike_the_names(self, text: str) -> bool:
        return _is_prose(text) and not any(_is_prose(first_text(row)) for row in self._body)

    def is_note(self, index: int) -> bool:
        row, block = self._rows[index], self._block(index)
        text = ",".join(filter(str.strip, row)) if is_split_text(row) else first_text(row)
        if self._is_legend_entry(index) or self._is_heading(index):
            return True
        if _CAPTION.match(text):
            return self._has_one_text(index) or bool(_CAPTION.fullmatch(text))
        if not self._has_one_text(index):
            return False
        above = range(self._start if block is None else block, index)
        if any(map(self._is_heading, above)):
            return True
        follows_caption = any(_CAPTION.match(first_text(self._rows[i])) for i in above)
        is_set_apart = block is not None or follows_caption or is_banner(row)
        is_footnote = bool(_FOOTNOTE.match(text))
        is_sentence = self._is_unlike_the_names(text)
        return is_set_apart + is_footnote + is_sentence >= 2


def _is_sparse(row: Row) -> bool:
    texts = set(map(str.strip, row)) - {""}  # a merged cell counts once
    return len(texts) <= max(2, len(row) // 3) or is_split_text(row)


def _count_remarks(rows: Sequence[Row], numbers: Sequence[int], last_table_row: int) -> int:
    """Sparse lines under an Excel Table are remarks if they do not keep to its column of names."""
    inside = sum(number <= last_table_row for number in numbers)
    body, below = spread(rows[:inside], _ROWS_SAMPLED), rows[inside:]
    if not body or len(below) > _MOST_NOTES or not all(map(_is_sparse, below)):
        return 0
    types = [kind or "text" for kind in column_types(body)]
    key = detect_key([""] * len(types), list(zip(*body, strict=True)), types)
    if key is None:
        return 0
    nameless = sum(not row[key].strip() for row in below)
    return len(below) if nameless > 1 and 2 * nameless >= len(below) else 0


def count_notes(rows: Sequence[Row], numbers: Sequence[int], table_rows: range = range(0)) -> int:
    if table_rows and (remarks := _count_remarks(rows, numbers, table_rows[-1])):
        return remarks
    start = len(rows)
    while start > max(1, len(rows) - _MOST_NOTES) and _is_sparse(rows[start - 1]):
        start -= 1
    if start == len(rows):
        return 0
    ending, end = _Ending(rows, numbers, start), len(rows)
    while end > start and ending.is_note(end - 1):
        end -= 1
    return len(rows) - end
