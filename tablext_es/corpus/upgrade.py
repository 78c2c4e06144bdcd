"""The file records of format 1, which kept only a digest of the reading options. Its tables need no change."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product, starmap

from tablext_es.corpus.records import UNSTATED_READING, FileRecord, Reading, reading_digest
from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Query, where
from tablext_es.engine.schema import FILES_OF_FORMAT_1, SOURCES, TABLES
from tablext_es.engine.store import Writer
from tablext_es.formats.reading import PART_MARK, ReadOptions
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.machine import this_machine
from tablext_es.values.text import digest

_OLD_OPTIONS = ("header", "sheet", "separator", "encoding", "notation")
_HEADERS = (None, True, False)
_SEPARATORS = (None, *",;\t|#^~: ")
_ENCODINGS = (
    None, "utf-8", "utf8", "utf-16", "latin-1", "latin1", "iso-8859-1", "mac_roman", "cp437", "cp850", "cp852",
    *(f"{start}{number}" for start in ("cp", "windows-") for number in range(1250, 1258)),
)  # fmt: skip
_NOTATIONS = (None, "eu", "uk", "us")


def _by_old_digest(options: Iterable[ReadOptions]) -> dict[str, Reading]:
    readings = {}
    for own, includes_outputs in product(options, (False, True)):
        stated = ", ".join(f"{name}={getattr(own, name)!r}" for name in _OLD_OPTIONS)
        readings[digest(f"(ReadOptions({stated}), {not includes_outputs})".encode())] = Reading(own, includes_outputs)
    return readings


@cache
def _usual_readings() -> dict[str, Reading]:
    return _by_old_digest(starmap(ReadOptions, product(_HEADERS, [None], _SEPARATORS, _ENCODINGS, _NOTATIONS)))


def old_reading(ends_in_digest: str, table_ids: Iterable[str]) -> Reading | None:
    """The usual options are few enough to try them all, and the ids of a file's tables name its sheet."""
    old_digest = ends_in_digest[-len(digest(b"")) :]
    if reading := _usual_readings().get(old_digest):
        return reading
    names = [table_id.rpartition(PART_MARK)[2] for table_id in table_ids]
    sheets = {*names, *map(str.lower, names), *"123456789"}
    return _by_old_digest(starmap(ReadOptions, product(_HEADERS, sheets, [None], [None], _NOTATIONS))).get(old_digest)


def _table_ids(engine: Engine, file: str) -> Iterator[str]:
    for table in engine.scan(TABLES, where("file", [file])):
        yield table["table"]


def old_records(engine: Engine) -> Iterator[FileRecord]:
    seen_by = [] if engine.is_shared else [this_machine()]
    for stored in engine.scan(FILES_OF_FORMAT_1, Query()):
        signature = stored["signature"].rpartition(" ")[0]
        if reading := old_reading(stored["signature"], _table_ids(engine, stored["file"])):
            # Without `read_as` it is read again, by today's readers.
            yield FileRecord(stored["file"], signature, reading=reading, seen_by=seen_by)
        else:  # reading it again would lose its options, so it stays as it is until it changes
            read_as = reading_digest(UNSTATED_READING)
            yield FileRecord(stored["file"], signature, read_as, table_count=stored["table_count"], seen_by=seen_by)


def upgrade_records(writer: Writer) -> None:
    """The old index stays until the new one is whole, so a killed upgrade simply starts again."""
    engine = writer.engine
    engine.drop(SOURCES)
    engine.create(SOURCES)
    engine.commit(FILES_OF_FORMAT_1)
    for records in chunks(old_records(engine), 10_000):
        engine.write(SOURCES, engine.encoder(SOURCES.kind, (record.to_document() for record in records)))
    engine.commit(SOURCES)
    writer.retire_indices([FILES_OF_FORMAT_1], has_old_records=False)
