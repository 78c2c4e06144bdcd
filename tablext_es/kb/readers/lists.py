"""A plain table as the user's own list of customers, products or places."""

from collections.abc import Iterator

from tablext_es.engine.dsl import chunks
from tablext_es.errors import InputError
from tablext_es.kb.options import LoadOptions
from tablext_es.kb.readers.parts import PartBatch
from tablext_es.tables.output import distinct_names
from tablext_es.tables.table import Table
from tablext_es.tables.text import cell_values, clean


def _id_column(table: Table, options: LoadOptions, label: int) -> int:
    if options.id is not None:
        return table.find_column(options.id)
    names = list(filter(None, map(str.strip, table.columns[label])))
    if len(set(names)) < len(names):
        raise InputError(f"some names in {table.column_name(label)!r} repeat, so they cannot serve as ids. Give --id.")
    return label


def read_list(table: Table, options: LoadOptions) -> Iterator[PartBatch]:
    """Every other column becomes a fact. Rows with one id are one entity."""
    label = table.key_columns([] if options.label is None else [options.label])[0]
    identifier, aliases = _id_column(table, options, label), [table.find_column(alias) for alias in options.alias]
    names = distinct_names(clean(table.column_name(i)) or f"column {i + 1}" for i in range(len(table.headers)))
    others = [(i, name) for i, name in enumerate(names) if i not in (identifier, label, *aliases)]
    for rows in chunks(zip(table.row_numbers, table.rows, strict=True), 20_000):
        batch = PartBatch()
        for number, row in rows:
            if entity_id := row[identifier].strip():
                batch.add(
                    {
                        "id": entity_id,
                        "label": " ".join(row[label].split()) or entity_id,
                        "aliases": [
                            name.strip()
                            for i in aliases
                            for value in cell_values(row[i])
                            for name in value.replace("|", ";").split(";")
                            if name.strip()
                        ],
                        "types": list(options.type),
                        "facts": {name: list(values) for i, name in others if (values := cell_values(row[i]))},
                    }
                )
            elif any(map(str.strip, row)):
                batch.malformed.append(f"row {number} has no id")
        yield batch
