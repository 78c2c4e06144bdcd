"""The collections that `extend --corpus PATH` keeps beside the main one."""

import re
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import PurePath

from tablext_es.corpus.reader import Corpus
from tablext_es.engine.schema import name_separator
from tablext_es.engine.store import Address, State, Store
from tablext_es.formats.sources import Location, source_id
from tablext_es.runtime.errors import DamagedStoreError
from tablext_es.values.text import digest


@dataclass(frozen=True)
class CorpusCopy:
    prefix: str
    path: str | None  # None where it holds no table that would tell
    tables: int | None  # None where it is damaged


def path_digest(path: str) -> str:
    return digest(path.encode(errors="replace"))


def copy_address(address: Address, corpus: Location) -> Address:
    steps = [address.prefix, "corpus", path_digest(source_id(corpus))]
    return replace(address, prefix=name_separator(address.prefix).join(steps))


def addresses_beside(store: Store, kind: str) -> list[Address]:
    pattern = re.compile(rf"({store.address.prefix}[-_]{kind}[-_][0-9a-f]{{16,}})-[a-z]+([-_]\d+)?")
    prefixes = {found[1] for name in store.engine.index_names() if (found := pattern.fullmatch(name))}
    return [replace(store.address, prefix=prefix) for prefix in sorted(prefixes)]


def copy_addresses(store: Store) -> list[Address]:
    return addresses_beside(store, "corpus")


def describe_copy(address: Address) -> CorpusCopy:
    def describe(state: State) -> CorpusCopy:
        corpus = Corpus(store.engine, state)
        # The prefix ends in a digest of the path, which is any table's file or a folder above it.
        table = corpus.any_table()
        paths = [table["file"], *map(str, PurePath(table["file"]).parents)] if table else []
        path = next((path for path in paths if address.prefix.endswith(path_digest(path))), None)
        return CorpusCopy(address.prefix, path, corpus.table_count)

    with closing(Store(address)) as store:
        try:
            return store.read(describe)
        except DamagedStoreError:
            return CorpusCopy(address.prefix, None, None)
