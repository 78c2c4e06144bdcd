"""A ledger of what tablext has written, so that its own answers never come back as evidence."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tablext_es.formats.sources import Blob
from tablext_es.tables.table import Table
from tablext_es.values.text import digest, fold

_CLOCK_SLACK = 0.02  # file times lag the clock by a tick


def _layout_mark(headers: Sequence[str], first_cells: Sequence[str]) -> str:
    """Survives saving in another format, sorting, and corrections to the added cells."""
    return digest("\n".join([*map(fold, headers), *sorted(set(map(fold, first_cells)))]).encode())


@lru_cache(maxsize=1)
def _load(path: Path, size: int) -> dict[str, float]:
    entries = (line.split() for line in reversed(path.read_text().splitlines()))
    return {entry[0]: float(entry[1]) for entry in entries if len(entry) == 2}


class OutputLedger(NamedTuple):
    path: Path
    is_consulted: bool = True

    def _append(self, mark: str) -> None:
        with suppress(OSError):  # a read-only home folder must not cost the user the result
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.path.open("a") as file:
                file.write(f"{mark} {time.time():.3f}\n")

    def record_bytes(self, data: bytes) -> None:
        """Call before writing: a file that is older than its entry is a source that happens to be equal."""
        self._append(digest(data))

    def record_layout(self, headers: Sequence[str], first_cells: Sequence[str]) -> None:
        self._append(_layout_mark(headers, first_cells))

    def wrote(self, blob: Blob, tables: Sequence[Table], is_source: bool) -> bool:
        """A file that is a source already may share a result's layout, because the result was made from it."""
        if not self.is_consulted or not self.path.exists():
            return False
        recorded = _load(self.path, self.path.stat().st_size)
        marks = [
            digest(blob.data),
            *(_layout_mark(table.headers, table.columns[0]) for table in tables if not is_source),
        ]
        return any(
            mark in recorded and recorded[mark] - _CLOCK_SLACK <= (blob.modified or time.time()) for mark in marks
        )
