"""Writing a file without ever leaving half of one."""

import glob
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tablext_es.formats.sources import Location
from tablext_es.runtime.errors import InputError, TablextError

_DRAFT = ".tablext-{}.part"
_PRIVATE, _ORDINARY = 0o600, 0o666


def _claim(file: IO[bytes]) -> None:
    """Until the file is closed, or its process dies. Windows does not delete an open file anyway."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _clear_drafts(folder: Path) -> None:
    """Those that killed runs left behind, which nobody claims."""
    for name in glob.glob(_DRAFT.format("*"), root_dir=folder):
        draft = folder / name
        with suppress(OSError):
            with draft.open("r+b") as file:
                _claim(file)
            draft.unlink()


def _open_draft(folder: Path, mode: int) -> IO[bytes]:
    while True:
        draft = folder / _DRAFT.format(secrets.token_hex(6))
        file = open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
        with suppress(OSError):  # some network drives have no locks, and there nothing is cleared
            _claim(file)
        if draft.exists():  # else another run has cleared it before it was claimed
            return file
        file.close()


@contextmanager
def _drafting(target: Path, is_private: bool) -> Iterator[IO[bytes]]:
    _clear_drafts(target.parent)
    with _open_draft(target.parent, _PRIVATE if is_private else _ORDINARY) as file:
        draft = Path(file.name)
        try:
            if target.is_file() and not is_private:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":  # elsewhere it stays claimed until it has its name
                file.close()
            draft.replace(target)
        finally:
            with suppress(OSError):
                file.close()
            draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Location, is_private: bool = False) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only once it is whole."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    try:
        is_pipe_or_device = target.exists() and not target.is_file() and not target.is_dir()
        with target.open("wb") if is_pipe_or_device else _drafting(target, is_private) as file:
            yield file
    except OSError as error:
        is_wrong_path = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
        kind = InputError if is_wrong_path else TablextError
        raise kind(f"Cannot write {os.fspath(path)} ({error.strerror}). Check the folder and its free space.") from None
