"""Where results go: a preview, standard output, a file or a folder."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from typer import Exit

from tablext_es.calls.batch import Failure
from tablext_es.cli.terminal import count, emit, say
from tablext_es.formats import writing
from tablext_es.formats.ledger import Entry, user_ledger
from tablext_es.formats.protection import IsSource, protect_input, protect_list, protect_work
from tablext_es.formats.reading import FIRST_SHEET
from tablext_es.formats.replacing import replacing
from tablext_es.formats.result import Result
from tablext_es.formats.sources import split_suffixes, without_credentials
from tablext_es.formats.writing import Manner
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import distinct_names
from tablext_es.values.text import new_digest


class Rendered(NamedTuple):
    table: str
    data: bytes | Result  # a preview needs the result itself
    notes: list[str]


def _stem(table_id: str) -> str:
    file, _, sheet = Path(without_credentials(table_id).replace("!", "/")).name.partition("#")
    return f"{file[: len(file) - len(''.join(split_suffixes(file)))]} {sheet}".strip()


@dataclass(frozen=True)
class Destination:
    path: str | None
    format: str | None  # None previews
    is_folder: bool
    overwrite: bool
    inputs: Sequence[str]
    list_file: str | None = None  # that --to names

    @classmethod
    def of(
        cls, inputs: Sequence[str], path: str | None, format: str | None, overwrite: bool, list_file: str | None = None
    ) -> Destination:
        path = None if path == "-" else path
        is_folder = path is not None and (os.path.isdir(path) or path.endswith(os.sep))
        if path and not is_folder:
            format = writing.format_of(path, format)
            if not os.path.isdir(os.path.dirname(os.path.expanduser(path)) or "."):
                raise InputError(f"Cannot write {path}: its folder does not exist. Create it first.")
        elif format or path or not sys.stdout.isatty():
            format = writing.format_of(f"the format {format!r}", format or "csv")
        if not path and format in ("xlsx", "parquet") and sys.stdout.isatty():
            raise InputError(f"A terminal cannot show {format}. Add -o FILE.")
        destination = cls(path, format, is_folder, overwrite, inputs, list_file)
        if path and not is_folder:
            destination._protect(path, inputs)
        return destination

    def _protect(self, path: str, tables: Iterable[str], is_source: IsSource | None = None) -> None:
        """With `is_source`, also from replacing anything but an untouched result."""
        protect_list(path, self.list_file)
        if self.overwrite:
            return
        for table in tables:
            protect_input(path, table)
        if is_source:
            protect_work(path, is_source)

    @property
    def takes_one_table(self) -> bool:
        return self.format not in (None, "jsonl") and not self.is_folder

    def sheet(self, asked: str | None) -> str | None:
        """One output file holds one table, so it takes a workbook's first sheet."""
        return FIRST_SHEET if asked is None and self.takes_one_table else asked

    def render(self, result: Result, remarks: Sequence[str] = ()) -> Rendered:
        """Runs in the workers, so that only bytes travel back."""
        if self.format is None:
            return Rendered(result.table.id, result, [*result.notes, *remarks])
        path = self._in_folder(_stem(result.table.id)) if self.is_folder else self.path
        data = result.render(self.format, Manner.of(path, self.overwrite, result.table.id))
        notes = [*result.notes, *remarks]
        if self.format != "jsonl":
            notes += result.output_notes(self.format, self.overwrite)
        return Rendered(result.table.id, data, notes)

    def _in_folder(self, name: str) -> str:
        return os.path.join(self.path or "", f"{name}.{self.format}")

    def _write_folder(
        self, folder: str, results: Sequence[Rendered], failed: Sequence[str], is_source: IsSource
    ) -> None:
        names = distinct_names(_stem(result.table) for result in results)
        paths = list(map(self._in_folder, names))
        for path in filter(os.path.exists, paths):
            self._protect(path, [*self.inputs, *failed, *(result.table for result in results)], is_source)
        os.makedirs(folder, exist_ok=True)
        for path, result in zip(paths, results, strict=True):
            with self._opened(path) as write:
                write(result.data if isinstance(result.data, bytes) else b"")

    @contextmanager
    def _opened(self, path: str | None) -> Iterator[Callable[[bytes], None]]:
        """Without a path, standard output."""
        content, started = new_digest(), time.time()
        with replacing(path) if path else nullcontext() as file:

            def write(data: bytes) -> None:
                content.update(data)
                (file.write if file else emit)(data)

            yield write
        if self.format == "jsonl":  # the other formats are recorded as they are rendered
            user_ledger().record(content.hexdigest(), Entry(written_at=started))

    def deliver(
        self,
        results: Iterable[Rendered | Failure],
        preview: Callable[[Any], None],
        files: Sequence[str],
        is_source: IsSource,
    ) -> None:
        done: list[Rendered] = []
        failed, is_batch = list[str](), len(files) > 1 or os.path.isdir(files[0])
        file = None if self.is_folder else self.path
        if file:
            self._protect(file, (), is_source)
        with self._opened(file) as write:
            for result in results:
                if isinstance(result, Failure):
                    failed.append(result.table)
                    say(result.message)
                    continue
                if done and self.takes_one_table:
                    raise InputError("There are several tables. Use --format jsonl, -o FOLDER/, or --sheet.")
                if file:
                    self._protect(file, [result.table])
                if isinstance(result.data, Result):
                    preview(result.data)
                elif self.format == "jsonl" and not self.is_folder:
                    write(result.data)
                    result = result._replace(data=b"")
                done.append(result)
                for note in result.notes:
                    say(f"{result.table}: {note}" if is_batch else note)
            if not done:
                raise Exit(2)
            if self.takes_one_table and isinstance(done[0].data, bytes):
                write(done[0].data)
        if self.path and self.is_folder:
            self._write_folder(self.path, done, failed, is_source)
        if self.path:
            say(f"Wrote {count(len(done), 'table')} to {self.path}.")
        if failed:
            raise Exit(1)
