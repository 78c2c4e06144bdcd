"""A collection as one zip file of JSON Lines, which any store reads back."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

import orjson

from tablext_es.corpus.documents import Origin, table_documents, version_of
from tablext_es.corpus.journal import Journal
from tablext_es.corpus.reader import Corpus
from tablext_es.corpus.records import UNSTATED_READING, FileRecord, scan_records
from tablext_es.corpus.upgrade import old_reading, old_records
from tablext_es.engine.base import Encoder, Engine
from tablext_es.engine.queries import Document, Query, where
from tablext_es.engine.schema import Index
from tablext_es.engine.store import State, Store, Writer
from tablext_es.formats import sources
from tablext_es.formats.reading import naming
from tablext_es.formats.replacing import replacing
from tablext_es.kb.catalog import MOST_WITH_RECORD_TERMS, KnowledgeBase, knowledge_bases, new_suffix
from tablext_es.kb.entity import entity_document, entity_uid
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError, UnusableStoreError
from tablext_es.runtime.progress import OnProgress, Progress
from tablext_es.runtime.workers import map_in_order
from tablext_es.tables.profile import ColumnProfile
from tablext_es.tables.table import Table

FORMAT = 2
_MANIFEST, _TABLES, _FILES = "tablext-export.json", "tables.jsonl", "files.jsonl"
_KEPT = ("table", "file", "blob", "blob_digest", "title", "date", "key_column", "header_row", "headers", "profiles")
_TASK_BYTES = 1_000_000


@dataclass(frozen=True)
class BackupReport:
    tables: int
    entities: int


def _table_records(corpus: Corpus) -> Iterator[Document]:
    for tables in chunks(corpus.table_documents(Query()), 200):
        rows = corpus.rows([table["version"] for table in tables])
        for table in tables:
            own = rows.pop(table["version"])
            numbered = {"row_numbers": [row.number for row in own], "rows": [row.cells for row in own]}
            yield {name: table[name] for name in _KEPT} | numbered


def _file_records(engine: Engine, state: State) -> Iterator[Document]:
    if state.batch:
        records = old_records(engine) if state.has_old_records else scan_records(engine, Query())
        yield from ({"record": record.to_document()["record"]} for record in records)


def _write_archive(file: IO[bytes], engine: Engine, state: State, on_progress: OnProgress) -> BackupReport:
    def add(name: str, records: Iterable[Document], unit: str, total: int) -> int:
        count = 0
        with archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks(records, 200):
                member.write(b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in chunk))
                count += len(chunk)
                on_progress(Progress(f"Exporting {unit}", count, unit, count / total if total else None))
        return count

    corpus, kbs = Corpus(engine, state), knowledge_bases(state) if state.knowledge_bases else []
    if not corpus.table_count and not kbs:  # a mistyped --store must not replace a good backup
        raise UnusableStoreError("The store is empty, so there is nothing to export. Check --store and --prefix.")
    if file.seekable():  # a writer may have made this the second attempt
        file.seek(0)
        file.truncate()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        tables = add(_TABLES, _table_records(corpus), "tables", corpus.table_count)
        add(_FILES, _file_records(engine, state), "files", 0)
        for number, kb in enumerate(kbs):
            entities = ({k: v for k, v in stored.items() if k != "names"} for stored in engine.scan(kb.index, Query()))
            add(f"entities-{number}.jsonl", entities, "entities", kb.entities)
            if kb.vector_suffix:
                add(f"vectors-{number}.jsonl", engine.scan(kb.vector_index, Query()), "vectors", kb.entities)
        archive.writestr(_MANIFEST, orjson.dumps({"format": FORMAT, "tables": tables, "knowledge_bases": kbs}))
    return BackupReport(tables, sum(kb.entities for kb in kbs))


def export_store(store: Store, path: sources.Location, on_progress: OnProgress) -> BackupReport:
    if not str(path).lower().endswith(".zip"):
        raise InputError(f"An export is a zip file. End the name {path} in .zip.")
    if Path(path).expanduser().exists():
        with naming(f"{path} for the export"), _open_export(path):
            pass  # only an earlier export is replaced
    with replacing(path, is_private=True) as file:
        return store.read(lambda state: _write_archive(file, store.engine, state, on_progress))


@contextmanager
def _open_export(path: sources.Location) -> Iterator[tuple[zipfile.ZipFile, Document]]:
    with sources.reading():
        archive = zipfile.ZipFile(Path(path).expanduser())
    with archive:
        if _MANIFEST not in archive.namelist():
            raise InputError("it is not a file that `tablext export` wrote. Give another name.")
        with sources.reading():
            manifest = orjson.loads(archive.read(_MANIFEST))
        if manifest["format"] > FORMAT:
            raise InputError(f"it has format {manifest['format']}, and this tablext reads {FORMAT}. Upgrade tablext.")
        yield archive, manifest


def _lines(archive: zipfile.ZipFile, name: str) -> Iterator[list[bytes]]:
    with archive.open(name) as member:
        yield from iter(partial(member.readlines, _TASK_BYTES), [])


def _origin(record: Document) -> Origin:
    return Origin(*(record[name] for name in Origin._fields))


def _encode_tables(encoder: Encoder, task: tuple[int, list[Document]]) -> tuple[int, dict[Index, list[bytes]]]:
    batch, records = task
    encoded: dict[Index, list[bytes]] = {}
    for record in records:
        described = {name: record[name] for name in ("headers", "rows", "row_numbers", "header_row", "title", "date")}
        key, profiles = (
            record["key_column"] and record["key_column"] - 1,
            [ColumnProfile(**p) for p in record["profiles"]],
        )
        table = Table(record["table"], **described, stated_key=key, stated_profiles=profiles)
        for index, documents in table_documents(table, _origin(record), batch):
            encoded.setdefault(index, []).extend(encoder(index.kind, documents))
    return batch, encoded


def _import_tables(journal: Journal, archive: zipfile.ZipFile, on_done: Callable[[int], None]) -> None:
    changes: dict[int, tuple[int, list[FileRecord], list[str]]] = {}  # by batch: its size, files and replaced versions
    lines = chain.from_iterable(_lines(archive, _FILES)) if _FILES in archive.namelist() else ()
    known = {record.file: record for record in (FileRecord.from_document(orjson.loads(line)) for line in lines)}

    def file_of(table: Document) -> FileRecord:
        if table["file"] in known:
            return known[table["file"]]
        return FileRecord(
            table["file"], reading=old_reading(table["blob_digest"], [table["table"]]) or UNSTATED_READING
        )

    def tasks() -> Iterator[tuple[int, list[Document]]]:
        for lines in _lines(archive, _TABLES):
            records = list(map(orjson.loads, lines))
            stored = {t["table"]: t["version"] for t in journal.tables(where("table", [r["table"] for r in records]))}
            new = [r for r in records if stored.get(r["table"]) != version_of(r["table"], _origin(r))]
            replaced = [stored[record["table"]] for record in new if record["table"] in stored]
            changes[batch := journal.next_batch()] = len(records), list(map(file_of, new)), replaced
            yield batch, new

    done = 0
    for batch, encoded in map_in_order(partial(_encode_tables, journal.engine.encoder), tasks()):
        size, files, replaced = changes.pop(batch)
        for index, documents in encoded.items():
            journal.write(index, documents)
        for file in files:
            journal.open_file(file)
        journal.retire(replaced)
        journal.end_batch(batch)
        on_done(done := done + size)
    journal.close()


def _encode_records(encoder: Encoder, kb: KnowledgeBase, kind: str, lines: list[bytes]) -> list[bytes]:
    def document(record: Any) -> Document:
        if kind == "entities":
            return entity_document({"history": {}, **record}, 1, kb.has_record_terms)
        return {**record, "uid": entity_uid(record["id"])}

    return encoder(kind, map(document, map(orjson.loads, lines)))


def _import_kb(
    writer: Writer, archive: zipfile.ZipFile, number: int, kb: KnowledgeBase, on_progress: OnProgress
) -> None:
    engine, suffix = writer.engine, new_suffix(writer)
    has_record_terms = kb.has_record_terms or kb.entities <= MOST_WITH_RECORD_TERMS
    kb = replace(kb, suffix=suffix, vector_suffix=kb.vector_suffix and suffix, has_record_terms=has_record_terms)
    writer.publish(unused_indices=list(map(list, kb.indices)))  # until they are whole
    for index in kb.indices:
        engine.create(index)
        lines, done = _lines(archive, f"{index.kind}-{number}.jsonl"), 0
        for encoded in map_in_order(partial(_encode_records, engine.encoder, kb, index.kind), lines):
            engine.write(index, encoded)
            done += len(encoded)
            on_progress(Progress(f"Importing {index.kind}", done, index.kind, done / kb.entities))
        engine.commit(index)
    catalog = writer.state.knowledge_bases
    previous = KnowledgeBase(**catalog[kb.name]).indices if kb.name in catalog else []
    writer.retire_indices(previous, knowledge_bases={**catalog, kb.name: asdict(kb)})


def import_store(store: Store, path: sources.Location, on_progress: OnProgress) -> BackupReport:
    """Replaces tables of the same id and knowledge bases of the same name, and keeps all others."""
    with naming(str(path)), _open_export(path) as (archive, manifest):
        with sources.reading():
            if damaged := archive.testzip():
                raise InputError(f"its part {damaged} is damaged. Copy it or export it again.")
        kbs, tables = [KnowledgeBase(**record) for record in manifest["knowledge_bases"]], manifest["tables"]
        with store.writer() as writer:
            journal = Journal(writer)
            journal.recover()
            _import_tables(journal, archive, lambda n: on_progress(Progress("Importing", n, "tables", n / tables)))
            for number, kb in enumerate(kbs):
                _import_kb(writer, archive, number, kb, on_progress)
    return BackupReport(tables, sum(kb.entities for kb in kbs))
