"""Bringing the corpus up to date with files: skip the unchanged, replace the changed, drop the gone."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tablext_es.corpus.documents import Origin
from tablext_es.corpus.inputs import InputFile, is_gone
from tablext_es.corpus.journal import Journal, file_record
from tablext_es.corpus.preparing import Encoded, Outcome, Task, prepare, prepare_lazily
from tablext_es.engine.queries import Document, where
from tablext_es.engine.schema import FILES
from tablext_es.formats import sources
from tablext_es.formats.ledger import OutputLedger
from tablext_es.formats.reading import ReadOptions
from tablext_es.formats.sources import Blob
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress, Progress
from tablext_es.runtime.workers import map_in_order
from tablext_es.values.text import digest

_TASK_BYTES = 500_000
_TASK_BLOBS = 500
_STREAMED_BYTES = 16_000_000  # a worker would have to hold all documents of a larger file at once


@dataclass
class IndexReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # the reason, by file
    skipped: dict[str, str] = field(default_factory=dict)  # readable, but with nothing to index
    ambiguous: dict[str, str] = field(default_factory=dict)  # how a table's numbers or dates were read

    @property
    def tables(self) -> int:
        return self.added + self.updated + self.unchanged


@dataclass
class _FileRun:
    file: InputFile
    is_known: bool
    blobs: set[str] = field(default_factory=set)
    table_count: int = 0
    problems: list[Document] = field(default_factory=list)
    is_whole: bool = True  # read to its end


@dataclass
class _Step:
    """A task, with what the main process needs when its result comes back."""

    blobs: list[tuple[Origin, Blob]] = field(default_factory=list)
    size: int = 0
    runs: dict[str, _FileRun] = field(default_factory=dict)
    finished: list[_FileRun] = field(default_factory=list)
    stored: dict[str, list[Document]] = field(default_factory=dict)  # the tables that each blob has now
    done_bytes: int = 0


class Indexer:
    def __init__(self, journal: Journal, options: ReadOptions, outputs: OutputLedger, on_progress: OnProgress) -> None:
        self.report = IndexReport()
        self._journal, self._options, self._outputs, self._on_progress = journal, options, outputs, on_progress
        # A file is read again when it is to be read differently.
        self._manner = digest(repr((options, outputs.is_consulted)).encode())
        self._done_bytes = 0

    def _note(self, problems: Iterable[Document]) -> None:
        for problem in problems:
            (self.report.failed if problem["failed"] else self.report.skipped)[problem["blob"]] = problem["reason"]

    def _changed(self, files: Iterable[InputFile]) -> Iterator[_FileRun]:
        for chunk in chunks(files, 1000):
            found = self._journal.engine.scan(FILES, where("file", [file.id for file in chunk]))
            records = {record["file"]: record for record in found}
            for file in chunk:
                record = records.get(file.id)
                if record and file.signature and record["signature"] == f"{file.signature} {self._manner}":
                    self.report.unchanged += record["table_count"]
                    self._done_bytes += file.size
                    self._note(record["problems"])
                else:
                    yield _FileRun(file, record is not None)

    def _blobs(self, run: _FileRun) -> Iterator[Blob]:
        try:
            for blob in sources.read_blobs(run.file.members(), run.file.size):
                while blob.id in run.blobs:  # an archive may hold one name twice
                    blob = blob._replace(id=blob.id + "'")
                run.blobs.add(blob.id)
                yield blob
        except InputError as error:
            run.problems.append({"blob": run.file.id, "reason": str(error), "failed": True})
            run.is_whole = False

    def _steps(self, files: Iterable[InputFile]) -> Iterator[_Step]:
        step = _Step()
        for run in self._changed(files):
            for blob in self._blobs(run):
                if step.size > _TASK_BYTES or len(step.blobs) >= _TASK_BLOBS:
                    step.done_bytes = self._done_bytes + blob.offset
                    yield step
                    step = _Step()
                step.blobs.append((Origin(run.file.id, blob.id, digest(blob.data) + self._manner), blob))
                step.size += len(blob.data)
                step.runs[run.file.id] = run
            step.finished.append(run)
            self._done_bytes += run.file.size
        step.done_bytes = self._done_bytes
        yield step

    def _task(self, step: _Step) -> Task:
        known = [origin.blob for origin, _ in step.blobs if step.runs[origin.file].is_known]
        for table in self._journal.tables(where("blob", known)) if known else ():
            step.stored.setdefault(table["blob"], []).append(table)
        changed = []
        for origin, blob in step.blobs:
            stored = step.stored.get(origin.blob, [])
            if stored and stored[0]["blob_digest"] == origin.blob_digest:
                self.report.unchanged += len(stored)
                step.runs[origin.file].table_count += len(stored)
            else:
                changed.append((origin, blob))
        return Task(
            changed,
            self._journal.next_batch(),
            self._options,
            self._outputs,
            self._journal.engine.encoder,
            set(step.stored),
        )

    def _record(self, outcome: Outcome, step: _Step) -> None:
        run = step.runs[outcome.origin.file]
        if not outcome.tables:
            run.problems.append({"blob": outcome.origin.blob, "reason": outcome.problem, "failed": outcome.has_failed})
        if outcome.has_failed:
            return  # what the file held when it was last readable stays
        stored = {table["table"]: table["version"] for table in step.stored.get(outcome.origin.blob, [])}
        updated = len(stored.keys() & outcome.tables)
        self.report.ambiguous.update(outcome.ambiguous)
        self.report.updated += updated
        self.report.added += len(outcome.tables) - updated
        self.report.removed += len(stored) - updated
        run.table_count += len(outcome.tables)
        self._journal.open_file(run.file.id)
        self._journal.retire(stored.values())

    def _finish(self, run: _FileRun) -> None:
        self._note(run.problems)
        if not run.is_whole:
            return
        if run.is_known and run.blobs != {run.file.id}:
            tables = self._journal.tables(where("file", [run.file.id]))
            self._retire([table["version"] for table in tables if table["blob"] not in run.blobs])
        signature = f"{run.file.signature} {self._manner}"
        self._journal.finish_file(run.file.id, file_record(run.file.id, signature, run.table_count, run.problems))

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

    def drop_files(self, files: Iterable[str]) -> None:
        for chunk in chunks(files, 1000):
            self._retire([table["version"] for table in self._journal.tables(where("file", chunk))])
            for file in chunk:
                self._journal.open_file(file)
                self._journal.finish_file(file, None)
            self._journal.commit()

    def drop_gone(self, folders: Sequence[str]) -> None:
        records = self._journal.engine.scan(FILES, where("folders", folders)) if folders else ()
        self.drop_files([record["file"] for record in records if is_gone(record["file"])])
