"""Turning a group and its cells into a column of the result."""

import re
from collections import Counter
from collections.abc import Mapping

from tablext_es.extend.model import Found, Group
from tablext_es.extend.result import EMPTY, Cell, Column, Source
from tablext_es.values.text import clean


def commonest_header(group: Group) -> str:
    headers = Counter(header for member in group.members if (header := clean(member.header)))
    return headers.most_common(1)[0][0] if headers else f"column {group.members[0].column + 1}"


def source_name(table_id: str, title: str = "") -> str:
    """Its title, sheet or file name, if that says anything."""
    file, _, sheet = re.split("[/!]", table_id)[-1].removeprefix("upload:").partition("#")
    name = (
        clean(title)[:40]
        or ("" if re.fullmatch(r"(table|sheet)? ?\d{0,3}", sheet.lower()) else sheet)
        or file.partition(".")[0]
    )
    return name if 2 * sum(map(str.isalpha, name)) > len(name) else ""


def name_with_source(column: Column) -> str:
    source = source_name(column.sources[0].table)
    return f"{column.name} in {source}" if source else column.name


def build_column(found: Found, group: Group, cells: Mapping[int, Cell], name: str, unit: str = "") -> Column:
    """A piece of evidence points at a source by the position of its member in the group."""
    by_row = [EMPTY if subject is None else cells.get(subject, EMPTY) for subject in found.subject_of_row]
    named = len(by_row) - found.subject_of_row.count(None)
    filled = sum(bool(cell.values) for cell in by_row)
    tables = len({member.match.table.content for member in group.members})
    sources = [Source(m.match.table.id, m.column + 1, m.header, m.match.table.date) for m in group.members]
    bases = "; ".join(dict.fromkeys(member.basis.value for member in group.members))
    reason = f"{filled:,} of {named:,} rows, from {tables} source{'s' * (tables > 1)} ({bases})."
    return Column(name, group.kind, group.members[0].type, by_row, sources, filled / named, reason, unit=unit)
