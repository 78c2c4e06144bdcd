"""What the user asks of linking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tablext_es.formats.sources import Location
from tablext_es.runtime.errors import InputError, check_choice
from tablext_es.tables.table import ColumnRef, Table

METHODS = ("auto", "lookup", "refined", "factbase", "embeddings", "ontology", "hybrid-1", "hybrid-2")
_METHODS_WITH_VECTORS = ("embeddings", "hybrid-1", "hybrid-2")


@dataclass(frozen=True)
class LinkOptions:
    key: Sequence[ColumnRef] = ()  # several are one name
    kb: str | None = None
    type: Sequence[str] = ()
    method: str = "auto"
    all_columns: bool = False
    decisions: Sequence[Table] = ()  # edited results; a later one wins
    decided_rows: Mapping[int, str | None] | None = None  # an id or None, by row number
    alignment: Location | None = None
    label_headers: Sequence[str] = ()  # of the list of `to=`; a column with the same header holds the names

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if self.alignment and (self.method != "ontology" or self.all_columns):
            raise InputError("An alignment belongs to --method ontology, on the key column alone.")


@dataclass(frozen=True)
class ListOptions:
    """The one table to link to, in the place of the store's knowledge bases."""

    to: Any = None  # a path, a URL, a data frame, a list of names, or a Table
    id: ColumnRef | None = None
    label: Sequence[ColumnRef] = ()
    to_sheet: str | None = None
    to_header: bool | None = None

    def check(self, options: LinkOptions) -> None:
        if self.to is None:
            if self != ListOptions():
                raise InputError("--id, --label, --to-sheet and --to-header describe a list. Name it with --to.")
        elif options.kb is not None:
            raise InputError("--to links to a list alone, and --kb to a loaded knowledge base. Give one of them.")
        elif options.method in _METHODS_WITH_VECTORS:
            raise InputError(
                f"--method {options.method} needs vectors, which --to does not make. "
                "Run `tablext kb load` and `tablext kb embed` on the list, then link with --kb."
            )
