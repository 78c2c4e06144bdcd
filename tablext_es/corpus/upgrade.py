"""The file records of format 1, which kept only a digest of the reading options. Its tables need no change."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from tablext_es.corpus.records import UNSTATED_READING, FileRecord, Reading, reading_digest
from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Query
from tablext_es.engine.schema import FILES_OF_FORMAT_1, SOURCES
from tablext_es.engine.store import Writer
from tablext_es.formats.reading import ReadOptions
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.machine import this_machine
from tablext_es.values.text import digest

_HEADERS = (None, True, False)
_SEPARATORS = (None, *",;\t|#^~: ")
_ENCODINGS = (
    None, "utf-8", "utf8", "utf-16", "latin-1", "latin1", "iso-8859-1", "mac_roman", "cp437", "cp850", "cp852",
    *(f"{start}{number}" for start in ("cp", "windows-") for number in range(1250, 1258)),
)  # fmt: skip
_NOTATIONS = (None, "eu", "uk", "us")


@cache
def _readings_by_old_digest() -> dict[str, Reading]:
    readings = {}
    for header, separator, encoding, notation, includes_outputs in product(
        _HEADERS, _SEPARATORS, _ENCODINGS, _NOTATIONS, (False, True)
    ):
        stated = f"header={header}, sheet=None, separator={separator!r}, encoding={encoding!r}, notation={notation!r}"
        old_digest = digest(f"(ReadOptions({stated}), {not includes_outputs})".encode())
        readings[old_digest] = Reading(ReadOptions(header, None, separator, encoding, notation), includes_outputs)
    return readings


def old_reading(ends_in_digest: str) -> Reading | None:
    """The usual options are few enough to try them all."""
    return _readings_by_old_digest().get(ends_in_digest[-len(digest(b"")) :])


def old_records(engine: Engine) -> Iterator[FileRecord]:
    seen_by = [] if engine.is_shared else [this_machine()]
    for stored in engine.scan(FILES_OF_FORMAT_1, Query()):
        signature = stored["signature"].rpartition(" ")[0]
        if reading := old_reading(stored["signature"]):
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
