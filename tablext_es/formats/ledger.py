"""A ledger of the exact contents that tablext has written for this user.

It keeps tablext's answers from coming back as evidence, and tells an untouched result from an edited one.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import orjson

from tablext_es.runtime.folders import data_folder

_CLOCK_TICK = 0.02  # by which a file's time lags the clock
_COARSE_TICK = 2.0  # on drives that keep whole seconds


class Entry(NamedTuple):
    has_answers: bool = True
    # Where it took the place of its own input, it is the user's table, with these columns added.
    added_in_place: Sequence[str] | None = None
    written_at: float = 0.0

    def is_older_than(self, modified: float) -> bool:
        """A file that is older than its entry is a source that happens to be equal."""
        return self.written_at - (_COARSE_TICK if float(modified).is_integer() else _CLOCK_TICK) <= modified


@lru_cache(maxsize=1)
def _load(path: Path, size: int) -> dict[str, Entry]:
    """A line has a digest and a time. Any further fields of its entry follow as JSON."""
    entries: dict[str, Entry] = {}
    for line in path.read_text("utf-8", errors="replace").split("\n"):
        with suppress(ValueError, TypeError):  # a line that a full disk has cut short
            content, moment, *details = line.split(" ", 2)
            entry = Entry(**orjson.loads(details[0] if details else "{}"), written_at=float(moment))
            if content not in entries or entry.added_in_place is not None:
                entries[content] = entry
    return entries


class Ledger(NamedTuple):
    path: Path

    def record(self, content: str, entry: Entry) -> None:
        """`content` is a digest. Call before writing, or give the time at which that began."""
        line = f"{content} {entry.written_at or time.time():.3f}"
        if not entry.has_answers or entry.added_in_place is not None:
            details = {"has_answers": entry.has_answers, "added_in_place": entry.added_in_place}
            line += f" {orjson.dumps(details).decode()}"
        with suppress(OSError):  # a read-only home folder must not cost the user the result
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")

    def find(self, content: str) -> Entry | None:
        try:
            return _load(self.path, self.path.stat().st_size).get(content)
        except OSError:
            return None


def user_ledger() -> Ledger:
    return Ledger(data_folder() / "outputs.txt")
