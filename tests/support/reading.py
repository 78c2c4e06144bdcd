"""Tables from text and bytes, without a store."""

from tablext_es.formats.reading import ReadOptions, parse_blob, read_upload
from tablext_es.formats.sources import Blob


def read(name, data, **options):
    """As the user's own table."""
    (table,) = read_upload(name, data.encode() if isinstance(data, str) else data, ReadOptions(**options))
    return table


def read_source(text):
    (table,) = parse_blob(Blob("t.csv", ".csv", text.encode()), ReadOptions())
    return table.without_faults()
