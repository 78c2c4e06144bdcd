"""A ledger of the exact contents that tablext has written for this user.

It keeps tablext's answers from coming back as evidence, and tells an untouched result from an edited one.
"""

import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tablext_es.runtime.folders import data_folder

_CLOCK_SLACK = 0.02  # file times lag the clock by a tick
_UNCHANGED = "unchanged"


class _Entries(NamedTuple):
    written: set[str]
    answered_at: dict[str, float]  # of those that hold answers, when each was first written


@lru_cache(maxsize=1)
def _load(path: Path, size: int) -> _Entries:
    """A line has a digest, a time, and a third word if the table came back without any answer."""
    entries = _Entries(set(), {})
    for line in path.read_text(errors="replace").splitlines():
        with suppress(ValueError):  # a line that a full disk has cut short
            content, moment, *remarks = line.split()
            entries.written.add(content)
            if _UNCHANGED not in remarks:
                entries.answered_at.setdefault(content, float(moment))
    return entries


class Ledger(NamedTuple):
    path: Path

    def record(self, content: str, has_answers: bool, started: float | None = None) -> None:
        """`content` is a digest. The time must lie before the writing, so call first or say when it `started`."""
        line = f"{content} {started or time.time():.3f}" + ("" if has_answers else f" {_UNCHANGED}")
        with suppress(OSError):  # a read-only home folder must not cost the user the result
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.path.open("a") as file:
                file.write(f"{line}\n")

    def _entries(self) -> _Entries:
        try:
            return _load(self.path, self.path.stat().st_size)
        except OSError:
            return _Entries(set(), {})

    def wrote(self, content: str) -> bool:
        return content in self._entries().written

    def holds_answers(self, content: str, modified: float) -> bool:
        """A file that is older than its entry is a source that happens to be equal."""
        answered_at = self._entries().answered_at.get(content)
        return answered_at is not None and answered_at - _CLOCK_SLACK <= (modified or time.time())


def user_ledger() -> Ledger:
    return Ledger(data_folder() / "outputs.txt")
