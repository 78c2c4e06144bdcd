"""How a knowledge base is to be loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablext_es.tables.table import ColumnRef


@dataclass(frozen=True)
class LoadOptions:
    name: str | None = None
    language: str = "en"
    skip_malformed: bool = False
    # For a plain list:
    id: ColumnRef | None = None
    label: Sequence[ColumnRef] = ()  # several are one name
    alias: Sequence[ColumnRef] = ()
    type: Sequence[str] = ()

    @property
    def is_plain_list(self) -> bool:
        return self.id is not None or bool(self.label)
