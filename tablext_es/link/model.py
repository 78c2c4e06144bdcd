"""What a linking method takes and gives."""

from collections.abc import Callable

from tablext_es.kb.lookup import Entities
from tablext_es.match.model import ContextColumn, Mention, MentionColumn, Verdict
from tablext_es.tables.table import Table
from tablext_es.values.text import fold


def mention_column(table: Table, position: int) -> tuple[MentionColumn, list[Mention | None]]:
    """A column's distinct mentions, and the mention of each row."""
    others = [i for i in range(len(table.headers)) if i != position]
    by_row = [
        Mention(name, (*row[:position], *row[position + 1 :])) if fold(name) else None
        for name, row in zip(table.names_in(position), table.rows, strict=True)
    ]
    context = [ContextColumn(i, table.headers[i], table.profiles[i]) for i in others]
    return MentionColumn(table.headers[position], list(dict.fromkeys(filter(None, by_row))), context), by_row


Linker = Callable[[Entities, MentionColumn], list[Verdict]]
