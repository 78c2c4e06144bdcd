"""What the store's state records about each knowledge base."""

from dataclasses import dataclass, field

from tablext_es.engine.schema import Index, name_separator
from tablext_es.engine.store import State, Writer
from tablext_es.runtime.errors import UnusableStoreError

# Record terms would double the time and the space that a large public dump takes. A plain list always has them.
MOST_WITH_RECORD_TERMS = 250_000


@dataclass(frozen=True)
class KnowledgeBase:
    name: str
    suffix: str  # of its index; each load makes a new one
    signature: str  # of the files and options that it was loaded from
    entities: int = 0
    type_counts: dict[str, int] = field(default_factory=dict, repr=False)  # of the commonest types
    vector_suffix: str = ""
    origin: str = ""  # the first path that it was loaded from; format 1 did not say
    has_record_terms: bool = False  # whether parts of a name, and the words of any fact, find an entity
    id_headers: list[str] = field(default_factory=list)  # of the lists' columns of ids

    @property
    def index(self) -> Index:
        return Index("entities", self.suffix)

    @property
    def vector_index(self) -> Index:
        return Index("vectors", self.vector_suffix)

    @property
    def indices(self) -> list[Index]:
        return [self.index, self.vector_index] if self.vector_suffix else [self.index]


def new_suffix(writer: Writer) -> str:
    return f"{name_separator(writer.engine.prefix)}{writer.state.revision:06}"


def knowledge_bases(state: State, name: str | None = None) -> list[KnowledgeBase]:
    """The named one, or all."""
    if not state.knowledge_bases:
        raise UnusableStoreError(
            "The store holds no knowledge base. Load one with `tablext kb load PATH`; docs/getting-data.md lists some. "
            "To link to a table of your own, add --to LIST."
        )
    if name is not None and name not in state.knowledge_bases:
        raise UnusableStoreError(
            f"There is no knowledge base {name!r}. Choose from {', '.join(state.knowledge_bases)}."
        )
    return [KnowledgeBase(**record) for key, record in sorted(state.knowledge_bases.items()) if name in (None, key)]
