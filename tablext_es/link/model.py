"""What a linking method takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.tables.profile import ColumnProfile
from tablext_es.tables.table import Table
from tablext_es.values.text import fold

LinkStatus = Literal["linked", "review", "none"]


class Mention(NamedTuple):
    """A name with the rest of its row. Equal names in different rows may be different entities."""

    name: str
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


def mention_column(table: Table, positions: Sequence[int]) -> tuple[MentionColumn, list[Mention | None]]:
    """The distinct mentions of the name that stands in these columns, and the mention of each row."""
    others = [i for i in range(len(table.headers)) if i not in positions]
    by_row = [
        Mention(name, tuple(row[i] for i in others)) if fold(name) else None
        for name, row in zip(table.names_in(*positions), table.rows, strict=True)
    ]
    context = [ContextColumn(i, table.headers[i], table.profiles[i]) for i in others]
    header = " ".join(table.headers[position] for position in positions)
    return MentionColumn(header, list(dict.fromkeys(filter(None, by_row))), context), by_row


class Scored(NamedTuple):
    entity: Entity
    confidence: float


class Verdict(NamedTuple):
    """Unless the status is `none`, the first candidate is the answer."""

    status: LinkStatus = "none"
    candidates: Sequence[Scored] = ()
    evidence: Sequence[str] = ()
    agreements: Sequence[tuple[int, str]] = ()  # positions in the context, each with a property that it agrees with

    @property
    def entity(self) -> Entity | None:
        return None if self.status == "none" else self.candidates[0].entity


Linker = Callable[[Entities, MentionColumn], list[Verdict]]
