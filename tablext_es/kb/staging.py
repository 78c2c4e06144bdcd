"""A temporary database on disk that brings together what many unsorted files say about each entity."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tablext_es.kb.readers.parts import PartBatch
from tablext_es.runtime.errors import TablextError

_TABLES = """
CREATE TABLE IF NOT EXISTS parts (id TEXT, label TEXT, label_rank INTEGER, body BLOB);
CREATE TABLE IF NOT EXISTS mentions (id TEXT, count INTEGER);
CREATE TABLE IF NOT EXISTS redirects (source TEXT, target TEXT);
CREATE TABLE IF NOT EXISTS superclasses (class TEXT, parent TEXT);
CREATE TABLE IF NOT EXISTS id_headers (header TEXT);
CREATE TABLE IF NOT EXISTS done (step TEXT PRIMARY KEY, skipped INTEGER);
"""
_INDICES = """
CREATE INDEX IF NOT EXISTS parts_by_id ON parts (id, label, label_rank);
CREATE INDEX IF NOT EXISTS mentions_by_id ON mentions (id, count);
CREATE INDEX IF NOT EXISTS redirects_by_source ON redirects (source, target);
CREATE INDEX IF NOT EXISTS redirects_by_target ON redirects (target, source);
CREATE INDEX IF NOT EXISTS superclasses_by_class ON superclasses (class, parent);
"""
_PARTS_A_RANGE = 4_000


class Staging:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def is_done(self, step: str) -> bool:
        return self._database.execute("SELECT 1 FROM done WHERE step = ?", [step]).fetchone() is not None

    def mark_done(self, step: str, skipped: int = 0) -> None:
        """What was added since the last mark survives a kill only from here on."""
        self._database.execute("INSERT OR REPLACE INTO done VALUES (?, ?)", [step, skipped])
        self._database.commit()

    def add(self, batch: PartBatch) -> None:
        self._database.executemany("INSERT INTO parts VALUES (?, ?, ?, ?)", batch.parts)
        self._database.executemany("INSERT INTO mentions VALUES (?, ?)", batch.mentions.items())
        self._database.executemany("INSERT INTO redirects VALUES (?, ?)", batch.redirects)
        self._database.executemany("INSERT INTO superclasses VALUES (?, ?)", batch.superclasses)
        self._database.executemany("INSERT INTO id_headers VALUES (?)", [[header] for header in batch.id_headers])

    def sort(self) -> None:
        self._database.executescript(_INDICES)

    @property
    def part_count(self) -> int:
        return int(self._database.execute("SELECT coalesce(max(rowid), 0) FROM parts").fetchone()[0])

    @property
    def id_headers(self) -> list[str]:
        return [header for (header,) in self._database.execute("SELECT DISTINCT header FROM id_headers ORDER BY 1")]

    @property
    def skipped_lines(self) -> int:
        return int(self._database.execute("SELECT sum(skipped) FROM done").fetchone()[0])

    def id_ranges(self, after: str) -> Iterator[tuple[str, str]]:
        """Each range is of ids above its first value, up to its second."""
        query = "SELECT max(id) FROM (SELECT id FROM parts WHERE id > ? ORDER BY id LIMIT ?)"
        while (last := self._database.execute(query, [after, _PARTS_A_RANGE]).fetchone()[0]) is not None:
            yield after, last
            after = last


def remove_staging(path: Path) -> None:
    for file in (path, path.with_name(f"{path.name}-journal")):
        file.unlink(missing_ok=True)


@contextmanager
def open_staging(path: Path, signature: str) -> Iterator[Staging]:
    """Goes on with what an interrupted load of the same inputs left here."""

    def connect() -> sqlite3.Connection:
        database = sqlite3.connect(path)
        database.executescript("PRAGMA cache_size = -65536; PRAGMA threads = 2;" + _TABLES)
        return database

    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(connect()) as database:
            is_same_load = Staging(database).is_done(signature)
        if not is_same_load:
            remove_staging(path)
        with closing(connect()) as database:
            staging = Staging(database)
            staging.mark_done(signature)
            yield staging
    except sqlite3.Error as error:
        raise TablextError(
            f"Cannot use the temporary database {path} ({error}). Free space there, or delete it."
        ) from None
