"""The API's answers, for its OpenAPI description. The results' own `to_dict` methods make them."""

from typing import Any, Literal

from pydantic import BaseModel

from tablext_es.extend.model import Kind
from tablext_es.match.model import LinkStatus
from tablext_es.tables.profile import ValueType

MEDIA_TYPES = {
    "json": "application/json",
    "recipe": "application/json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}


class Failure(BaseModel):
    detail: str


FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning}
    for status, meaning in {
        400: "An input cannot be used",
        401: "The token is missing or wrong",
        403: "A foreign Host or Origin",
        409: "Another writer is at work",
        413: "The request is too large",
        422: "A field is missing or malformed",
        503: "The engine failed",
    }.items()
}
OR_A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {name: {} for name in MEDIA_TYPES.values()}}}


class Reading(BaseModel):
    table: str
    headers: list[str]
    has_header: bool
    key: int | None
    rows: list[list[str]]
    row_numbers: list[int]
    sheets: list[str]


class SourceRow(BaseModel):
    headers: list[str]
    cells: list[str]


class Source(BaseModel):
    table: str
    column: int
    header: str
    date: str


class Evidence(BaseModel):
    source: int
    row: int
    stated: str


class Value(BaseModel):
    value: str
    parsed: float | str | None
    confidence: float
    evidence: list[Evidence]


class Cell(BaseModel):
    values: list[Value]
    alternatives: list[Value]


class Column(BaseModel):
    name: str
    kind: Kind
    score: float
    type: ValueType
    unit: str
    asked: str
    coverage: float
    origin: Literal["corpus", "knowledge base", "both"]
    reason: str
    values: list[list[str]]
    sources: list[Source]
    cells: list[Cell | None]


class Extension(BaseModel):
    table: str
    key_columns: list[int]
    keys: list[str]
    row_numbers: list[int]
    columns: list[Column]
    notes: list[str]


class RunnerUp(BaseModel):
    entity: str
    label: str
    kb: str
    confidence: float
    description: str


class Link(BaseModel):
    row: int
    key: str
    status: LinkStatus
    entity: str | None
    label: str | None
    kb: str | None
    confidence: float
    description: str
    evidence: list[str]
    runners_up: list[RunnerUp]
    overruled: str | None


class Property(BaseModel):
    column: int
    header: str
    property: str
    rows: int
    agreement_weight: float | None
    difference_weight: float | None


class LinkedColumn(BaseModel):
    column: int
    header: str
    type: str | None
    properties: list[Property]
    rows: list[Link]


class Links(LinkedColumn):
    table: str
    other_columns: list[LinkedColumn]
    notes: list[str]
