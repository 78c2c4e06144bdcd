"""The files that a result replaces only when the user says so."""

import os
from collections.abc import Callable
from pathlib import Path

from tablext_es.formats.ledger import user_ledger
from tablext_es.formats.reading import PART_MARK
from tablext_es.formats.sources import MEMBER_MARK, Location
from tablext_es.runtime.errors import InputError
from tablext_es.values.text import digest

IsSource = Callable[[Location], bool]


def is_input(path: Location, table_id: str) -> bool:
    target = os.path.expanduser(path)
    files = (table_id, table_id.rpartition(PART_MARK)[0], table_id.partition(MEMBER_MARK)[0])
    return os.path.exists(target) and any(os.path.exists(file) and os.path.samefile(target, file) for file in files)


def protect_input(path: Location, table_id: str) -> None:
    if is_input(path, table_id):
        raise InputError(f"{os.fspath(path)} is the input. Write to another file, or add --overwrite.")


def protect_list(path: Location, list_file: str | None) -> None:
    """No result holds the list's rows, so not even --overwrite replaces it."""
    if list_file and is_input(path, os.path.expanduser(list_file)):
        raise InputError(f"{os.fspath(path)} is the list that --to links to. Write to another file.")


def protect_work(path: Location, is_source: IsSource | None) -> None:
    """Only an untouched result can be made again. An edited one may have been renamed, so any other file stays."""
    target = Path(path).expanduser()
    if not target.is_file() or not target.stat().st_size:
        return
    if is_source and is_source(target):
        reason = "is one of the indexed sources"
    elif (entry := user_ledger().find(digest(target.read_bytes()))) is None:
        reason = "has been edited, or is no result of tablext's"
    elif entry.added_in_place is not None:
        reason = "is a table of yours that got columns in place"
    else:
        return
    raise InputError(f"{os.fspath(path)} {reason}. Write to another file, or add --overwrite.")
