"""A collection in an engine, and the state record that says what its readers may see.

Writers add documents that no reader sees yet, then publish them by replacing the state. They delete
only what a published state has retired, and raise the epoch first. A reader that finds the epoch changed
when it has finished may have lost documents in mid-query, and starts again.
"""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from tablext_es.engine.base import Engine, MissingIndexError, Tracer
from tablext_es.engine.connection import ClusterOptions
from tablext_es.engine.queries import AtMost, Document, Query, Terms
from tablext_es.engine.schema import STATE, Index, index_named
from tablext_es.formats.sources import Location, is_url
from tablext_es.runtime.errors import DamagedStoreError, EngineError, InputError, StoreBusyError, UnusableStoreError
from tablext_es.runtime.folders import data_folder

FORMAT = 2
_READ_ATTEMPTS = 25
_PREFIX = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")


@dataclass(frozen=True)
class State:
    format: int = FORMAT
    revision: int = 0
    epoch: int = 0
    batch: int = 0  # the last published batch of corpus documents
    indexing: bool = False  # whether later batches or retired versions may be in the indices
    retired: list[str] = field(default_factory=list)  # table versions that wait to be deleted
    knowledge_bases: dict[str, dict[str, Any]] = field(default_factory=dict)
    loading: dict[str, Any] | None = None  # how far an unfinished load came
    unused_indices: list[list[str]] = field(default_factory=list)
    has_parts: bool = False  # whether a table was ever too large for its own documents
    has_old_records: bool = False  # whether its files are still recorded as format 1 did

    @property
    def visible(self) -> Query:
        """Narrows a corpus query to published tables."""
        if not self.indexing:
            return Query()
        return Query(
            filters=[AtMost("batch", self.batch)], excluded=[Terms("version", self.retired)] if self.retired else []
        )


@dataclass(frozen=True)
class Address:
    """All that a worker process needs to open the same collection."""

    location: str = field(repr=False)
    prefix: str
    cluster: ClusterOptions


def resolve_address(store: Location | None, prefix: str | None, cluster: ClusterOptions | None) -> Address:
    location = os.fspath(store or os.environ.get("TABLEXT_STORE") or data_folder() / "store")
    prefix = prefix or os.environ.get("TABLEXT_PREFIX") or "tablext"
    if not _PREFIX.fullmatch(prefix):
        raise InputError(f"The prefix {prefix!r} will not do. Use lower-case letters, digits, '-' and '_'.")
    if not is_url(location):
        if re.fullmatch(r"[\w.-]+:\d+/?|\w+://.*", location):
            raise InputError("The store looks like an address. Start it with http:// or https://.")
        location = os.path.abspath(os.path.expanduser(location))
    return Address(location, prefix, cluster or ClusterOptions())


def _open_engine(address: Address, trace: Tracer | None) -> Engine:
    if is_url(address.location):
        from tablext_es.engine.cluster import ClusterEngine

        return ClusterEngine(address.location, address.prefix, address.cluster, trace)
    from tablext_es.engine.embedded import EmbeddedEngine

    return EmbeddedEngine(Path(address.location), address.prefix, trace)


def _parse_state(stored: Document) -> State:
    try:
        if stored["format"] > FORMAT:
            raise UnusableStoreError(
                f"This store has format {stored['format']}, and this tablext reads up to {FORMAT}. Upgrade tablext."
            )
        state = State(**stored)
    except KeyError, TypeError:
        raise DamagedStoreError("The collection's state is damaged") from None
    return state if state.format == FORMAT else replace(state, format=FORMAT, has_old_records=state.batch > 0)


class Store:
    def __init__(self, address: Address, trace: Tracer | None = None) -> None:
        self.address, self.trace = address, trace
        self.engine = _open_engine(address, trace)
        self._last_seen: State | None = None
        self._writing = threading.Lock()

    def close(self) -> None:
        self.engine.close()

    def indices(self) -> list[Index]:
        """Those that exist, whatever the state says."""
        return [index for name in self.engine.index_names() if (index := index_named(name, self.address.prefix))]

    def _has_lost_its_state(self) -> bool:
        for index in self.indices():
            with suppress(MissingIndexError):  # a writer is just making it
                if index.kind in ("tables", "entities") and self.engine.count(index, Query()):
                    return self.engine.read_state() is None  # else a writer has just begun
        return False

    def state(self) -> State:
        stored = self.engine.read_state()
        if stored is None and self._has_lost_its_state():
            raise DamagedStoreError(f"The collection {self.address.prefix!r} has lost the state that lists its data")
        self._last_seen = State() if stored is None else _parse_state(stored)
        return self._last_seen

    def _state_if_readable(self) -> State:
        try:
            return self.state()
        except DamagedStoreError:
            return State()

    def exists(self) -> bool:
        """Whether anything was ever written, whatever is left of it."""
        return self._state_if_readable().revision > 0 or any(
            name == STATE.name(self.address.prefix) or index_named(name, self.address.prefix)
            for name in self.engine.index_names()
        )

    def read[T](self, work: Callable[[State], T], is_quick: bool = False, reads_corpus: bool = True) -> T:
        """Runs `work` against one published state. Quick work bets that nothing changed, to save a request."""
        is_bet = is_quick and self._last_seen is not None and self._last_seen.batch > 0
        state = self._last_seen if is_bet and self._last_seen else self.state()
        for _ in range(_READ_ATTEMPTS):
            try:
                result = work(state)
            except MissingIndexError:
                if (after := self.state()).epoch == state.epoch:
                    raise
            else:
                after = self.state()
                is_intact = (
                    after.epoch == state.epoch if reads_corpus else after.knowledge_bases == state.knowledge_bases
                )
                if after.revision == state.revision or (is_intact and not is_bet):
                    return result
            state, is_bet = after, False
        raise EngineError("The store kept changing during this query. Try again when the writer has finished.")

    @contextmanager
    def writer(self, starts_anew: bool = False) -> Iterator[Writer]:
        """One that `starts_anew` does not mind a damaged state."""
        if not self._writing.acquire(blocking=False):
            raise StoreBusyError("Another thread is writing to this collection. Wait for it, then try again.")
        try:
            read_state = self._state_if_readable if starts_anew else self.state
            read_state()  # refuse a newer format before touching anything
            with self.engine.lock():
                writer = Writer(self.engine, read_state())
                writer.drop_unused()
                yield writer
        finally:
            self._writing.release()


class Writer:
    def __init__(self, engine: Engine, state: State) -> None:
        self.engine, self.state = engine, state

    def publish(self, disturbs_readers: bool = False, **changes: Any) -> None:
        state = replace(
            self.state, revision=self.state.revision + 1, epoch=self.state.epoch + disturbs_readers, **changes
        )
        self.engine.write_state(asdict(state))
        self.state = state

    def retire_indices(self, indices: list[Index], **changes: Any) -> None:
        """Publishes changes that leave some indices unused, then drops those."""
        self.publish(disturbs_readers=bool(indices), unused_indices=[list(index) for index in indices], **changes)
        self.drop_unused()

    def clear(self, indices: list[Index]) -> None:
        """Publishes an empty collection, then drops these."""
        self.state = State(revision=self.state.revision, epoch=self.state.epoch)
        self.retire_indices(indices)

    def drop_unused(self) -> None:
        if self.state.unused_indices:
            for kind, suffix in self.state.unused_indices:
                self.engine.drop(Index(kind, suffix))
            self.publish(unused_indices=[])
