"""tantivy ends each file with a checksum, but does not check it. A damaged file would give wrong answers."""

import mmap
import os
import struct
import time
import zlib
from contextlib import suppress
from pathlib import Path

import orjson

_FOOTER_END = struct.Struct("<II")  # the footer's length, and a magic number
_CLOCK_SLACK = 0.02  # file times lag the clock by a tick


def _is_intact(path: Path) -> bool:
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            length, _ = _FOOTER_END.unpack(mapped[-_FOOTER_END.size :])
            end = len(mapped) - _FOOTER_END.size
            footer = orjson.loads(mapped[end - length : end])
            with memoryview(mapped)[: end - length] as content:
                return bool(zlib.crc32(content) == footer["crc"])
    except ValueError, KeyError, TypeError, struct.error:
        return False


def find_damaged(folder: Path, stamp: Path) -> Path | None:
    """Checks the files that have changed since the stamp's time, so each is read once and not on every query."""
    started, checked_until = time.time() - _CLOCK_SLACK, stamp.stat().st_mtime if stamp.exists() else 0
    segments = {
        own["segment_id"].replace("-", "") for own in orjson.loads((folder / "meta.json").read_bytes())["segments"]
    }
    has_checked = False  # only finished segments are, because a writer may be at work on others
    for file in folder.iterdir():
        with suppress(FileNotFoundError):  # a writer has merged it away
            if file.stem in segments and file.stat().st_mtime >= checked_until:
                if not _is_intact(file):
                    return file
                has_checked = True
    if has_checked:
        with suppress(OSError):  # a store may be read-only
            os.utime(stamp, (started, started))
    return None
