"""The files that an indexing run is given, each with a signature that changes when the file does."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tablext_es.formats import sources
from tablext_es.formats.reading import TABLE_SUFFIXES
from tablext_es.formats.sources import Location, Member
from tablext_es.runtime.errors import InputError
from tablext_es.values.text import digest


class Folder(NamedTuple):
    """What a folder keeps when it is renamed."""

    mount: str = ""  # where its drive is mounted
    inode: int = 0


class InputFile(NamedTuple):
    id: str
    signature: str  # blank where only reading it can tell
    size: int
    members: Callable[[], Iterator[Member]]
    folder: Folder = Folder()


def from_bytes(file_id: str, name: str, data: bytes, modified: float) -> InputFile:
    return InputFile(
        file_id, "", len(data), lambda: sources.unpack(file_id, name, io.BytesIO(data), modified, TABLE_SUFFIXES)
    )


def _identify(folder: str) -> Folder:
    mount = folder
    while not os.path.ismount(mount) and mount != os.path.dirname(mount):
        mount = os.path.dirname(mount)
    try:
        return Folder(sources.printable(mount), os.stat(folder).st_ino)
    except OSError:  # reading the file will say why
        return Folder()


def _from_location(location: str, identify: Callable[[str], Folder]) -> InputFile:
    if location == sources.STANDARD_INPUT:  # named by its content, so that one does not replace another
        data = sources.read_limited(next(sources.open_members(location, ())).stream)
        return from_bytes(f"stdin:{digest(data)}", "", data, 0.0)
    file_id = sources.source_id(location) if sources.is_url(location) else sources.printable(location)
    members = partial(sources.open_members, location, TABLE_SUFFIXES, file_id)
    folder = Folder() if sources.is_url(location) else identify(os.path.dirname(location))
    return InputFile(file_id, sources.file_signature(location), sources.file_size(location), members, folder)


class Inputs:
    """Each file once, however the given paths overlap."""

    def __init__(self, locations: Sequence[Location]) -> None:
        given = list(
            dict.fromkeys(str(path) if sources.is_url(path) else sources.source_id(path) for path in locations)
        )
        for path in given:
            if os.path.isabs(path) and not os.path.exists(path):
                raise InputError(f"{path} does not exist. Check the path. To drop its tables, use `tablext remove`.")
        folders = [path for path in given if os.path.isdir(path)]
        self._files = dict.fromkeys(path for path in given if not os.path.isdir(path))
        self.folders = [
            f for f in folders if not any(f.startswith(o + os.sep) and "/." not in f[len(o) :] for o in folders)
        ]
        self.unreadable: dict[str, str] = {}

    def _locations(self) -> Iterator[str]:
        def note(error: OSError) -> None:
            self.unreadable[error.filename] = f"it cannot be listed ({error.strerror})."

        yield from self._files
        for folder in self.folders:
            yield from (path for path in sources.walk(folder, TABLE_SUFFIXES, note) if path not in self._files)

    def total_size(self) -> int:
        return sum(map(sources.file_size, self._locations()))

    def __iter__(self) -> Iterator[InputFile]:
        identify = lru_cache(maxsize=1)(_identify)
        return (_from_location(location, identify) for location in self._locations())


def is_gone(path: str) -> bool:
    """Not merely out of reach, as a file in a folder without permission is."""
    try:
        os.stat(path.encode().decode("unicode_escape") if "\\udc" in path else path)
    except FileNotFoundError, NotADirectoryError:
        return True
    except OSError:
        pass
    return False
