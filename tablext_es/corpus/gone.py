"""Which files have really left the folders that are indexed, and which are only out of sight."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tablext_es.corpus.inputs import is_gone
from tablext_es.corpus.journal import Journal
from tablext_es.engine.queries import where
from tablext_es.formats import sources
from tablext_es.formats.reading import TABLE_SUFFIXES

_EMPTY = "it holds no table file now, as a drive that is not mounted would"
_UNMOUNTED = "its drive is not mounted"
_ELSEWHERE = "they were indexed on another machine"


class Gone(NamedTuple):
    files: list[str]
    in_doubt: dict[str, tuple[str, str]]  # by file: the folder to name, and why the file is kept


def _nearest_folder(file: str) -> str:
    folder = os.path.dirname(file)
    return folder if os.path.isdir(folder) else _nearest_folder(folder)


def _is_empty(folder: str) -> bool:
    return next(sources.walk(folder, TABLE_SUFFIXES), None) is None


def find_gone(journal: Journal, folders: Sequence[str], machine: str) -> Gone:
    gone, is_empty = Gone([], {}), cache(_is_empty)
    for folder in folders:
        missing, has_unclaimed_file = [], False
        for record in journal.records(where("folders", [folder])):
            if is_gone(record.file):
                missing.append(record)
            elif not record.seen_by and record.signature in ("", sources.file_signature(record.file)):
                has_unclaimed_file = True
        for record in missing:
            # Format 1 named no machine. If this one has the very files of that time, the folder is its own.
            is_ours = machine in record.seen_by if record.seen_by else has_unclaimed_file
            if is_empty(nearest := _nearest_folder(record.file)):
                gone.in_doubt[record.file] = nearest, _EMPTY
            elif not is_ours:
                gone.in_doubt[record.file] = folder, _ELSEWHERE
            elif record.folder.mount and not os.path.ismount(record.folder.mount):
                gone.in_doubt[record.file] = record.folder.mount, _UNMOUNTED
            else:
                gone.files.append(record.file)
    return gone


def describe_kept(in_doubt: Sequence[tuple[str, str]]) -> dict[str, str]:
    """One sentence for each folder."""
    return {
        folder: f"the tables of {count:,} missing {'file' if count == 1 else 'files'} stay, because {reason}. "
        "`index --prune` removes them."
        for (folder, reason), count in Counter(in_doubt).items()
    }
