"""Bytes to text, and typed cells to text."""

import datetime
import math

import chardet
import orjson

from tablext_es.runtime.errors import InputError


def decode(data: bytes, encoding: str | None) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = (
        encoding or chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=len(data) + 1)["encoding"]
    )
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"it is not {encoding or 'a'} text{'' if encoding else ' file'}. Save it as CSV, or name its --encoding."
        )
    return text


def cell_text(value: object) -> str:
    """A typed cell as a person would write it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value)) if value.is_integer() and abs(value) < 1e16 else str(value)
    if isinstance(value, datetime.datetime):
        return str(value.date() if value.time() == datetime.time() else value)
    if isinstance(value, list | dict):
        return orjson.dumps(value, default=str).decode()
    return str(value)
