"""Which columns of a `--to` list hold its ids and its names."""

from collections.abc import Sequence
from typing import NamedTuple

from tablext_es.runtime.errors import InputError
from tablext_es.tables.id_column import detect_id_column
from tablext_es.tables.people import person_name_columns
from tablext_es.tables.profile import detect_key
from tablext_es.tables.table import ColumnRef, Table
from tablext_es.values.text import fold

_LEAST_VARIETY = 0.5  # of that of the most varied column; with less, it holds categories
_NAMING_HEADERS = frozenset({"name", "company", "customer", "client", "supplier", "vendor", "organisation", "firma"})
_ADDRESS_HEADERS = frozenset({"street", "address"})
_AREA_HEADERS = frozenset({"town", "city", "country", "state", "region", "ort", "stadt"})


class ListColumns(NamedTuple):
    id: int | None  # None where the names serve as ids
    label: Sequence[int]


def _name_candidates(table: Table, id_column: int | None) -> dict[int, list[str]]:
    """The distinct values of each column that may hold the names. Namesakes must not make a town look likelier."""
    values = {
        position: list(dict.fromkeys(filter(None, cells)))
        for position, cells in enumerate(table.columns)
        if position != id_column and table.profiles[position].type == "text"
    }
    most = max(map(len, values.values()), default=0)
    varied = {position: own for position, own in values.items() if own and len(own) >= _LEAST_VARIETY * most}
    headers = {position: fold(table.headers[position]) for position in varied}
    words = {word for header in headers.values() for word in header.split()}
    where_it_is: frozenset[str] = frozenset()
    if words & _NAMING_HEADERS:
        where_it_is = _ADDRESS_HEADERS | _AREA_HEADERS
    elif words & _ADDRESS_HEADERS:
        where_it_is = _AREA_HEADERS
    return {position: own for position, own in varied.items() if headers[position] not in where_it_is}


def _is_catalogue(headers: Sequence[str]) -> bool:
    """Elsewhere a description is a remark. Where it comes first and no column says "name", it names the goods."""
    words = [fold(header).split() for header in headers]
    return bool(words) and "description" in words[0] and all(map(_NAMING_HEADERS.isdisjoint, words))


def _likeliest_names(table: Table, id_column: int | None) -> list[int]:
    if person := person_name_columns(table):
        return person
    candidates = _name_candidates(table, id_column)
    positions = list(candidates)
    headers = [table.headers[position] for position in positions]
    if _is_catalogue(headers):
        return positions[:1]
    found = detect_key(
        headers,
        list(candidates.values()),
        [table.profiles[position].type for position in positions],
    )
    if found is not None:
        return [positions[found]]
    if id_column is not None:
        return [id_column]  # a list of codes
    if len(table.headers) == 1:
        return [0]
    raise InputError(f"{table.id} has no column of names. Choose one with --label.")


def find_list_columns(table: Table, id: ColumnRef | None, label: Sequence[ColumnRef]) -> ListColumns:
    """Those that the user named, and the likeliest for the rest."""
    table.require_rows()
    named = table.key_columns(label) if label else []
    if id is not None:
        id_column: int | None = table.find_column(id)
    elif named or table.key is not None:
        id_column = detect_id_column(table, named or _likeliest_names(table, None))
    else:
        id_column = detect_id_column(table, [0])
    return ListColumns(id_column, named or _likeliest_names(table, id_column))


def describe_list_columns(table: Table, columns: ListColumns) -> str:
    names = table.quote_columns(columns.label)
    if columns.id is None:
        return (
            f"The names were taken from {names}. They serve as ids too, as no column of ids is unique and filled. "
            "--id and --label take other columns."
        )
    ids = table.quote_columns([columns.id])
    return f"The ids were taken from {ids}, and the names from {names}. --id and --label take other columns."
