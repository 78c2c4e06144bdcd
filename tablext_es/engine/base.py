"""What an engine adapter does: translate and send."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager

from tablext_es.engine.queries import Document, Hit, Query, where
from tablext_es.engine.schema import Index
from tablext_es.runtime.errors import DamagedStoreError

Tracer = Callable[[str], None]
# Documents to the engine's wire form. It pickles, so that worker processes do this work.
Encoder = Callable[[str, Iterable[Document]], list[bytes]]


class MissingIndexError(DamagedStoreError):
    def __str__(self) -> str:
        return str(DamagedStoreError(f"The index {self.what} is missing"))


class Engine(ABC):
    prefix: str
    encoder: Encoder
    is_shared: bool  # whether several machines may write to it
    is_traced: bool

    @abstractmethod
    def __reduce__(self) -> tuple[type[Engine], tuple[object, ...]]:
        """A worker process opens the same collection anew, without the trace."""

    @abstractmethod
    def search(self, index: Index, queries: Sequence[Query], limit: int) -> list[list[Hit]]:
        """The best documents of each query: by score, then by lowest `rank`."""

    @abstractmethod
    def scan(self, index: Index, query: Query) -> Iterator[Document]:
        """Every match, in no stated order."""

    @abstractmethod
    def count(self, index: Index, query: Query) -> int: ...

    @abstractmethod
    def value_counts(self, index: Index, field: str, values: Collection[str], within: Query) -> dict[str, int]:
        """For each value, the number of documents that hold it."""

    @abstractmethod
    def term_frequencies(self, index: Index, field: str, terms: Collection[str]) -> dict[str, int]:
        """The same over a whole index from which nothing is deleted, which an engine knows at once."""

    @abstractmethod
    def read_state(self) -> Document | None:
        """Later searches see at least what was committed before this state was written."""

    @abstractmethod
    def index_names(self) -> list[str]:
        """Those of tablext's indices and states whose names start with the prefix."""

    @abstractmethod
    def lock(self) -> AbstractContextManager[None]:
        """Makes this the collection's one writer. The methods below need it."""

    @abstractmethod
    def write_state(self, state: Document) -> None: ...

    @abstractmethod
    def erase_state(self) -> None: ...

    @abstractmethod
    def create(self, index: Index) -> None:
        """Does nothing if the index is there already."""

    @abstractmethod
    def drop(self, index: Index) -> None: ...

    @abstractmethod
    def write(self, index: Index, encoded: Sequence[bytes]) -> None:
        """Adds new documents."""

    def replace(self, index: Index, field: str, values: Collection[str], documents: Sequence[Document]) -> None:
        """Puts these documents in the place of those that hold one of the values."""
        self.delete(index, where(field, values))
        self.write(index, self.encoder(index.kind, documents))

    @abstractmethod
    def delete(self, index: Index, query: Query) -> None: ...

    @abstractmethod
    def commit(self, index: Index) -> None:
        """Makes writes and deletes durable and searchable."""

    @abstractmethod
    def size(self, index: Index) -> int:
        """Bytes on disk, without replicas."""

    @abstractmethod
    def close(self) -> None: ...
