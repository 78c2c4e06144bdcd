"""Deleting a collection, however damaged it is."""

from collections.abc import Iterable
from contextlib import closing

from tablext_es.collection.copies import copy_addresses
from tablext_es.collection.lists import list_addresses
from tablext_es.engine.store import Address, Store
from tablext_es.kb.loading import staging_path
from tablext_es.kb.staging import remove_staging


def _drop(store: Store, is_copy: bool) -> bool:
    """The indices are found by their names, because the state that lists them may be what is damaged."""
    if not store.exists():
        return False
    with store.writer(starts_anew=True) as writer:
        indices = store.indices()
        writer.clear(indices)
        remove_staging(staging_path(store))
        if is_copy:  # or `status` would go on listing it
            store.engine.erase_state()
    return bool(indices) or is_copy


def drop_copies(addresses: Iterable[Address]) -> list[str]:
    """Returns the prefixes of those that existed."""
    dropped = []
    for address in addresses:
        with closing(Store(address)) as copy:
            if _drop(copy, is_copy=True):
                dropped.append(address.prefix)
    return dropped


def drop_collection(store: Store, is_copy: bool) -> list[str]:
    """With the copies that `--corpus` and `--to` made beside it. Returns the prefixes of those that existed."""
    dropped = [store.address.prefix] if _drop(store, is_copy) else []
    return dropped + drop_copies([*copy_addresses(store), *list_addresses(store)])
