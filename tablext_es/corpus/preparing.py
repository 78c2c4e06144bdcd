"""The part of indexing that worker processes do: from a file's bytes to encoded documents."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tablext_es.corpus.documents import Origin, table_documents, version_of
from tablext_es.corpus.records import Reading, Remark
from tablext_es.engine.base import Encoder
from tablext_es.engine.schema import Index
from tablext_es.formats.ledger import Ledger
from tablext_es.formats.reading import parse_blob
from tablext_es.formats.sources import Blob
from tablext_es.runtime.errors import InputError, blaming_the_input
from tablext_es.tables.output import PROPOSAL_HEADER
from tablext_es.tables.table import Table
from tablext_es.values.text import digest

_OWN_OUTPUT = "tablext wrote it, so it is no evidence. `index --include-outputs` takes it."


class Pending(NamedTuple):
    origin: Origin
    blob: Blob
    reading: Reading
    stored_versions: Collection[str] = ()  # of the tables that the store has from it


class Task(NamedTuple):
    blobs: list[Pending]
    batch: int
    ledger: Ledger
    encoder: Encoder


class Encoded(NamedTuple):
    target: Index
    documents: list[bytes]


class Outcome(NamedTuple):
    origin: Origin
    versions: dict[str, str]  # by table; after a failure, those that may be partly written
    remarks: Sequence[Remark] = ()
    ambiguous: Sequence[tuple[str, str]] = ()

    @property
    def has_failed(self) -> bool:
        return any(remark.kind == "failed" for remark in self.remarks)


def _as_evidence(pending: Pending, tables: list[Table], ledger: Ledger) -> list[Table]:
    """Without what tablext itself has answered."""
    if pending.reading.includes_outputs:
        return tables
    blob, entry = pending.blob, ledger.find(digest(pending.blob.data))
    if entry and entry.added_in_place is not None:
        return [table.without_columns(entry.added_in_place) for table in tables]
    has_own_time = blob.modified and blob.id == pending.origin.file  # an archive's times are of an unknown zone
    if entry and entry.has_answers and (not has_own_time or entry.is_older_than(blob.modified)):
        return []
    # A source that was linked in place, and edited since, has the mark and is still the user's own table.
    is_marked = any(table.has_result_mark or PROPOSAL_HEADER in table.headers for table in tables)
    return [] if is_marked and not pending.stored_versions else tables


def _prepare_blob(pending: Pending, task: Task, versions: dict[str, str]) -> Iterator[Encoded | Outcome]:
    origin = pending.origin
    found = [table.without_faults() for table in parse_blob(pending.blob, pending.reading.options)]
    tables = _as_evidence(pending, found, task.ledger)
    if not tables:
        yield Outcome(origin, {}, [Remark("skipped", origin.blob, _OWN_OUTPUT if found else "it holds no table.")])
        return
    for table in tables:
        versions[table.id] = version_of(table.id, origin)
        if versions[table.id] not in pending.stored_versions:
            for index, documents in table_documents(table, origin, task.batch):
                yield Encoded(index, task.encoder(index.kind, documents))
    ambiguous = [(table.id, what) for table in tables for what in table.ambiguities[:1]]
    notes = [Remark("note", table.id, " ".join(table.notes)) for table in tables if table.notes]
    yield Outcome(origin, versions, notes, ambiguous)


def prepare_lazily(task: Task) -> Iterator[Encoded | Outcome]:
    for pending in task.blobs:
        begun: dict[str, str] = {}
        try:
            with blaming_the_input():
                yield from _prepare_blob(pending, task, begun)
        except InputError as error:
            yield Outcome(pending.origin, begun, [Remark("failed", pending.origin.blob, str(error))])


def prepare(task: Task) -> list[Encoded | Outcome]:
    """The same, with one list of documents for each index."""
    encoded: dict[Index, list[bytes]] = defaultdict(list)
    outcomes = []
    for piece in prepare_lazily(task):
        if isinstance(piece, Encoded):
            encoded[piece.target] += piece.documents
        else:
            outcomes.append(piece)
    return [*map(Encoded._make, encoded.items()), *outcomes]
