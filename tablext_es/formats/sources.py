"""Where bytes come from: folders, files, compressed files, archives, URLs and standard input."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import urlsplit

from tablext_es.formats import limits
from tablext_es.runtime.errors import InputError, blaming_the_input

Location = str | os.PathLike[str]

STANDARD_INPUT = "-"
MEMBER_MARK = "!"
READ_ERRORS = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, NotImplementedError, lzma.LZMAError, zlib.error)

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open, ".gzip": gzip.open, ".bz2": bz2.open, ".bzip2": bz2.open, ".xz": lzma.open,
}  # fmt: skip
_TAR_SHORTHANDS = {".tgz": ".tar.gz", ".tbz2": ".tar.bz2", ".txz": ".tar.xz"}
_ARCHIVES = (".tar", ".zip")
_SUFFIX_OF_CONTENT_TYPE = {
    "html": ".html", "json": ".json", "spreadsheet": ".xlsx", "ms-excel": ".xls", "parquet": ".parquet",
}  # fmt: skip


class Member(NamedTuple):
    """An open stream inside a source, valid until the next member is asked for."""

    id: str
    suffix: str  # of the format, once compression is undone
    stream: IO[bytes]
    modified: float
    position: Callable[[], int] = int  # how many bytes of the source file have been read


class Blob(NamedTuple):
    """The bytes of one table file."""

    id: str
    suffix: str
    data: bytes
    modified: float = 0.0
    offset: int = 0  # in the source file, for showing progress

    @property
    def date(self) -> str:
        return datetime.fromtimestamp(self.modified, UTC).date().isoformat() if 0 < self.modified < 1e11 else ""


def is_url(location: Location) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


def without_credentials(url: str) -> str:
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}" if "@" in rest.partition("?")[0] else url


def source_id(location: Location) -> str:
    """A URL without credentials, or an absolute path."""
    try:
        if is_url(location):
            parts = urlsplit(str(location))
            return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
        return STANDARD_INPUT if location == STANDARD_INPUT else os.path.realpath(os.path.expanduser(location))
    except ValueError:
        raise InputError(f"{without_credentials(str(location))!r} is neither a path nor a URL.") from None


def printable(name: str) -> str:
    """A file name whose bytes are not UTF-8, in a form that JSON can hold."""
    return name.encode(errors="backslashreplace").decode()


def split_suffixes(name: str) -> tuple[str, str]:
    """The format's suffix and the compression's: ('.csv', '.gz')."""
    stem, last = os.path.splitext(name.lower())
    if last in _TAR_SHORTHANDS:
        return split_suffixes(stem + _TAR_SHORTHANDS[last])
    return (os.path.splitext(stem)[1], last) if last in _DECOMPRESSORS else (last, "")


def _is_wanted(name: str, suffixes: Collection[str]) -> bool:
    base = os.path.basename(name)
    if base.startswith((".", "~$")) or "__MACOSX/" in name:  # hidden files, and Office's lock files
        return False
    suffix = split_suffixes(base)[0]
    return suffix in suffixes or suffix in _ARCHIVES


def walk(
    location: Location, suffixes: Collection[str], on_error: Callable[[OSError], None] | None = None
) -> Iterator[str]:
    """A folder's files of the wanted kinds, in name order; anything else stands for itself."""
    if is_url(location) or location == STANDARD_INPUT:
        yield str(location)
    elif os.path.isdir(path := os.path.expanduser(location)):
        for folder, folders, names in os.walk(path, onerror=on_error):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            paths = (os.path.join(folder, name) for name in sorted(names) if _is_wanted(name, suffixes))
            # Opening a named pipe would wait for ever. A broken link is kept, so that it is reported.
            yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))
    elif os.path.exists(path):
        yield path
    else:
        raise InputError(f"{path} does not exist. Check the path.")


@contextmanager
def _download(url: str) -> Iterator[tuple[str, IO[bytes]]]:
    from urllib.parse import unquote

    import urllib3

    parts = urlsplit(url)
    credentials = unquote(f"{parts.username}:{parts.password or ''}") if parts.username else None
    headers = urllib3.make_headers(basic_auth=credentials, user_agent="tablext", accept_encoding=True)
    try:
        with urllib3.request("GET", source_id(url), headers=headers, preload_content=False, timeout=30) as response:
            if response.status != 200:
                raise InputError(f"the server answered {response.status} {response.reason}. Check the address.")
            name = os.path.basename(parts.path)
            stated = response.headers.get("Content-Type", "")
            suffix = next((suffix for word, suffix in _SUFFIX_OF_CONTENT_TYPE.items() if word in stated), "")
            is_named = any(split_suffixes(name)) and suffix != ".html"
            response.auto_close = False  # type: ignore[attr-defined]
            yield name if is_named else f"download{suffix}", io.BufferedReader(response)
    except urllib3.exceptions.HTTPError as error:
        cause = type(getattr(error, "reason", None) or error).__name__
        raise InputError(f"it could not be downloaded ({cause}). Check the address and the network.") from None


def unpack(
    member_id: str, name: str, stream: IO[bytes], modified: float, suffixes: Collection[str], depth: int = 0
) -> Iterator[Member]:
    """The file itself, or each wanted member of an archive. Nothing is written to disk."""
    suffix, compression = split_suffixes(name)
    if compression:
        stream = _DECOMPRESSORS[compression](stream)
    if suffix not in _ARCHIVES:
        yield Member(member_id, suffix, stream, modified)
        return
    limits.check("archives inside each other", depth + 1, limits.NESTED_ARCHIVES)
    for inner_name, inner, inner_modified in (_tar_entries if suffix == ".tar" else _zip_entries)(stream, depth):
        if _is_wanted(inner_name, suffixes):
            inner_id = member_id + MEMBER_MARK + printable(inner_name.removeprefix("./"))
            yield from unpack(inner_id, inner_name, inner, inner_modified or modified, suffixes, depth + 1)


def _tar_entries(stream: IO[bytes], depth: int) -> Iterator[tuple[str, IO[bytes], float]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it remembers every entry
            if entry.isfile() and (inner := archive.extractfile(entry)):
                yield entry.name, inner, entry.mtime


def _zip_entries(stream: IO[bytes], depth: int) -> Iterator[tuple[str, IO[bytes], float]]:
    if depth or not stream.seekable():
        stream = io.BytesIO(read_limited(stream))
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if entry.is_dir():
                continue
            try:
                inner = archive.open(entry)
            except ValueError as error:
                raise zipfile.BadZipFile(error) from None
            except RuntimeError:
                raise InputError("it needs a password or an unusual compression. Unpack it first.") from None
            with inner:
                yield entry.filename, inner, _zip_time(entry)


def _zip_time(entry: zipfile.ZipInfo) -> float:
    try:
        return datetime(*entry.date_time, tzinfo=UTC).timestamp()
    except ValueError:
        return 0.0


def open_members(location: str, suffixes: Collection[str], member_id: str | None = None) -> Iterator[Member]:
    member_id = printable(member_id or source_id(location))
    if location == STANDARD_INPUT:
        yield Member(member_id, "", sys.stdin.buffer, 0.0)
    elif is_url(location):
        with _download(location) as (name, stream):
            yield from unpack(member_id, name, stream, datetime.now(UTC).timestamp(), suffixes)
    else:
        with Path(location).open("rb") as file:
            members = unpack(member_id, location, file, os.fstat(file.fileno()).st_mtime, suffixes)
            yield from (member._replace(position=file.tell if file.seekable() else int) for member in members)


def read_limited(stream: IO[bytes]) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(1 << 20):
        data.write(chunk)
        limits.check("bytes in one file, unpacked", data.tell(), limits.FILE_BYTES)
    return data.getvalue()


@contextmanager
def reading() -> Iterator[None]:
    """Turns the ways in which a file can be damaged or missing into one error."""
    with blaming_the_input():
        try:
            yield
        except READ_ERRORS as error:
            raise InputError(f"it cannot be read ({getattr(error, 'strerror', None) or error}).") from None


def read_blobs(members: Iterator[Member], packed_size: int) -> Iterator[Blob]:
    allowed, unpacked = max(limits.FILE_BYTES, limits.UNPACKED_RATIO * packed_size), 0
    with reading():
        for member in members:
            data = read_limited(member.stream)
            unpacked += len(data)
            limits.check("bytes unpacked from an archive of this size", unpacked, allowed)
            yield Blob(member.id, member.suffix, data, member.modified, member.position())


def file_size(location: str) -> int:
    return os.path.getsize(location) if os.path.isfile(location) else 0


def file_signature(location: str) -> str:
    """Changes when the file does; blank where only reading it can tell."""
    if not os.path.isfile(location):
        return ""
    stat = os.stat(location)  # the change time moves even when a tool puts the old modification time back
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def short_names(table_ids: Iterable[str]) -> dict[str, str]:
    """For a file that people pass on: each table's name without its folders, or with one where two share a name."""
    steps = {table_id: re.split(r"[/\\]", table_id) for table_id in table_ids}
    uses = Counter(own[-1] for own in steps.values())
    names = {table_id: "/".join(own[-2:] if uses[own[-1]] > 1 else own[-1:]) for table_id, own in steps.items()}
    # A URL is public, but its query may hold a key.
    return {
        table_id: re.sub(r"\?[^#]*", "", table_id) if is_url(table_id) else name for table_id, name in names.items()
    }
