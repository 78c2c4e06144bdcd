"""Changing the corpus so that readers see each table whole, and a killed run loses little."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tablext_es.corpus.records import FileRecord, scan_records
from tablext_es.corpus.upgrade import upgrade_records
from tablext_es.engine.queries import AtMost, Document, Query, where
from tablext_es.engine.schema import COLUMNS, PARTS, ROWS, SOURCES, TABLES, Index
from tablext_es.engine.store import Store, Writer
from tablext_es.runtime.chunks import chunks

_FIRST_COMMIT_SECONDS = 2.0
_LONGEST_COMMIT_SECONDS = 20.0
_MOST_RETIRED = 2_000  # every query excludes them until they are deleted


class Journal:
    def __init__(self, writer: Writer) -> None:
        self.engine, self._writer = writer.engine, writer
        self._issued = self._written = writer.state.batch
        self._retiring: list[str] = []
        self._opened: dict[str, FileRecord | None] = {}
        self._finished: dict[str, FileRecord | None] = {}
        self._commit_seconds, self._committed_at = _FIRST_COMMIT_SECONDS, time.monotonic()

    @property
    def has_tables(self) -> bool:
        return self._writer.state.batch > 0

    @property
    def _content(self) -> list[Index]:
        return [PARTS, ROWS, COLUMNS, TABLES] if self._writer.state.has_parts else [ROWS, COLUMNS, TABLES]

    def recover(self) -> None:
        """Creates or checks the indices, and clears away what a killed run left unpublished."""
        state = self._writer.state
        for index in self._content:
            if self.has_tables:
                self.engine.count(index, Query())  # raises for one that is missing or damaged
            else:
                self.engine.create(index)
        if not self.has_tables:
            self.engine.create(SOURCES)
        if state.has_old_records:
            upgrade_records(self._writer)
        if state.indexing:
            for index in self._content:
                self.engine.commit(index)
                self.engine.delete(index, Query(excluded=[AtMost("batch", state.batch)]))
                self.engine.commit(index)
            self.engine.commit(SOURCES)
            self._purge(indexing=False)

    def tables(self, query: Query) -> Iterator[Document]:
        return self.engine.scan(TABLES, query.narrowed(self._writer.state.visible))

    def cells(self, version: str) -> set[tuple[str, ...]]:
        """A published table's distinct rows."""
        return {tuple(row["cells"]) for row in self.engine.scan(ROWS, where("version", [version]))}

    def records(self, query: Query) -> Iterator[FileRecord]:
        return scan_records(self.engine, query)

    def next_batch(self) -> int:
        """Batches must be written in the order in which they were issued."""
        self._issued += 1
        return self._issued

    def _begin(self) -> None:
        if not self._writer.state.indexing:
            self._writer.publish(disturbs_readers=True, indexing=True)

    def write(self, index: Index, encoded: Sequence[bytes]) -> None:
        self._begin()
        if index == PARTS and not self._writer.state.has_parts:  # most collections never need it
            self.engine.create(PARTS)
            self._writer.publish(has_parts=True)
        self.engine.write(index, encoded)

    def retire(self, versions: Iterable[str]) -> None:
        self._retiring += versions

    def open_file(self, record: FileRecord) -> None:
        """Its tables are about to change, so its old signature must not outlive them."""
        self._opened[record.file] = replace(record, signature="")

    def finish_file(self, file: str, record: FileRecord | None) -> None:
        self._finished[file] = record

    def end_batch(self, batch: int) -> None:
        self._written = batch
        if time.monotonic() - self._committed_at > self._commit_seconds or len(self._retiring) > _MOST_RETIRED:
            self.commit()
            self._commit_seconds = min(2 * self._commit_seconds, _LONGEST_COMMIT_SECONDS)

    def _replace_records(self, records: dict[str, FileRecord | None]) -> None:
        for files in chunks(records, 10_000):
            documents = [record.to_document() for file in files if (record := records[file])]
            self.engine.replace(SOURCES, "file", files, documents)
        if records:
            self.engine.commit(SOURCES)
            records.clear()

    def commit(self) -> None:
        self._replace_records(self._opened)
        if self._retiring:
            self._begin()
        if self._writer.state.indexing:
            for index in self._content:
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
            for index in self._content:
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
