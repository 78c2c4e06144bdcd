"""Indices, and their mappings from `mappings/`."""

import os
from functools import cache
from typing import Any, NamedTuple

import orjson

from tablext_es import mappings


class Index(NamedTuple):
    kind: str  # the mapping's name
    suffix: str = ""

    def name(self, prefix: str) -> str:
        return f"{prefix}-{self.kind}{self.suffix}"


TABLES, COLUMNS, ROWS, FILES, STATE = map(Index, ("tables", "columns", "rows", "files", "state"))


@cache
def mapping(kind: str) -> dict[str, Any]:
    """Its `_meta` lists the fields that no reader gets back, and those that only a cluster indexes."""
    with open(os.path.join(os.path.dirname(mappings.__file__), f"{kind}.json"), "rb") as file:
        loaded: dict[str, Any] = orjson.loads(file.read())
    return loaded


@cache
def search_only(kind: str) -> frozenset[str]:
    return frozenset(mapping(kind)["_meta"]["search_only"])
