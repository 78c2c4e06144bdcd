"""Which columns of a linked file are tablext's, and which of the user's columns they are about."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from tablext_es.link.result import ID_HEADER, LABEL_HEADER, OUTPUT_COLUMNS
from tablext_es.tables.output import PROPOSAL_HEADER
from tablext_es.tables.profile import spread
from tablext_es.tables.table import Table
from tablext_es.values.text import fold

_SAMPLE_SIZE = 100
_SIMILAR_NAME = 80  # of 100
_NEARLY_AS_OFTEN = 0.8  # a first name and a last name do not resemble the labels in quite the same rows


def result_columns(table: Table, start: str = "") -> dict[str, int]:
    """The position of each output column that is there. With --all-columns, `start` is a header and a space."""
    headers = table.headers
    proposal = start + PROPOSAL_HEADER
    before_proposal = headers[: headers.index(proposal)] if proposal in headers else []
    found = {}
    for name in OUTPUT_COLUMNS:
        # Beside an entity_id of the user's own, tablext's was written as "entity_id (2)".
        spelling = re.compile(re.escape(start + name) + r"( \(\d+\))?")
        written = [position for position, header in enumerate(before_proposal) if spelling.fullmatch(header)]
        if written:
            found[name] = written[-1]
        elif start + name in headers:
            found[name] = headers.index(start + name)
    return found


def all_result_columns(table: Table) -> set[int]:
    """Empty unless linking wrote this table."""
    if PROPOSAL_HEADER not in table.headers:
        return set()
    starts = ["", *(f"{header} " for header in table.headers if f"{header} {PROPOSAL_HEADER}" in table.headers)]
    return {position for start in starts for position in result_columns(table, start).values()}


def without_results(table: Table) -> Table:
    """An earlier result as the table that it was made from."""
    positions = all_result_columns(table)
    if len(positions) in (0, len(table.headers)):
        return table
    numbers = {table.headers[position]: table.column_numbers[position] for position in sorted(positions)}
    return replace(table.without_columns(numbers), earlier_results=numbers)


def sheet_of_decisions(tables: Sequence[Table]) -> Table:
    return next((table for table in tables if ID_HEADER in table.headers), tables[0])


def _resembles(cell: str, entity_id: str, label: str) -> bool:
    return cell == entity_id or fuzz.token_set_ratio(fold(cell), fold(label)) >= _SIMILAR_NAME


def linked_columns(table: Table) -> list[int]:
    """The columns whose names were linked. The file does not say, but they resemble the labels. Empty if none does."""
    results = result_columns(table)
    if not results.keys() >= {ID_HEADER, LABEL_HEADER, PROPOSAL_HEADER}:
        return []
    ids, labels, proposals = results[ID_HEADER], results[LABEL_HEADER], results[PROPOSAL_HEADER]
    # An entity that the user chose need not resemble anything.
    proposed = [row for row in table.rows if row[labels] and row[proposals].startswith(("linked", "review"))]
    rows = spread(proposed, _SAMPLE_SIZE)
    own = set(range(len(table.headers))) - all_result_columns(table) - set(results.values())
    counts = {position: sum(_resembles(row[position], row[ids], row[labels]) for row in rows) for position in own}
    best = max(counts.values(), default=0)
    return sorted(position for position, count in counts.items() if count and count >= _NEARLY_AS_OFTEN * best)
