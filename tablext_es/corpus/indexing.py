"""Bringing the corpus up to date with files: skip the unchanged, replace the changed, drop the gone."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tablext_es.corpus.documents import Origin
from tablext_es.corpus.gone import describe_kept, find_gone
from tablext_es.corpus.inputs import InputFile, Inputs
from tablext_es.corpus.journal import Journal
from tablext_es.corpus.moves import Moves
from tablext_es.corpus.preparing import Encoded, Outcome, Pending, Task, prepare, prepare_lazily
from tablext_es.corpus.records import FileRecord, Reading, Remark, reading_digest
from tablext_es.engine.queries import Document, where
from tablext_es.formats import sources
from tablext_es.formats.ledger import user_ledger
from tablext_es.formats.sources import Blob
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.machine import this_machine
from tablext_es.runtime.progress import OnProgress, Progress
from tablext_es.runtime.workers import map_in_order
from tablext_es.values.text import digest

_TASK_BYTES = 500_000
_TASK_BLOBS = 500
_STREAMED_BYTES = 16_000_000  # a worker would have to hold all documents of a larger file at once
_FILES_A_REQUEST = 1000


@dataclass
class IndexReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # the reason, by file
    skipped: dict[str, str] = field(default_factory=dict)  # readable, but with nothing to index
    kept: dict[str, str] = field(default_factory=dict)  # by folder, why the tables of its missing files stay
    notes: dict[str, str] = field(default_factory=dict)  # by table: its encoding, and rows that were left out
    ambiguous: dict[str, str] = field(default_factory=dict)  # how a table's numbers or dates were read

    @property
    def tables(self) -> int:
        return self.added + self.updated + self.unchanged

    @property
    def problems(self) -> list[str]:
        """What keeps the store from being the same as the files."""
        return [
            *(f"Cannot use {file}: {reason}" for file, reason in self.failed.items()),
            *(f"{folder}: {reason}" for folder, reason in self.kept.items()),
        ]


@dataclass
class _FileRun:
    file: InputFile
    record: FileRecord  # as it was before this run, but seen by this machine
    reading: Reading
    is_known: bool
    blobs: set[str] = field(default_factory=set)
    table_count: int = 0
    remarks: list[Remark] = field(default_factory=list)
    is_whole: bool = True  # read to its end


@dataclass
class _Step:
    """A task, with what the main process needs when its result comes back."""

    blobs: list[Pending] = field(default_factory=list)
    size: int = 0
    runs: dict[str, _FileRun] = field(default_factory=dict)
    finished: list[_FileRun] = field(default_factory=list)
    stored: dict[str, list[Document]] = field(default_factory=dict)  # the tables that each blob has now
    done_bytes: int = 0


class Indexer:
    def __init__(self, journal: Journal, reading: Reading, on_progress: OnProgress) -> None:
        self.report = IndexReport()
        self._journal, self._reading, self._on_progress = journal, reading, on_progress
        self._ledger, self._machine = user_ledger(), this_machine()
        self._moves = Moves(journal, self._machine)
        self._done_bytes = 0

    def _report(self, remarks: Iterable[Remark]) -> None:
        by_kind = {"failed": self.report.failed, "skipped": self.report.skipped, "note": self.report.notes}
        for kind, subject, text in remarks:
            by_kind[kind][subject] = text

    def _start(self, file: InputFile, known: FileRecord | None) -> _FileRun:
        record = known or FileRecord(file.id)
        predecessor = self._moves.predecessor(file, is_first_seen=known is None)
        if known is None and predecessor:
            record = replace(record, reading=predecessor.reading)
        if self._machine not in record.seen_by or record.folder != file.folder:
            seen_by = list(dict.fromkeys([*record.seen_by, self._machine]))
            record = replace(record, seen_by=seen_by, folder=file.folder)
        return _FileRun(file, record, self._reading.after(record.reading), is_known=known is not None)

    def _changed(self, files: Iterable[InputFile]) -> Iterator[_FileRun]:
        for chunk in chunks(files, _FILES_A_REQUEST):
            found = self._journal.records(where("file", [file.id for file in chunk]))
            known = {record.file: record for record in found}
            self._moves.look_for(chunk)
            for file in chunk:
                run = self._start(file, known.get(file.id))
                record = run.record
                if not (record.signature == file.signature != "" and record.read_as == reading_digest(run.reading)):
                    yield run
                    continue
                self.report.unchanged += record.table_count
                self._done_bytes += file.size
                self._report(record.remarks)
                if record is not known[file.id]:
                    self._journal.finish_file(file.id, record)

    def _blobs(self, run: _FileRun) -> Iterator[Blob]:
        try:
            for blob in sources.read_blobs(run.file.members(), run.file.size):
                while blob.id in run.blobs:  # an archive may hold one name twice
                    blob = blob._replace(id=blob.id + "'")
                run.blobs.add(blob.id)
                yield blob
        except InputError as error:
            run.remarks.append(Remark("failed", run.file.id, str(error)))
            run.is_whole = False

    def _steps(self, files: Iterable[InputFile]) -> Iterator[_Step]:
        step = _Step()
        for run in self._changed(files):
            for blob in self._blobs(run):
                if step.size > _TASK_BYTES or len(step.blobs) >= _TASK_BLOBS:
                    step.done_bytes = self._done_bytes + blob.offset
                    yield step
                    step = _Step()
                origin = Origin(run.file.id, blob.id, digest(blob.data) + reading_digest(run.reading))
                step.blobs.append(Pending(origin, blob, run.reading))
                step.size += len(blob.data)
                step.runs[run.file.id] = run
            step.finished.append(run)
            self._done_bytes += run.file.size
        step.done_bytes = self._done_bytes
        yield step

    def _keep(self, run: _FileRun, stored: list[Document]) -> None:
        self.report.unchanged += len(stored)
        run.table_count += len(stored)
        tables = {table["table"] for table in stored}
        run.remarks += [remark for remark in run.record.remarks if remark.kind == "note" and remark.subject in tables]

    def _task(self, step: _Step) -> Task:
        known = [origin.blob for origin, *_ in step.blobs if step.runs[origin.file].is_known]
        for table in self._journal.tables(where("blob", known)) if known else ():
            step.stored.setdefault(table["blob"], []).append(table)
        changed = []
        for pending in step.blobs:
            origin, run = pending.origin, step.runs[pending.origin.file]
            stored = step.stored.get(origin.blob, [])
            is_same = bool(stored) and all(table["blob_digest"] == origin.blob_digest for table in stored)
            if is_same and origin.blob not in run.record.lacking:
                self._keep(run, stored)
            else:
                changed.append(pending._replace(stored_versions={table["version"] for table in stored}))
        return Task(changed, self._journal.next_batch(), self._ledger, self._journal.engine.encoder)

    def _record(self, outcome: Outcome, step: _Step) -> None:
        run, documents = step.runs[outcome.origin.file], step.stored.get(outcome.origin.blob, [])
        stored = {table["table"]: table["version"] for table in documents}
        run.remarks += outcome.remarks
        if outcome.has_failed:  # what the file held when it was last readable stays
            self._journal.retire(set(outcome.versions.values()) - set(stored.values()))
            return
        unchanged = len(stored.items() & outcome.versions.items())
        updated = len(stored.keys() & outcome.versions.keys()) - unchanged
        self.report.ambiguous.update(outcome.ambiguous)
        self.report.unchanged += unchanged
        self.report.updated += updated
        self.report.added += len(outcome.versions) - updated - unchanged
        run.table_count += len(outcome.versions)
        self._journal.open_file(replace(run.record, reading=run.reading))
        self._journal.retire(set(stored.values()) - set(outcome.versions.values()))
        self.report.removed += len(stored) - updated - unchanged

    def _finish(self, run: _FileRun) -> None:
        self._report(run.remarks)
        if not run.is_whole:
            return
        if run.is_known and run.blobs != {run.file.id}:
            tables = self._journal.tables(where("file", [run.file.id]))
            self._retire([table["version"] for table in tables if table["blob"] not in run.blobs])
        # It may have failed for lack of memory, so it is tried again. An archive is not, for one bad member.
        has_failed = any(remark[:2] == ("failed", run.file.id) for remark in run.remarks)
        record = replace(
            run.record,
            signature="" if has_failed else run.file.signature,
            read_as=reading_digest(run.reading),
            reading=run.reading if run.table_count else run.record.reading,  # a mistaken option is not kept
            table_count=run.table_count,
            remarks=run.remarks,
            lacking=(),
        )
        self._journal.finish_file(run.file.id, record)

    def _retire(self, versions: list[str]) -> None:
        self.report.removed += len(versions)
        self._journal.retire(versions)

    def add(self, files: Iterable[InputFile], total_size: int) -> None:
        waiting: deque[tuple[_Step, Task]] = deque()

        def tasks() -> Iterator[Task]:
            for step in self._steps(files):
                waiting.append((step, task := self._task(step)))
                yield task._replace(blobs=[]) if step.size > _STREAMED_BYTES else task

        for prepared in map_in_order(prepare, tasks()):
            step, task = waiting.popleft()
            for piece in prepare_lazily(task) if step.size > _STREAMED_BYTES else prepared:
                if isinstance(piece, Encoded):
                    self._journal.write(*piece)
                else:
                    self._record(piece, step)
            for run in step.finished:
                self._finish(run)
            self._journal.end_batch(task.batch)
            share = step.done_bytes / total_size if total_size else None
            self._on_progress(Progress("Indexing", self.report.tables, "tables", share))

    def _drop_files(self, files: Iterable[str]) -> None:
        for chunk in chunks(files, _FILES_A_REQUEST):
            self._retire([table["version"] for table in self._journal.tables(where("file", chunk))])
            for file in chunk:
                self._journal.open_file(FileRecord(file, seen_by=[self._machine]))
                self._journal.finish_file(file, None)
            self._journal.commit()

    def update(self, inputs: Inputs, prunes: bool) -> None:
        """Adds the inputs, and drops the files that have left their folders or moved into them."""
        gone = find_gone(self._journal, inputs.folders, self._machine)
        self.add(inputs, inputs.total_size())
        dropped = dict.fromkeys([*gone.files, *self._moves.left_behind(), *(gone.in_doubt if prunes else ())])
        self._drop_files(dropped)
        self.report.kept = describe_kept([doubt for file, doubt in gone.in_doubt.items() if file not in dropped])
        self.report.failed.update(inputs.unreadable)
