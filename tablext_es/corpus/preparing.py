"""The part of indexing that worker processes do: from a file's bytes to encoded documents."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tablext_es.corpus.documents import Origin, table_documents
from tablext_es.engine.base import Encoder
from tablext_es.engine.schema import Index
from tablext_es.formats.ledger import OutputLedger
from tablext_es.formats.reading import ReadOptions, parse_blob
from tablext_es.formats.sources import Blob
from tablext_es.runtime.errors import InputError

_OWN_OUTPUT = "tablext wrote it, so it is no evidence. `index --include-outputs` takes it."


class Task(NamedTuple):
    blobs: list[tuple[Origin, Blob]]
    batch: int
    options: ReadOptions
    outputs: OutputLedger
    encoder: Encoder
    indexed: Collection[str]  # the blobs that have tables in the store


class Encoded(NamedTuple):
    target: Index
    documents: list[bytes]


class Outcome(NamedTuple):
    origin: Origin
    tables: list[str]
    problem: str = ""
    has_failed: bool = False
    ambiguous: Sequence[tuple[str, str]] = ()


def prepare_lazily(task: Task) -> Iterator[Encoded | Outcome]:
    for origin, blob in task.blobs:
        try:
            tables = parse_blob(blob, task.options)
        except InputError as error:
            yield Outcome(origin, [], str(error), has_failed=True)
            continue
        if not tables or task.outputs.wrote(blob, tables, origin.blob in task.indexed):
            yield Outcome(origin, [], _OWN_OUTPUT if tables else "it holds no table.")
            continue
        for table in tables:
            for index, documents in table_documents(table, origin, task.batch):
                yield Encoded(index, task.encoder(index.kind, documents))
        ambiguous = [(table.id, what) for table in tables for what in table.ambiguities[:1]]
        yield Outcome(origin, [table.id for table in tables], ambiguous=ambiguous)


def prepare(task: Task) -> list[Encoded | Outcome]:
    """The same, with one list of documents for each index."""
    encoded: dict[Index, list[bytes]] = defaultdict(list)
    outcomes = []
    for piece in prepare_lazily(task):
        if isinstance(piece, Encoded):
            encoded[piece.target] += piece.documents
        else:
            outcomes.append(piece)
    return [*map(Encoded._make, encoded.items()), *outcomes]
