"""The client's keyword arguments, and how they become options and tables."""

import os
from collections.abc import Mapping, Sequence, Sized
from dataclasses import fields, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypedDict

from tablext_es.extend.options import ExtendOptions
from tablext_es.extend.recipe import Recipe, read_recipe
from tablext_es.formats.frames import table_from_memory
from tablext_es.formats.reading import FIRST_SHEET, ReadOptions, only_table, read_tables
from tablext_es.formats.sources import Location, walk
from tablext_es.link.decisions.layout import sheet_of_decisions
from tablext_es.link.options import LinkOptions, ListOptions
from tablext_es.runtime.errors import InputError
from tablext_es.tables.table import ColumnRef, Table

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


TableLike = Any  # a path, a URL, a data frame, a list of names, or a Table
Locations = Location | Sequence[Location]


class ReadArguments(TypedDict, total=False):
    header: bool | None
    sheet: str | None
    separator: str | None
    encoding: str | None
    notation: str | None


class ExtendArguments(ReadArguments, total=False):
    key: ColumnRef | Sequence[ColumnRef] | None
    add: str | Sequence[str] | None
    fill: bool
    top: int | None
    method: str
    fd: str | None
    rank: str | None
    prefer: Locations | None
    exclude: Locations | None
    use_kb: bool
    max_tables: int | None
    recipe: Location | Recipe | None


class LinkArguments(ReadArguments, total=False):
    key: ColumnRef | Sequence[ColumnRef] | None
    kb: str | None
    to: TableLike
    id: ColumnRef | None
    label: ColumnRef | Sequence[ColumnRef] | None
    to_sheet: str | None
    to_header: bool | None
    type: str | Sequence[str] | None
    method: str
    all_columns: bool
    decisions: TableLike | Sequence[TableLike]
    decided_rows: Mapping[int, str | None] | None
    alignment: Location | None


class LoadArguments(ReadArguments, total=False):
    name: str | None
    language: str
    skip_malformed: bool
    id: ColumnRef | None
    label: ColumnRef | Sequence[ColumnRef] | None
    alias: ColumnRef | Sequence[ColumnRef] | None
    type: str | Sequence[str] | None


def as_list(value: Any) -> list[Any]:
    """One value or several; paths become text."""
    values = [value] if isinstance(value, str | Integral | os.PathLike) else value
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in values]


def split_arguments[T: DataclassInstance](kind: type[T], arguments: Mapping[str, Any]) -> tuple[ReadOptions, T]:
    given = {name: value for name, value in arguments.items() if value is not None}
    reading = {field.name: given.pop(field.name) for field in fields(ReadOptions) if field.name in given}
    for field in fields(kind):
        if field.default == () and field.name in given:
            given[field.name] = tuple(as_list(given[field.name]))
    return ReadOptions(**reading), kind(**given)


def load_table(source: TableLike, options: ReadOptions) -> Table:
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        return table_from_memory(source)
    if os.path.isdir(source):
        raise InputError(f"{os.fspath(source)} is a folder. Give one file, or use extend_each or link_each.")
    return only_table(read_tables(next(walk(source, ())), replace(options, sheet=options.sheet or FIRST_SHEET)))


def extend_options(arguments: ExtendArguments) -> tuple[ReadOptions, ExtendOptions]:
    reading, options = split_arguments(ExtendOptions, {**arguments, "recipe": None})
    if (recipe := arguments.get("recipe")) is not None:
        options = options.following(recipe if isinstance(recipe, Recipe) else read_recipe(recipe))
    return reading, options


def _is_one_table(given: object) -> bool:
    """A list may be one table's records, or several tables."""
    if not isinstance(given, list | tuple):
        return True
    if all(isinstance(item, list | tuple) for item in given):
        return any(isinstance(cell, str) for item in given for cell in item)  # rows of cells
    return all(isinstance(item, Mapping) and not _has_columns(item) for item in given)


def _has_columns(mapping: Mapping[Any, Any]) -> bool:
    return all(isinstance(value, Sized) and not isinstance(value, str) for value in mapping.values())


def _load_decisions(source: TableLike) -> Table:
    if isinstance(source, str | os.PathLike):
        return sheet_of_decisions(read_tables(os.path.expanduser(source), ReadOptions(header=True)))
    return load_table(source, ReadOptions())


def link_options(arguments: LinkArguments) -> tuple[ReadOptions, LinkOptions, ListOptions]:
    of_list = {field.name for field in fields(ListOptions)}
    own = {name: value for name, value in arguments.items() if name not in of_list}
    if (decisions := own.get("decisions")) is not None:
        sources = [decisions] if _is_one_table(decisions) else as_list(decisions)
        own["decisions"] = list(map(_load_decisions, sources))
    reading, options = split_arguments(LinkOptions, own)
    _, list_options = split_arguments(ListOptions, {name: arguments.get(name) for name in of_list})
    list_options.check(options)
    return reading, options, list_options
