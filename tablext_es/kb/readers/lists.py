"""A plain table as the user's own list of customers, products or places."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tablext_es.kb.options import LoadOptions
from tablext_es.kb.readers.parts import PartBatch
from tablext_es.runtime.chunks import chunks
from tablext_es.tables.output import distinct_names
from tablext_es.tables.people import person_name_columns
from tablext_es.tables.table import Table
from tablext_es.tables.totals import find_totals, is_total_word
from tablext_es.values.text import cell_values, clean, fold

_ROWS_A_BATCH = 20_000


def _label_columns(table: Table, options: LoadOptions) -> list[int]:
    # Without a column of ids the names are the ids, which must stay what they were in earlier loads.
    if not options.label and options.id is not None and (person := person_name_columns(table)):
        return person
    return table.key_columns(options.label)


def _ids(table: Table, options: LoadOptions, label: Sequence[int]) -> list[str]:
    """Without a column of ids, the names; a name that repeats is followed by the row's other text."""
    if options.id is not None:
        return list(map(str.strip, table.columns[table.find_column(options.id)]))
    names = list(map(str.strip, table.joined_cells(label)))
    uses = Counter(names)
    others = [i for i, own in enumerate(table.profiles) if own.type == "text" and i not in label]
    return [
        ", ".join(filter(None, [name, *(clean(row[i]) for i in others)])) if name and uses[name] > 1 else name
        for name, row in zip(names, table.rows, strict=True)
    ]


def _aliases(cell: str) -> list[str]:
    return [name.strip() for value in cell_values(cell) for name in re.split("[|;]", value) if name.strip()]


class ListReader:
    """Every other column becomes a fact. Rows with one id and one name are one entity, across the files of a load."""

    def __init__(self, options: LoadOptions) -> None:
        self._options = options
        self._names: dict[str, str] = {}  # by id

    def _objection(self, entity_id: str, name: str) -> str | None:
        if not entity_id:
            return "has no id"
        earlier = self._names.setdefault(entity_id, name) if name and self._options.id is not None else name
        if fold(earlier) != fold(name):
            return f"gives the id {entity_id} to {name!r}, but an earlier row gives it to {earlier!r}"
        return None

    def read(self, table: Table) -> Iterator[PartBatch]:
        options = self._options
        table.require_rows()
        label = _label_columns(table, options)
        labels = table.joined_cells(label)
        aliases = list(map(table.find_column, options.alias))
        naming = {*label, *aliases}
        if options.id is not None:
            naming.add(table.find_column(options.id))
        names = distinct_names(clean(table.column_name(i)) or f"column {i + 1}" for i in range(len(table.headers)))
        others = [(i, name) for i, name in enumerate(names) if i not in naming]
        ids, totals = _ids(table, options, label), find_totals(table.rows, labels)
        notes = [*table.notes, *table.lost_dates]
        if not options.label and sum(profile.type == "text" for profile in table.profiles) > 1:
            taken = " and ".join(repr(names[position]) for position in label)
            notes.append(f"The names were taken from {taken}. --label takes another column.")
        id_headers = [] if options.id is None else [table.headers[table.find_column(options.id)]]
        yield PartBatch(malformed=list(table.faults.values()), notes=notes, id_headers=id_headers)
        for positions in chunks(range(len(table.rows)), _ROWS_A_BATCH):
            batch = PartBatch()
            for position in positions:
                row, entity_id = table.rows[position], ids[position]
                has_own_id = options.id is not None and entity_id and not is_total_word(entity_id)
                is_total = position in totals and not has_own_id
                if is_total or table.row_numbers[position] in table.faults or not any(map(str.strip, row)):
                    continue
                name = " ".join(labels[position].split())
                if objection := self._objection(entity_id, name):
                    batch.malformed.append(f"row {table.row_numbers[position]} {objection}")
                    continue
                part = {
                    "id": entity_id,
                    "label": name or entity_id,
                    "aliases": [alias for i in aliases for alias in _aliases(row[i])],
                    "types": list(options.type),
                    "facts": {header: list(values) for i, header in others if (values := cell_values(row[i]))},
                }
                batch.add(part)
            yield batch
