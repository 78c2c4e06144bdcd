"""What the steps of applying decisions hand to each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.link.decisions.resolving import Unresolved

Outcome = Entity | Unresolved | None  # None says that the row is no entity


class Row(NamedTuple):
    """A row in the form in which the rows of different files compare."""

    name: str  # folded
    cells: Mapping[str, str]  # the user's other columns, by folded header


@dataclass(frozen=True)
class Precedent:
    """A row of an edited file."""

    row: Row
    outcome: Outcome
    is_decided: bool = True  # else it is tablext's answer, which the user left alone
    file: int = 0  # a later file wins


class Ruling(NamedTuple):
    """What the decisions say about one row of the table."""

    outcome: Outcome
    doubt: str = ""  # why the outcome is only a guess here
