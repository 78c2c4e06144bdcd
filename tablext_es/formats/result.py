"""What extension and linking results share: files, data frames and a view for notebooks."""

import html
from abc import ABC, abstractmethod
from itertools import islice
from typing import Any

import orjson

from tablext_es.formats import frames, writing
from tablext_es.formats.ledger import Entry, user_ledger
from tablext_es.formats.protection import IsSource, protect_input, protect_work
from tablext_es.formats.replacing import replacing
from tablext_es.formats.sources import Location
from tablext_es.formats.writing import Manner
from tablext_es.tables.output import NewCell, Output
from tablext_es.tables.table import Table
from tablext_es.values.text import digest

_NOTEBOOK_ROWS = 20
_FOR_A_FILE = Manner()


class Result(ABC):
    table: Table
    notes: list[str]
    is_source: IsSource | None  # asks the collection that it came from

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""

    @abstractmethod
    def output(self) -> Output:
        """The user's table with the new cells."""

    def output_notes(self, format: str, keeps_titles: bool = False) -> list[str]:
        """What a table in this format leaves out."""
        are_kept = (keeps_titles and format != "parquet") or (format == "xlsx" and self.table.workbook)
        if are_kept or not self.table.left_out:
            return []
        lines = "1 line" if self.table.left_out == 1 else f"{self.table.left_out} lines"
        return [f"Titles and notes around the table ({lines}) are not part of it."]

    def to_pandas(self) -> Any:
        return frames.to_pandas(self.output())

    def to_polars(self) -> Any:
        return frames.to_polars(self.output())

    def render(self, format: str, manner: Manner = _FOR_A_FILE) -> bytes:
        """The bytes of a csv, tsv, jsonl, xlsx or parquet file."""
        if writing.format_of(f"the format {format!r}", format) == "jsonl":
            return orjson.dumps(self.to_dict(), option=orjson.OPT_APPEND_NEWLINE)
        output = self.output()
        data = writing.render(output, format, manner)
        self.notes.extend(remark for remark in output.remarks if remark not in self.notes)
        added_in_place = [column.name for column in output.added] if manner.is_in_place else None
        user_ledger().record(digest(data), Entry(output.has_answers, added_in_place))
        return data

    def write(self, path: Location, format: str | None = None, overwrite: bool = False) -> None:
        """Writes in the format of the path's extension. Without `overwrite` it replaces only an untouched result."""
        format = writing.format_of(path, format)
        if not overwrite:
            protect_input(path, self.table.id)
            protect_work(path, self.is_source)
        data = self.render(format, Manner.of(path, overwrite, self.table.id))
        if format == "jsonl":  # rendering does not record it, because a batch puts many into one file
            user_ledger().record(digest(data), Entry())
        with replacing(path) as file:
            file.write(data)

    def _repr_html_(self) -> str:
        def cell(value: str | NewCell) -> str:
            if isinstance(value, str):
                return f"<td>{html.escape(value)}</td>"
            colour = "rgba(255,190,0,.25)" if value.is_doubtful else "rgba(0,150,110,.1)"
            return f'<td style="background:{colour}">{html.escape(value.text[:120])}</td>'

        output = self.output()
        head = "".join(f"<th>{html.escape(header)}</th>" for header in output.headers)
        body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in islice(output.rows(), _NOTEBOOK_ROWS))
        footer = html.escape(" ".join([f"{len(self.table.rows):,} rows. Amber cells are doubtful.", *self.notes]))
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{footer}</p>"
