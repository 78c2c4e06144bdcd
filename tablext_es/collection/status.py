"""What a collection holds."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from tablext_es.collection.copies import CorpusCopy, copy_addresses, describe_copy
from tablext_es.collection.lists import ListCopy, describe_list, list_addresses
from tablext_es.corpus.reader import Corpus
from tablext_es.engine.queries import where
from tablext_es.engine.schema import COLUMNS, ROWS, TABLES
from tablext_es.engine.store import Address, State, Store
from tablext_es.formats.sources import Location, printable, source_id


@dataclass(frozen=True)
class Status:
    tables: int
    columns: int
    rows: int
    entities: int
    knowledge_bases: dict[str, int] = field(default_factory=dict)  # entities, by name
    corpora: list[CorpusCopy] = field(default_factory=list)  # the collections that `corpus=` has made
    lists: list[ListCopy] = field(default_factory=list)  # and those that `to=` has made


def collection_status(store: Store) -> Status:
    def count(state: State) -> Status:
        corpus = Corpus(store.engine, state)
        sizes = {name: int(kb["entities"]) for name, kb in state.knowledge_bases.items()}
        return Status(corpus.count(TABLES), corpus.count(COLUMNS), corpus.count(ROWS), sum(sizes.values()), sizes)

    status = store.read(count)
    corpora = list(map(describe_copy, copy_addresses(store)))
    lists = list(map(describe_list, list_addresses(store)))
    return replace(status, corpora=corpora, lists=lists)


def _holds_file(address: Address, file: str) -> bool:
    with closing(Store(address)) as store:
        return store.read(lambda state: Corpus(store.engine, state).count(TABLES, where("file", [file])) > 0)


def is_source(addresses: Sequence[Address], path: Location) -> bool:
    """It opens the collections anew, because a result may outlive the client that made it."""
    return any(_holds_file(address, printable(source_id(path))) for address in addresses)
