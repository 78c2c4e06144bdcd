"""Removing tables by their id, or by the file or folder that they came from."""

from collections.abc import Sequence

from tablext_es.corpus.journal import Journal
from tablext_es.engine.queries import where
from tablext_es.engine.schema import FILES
from tablext_es.formats.sources import Location, source_id, without_credentials
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError


def _find(journal: Journal, reference: Location) -> dict[str, str]:
    """The file of each table version that the reference names."""
    names = list({str(reference), source_id(reference)})
    files = [record["file"] for record in journal.engine.scan(FILES, where("folders", names))]
    queries = [where("table", names), where("blob", names), *(where("file", c) for c in chunks(names + files, 10_000))]
    return {table["version"]: table["file"] for query in queries for table in journal.tables(query)}


def remove_tables(journal: Journal, references: Sequence[Location]) -> int:
    """Removes all of them or, if one is unknown, none."""
    found: dict[str, str] = {}
    for reference in references:
        if not str(reference).strip():  # an unset shell variable must not mean the working folder
            raise InputError("A table's id cannot be blank. Give its id, its file or its folder.")
        if not (tables := _find(journal, reference)):
            name = without_credentials(str(reference))
            raise InputError(f"The store has no table {name}. `tablext search --text WORDS` shows ids.")
        found |= tables
    for file in found.values():
        journal.open_file(file)  # so that indexing the file again brings its tables back
    journal.retire(found)
    return len(found)
