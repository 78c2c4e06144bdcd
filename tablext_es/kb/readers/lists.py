"""A plain table as the user's own list of customers, products or places."""

import re
from collections import Counter
from collections.abc import Iterator

from tablext_es.kb.options import LoadOptions
from tablext_es.kb.readers.parts import PartBatch
from tablext_es.runtime.chunks import chunks
from tablext_es.tables.output import distinct_names
from tablext_es.tables.table import Table
from tablext_es.values.text import cell_values, clean


def _ids(table: Table, options: LoadOptions, label: int) -> list[str]:
    """Without a column of ids, the names; a name that repeats is followed by the row's other text."""
    if options.id is not None:
        return list(map(str.strip, table.columns[table.find_column(options.id)]))
    names = list(map(str.strip, table.columns[label]))
    uses, others = Counter(names), [i for i, own in enumerate(table.profiles) if own.type == "text" and i != label]
    return [
        ", ".join(filter(None, [name, *(clean(row[i]) for i in others)])) if name and uses[name] > 1 else name
        for name, row in zip(names, table.rows, strict=True)
    ]


def _aliases(cell: str) -> list[str]:
    return [name.strip() for value in cell_values(cell) for name in re.split("[|;]", value) if name.strip()]


def read_list(table: Table, options: LoadOptions) -> Iterator[PartBatch]:
    """Every other column becomes a fact. Rows with one id are one entity."""
    label = table.key_columns([] if options.label is None else [options.label])[0]
    aliases = list(map(table.find_column, options.alias))
    naming = {label, *aliases, label if options.id is None else table.find_column(options.id)}
    names = distinct_names(clean(table.column_name(i)) or f"column {i + 1}" for i in range(len(table.headers)))
    others = [(i, name) for i, name in enumerate(names) if i not in naming]
    for rows in chunks(zip(table.row_numbers, _ids(table, options, label), table.rows, strict=True), 20_000):
        batch = PartBatch()
        for number, entity_id, row in rows:
            if entity_id:
                part = {
                    "id": entity_id,
                    "label": " ".join(row[label].split()) or entity_id,
                    "aliases": [name for i in aliases for name in _aliases(row[i])],
                    "types": list(options.type),
                    "facts": {name: list(values) for i, name in others if (values := cell_values(row[i]))},
                }
                batch.add(part)
            elif any(map(str.strip, row)):
                batch.malformed.append(f"row {number} has no id")
        yield batch
