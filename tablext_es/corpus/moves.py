"""Files that come back under another path. Their old copies must not outvote them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tablext_es.corpus.inputs import InputFile, is_gone
from tablext_es.corpus.journal import Journal
from tablext_es.corpus.records import FileRecord
from tablext_es.engine.queries import Document, where
from tablext_es.runtime.chunks import chunks


class _Move(NamedTuple):
    old: FileRecord
    new: InputFile

    @property
    def keeps_its_folder(self) -> bool:
        return self.old.folder_inode == self.new.folder_inode != 0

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


def _endings(path: str) -> list[tuple[str, ...]]:
    """The longest first."""
    steps = PurePath(path).parts
    return [steps[start:] for start in range(len(steps))]


def _are_alike(old: Document, new: Document) -> bool:
    """One table, perhaps corrected."""
    shared = set(old["key_names"]).intersection(new["key_names"])
    return bool(old["headers"] == new["headers"] or 2 * len(shared) > len(old["key_names"]))


class Moves:
    def __init__(self, journal: Journal, machine: str) -> None:
        self._journal, self._machine = journal, machine
        self._has_records = journal.has_tables
        self._names_asked: set[str] = set()
        self._gone_by_ending: dict[tuple[str, ...], list[FileRecord]] = defaultdict(list)
        self._moves: list[_Move] = []

    def look_for(self, new_files: Iterable[InputFile]) -> None:
        """Fetches the records of the same names whose files are gone."""
        names = {os.path.basename(file.id) for file in new_files} - self._names_asked
        if not names or not self._has_records:
            return
        self._names_asked |= names
        for record in sorted(self._journal.records(where("name", names)), key=lambda record: record.file):
            is_ours = self._machine in record.seen_by or not record.seen_by
            if is_ours and os.path.isabs(record.file) and is_gone(record.file):
                for ending in _endings(record.file):
                    self._gone_by_ending[ending].append(record)

    def predecessor(self, file: InputFile) -> FileRecord | None:
        """Notes what a new file may have been. Returns that where it is sure before the file is read."""
        if not self._gone_by_ending or not os.path.isabs(file.id):
            return None
        ending = next((own for own in _endings(file.id) if own in self._gone_by_ending), None)
        moves = [_Move(record, file) for record in self._gone_by_ending[ending]] if ending else []
        sure = [move for move in moves if move.keeps_its_folder or move.keeps_its_time]
        self._moves += sure[:1] or moves[:1]
        return sure[0].old if sure else None

    def _compare(self) -> Iterator[tuple[_Move, bool]]:
        """The moves whose two files hold the same tables, and whether those are unchanged."""
        for moves in chunks(self._moves, 500):
            files = [file for move in moves for file in (move.old.file, move.new.id)]
            tables: dict[str, list[Document]] = defaultdict(list)
            for table in self._journal.tables(where("file", files)):
                tables[table["file"]].append(table)
            for move in moves:
                old, new = tables[move.old.file], tables[move.new.id]
                if old and {table["content"] for table in old} <= {table["content"] for table in new}:
                    yield move, True
                elif any(_are_alike(first, second) for first in old for second in new):
                    yield move, False

    def _left_by_renaming(self, old: PurePath, new: PurePath, moves: Sequence[tuple[_Move, bool]]) -> list[str]:
        """Two teams' folders may hold files of one name and layout, so that alone proves no renaming."""
        files = [record.file for record in self._journal.records(where("folders", [str(old)]))]
        deleted = [file for file in files if is_gone(str(new / PurePath(file).relative_to(old)))]
        moved = [move.old.file for move, _ in moves]
        if any(move.keeps_its_folder for move, _ in moves):
            return moved + deleted
        is_copy = any(is_unchanged for _, is_unchanged in moves) and 2 * len(deleted) <= len(files)
        return moved if is_copy else []

    def left_behind(self) -> list[str]:
        """The old paths of the files that have moved, once the new ones are indexed."""
        if not self._moves:
            return []
        self._journal.commit()
        left: list[str] = []
        by_folders: dict[tuple[PurePath, PurePath], list[tuple[_Move, bool]]] = defaultdict(list)
        for move, is_unchanged in self._compare():
            if is_unchanged:
                left.append(move.old.file)
            if folders := move.renamed_folders:
                by_folders[folders].append((move, is_unchanged))
        for (old, new), moves in by_folders.items():
            left += self._left_by_renaming(old, new, moves)
        return left
