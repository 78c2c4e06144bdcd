"""What a linking method takes and gives."""

from collections.abc import Callable, Sequence

from tablext_es.kb.lookup import Entities
from tablext_es.match.model import ContextColumn, Mention, MentionColumn, Verdict
from tablext_es.tables.table import Table
from tablext_es.values.text import fold


def mention_column(
    table: Table, positions: Sequence[int], with_nameless: bool = False
) -> tuple[MentionColumn, list[Mention | None]]:
    """The distinct mentions of the name that stands in these columns, and the mention of each row."""
    others = [i for i in range(len(table.headers)) if i not in positions]
    by_row: list[Mention | None] = []
    for number, name, row in zip(table.row_numbers, table.names_in(*positions), table.rows, strict=True):
        cells = tuple(row[i] for i in others)
        if fold(name):
            by_row.append(Mention(name, cells))
            continue
        # A row of sums, and one whose cells may be shifted, also come without a name. They stay out.
        is_nameless = not any(fold(row[i]) for i in positions) and number not in table.faults
        is_kept = with_nameless and is_nameless and any(cells)
        by_row.append(Mention("", cells) if is_kept else None)
    context = [ContextColumn(i, table.headers[i], table.profiles[i]) for i in others]
    header = " ".join(table.headers[position] for position in positions)
    return MentionColumn(header, list(dict.fromkeys(filter(None, by_row))), context), by_row


Linker = Callable[[Entities, MentionColumn], list[Verdict]]
