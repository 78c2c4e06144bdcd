"""What the user asks of linking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tablext_es.formats.sources import Location
from tablext_es.runtime.errors import InputError, check_choice
from tablext_es.tables.table import ColumnRef

METHODS = ("auto", "lookup", "refined", "factbase", "embeddings", "ontology", "hybrid-1", "hybrid-2")


@dataclass(frozen=True)
class LinkOptions:
    key: ColumnRef | None = None
    kb: str | None = None
    type: Sequence[str] = ()
    method: str = "auto"
    all_columns: bool = False
    decisions: Any = None  # an edited result: a path, a data frame or a Table
    decided_rows: Mapping[int, str | None] | None = None  # an id or None, by row number
    alignment: Location | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if self.alignment and (self.method != "ontology" or self.all_columns):
            raise InputError("An alignment belongs to --method ontology, on the key column alone.")
