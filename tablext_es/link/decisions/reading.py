"""Reading an edited result: what each row says now, and whether the user changed it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tablext_es.link.decisions.layout import result_columns
from tablext_es.link.result import ID_HEADER, KB_MARK, LABEL_HEADER, STATUS_HEADER
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import PROPOSAL_HEADER
from tablext_es.tables.table import Table

_REFUSALS = frozenset({"none", "no", "rejected", "reject", "wrong"})
_STATUSES = _REFUSALS | {"", "linked", "review", "yes", "ok", "confirmed", "accepted"}
_ESCAPED_FORMULAS = ("'=", "'+", "'-", "'@")  # as the CSV writer guards them
_WHOLE_NUMBER = re.compile(r"(\d+)(\.0)?")  # pandas writes 7.0 in a column that has blanks


class Reference(NamedTuple):
    """An entity as a file names it."""

    text: str  # its id, or KB::ID
    label: str = ""  # blank where the user typed the id, because the label beside it is then another entity's

    @property
    def kb(self) -> str:
        return self.text.partition(KB_MARK)[0] if KB_MARK in self.text else ""

    @property
    def id(self) -> str:
        return self.text.split(KB_MARK, 1)[-1]


class EditedRow(NamedTuple):
    status: str  # in lower case; blank in a row that was added since
    entity: Reference | None  # None where the row has no entity, or the user rejected it
    proposed: Reference | None
    is_decided: bool


class EditedFile(NamedTuple):
    table: Table
    rows: Sequence[EditedRow]  # one for each of the table's
    has_lost_zeros: bool  # whether a spreadsheet has turned its ids into numbers


class _Cells(NamedTuple):
    id: str
    label: str
    status: str
    proposed_status: str
    proposed_id: str


def as_number(entity_id: str) -> str | None:
    """What a spreadsheet makes of an id that is all digits."""
    found = _WHOLE_NUMBER.fullmatch(entity_id)
    if not found:
        return None
    return found[1].lstrip("0") or "0"


def _is_spelled_as_proposed(cells: _Cells) -> bool:
    return cells.id in (cells.proposed_id, Reference(cells.proposed_id).id)


def _is_proposal_as_number(cells: _Cells) -> bool:
    number = as_number(Reference(cells.proposed_id).id)
    return number is not None and cells.id.removesuffix(".0") == number


def _has_lost_zeros(rows: Sequence[_Cells]) -> bool:
    """A spreadsheet changes every such id. Where some are intact, a 7 in the place of 007 is the user's own."""
    padded = [cells for cells in rows if re.fullmatch(r"0\d+", Reference(cells.proposed_id).id)]
    return any(map(_is_proposal_as_number, padded)) and not any(map(_is_spelled_as_proposed, padded))


def _read_cells(table: Table, start: str) -> list[_Cells]:
    positions = result_columns(table, start)

    def cell(row: list[str], header: str) -> str:
        text = row[positions[header]].strip() if header in positions else ""
        return text[1:] if text.startswith(_ESCAPED_FORMULAS) else text

    rows = []
    for number, row in zip(table.row_numbers, table.rows, strict=True):
        if number in table.faults:  # its cells may be shifted
            rows.append(_Cells("", "", "", "", ""))
            continue
        status = cell(row, STATUS_HEADER).lower()
        if status not in _STATUSES:
            raise InputError(f"Row {number} of {table.id} has the status {status!r}. Write linked or none.")
        proposed_status, _, proposed_id = cell(row, PROPOSAL_HEADER).partition(": ")
        rows.append(_Cells(cell(row, ID_HEADER), cell(row, LABEL_HEADER), status, proposed_status, proposed_id))
    return rows


def _row_without_proposal(cells: _Cells) -> EditedRow:
    """In a file that the user made, every row counts."""
    named = Reference(cells.id) if cells.id else None
    if cells.status in _REFUSALS:
        return EditedRow(cells.status, None, named, is_decided=True)
    is_decided = cells.status != "review" and bool(cells.id or cells.status)
    if named:
        named = named._replace(label=cells.label)
    return EditedRow(cells.status, named, None, is_decided)


def _read_row(cells: _Cells, has_lost_zeros: bool) -> EditedRow:
    if not cells.proposed_status:
        return _row_without_proposal(cells)
    proposed = Reference(cells.proposed_id, cells.label) if cells.proposed_id else None
    is_refused = cells.status in _REFUSALS
    is_same_number = _is_proposal_as_number(cells) and (has_lost_zeros or cells.id.endswith(".0"))
    if _is_spelled_as_proposed(cells) or is_same_number:
        entity = None if is_refused else proposed
        return EditedRow(cells.status, entity, proposed, is_decided=cells.status != cells.proposed_status)
    # A row without a label had no entity, so its "none" is only what the user left standing beside the new id.
    if not cells.id or (is_refused and cells.label):
        return EditedRow(cells.status, None, proposed, is_decided=True)
    return EditedRow(cells.status, Reference(cells.id), proposed, is_decided=True)


def read_edits(table: Table, start: str = "") -> EditedFile:
    """With --all-columns, `start` is the linked column's header and a space."""
    cells = _read_cells(table, start)
    has_lost_zeros = _has_lost_zeros(cells)
    return EditedFile(table, [_read_row(own, has_lost_zeros) for own in cells], has_lost_zeros)
