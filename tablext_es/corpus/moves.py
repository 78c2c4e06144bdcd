"""Files that come back under another path. Their old copies must not outvote them."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tablext_es.corpus.inputs import InputFile, is_gone
from tablext_es.corpus.journal import Journal
from tablext_es.corpus.records import FileRecord
from tablext_es.engine.queries import Document, Query, Terms, where
from tablext_es.runtime.chunks import chunks

_FILES_A_REQUEST = 500
_TABLES_COMPARED = 3  # of a folder, row by row


class _Move(NamedTuple):
    old: FileRecord
    new: InputFile
    is_first_seen: bool  # at its new path

    @property
    def keeps_its_folder(self) -> bool:
        return self.old.folder == self.new.folder and self.new.folder.inode != 0

    @property
    def keeps_its_time(self) -> bool:
        """The size and the modification time, which moving leaves as they are."""
        return self.old.signature.split()[:2] == self.new.signature.split()[:2] != []

    @property
    def renamed_folders(self) -> tuple[PurePath, PurePath] | None:
        """The highest folder that is gone with the rest of the path unchanged, and its new name."""
        old, new, found = PurePath(self.old.file), PurePath(self.new.id), None
        while old.name == new.name != "" and is_gone(str(old.parent)):
            old, new = old.parent, new.parent
            found = old, new
        return found


class _Pair(NamedTuple):
    """A table of a file that may have moved, and the one like it at the new path."""

    move: _Move
    old: Document
    new: Document
    is_file_unchanged: bool


def _endings(path: str) -> list[tuple[str, ...]]:
    """The longest first."""
    steps = PurePath(path).parts
    return [steps[start:] for start in range(len(steps))]


def _are_alike(old: Document, new: Document) -> bool:
    if not old["key_names"]:
        return bool(old["headers"] == new["headers"])
    return 2 * len(set(old["key_names"]).intersection(new["key_names"])) > len(old["key_names"])


class Moves:
    def __init__(self, journal: Journal, machine: str) -> None:
        self._journal, self._machine = journal, machine
        self._has_records = journal.has_tables
        self._names_asked: set[str] = set()
        self._gone_by_ending: dict[tuple[str, ...], list[FileRecord]] = defaultdict(list)
        self._moves: list[_Move] = []

    def look_for(self, files: Sequence[InputFile]) -> None:
        """Fetches the records of the same names whose files are gone."""
        names = {os.path.basename(file.id) for file in files} - self._names_asked
        if not names or not self._has_records:
            return
        self._names_asked |= names
        namesakes = Query(filters=[Terms("name", names)], excluded=[Terms("file", [file.id for file in files])])
        for record in sorted(self._journal.records(namesakes), key=lambda record: record.file):
            is_ours = self._machine in record.seen_by or not record.seen_by
            if is_ours and os.path.isabs(record.file) and is_gone(record.file):
                for ending in _endings(record.file):
                    self._gone_by_ending[ending].append(record)

    def predecessor(self, file: InputFile, is_first_seen: bool) -> FileRecord | None:
        """Notes what a file may have been. Returns that where it is sure before the file is read."""
        if not self._gone_by_ending or not os.path.isabs(file.id):
            return None
        ending = next((own for own in _endings(file.id) if own in self._gone_by_ending), None)
        moves = [_Move(record, file, is_first_seen) for record in self._gone_by_ending[ending]] if ending else []
        sure = [move for move in moves if move.keeps_its_folder or move.keeps_its_time]
        self._moves += sure[:1] or moves[:1]
        return sure[0].old if sure else None

    def _pairs(self) -> Iterator[_Pair]:
        """One for each move whose two files hold a table about the same things."""
        for moves in chunks(self._moves, _FILES_A_REQUEST):
            files = [file for move in moves for file in (move.old.file, move.new.id)]
            tables: dict[str, list[Document]] = defaultdict(list)
            for table in self._journal.tables(where("file", files)):
                tables[table["file"]].append(table)
            for move in moves:
                olds, news = tables[move.old.file], tables[move.new.id]
                is_unchanged = {table["content"] for table in olds} <= {table["content"] for table in news}
                alike = ((old, new) for old in olds for new in news if is_unchanged or _are_alike(old, new))
                if found := next(alike, None):
                    yield _Pair(move, *found, is_unchanged)

    def _is_corrected_copy(self, pair: _Pair) -> bool:
        """Another team's or another year's table has the same names, but not mostly the same rows."""
        old, new = (self._journal.cells(table["version"]) for table in (pair.old, pair.new))
        return 2 * len(old & new) > len(old)

    def _left_by_renaming(self, old: PurePath, new: PurePath, pairs: Sequence[_Pair]) -> list[str]:
        files = [record.file for record in self._journal.records(where("folders", [str(old)]))]
        deleted = [file for file in files if is_gone(str(new / PurePath(file).relative_to(old)))]
        moved = [pair.move.old.file for pair in pairs]
        if any(pair.move.keeps_its_folder for pair in pairs):
            return moved + deleted
        if 2 * len(deleted) > len(files):
            return []
        smallest = sorted(pairs, key=lambda pair: pair.old["row_count"])[:_TABLES_COMPARED]
        is_copy = any(pair.is_file_unchanged for pair in pairs) or any(map(self._is_corrected_copy, smallest))
        return moved if is_copy else []

    def left_behind(self) -> list[str]:
        """The old paths of the files that have moved, once the new ones are indexed."""
        if not self._moves:
            return []
        self._journal.commit()
        left: list[str] = []
        by_folders: dict[tuple[PurePath, PurePath], list[_Pair]] = defaultdict(list)
        for pair in self._pairs():
            if pair.is_file_unchanged and pair.move.is_first_seen:
                left.append(pair.move.old.file)
            if folders := pair.move.renamed_folders:
                by_folders[folders].append(pair)
        for (old, new), pairs in by_folders.items():
            left += self._left_by_renaming(old, new, pairs)
        return left
