"""What the matcher takes and gives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from tablext_es.kb.entity import Entity
from tablext_es.tables.profile import ColumnProfile

LinkStatus = Literal["linked", "review", "none"]


class Mention(NamedTuple):
    """A name with the rest of its row. Equal names in different rows may be different entities."""

    name: str  # blank where only the other cells can say what the row is
    context: tuple[str, ...] = ()


class ContextColumn(NamedTuple):
    position: int
    header: str
    profile: ColumnProfile


@dataclass(frozen=True)
class MentionColumn:
    header: str
    mentions: Sequence[Mention]
    context: Sequence[ContextColumn] = ()


class ListStatistics(Protocol):
    """What the matcher asks about the whole list, beyond the candidates."""

    size: int

    def word_counts(self, words: Collection[str]) -> dict[str, int]: ...

    def type_share(self, type_name: str) -> float: ...


class Scored(NamedTuple):
    entity: Entity
    confidence: float


class FieldWeight(NamedTuple):
    """How much a column that was compared counts in this table."""

    position: int  # in the context
    property: str
    bits_if_same: float
    bits_if_different: float


class Verdict(NamedTuple):
    """Unless the status is `none`, the first candidate is the answer."""

    status: LinkStatus = "none"
    candidates: Sequence[Scored] = ()
    evidence: Sequence[str] = ()
    agreements: Sequence[tuple[int, str]] = ()  # positions in the context, each with a property that it agrees with
    weights: Sequence[FieldWeight] = ()
    breaks_a_rule: bool = False  # which keeps it from being `linked`

    @property
    def entity(self) -> Entity | None:
        return None if self.status == "none" else self.candidates[0].entity
