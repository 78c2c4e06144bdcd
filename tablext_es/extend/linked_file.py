"""Extending a file that `link -o` wrote: its links hold, and so do the user's edits to them."""

from collections.abc import Sequence
from dataclasses import replace

from tablext_es.extend.model import Found, Job, JoinedRow
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions.layout import all_result_columns, linked_columns, result_columns, without_results
from tablext_es.link.decisions.reading import EditedFile, Reference, read_edits
from tablext_es.link.decisions.resolving import Resolver
from tablext_es.link.result import ID_HEADER
from tablext_es.tables.table import ColumnRef, Table


def find_key_columns(table: Table, references: Sequence[ColumnRef]) -> list[int]:
    """Unless the user names them: in a linked file the column that was linked, never one of tablext's own."""
    own = without_results(table)
    if references or own is table:
        return table.key_columns(references)
    linked = linked_columns(table)
    if linked and own.key is None:
        return linked[:1]
    detected = table.column_numbers.index(own.column_numbers[own.key_columns([])[0]])
    if linked and detected not in linked:
        return linked[:1]
    return [detected]


def _own_start(table: Table, key: int) -> str:
    """What the headers of this column's links start with, where --all-columns gave it some."""
    start = f"{table.column_name(key)} "
    return start if ID_HEADER in result_columns(table, start) else ""


def read_links(table: Table, key: int) -> EditedFile | None:
    """None unless linking wrote the table."""
    if not all_result_columns(table):
        return None
    return read_edits(table, _own_start(table, key))


def _is_about_the_key(table: Table, key: int) -> bool:
    """With --key City, the customers' links say nothing."""
    if _own_start(table, key) or key in result_columns(table).values():
        return True
    linked = linked_columns(table)
    return not linked or key in linked


def settled_rows(job: Job, entities: Entities) -> dict[int, Entity | None]:
    """By position, the rows that the file settles: with their entity, or None where they are to have none."""
    file = job.linked_file
    if file is None or not _is_about_the_key(job.table, job.key_columns[0]):
        return {}
    references = {row.entity for row in file.rows if row.entity}
    resolver = Resolver.of_file(entities, file, references)
    found = {reference: resolver.resolve(reference) for reference in references}
    is_linked_here = any(isinstance(entity, Entity) for entity in found.values())
    if references and not is_linked_here:
        job.notes.append("The file was linked to a list that is not in the store, so its names were looked up anew.")
    settled: dict[int, Entity | None] = {}
    reasons = []
    for position, row in enumerate(file.rows):
        if not (row.is_decided or (row.status and is_linked_here)):
            continue
        settled[position] = None
        if row.entity and (row.is_decided or row.status == "linked"):
            entity = found[row.entity]
            if isinstance(entity, Entity):
                settled[position] = entity
            else:
                reasons.append(f"Row {job.table.row_numbers[position]} gets no facts: {entity.reason}.")
    if reasons and is_linked_here:
        more = f" The same goes for {len(reasons) - 1:,} more." if reasons[1:] else ""
        job.notes.append(reasons[0] + more)
    return settled


def _is_record_of(row: JoinedRow, rejected: Reference) -> bool:
    """The id alone may be any number in the row, and the name alone a namesake's."""
    cells = {" ".join(cell.split()) for cell in row.cells}
    words = set(" ".join(cells).split())  # the label may stand in several columns
    return rejected.id in cells and words.issuperset(rejected.label.split())


def without_rejected(job: Job, found: Found) -> Found:
    """The list that the file was linked to may be in the corpus too. There, the rejected entity is a row."""
    rejected = {found.subject_of_row[row]: reference for row, reference in job.rejected_links.items()}
    if not rejected:
        return found
    matches = []
    for match in found.matches:
        rows = [
            row for row in match.rows if not (row.subject in rejected and _is_record_of(row, rejected[row.subject]))
        ]
        if rows:
            matches.append(replace(match, rows=rows))
    return replace(found, matches=matches)
