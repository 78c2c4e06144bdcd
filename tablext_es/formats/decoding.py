"""Bytes to text, and typed cells to text."""

import codecs
import datetime
import math
import re
from decimal import Decimal
from typing import NamedTuple

import chardet
import orjson

from tablext_es.runtime.errors import InputError

# What Windows, DOS and old Macs save tables in. Rarer encodings win by chance more often than by right.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874",
    "cp932", "euc-jp", "cp949", "gb18030", "big5", "koi8-r", "iso-8859-1", "iso-8859-2", "iso-8859-15",
    "cp850", "cp852", "cp866", "mac-roman",
)  # fmt: skip
# One "£" or "ñ" fits many encodings about equally, and Western Windows is by far the commonest of them.
# Baltic Windows reads a Nordic "ø" as a likely "ų".
_HEAD_START = {"Windows-1252": 0.01, "Windows-1257": -0.02}
_IN_A_WORD = re.compile(rb"[A-Za-z\x80-\xff][\x80-\xff]|[\x80-\xff][A-Za-z]")
_DECLARATION = re.compile(rb"<meta[^>]*charset", re.IGNORECASE)  # which chardet reads
_CELL_END = re.compile(rb"[,;\t]")
_WORD_OUTSIDE_ASCII = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f][^\s,;\"]{0,20}")


class Decoded(NamedTuple):
    text: str
    notes: list[str]


def _accented_cells(data: bytes) -> bytes:
    """Only these tell encodings apart. The rest of a table would drown them, and a lone £ would mislead."""
    is_utf_16 = b"\0" in data
    if data.isascii() or is_utf_16 or _DECLARATION.search(data[:2000]):
        return data
    lines = (line for line in data.splitlines() if not line.isascii())
    cells = dict.fromkeys(cell for line in lines for cell in _CELL_END.split(line) if not cell.isascii())
    return b" ".join(filter(_IN_A_WORD.search, cells)) or data


def _likeliest_encoding(data: bytes) -> str:
    sample = _accented_cells(data)
    found = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS, prefer_superset=True, max_bytes=len(sample) + 1
    )
    best = max(found, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0))
    return best["encoding"] or "utf-8"


def decode(data: bytes, stated: str | None) -> Decoded:
    encoding = stated or _likeliest_encoding(data)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {encoding} text. Save it as UTF-8, or name its --encoding.") from None
    if "\0" in text:
        raise InputError("it is not a text file. Save it as CSV, or name its --encoding.")
    if stated or data.isascii() or codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        return Decoded(text, [])
    example = f", as in {word[0]!r}" if (word := _WORD_OUTSIDE_ASCII.search(text)) else ""
    return Decoded(text, [f"Its encoding was taken to be {encoding}{example}. --encoding names another."])


def cell_text(value: object) -> str:
    """A typed cell as a person would write it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else str(value)
    if isinstance(value, datetime.datetime):
        return str(value.date() if value.time() == datetime.time() else value)
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return orjson.dumps(value, default=cell_text, option=orjson.OPT_NON_STR_KEYS).decode()
    return str(value)
