"""Deleting a collection, however damaged it is."""

from contextlib import closing

from tablext_es.collection.copies import copy_addresses
from tablext_es.engine.store import Store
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


def drop_collection(store: Store, is_copy: bool) -> list[str]:
    """With the copies that `--corpus` made beside it. Returns the prefixes of those that existed."""
    dropped = [store.address.prefix] if _drop(store, is_copy) else []
    for address in copy_addresses(store):
        with closing(Store(address)) as copy:
            if _drop(copy, is_copy=True):
                dropped.append(address.prefix)
    return dropped
