"""What the store remembers about each indexed file."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from tablext_es.corpus.inputs import Folder
from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Document, Query
from tablext_es.engine.schema import SOURCES
from tablext_es.formats.reading import READER_VERSION, ReadOptions
from tablext_es.values.text import digest


class Reading(NamedTuple):
    """How a file is to be read."""

    options: ReadOptions = ReadOptions()
    includes_outputs: bool = False

    def after(self, earlier: Reading) -> Reading:
        """What was said of a file before holds, unless it is said otherwise now."""
        if earlier in (self, UNSTATED_READING):
            return self
        stated = {name: value for name, value in asdict(self.options).items() if value is not None}
        return Reading(replace(earlier.options, **stated), self.includes_outputs or earlier.includes_outputs)


UNSTATED_READING = Reading()
_UNKNOWN_FOLDER = Folder()


@lru_cache(maxsize=64)
def reading_digest(reading: Reading) -> str:
    """A file is read again when it is to be read differently."""
    return digest(repr((READER_VERSION, reading)).encode())


class Remark(NamedTuple):
    kind: Literal["failed", "skipped", "note"]
    subject: str  # a file, an archive's member or a table
    text: str


@dataclass(frozen=True)
class FileRecord:
    file: str
    signature: str = ""  # without one, the record only says that the file may have tables in the store
    read_as: str = ""  # the digest of the reading that was last tried
    reading: Reading = UNSTATED_READING  # the last that worked
    table_count: int = 0
    remarks: Sequence[Remark] = ()
    seen_by: Sequence[str] = ()  # the machines that have found it at this path
    folder: Folder = _UNKNOWN_FOLDER
    lacking: Sequence[str] = ()  # the file, or its members, from which `remove` took a table

    def to_document(self) -> Document:
        folders, folder = [], self.file
        while os.path.isabs(folder) and folder != (folder := os.path.dirname(folder)):
            folders.append(folder)
        options = {name: value for name, value in vars(self.reading.options).items() if value is not None}
        record = {
            **vars(self),
            "reading": {"options": options, "includes_outputs": self.reading.includes_outputs},
            "remarks": [remark._asdict() for remark in self.remarks],
            "folder": {"mount": self.folder.mount, "inode": str(self.folder.inode)},  # some are too long for JSON
        }
        return {
            "uid": digest(self.file.encode()),
            "file": self.file,
            "name": os.path.basename(self.file),
            "folders": folders,
            "record": record,
        }

    @classmethod
    def from_document(cls, stored: Document) -> FileRecord:
        record = stored["record"]
        reading = Reading(ReadOptions(**record["reading"]["options"]), record["reading"]["includes_outputs"])
        remarks = [Remark(**remark) for remark in record["remarks"]]
        folder = Folder(record["folder"]["mount"], int(record["folder"]["inode"]))
        return cls(**{**record, "reading": reading, "remarks": remarks, "folder": folder})


def scan_records(engine: Engine, query: Query) -> Iterator[FileRecord]:
    return map(FileRecord.from_document, engine.scan(SOURCES, query))
