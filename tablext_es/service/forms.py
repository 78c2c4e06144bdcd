"""What a request may ask. Files come as uploads; no field is ever opened as a path or fetched as a URL."""

import re
from typing import Annotated, Literal

from fastapi import UploadFile
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from tablext_es.extend.options import FD_METHODS, RANKINGS
from tablext_es.extend.options import METHODS as EXTEND_METHODS
from tablext_es.link.options import METHODS as LINK_METHODS

TableFormat = Literal["json", "csv", "tsv", "xlsx", "parquet"]
Count = Annotated[int, Field(ge=1, le=100_000)]


# A header may be a number itself, so "#2" says the second column whatever the headers are.
Column = Annotated[str, AfterValidator(lambda text: int(text[1:]) if re.fullmatch(r"#\d{1,5}", text) else text)]


def upload_name(file: UploadFile) -> str:
    return "".join(filter(str.isprintable, re.split(r"[/\\]", file.filename or "")[-1]))[-200:] or "table"


class ReadForm(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt option must not pass for the default

    header: bool | None = Field(None, description="Whether the table has a header. Default: find out.")
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    notation: str | None = None


class IndexForm(ReadForm):
    file: list[UploadFile]


class TableForm(ReadForm):
    file: UploadFile


class SearchForm(TableForm):
    key: Column | None = None
    top: Count = 20


class Choices(BaseModel):
    columns: list[str]
    asked: list[str] = Field([], description="The names under which some of them were asked for.")
    corrections: dict[str, dict[int, str]] = Field({}, description="Values by column and row number.")


class ExtendForm(TableForm):
    key: list[Column] = Field([], description="Headers, or column numbers such as 2 or #2. Default: find out.")
    add: list[str] = []
    fill: bool = False
    top: Count | None = None
    method: str = Field("auto", examples=list(EXTEND_METHODS))
    fd: str | None = Field(None, examples=list(FD_METHODS))
    rank: str | None = Field(None, examples=list(RANKINGS))
    prefer: list[str] = []
    exclude: list[str] = []
    use_kb: bool = True
    max_tables: Count | None = None
    recipe: UploadFile | None = None
    choices: str | None = Field(None, examples=['{"columns": ["Capital"], "corrections": {"Capital": {"2": "Bern"}}}'])
    format: TableFormat | Literal["recipe"] = "json"


class LinkForm(TableForm):
    key: list[Column] = Field([], description="Several are one name, such as first and last name. Default: find out.")
    kb: str | None = None
    to: UploadFile | None = Field(None, description="A table to link to alone. Nothing of it is kept.")
    id: Column | None = Field(None, description="The column of ids in `to`. Default: find out.")
    label: list[Column] = Field([], description="The columns of names in `to`. Default: find out.")
    to_sheet: str | None = None
    to_header: bool | None = None
    type: list[str] = []
    method: str = Field("auto", examples=list(LINK_METHODS))
    all_columns: bool = False
    decisions: list[UploadFile] = Field([], description="Edited results. A later one wins.")
    decided_rows: str | None = Field(None, examples=['{"2": "Canada", "3": null}'])
    format: TableFormat = "json"
