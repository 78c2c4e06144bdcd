"""Changing the corpus so that readers see each table whole, and a killed run loses little."""

import os
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from tablext_es.engine.queries import AtMost, Document, Query, where
from tablext_es.engine.schema import COLUMNS, FILES, ROWS, TABLES, Index
from tablext_es.engine.store import Store, Writer
from tablext_es.runtime.chunks import chunks
from tablext_es.values.text import digest

_CONTENT = (ROWS, COLUMNS, TABLES)
_FIRST_COMMIT_SECONDS = 2.0
_LONGEST_COMMIT_SECONDS = 20.0
_MOST_RETIRED = 2_000  # every query excludes them until they are deleted


def file_record(file: str, signature: str = "", table_count: int = 0, problems: Sequence[Document] = ()) -> Document:
    """Without a signature, the record only says that the file may have tables in the store."""
    folders, folder = [], file
    while os.path.isabs(folder) and folder != (folder := os.path.dirname(folder)):
        folders.append(folder)
    return {
        "uid": digest(file.encode()),
        "file": file,
        "folders": folders,
        "signature": signature,
        "table_count": table_count,
        "problems": list(problems),
    }


class Journal:
    def __init__(self, writer: Writer) -> None:
        self.engine, self._writer = writer.engine, writer
        self._issued = self._written = writer.state.batch
        self._retiring: list[str] = []
        self._opened: dict[str, Document] = {}
        self._finished: dict[str, Document | None] = {}
        self._commit_seconds, self._committed_at = _FIRST_COMMIT_SECONDS, time.monotonic()

    def recover(self) -> None:
        """Creates the indices, and clears away what a killed run left unpublished."""
        state = self._writer.state
        if not state.batch:
            for index in (*_CONTENT, FILES):
                self.engine.create(index)
        if state.indexing:
            for index in _CONTENT:
                self.engine.commit(index)
                self.engine.delete(index, Query(excluded=[AtMost("batch", state.batch)]))
                self.engine.commit(index)
            self.engine.commit(FILES)
            self._purge(indexing=False)

    def tables(self, query: Query) -> Iterator[Document]:
        return self.engine.scan(TABLES, query.narrowed(self._writer.state.visible))

    def next_batch(self) -> int:
        """Batches must be written in the order in which they were issued."""
        self._issued += 1
        return self._issued

    def _begin(self) -> None:
        if not self._writer.state.indexing:
            self._writer.publish(disturbs_readers=True, indexing=True)

    def write(self, index: Index, encoded: Sequence[bytes]) -> None:
        self._begin()
        self.engine.write(index, encoded)

    def retire(self, versions: Iterable[str]) -> None:
        self._retiring += versions

    def open_file(self, file: str) -> None:
        """Its tables are about to change, so its old signature must not outlive them."""
        self._opened[file] = file_record(file)

    def finish_file(self, file: str, record: Document | None) -> None:
        self._finished[file] = record

    def end_batch(self, batch: int) -> None:
        self._written = batch
        if time.monotonic() - self._committed_at > self._commit_seconds or len(self._retiring) > _MOST_RETIRED:
            self.commit()
            self._commit_seconds = min(2 * self._commit_seconds, _LONGEST_COMMIT_SECONDS)

    def _replace_records(self, records: dict[str, Document | None] | dict[str, Document]) -> None:
        for files in chunks(records, 10_000):
            self.engine.replace(FILES, "file", files, [record for file in files if (record := records[file])])
        if records:
            self.engine.commit(FILES)
            records.clear()

    def commit(self) -> None:
        self._replace_records(self._opened)
        if self._retiring:
            self._begin()
        if self._writer.state.indexing:
            for index in _CONTENT:
                self.engine.commit(index)
            self._writer.publish(batch=self._written, retired=[*self._writer.state.retired, *self._retiring])
            self._retiring = []
            if len(self._writer.state.retired) > _MOST_RETIRED:
                self._purge(indexing=True)
        self._replace_records(self._finished)
        self._committed_at = time.monotonic()

    def _purge(self, indexing: bool) -> None:
        retired: Collection[str] = self._writer.state.retired
        if retired:
            self._writer.publish(disturbs_readers=True)
            for index in _CONTENT:
                self.engine.delete(index, where("version", retired))
                self.engine.commit(index)
        self._writer.publish(retired=[], indexing=indexing)

    def close(self) -> None:
        self.commit()
        if self._writer.state.indexing:
            self._purge(indexing=False)


@contextmanager
def open_journal(store: Store) -> Iterator[Journal]:
    with store.writer() as writer:
        journal = Journal(writer)
        journal.recover()
        yield journal
        journal.close()
