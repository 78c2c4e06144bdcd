"""The rows of an edited file, with their entities, in the form in which a table's rows are compared with them."""

from collections.abc import Collection, Sequence

from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions.layout import all_result_columns, linked_columns, result_columns
from tablext_es.link.decisions.model import Precedent, Row
from tablext_es.link.decisions.reading import read_edits
from tablext_es.link.decisions.resolving import Resolver, Unresolved
from tablext_es.link.result import ID_HEADER, Link
from tablext_es.runtime.errors import InputError
from tablext_es.tables.headers import spaced
from tablext_es.tables.output import distinct_names
from tablext_es.tables.profile import spread
from tablext_es.tables.table import Table
from tablext_es.values.text import fold

_SAMPLE_SIZE = 200  # of the other rows, which show what the columns are about


def comparable_rows(table: Table, name_columns: Sequence[int], left_out: Collection[int] = ()) -> list[Row]:
    others = [position for position in range(len(table.headers)) if position not in (*name_columns, *left_out)]
    headers = distinct_names(fold(spaced(table.column_name(position))) for position in others)
    return [
        Row(fold(name), {header: row[position] for header, position in zip(headers, others, strict=True)})
        for name, row in zip(table.joined_cells(name_columns), table.rows, strict=True)
    ]


def _name_columns(file: Table, headers: Sequence[str]) -> list[int]:
    own = [file.column_name(position) for position in range(len(file.headers))]
    for header in headers:
        if header not in own:
            raise InputError(f"{file.id} has no column {header!r}. Pass a result of linking this table.")
    return [own.index(header) for header in headers]


def is_about_another_column(file: Table, headers: Sequence[str], links: Sequence[Link]) -> bool:
    """Whether the file's ids are, say, those of its customers, while the towns are being linked."""
    linked = linked_columns(file)
    if not linked or not set(linked).isdisjoint(_name_columns(file, headers)):
        return False
    # Abbreviations do not resemble their labels either, but they lead to the same entities again.
    ids = set(file.columns[result_columns(file)[ID_HEADER]])
    return not any(link.entity in ids for link in links)


def read_precedents(
    entities: Entities, file: Table, number: int, headers: Sequence[str], names: Collection[str], start: str
) -> list[Precedent]:
    """The rows that bear one of these names and were decided, their namesakes, and a sample of the rest."""
    results = result_columns(file, start)
    if ID_HEADER not in results:
        if start:
            return []
        raise InputError(f"{file.id} has no column {ID_HEADER}. Pass a file that `tablext link -o` wrote.")
    if file.faults:  # a decision must not be lost, or land on another row
        raise InputError(f"Cannot use {file.id}: {next(iter(file.faults.values()))}. Correct that line.")
    edits = read_edits(file, start)
    rows = comparable_rows(file, _name_columns(file, headers), {*all_result_columns(file), *results.values()})
    pairs = list(zip(rows, edits.rows, strict=True))
    decided_names = {row.name for row, edited in pairs if edited.is_decided and row.name in names}
    others = [(row, edited) for row, edited in pairs if row.name not in decided_names and edited.entity]
    pairs = [(row, edited) for row, edited in pairs if row.name in decided_names]
    if not pairs:
        return []
    pairs += spread(others, _SAMPLE_SIZE)
    references = {edited.entity for _, edited in pairs if edited.entity}
    resolver = Resolver.of_file(entities, edits, references)
    outcomes = {reference: resolver.resolve(reference) for reference in references}
    precedents = []
    for row, edited in pairs:
        outcome = outcomes[edited.entity] if edited.entity else None
        if edited.is_decided or not isinstance(outcome, Unresolved):
            precedents.append(Precedent(row, outcome, edited.is_decided, number))
    return precedents
