"""Rows that sum up a table. Another table's "Total" is not the same thing, and no entity."""

from collections.abc import Sequence

from tablext_es.tables.profile import value_type
from tablext_es.values.text import fold

_ANYWHERE = frozenset({"subtotal", "sub total", "grand total"})
_AT_THE_END = frozenset({"total", "totals", "sum", "average", "overall", "all", "gesamt", "summe", "totaal", "totale"})


def is_total_word(cell: str) -> bool:
    return fold(cell) in _ANYWHERE or fold(cell) in _AT_THE_END


def _closes_the_table(row: Sequence[str]) -> bool:
    """The oil company Total has an id, a town or a sector beside its name."""
    texts = [cell for cell in row if value_type(cell) == "text"]
    return bool(texts) and all(map(is_total_word, texts))


def find_totals(rows: Sequence[Sequence[str]], names: Sequence[str]) -> set[int]:
    """The positions of such rows. `names` is the column that names the rows."""
    totals = {position for position, name in enumerate(names) if fold(name) in _ANYWHERE}
    position = len(rows) - 1
    while position > 1 and _closes_the_table(rows[position]):
        totals.add(position)
        position -= 1
    return totals
