"""The user's edits to a result, which win on later runs."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.result import OUTPUT_COLUMNS, Link, proposal_text
from tablext_es.runtime.errors import InputError
from tablext_es.tables.table import Table
from tablext_es.values.text import fold

_ID, _, _, _STATUS, _PROPOSAL = OUTPUT_COLUMNS
_REFUSALS = frozenset({"none", "no", "rejected", "reject", "wrong"})
_STATUSES = _REFUSALS | {"", "linked", "review", "yes", "ok", "confirmed", "accepted"}


def without_results(table: Table) -> Table:
    """An earlier result as the table that it was made from."""
    numbers = zip(table.headers, table.column_numbers, strict=True)
    results = {header: number for header, number in numbers if header.endswith(OUTPUT_COLUMNS)}
    if _PROPOSAL not in results or len(results) == len(table.headers):
        return table
    return replace(table.without_columns(results), earlier_results=results)


def _read_decisions(edited: Table, start: str) -> dict[int, str | None]:
    """For each row that the user changed, the chosen id or None. Without the proposals, every row counts."""

    def cells(name: str) -> list[str]:
        if start + name not in edited.headers:
            return [""] * len(edited.rows)
        column = edited.columns[edited.headers.index(start + name)]
        return [cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell.strip() for cell in column]

    decided: dict[int, str | None] = {}
    for row, (entity, status, proposal) in enumerate(
        zip(cells(_ID), map(str.lower, cells(_STATUS)), cells(_PROPOSAL), strict=True)
    ):
        if status not in _STATUSES:
            raise InputError(
                f"Row {edited.row_numbers[row]} of {edited.id} has the status {status!r}. Write linked or none."
            )
        is_undecided = not proposal and (status == "review" or not (entity or status))
        if proposal != proposal_text(entity, status) and not is_undecided:
            is_new_id = bool(proposal) and entity != proposal.partition(": ")[2]  # typed over "none"
            decided[row] = entity if entity and (status not in _REFUSALS or is_new_id) else None
    return decided


def _counterparts(table: Table, edited: Table, position: int, decided: Mapping[int, str | None]) -> list[int | None]:
    """For each row, the edited row that it is: by its name and other text, and by its numbers only where needed."""
    names = list(map(table.column_name, range(len(table.headers))))
    theirs = list(map(edited.column_name, range(len(edited.headers))))
    if names[position] not in theirs:
        raise InputError(f"{edited.id} has no column {names[position]!r}. Pass a result of linking this table.")
    shared = [position, *(i for i, name in enumerate(names) if name in theirs)]
    describing = [i for i in shared if i == position or table.profiles[i].type != "number"]

    def rows_by_cells(source: Table, columns: list[int]) -> dict[tuple[str, ...], list[int]]:
        own = columns if source is table else [theirs.index(names[i]) for i in columns]
        found = defaultdict(list)
        for number, row in enumerate(source.rows):
            found[tuple(fold(row[i]) for i in own)].append(number)
        return found

    counterparts: list[int | None] = [None] * len(table.rows)
    own_kinds, their_kinds = rows_by_cells(table, describing), rows_by_cells(edited, describing)
    kinds_named = Counter(kind[0] for kind in own_kinds)
    their_names = rows_by_cells(edited, [position])
    their_kinds_named = Counter(kind[0] for kind in their_kinds)
    for kind, rows in own_kinds.items():
        # Where a name stands for one thing in both tables, its decision holds even if its other cells have changed.
        is_alone = kinds_named[kind[0]] == their_kinds_named[kind[0]] == 1
        alike = their_kinds.get(kind) or (their_names[kind[:1]] if is_alone else [])
        if len({decided.get(row, "") for row in alike}) == 1:
            for row in rows:
                counterparts[row] = alike[0]
    equal_rows = rows_by_cells(edited, shared)
    for cells, rows in rows_by_cells(table, shared).items():
        for row, counterpart in zip(rows, equal_rows.get(cells, ()), strict=False):
            counterparts[row] = counterpart
    return counterparts


def _overruled(link: Link, entity: Entity | None) -> Link:
    proposal = proposal_text(link.entity, link.status)
    link = Link(link.row, link.key, evidence=["your decision"], overruled=proposal)
    if entity:
        link = link._replace(status="linked", entity=entity.id, label=entity.label, kb=entity.kb, confidence=1.0)
    # Agreeing with the proposal must still read as a decision next time.
    return link._replace(overruled="decided") if proposal == proposal_text(link.entity, link.status) else link


def apply_decisions(
    entities: Entities, table: Table, position: int, links: list[Link], edited: Table, start: str
) -> list[Link]:
    if start + _ID not in edited.headers:
        if start:
            return links
        raise InputError(f"{edited.id} has no column {_ID}. Pass a file that `tablext link -o` wrote.")
    if edited.faults:  # a decision must not be lost, or land on another row
        raise InputError(f"Cannot use {edited.id}: {next(iter(edited.faults.values()))}. Correct that line.")
    decided = _read_decisions(edited, start)
    known = entities.with_ids(set(filter(None, decided.values())))
    for row, entity in decided.items():
        if entity and entity not in known:
            raise InputError(f"Row {edited.row_numbers[row]} of {edited.id} names {entity!r}, which is no entity's id.")
    chosen = {row: known[entity][0] if entity else None for row, entity in decided.items()}
    pairs = zip(links, _counterparts(table, edited, position, decided), strict=True)
    return [_overruled(link, chosen[row]) if row in chosen else link for link, row in pairs]


def sheet_of_decisions(tables: list[Table]) -> Table:
    return next((table for table in tables if _ID in table.headers), tables[0])


def decide_rows(entities: Entities, links: list[Link], decided: Mapping[int, str | None]) -> list[Link]:
    """The same for decisions by row number."""
    known, numbers = entities.with_ids(set(filter(None, decided.values()))), {link.row for link in links}
    for row, entity in decided.items():
        if row not in numbers or (entity and entity not in known):
            raise InputError(f"Row {row} cannot be {entity!r}. Give a data row's number, and an entity's id or None.")
    chosen = {row: known[entity][0] if entity else None for row, entity in decided.items()}
    return [_overruled(link, chosen[link.row]) if link.row in chosen else link for link in links]
