"""What extension and linking results share: files, data frames and a view for notebooks."""

import html
import os
from abc import ABC, abstractmethod
from itertools import islice
from typing import Any

import orjson

from tablext_es.formats import frames, writing
from tablext_es.formats.ledger import OutputLedger
from tablext_es.formats.sources import MEMBER_MARK, Location
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.folders import data_folder
from tablext_es.tables.output import NewCell, Output
from tablext_es.tables.table import Table

_NOTEBOOK_ROWS = 20


def output_ledger(is_consulted: bool = True) -> OutputLedger:
    return OutputLedger(data_folder() / "outputs.txt", is_consulted)


def refuse_to_overwrite(path: Location, table_id: str) -> None:
    for file in (table_id, table_id.rpartition("#")[0], table_id.partition(MEMBER_MARK)[0]):
        if writing.is_same_file(os.path.expanduser(path), file):
            raise InputError(f"{os.fspath(path)} is the input. Write to another file, or add --overwrite.")


class Result(ABC):
    table: Table
    notes: list[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""

    @abstractmethod
    def output(self) -> Output:
        """The user's table with the new cells."""

    def output_notes(self, format: str) -> list[str]:
        """What a table in this format leaves out."""
        if not self.table.left_out or (format == "xlsx" and self.table.workbook):
            return []
        return [f"Titles and notes around the table ({self.table.left_out} lines) are not part of it."]

    def to_pandas(self) -> Any:
        return frames.to_pandas(self.output())

    def to_polars(self) -> Any:
        return frames.to_polars(self.output())

    def render(self, format: str, keep_macros: bool = False) -> bytes:
        """The bytes of a csv, tsv, jsonl, xlsx or parquet file."""
        if writing.format_of(f"the format {format!r}", format) == "jsonl":
            return orjson.dumps(self.to_dict(), option=orjson.OPT_APPEND_NEWLINE)
        output = self.output()
        data = writing.render(output, format, keep_macros)
        if output.columns:
            output_ledger().record_bytes(data)
        if output.added:
            output_ledger().record_layout(output.headers, self.table.columns[0])
        return data

    def write(self, path: Location, format: str | None = None, overwrite: bool = False) -> None:
        """Writes in the format of the path's extension. Only `overwrite` lets it replace the input."""
        format = writing.format_of(path, format)
        if not overwrite:
            refuse_to_overwrite(path, self.table.id)
        data = self.render(format, keep_macros=os.fspath(path).lower().endswith(".xlsm"))
        with writing.replacing(path) as file:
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
