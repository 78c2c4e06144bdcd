"""Removing tables by their id, or by the file or folder that they came from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tablext_es.corpus.journal import Journal
from tablext_es.engine.queries import where
from tablext_es.formats.sources import Location, source_id, without_credentials
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError

_FILES_A_REQUEST = 10_000


def _find(journal: Journal, reference: Location) -> dict[str, tuple[str, str]]:
    """The file and the blob of each table version that the reference names."""
    names = list({str(reference), source_id(reference)})
    files = [record.file for record in journal.records(where("folders", names))]
    queries = [where("table", names), where("blob", names)]
    queries += [where("file", chunk) for chunk in chunks(names + files, _FILES_A_REQUEST)]
    return {table["version"]: (table["file"], table["blob"]) for query in queries for table in journal.tables(query)}


def remove_tables(journal: Journal, references: Sequence[Location]) -> int:
    """Removes all of them or, if one is unknown, none."""
    found: dict[str, tuple[str, str]] = {}
    for reference in references:
        if not str(reference).strip():  # an unset shell variable must not mean the working folder
            raise InputError("A table's id cannot be blank. Give its id, its file or its folder.")
        if not (tables := _find(journal, reference)):
            name = without_credentials(str(reference))
            raise InputError(f"The store has no table {name}. `tablext search --text WORDS` shows ids.")
        found |= tables
    blobs_by_file: dict[str, set[str]] = defaultdict(set)
    for file, blob in found.values():
        blobs_by_file[file].add(blob)
    for files in chunks(blobs_by_file, _FILES_A_REQUEST):
        with_more = {table["file"] for table in journal.tables(where("file", files)) if table["version"] not in found}
        for record in journal.records(where("file", files)):
            # So that indexing the file again brings its tables back.
            journal.open_file(replace(record, lacking=sorted(blobs_by_file[record.file].union(record.lacking))))
            if record.file not in with_more:
                journal.finish_file(record.file, None)  # with its reading options
    journal.retire(found)
    return len(found)
