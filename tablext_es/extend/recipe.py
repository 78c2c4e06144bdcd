"""A result's choices as a small JSON file: its columns, their units, and the corrected cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tablext_es.formats import sources
from tablext_es.formats.decoding import decode
from tablext_es.formats.reading import naming
from tablext_es.runtime.errors import InputError
from tablext_es.tables.table import ColumnRef, Table
from tablext_es.values.text import fold

FORMAT = 1


class Correction(NamedTuple):
    row: dict[str, str]  # the cells that identify it, by column name
    value: str  # blank keeps the cell empty


class Choice(NamedTuple):
    name: str
    asked: str = ""  # the name to look for, if it was not among the ranked columns
    fills: bool = False  # the user's own column of that name
    unit: str = ""
    sources: Sequence[tuple[str, str]] = ()  # tables and headers, by which a ranked column is known again
    corrections: Sequence[Correction] = ()


class Recipe(NamedTuple):
    key: Sequence[ColumnRef]
    columns: Sequence[Choice]
    method: str = "auto"
    prefer: Sequence[str] = ()
    exclude: Sequence[str] = ()
    use_kb: bool = True

    def to_json(self) -> bytes:
        def stated(choice: Choice) -> dict[str, Any]:
            whole = {**choice._asdict(), "corrections": [correction._asdict() for correction in choice.corrections]}
            return {name: value for name, value in whole.items() if value or name == "name"}

        whole = {"format": FORMAT, **self._asdict(), "columns": list(map(stated, self.columns))}
        return orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _checked(value: Any, kind: Any, what: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{what} cannot be {value!r:.40}")
    return value


def _texts(values: Any, what: str) -> tuple[str, ...]:
    return tuple(_checked(value, str, what) for value in _checked(values, list | tuple, what))


def _fields(stated: Any, kind: Any, what: str) -> dict[str, Any]:
    fields: dict[str, Any] = _checked(stated, dict, what)
    if unknown := sorted(fields.keys() - set(kind._fields)):
        raise TypeError(f"{what} has no field {unknown[0]!r}")
    if missing := [name for name in kind._fields if name not in fields and name not in kind._field_defaults]:
        raise TypeError(f"{what} lacks {missing[0]!r}")
    return fields


def _correction(stated: Any) -> Correction:
    row, value = Correction(**_fields(stated, Correction, "a correction"))
    if not _texts(list(_checked(row, dict, "a correction's row").values()), "a cell of a correction's row"):
        raise TypeError("a correction's row names no cell")
    return Correction(row, str(_checked(value, str | int | float, "a correction's value")))


def _choice(stated: Any) -> Choice:
    choice = Choice(**_fields(stated, Choice, "a column"))
    _texts([choice.name, choice.asked, choice.unit], "a column's name or unit")
    return choice._replace(
        sources=[(table, header) for table, header in (_texts(source, "a source") for source in choice.sources)],
        corrections=list(map(_correction, choice.corrections)),
    )


def parse_recipe(data: bytes) -> Recipe:
    try:
        stated = _checked(orjson.loads(decode(data, None).text), dict, "a recipe")
        if (format := _checked(stated.pop("format", FORMAT), int, "its format")) > FORMAT:
            raise InputError(f"it has format {format}, and this tablext reads up to {FORMAT}. Upgrade tablext.")
        recipe = Recipe(**_fields({"key": [], **stated}, Recipe, "a recipe"))
        return recipe._replace(
            key=[_checked(key, str | int, "a key") for key in _checked(recipe.key, list, "the list of keys")],
            columns=list(map(_choice, recipe.columns)),
            prefer=_texts(recipe.prefer, "a preferred source"),
            exclude=_texts(recipe.exclude, "an excluded source"),
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"it is not a recipe ({error}). Correct it, or make one with --save-recipe.") from None


def read_recipe(path: sources.Location) -> Recipe:
    with naming(str(path)), sources.reading():
        return parse_recipe(Path(path).expanduser().read_bytes())


class RowFinder:
    """Rows are known by their cells, because next month's table has another order."""

    def __init__(self, table: Table, key_columns: Sequence[int]) -> None:
        self._table, self._keys = table, list(key_columns)
        self._names = list(map(table.column_name, range(len(table.headers))))
        self._describing = [i for i, profile in enumerate(table.profiles) if profile.type != "number"]
        self._indices: dict[tuple[int, ...], dict[tuple[str, ...], list[int]]] = {}

    def _rows_with(self, columns: Sequence[int], cells: Iterator[str]) -> list[int]:
        if (index := self._indices.get(tuple(columns))) is None:
            index = self._indices[tuple(columns)] = defaultdict(list)
            for number, row in enumerate(self._table.rows):
                index[tuple(fold(row[i]) for i in columns)].append(number)
        return index.get(tuple(map(fold, cells)), [])

    def identity(self, number: int) -> dict[str, str]:
        """The key cells, and the others too where those repeat."""
        row, columns = self._table.rows[number], self._keys
        for more in (self._describing, range(len(row))):
            if len(self._rows_with(columns, (row[i] for i in columns))) > 1:
                columns = list(dict.fromkeys([*columns, *more]))
        return {self._names[i]: row[i] for i in columns}

    def find(self, identity: dict[str, str]) -> list[int] | None:
        """None where it cannot be told which rows are meant."""
        if not identity.keys() <= set(self._names):
            return None
        rows = self._rows_with(list(map(self._names.index, identity)), iter(identity.values()))
        kinds = {tuple(fold(self._table.rows[number][i]) for i in self._describing) for number in rows}
        return rows if len(kinds) < 2 else None
