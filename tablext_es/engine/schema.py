"""Indices, and their mappings from `mappings/`."""

import os
import re
from functools import cache
from typing import Any, NamedTuple

import orjson

from tablext_es import mappings


class Index(NamedTuple):
    kind: str  # the mapping's name
    suffix: str = ""

    def name(self, prefix: str) -> str:
        return f"{prefix}-{self.kind}{self.suffix}"


TABLES, COLUMNS, ROWS, PARTS, SOURCES, STATE = map(Index, ("tables", "columns", "rows", "parts", "sources", "state"))
FILES_OF_FORMAT_1 = Index("files")
_HOLDS_DATA = re.compile(r"(tables|columns|rows|parts|sources|files)()|(entities|vectors)([-_]\d+)")
# Elasticsearch's own templates claim the names logs-*-* and so on, for data streams.
_CLAIMED_PREFIXES = frozenset({"logs", "metrics", "synthetics", "traces", "profiling"})


def name_separator(prefix: str) -> str:
    """What joins the further steps of an index's name."""
    return "_" if prefix in _CLAIMED_PREFIXES else "-"


def index_named(name: str, prefix: str) -> Index | None:
    """None for the state, and for another collection's index."""
    found = _HOLDS_DATA.fullmatch(name.removeprefix(f"{prefix}-")) if name.startswith(f"{prefix}-") else None
    return Index(*(step for step in found.groups() if step is not None)) if found else None


@cache
def mapping(kind: str) -> dict[str, Any]:
    """Its `_meta` lists the fields that no reader gets back, and those that only a cluster indexes."""
    with open(os.path.join(os.path.dirname(mappings.__file__), f"{kind}.json"), "rb") as file:
        loaded: dict[str, Any] = orjson.loads(file.read())
    return loaded


@cache
def search_only(kind: str) -> frozenset[str]:
    return frozenset(mapping(kind)["_meta"]["search_only"])
