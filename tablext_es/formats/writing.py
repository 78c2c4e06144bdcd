"""Writing a result as a table file, without ever leaving half of one."""

import csv
import io
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tablext_es.formats.sources import Location
from tablext_es.runtime.errors import InputError, TablextError
from tablext_es.tables.output import NewCell, Output

FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[-+]\$?[\d.,' ]*\d(?:[eE][-+]?\d+)? ?[%°]?(?:[a-zA-Z]{1,3}²?)?")


def format_of(path: Location, stated: str | None = None) -> str:
    found = stated or {".xlsm": "xlsx", ".json": "jsonl"}.get(suffix := Path(path).suffix.lower(), suffix[1:])
    if found not in FORMATS:
        raise InputError(
            f"Cannot write {os.fspath(path)}. End its name in {', '.join('.' + name for name in FORMATS)}."
        )
    return found


def as_text(text: str) -> str:
    """Keeps a spreadsheet from running a source's text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_START) and not _SIGNED_NUMBER.fullmatch(text) else text


def _delimited(output: Output, separator: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n")  # makes it quote a lone \r too
    writer.writerow([*output.own_headers, *(as_text(column.name) for column in output.added)])
    writer.writerows([as_text(c.text) if isinstance(c, NewCell) else c for c in row] for row in output.rows())
    return text.getvalue().encode(errors="replace")


def _parquet(output: Output) -> bytes:
    import pyarrow
    import pyarrow.parquet

    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(output.named_columns()), data)
    return data.getvalue()


def render(output: Output, format: str, keep_macros: bool = False) -> bytes:
    if format == "xlsx":
        from tablext_es.formats.excel import render_workbook

        return render_workbook(output, keep_macros)
    return _parquet(output) if format == "parquet" else _delimited(output, "\t" if format == "tsv" else ",")


def is_same_file(first: Location, second: Location) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


@contextmanager
def replacing(path: Location) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only once it is whole."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    draft = target.with_name(f".tablext-{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not target.is_file() and not target.is_dir():  # a pipe or a device
            with target.open("wb") as file:
                yield file
            return
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        kind = (
            InputError
            if isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
            else TablextError
        )
        raise kind(f"Cannot write {os.fspath(path)} ({error.strerror}). Check the folder and its free space.") from None
    finally:
        if draft.exists():
            draft.unlink()
