"""Links: for each row an entity, a confidence, a status, the runners-up and the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tablext_es.formats.protection import IsSource, protect_list
from tablext_es.formats.result import Result
from tablext_es.formats.sources import Location
from tablext_es.match.model import LinkStatus
from tablext_es.tables.output import PROPOSAL_HEADER, NewCell, NewColumn, Output
from tablext_es.tables.table import Table

ID_HEADER, LABEL_HEADER, STATUS_HEADER = "entity_id", "entity_label", "entity_status"
# The last holds the id and status as tablext proposed them, so that the user's edits can be told apart.
OUTPUT_COLUMNS = (ID_HEADER, LABEL_HEADER, "entity_confidence", STATUS_HEADER, PROPOSAL_HEADER)
DECIDED = "decided"  # in the place of the proposed status, so that the row reads as a decision again
KB_MARK = "::"


def scoped_id(kb: str, entity_id: str) -> str:
    """An id that is clear even where two knowledge bases use it."""
    return f"{kb}{KB_MARK}{entity_id}"


def proposal_text(entity: str | None, status: str) -> str:
    return f"{status}: {entity}" if entity else status


class RunnerUp(NamedTuple):
    entity: str
    label: str
    kb: str
    confidence: float
    description: str


class Link(NamedTuple):
    row: int  # as a spreadsheet shows it
    key: str
    status: LinkStatus = "none"
    entity: str | None = None
    label: str | None = None
    kb: str | None = None
    confidence: float = 0.0  # that `entity` is right
    description: str = ""
    evidence: Sequence[str] = ()
    runners_up: Sequence[RunnerUp] = ()
    overruled: str | None = None  # tablext's own proposal, where the user decided

    @property
    def scoped_id(self) -> str:
        return scoped_id(self.kb or "", self.entity or "")

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "runners_up": [other._asdict() for other in self.runners_up]}


class Property(NamedTuple):
    column: int  # counted from 1
    header: str
    property: str
    rows: int  # that agree with it
    # In bits: what it counts for a candidate where it agrees, and against one where it differs. The paper's methods
    # have no weights.
    agreement_weight: float | None = None
    difference_weight: float | None = None


@dataclass(frozen=True)
class LinkedColumn:
    column: int  # counted from 1
    header: str
    type: str | None
    rows: list[Link] = field(repr=False)
    properties: list[Property]

    def to_dict(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "header": self.header,
            "type": self.type,
            "properties": [found._asdict() for found in self.properties],
            "rows": [link.to_dict() for link in self.rows],
        }


def _proposal(link: Link, names_kb: bool) -> str:
    if link.entity is None:
        return link.overruled or link.status
    entity = link.scoped_id if names_kb else link.entity
    return proposal_text(entity, DECIDED if link.overruled else link.status)


def _output_cells(link: Link, names_kb: bool) -> list[NewCell | None]:
    proposal = NewCell(_proposal(link, names_kb))
    if link.entity is None:
        return [None, None, None, NewCell(link.status), proposal]
    doubtful = link.status == "review"
    return [
        NewCell(link.entity, None, doubtful),
        NewCell(link.label or "", None, doubtful),
        NewCell(f"{link.confidence:.2f}", round(link.confidence, 2)),
        NewCell(link.status),
        proposal,
    ]


@dataclass(frozen=True)
class Links(Result):
    table: Table = field(repr=False)
    columns: list[LinkedColumn]  # the key column first
    notes: list[str] = field(default_factory=list)
    is_source: IsSource | None = field(default=None, repr=False, compare=False)
    has_several_kbs: bool = field(default=False, repr=False)  # then an id alone may not say which entity it is
    list_file: str | None = field(default=None, repr=False)  # that `to=` named

    @property
    def rows(self) -> list[Link]:
        return self.columns[0].rows

    @property
    def type(self) -> str | None:
        return self.columns[0].type

    @property
    def properties(self) -> list[Property]:
        return self.columns[0].properties

    def to_dict(self) -> dict[str, Any]:
        others = [column.to_dict() for column in self.columns[1:]]
        return {"table": self.table.id, **self.columns[0].to_dict(), "other_columns": others, "notes": self.notes}

    def write(self, path: Location, format: str | None = None, overwrite: bool = False) -> None:
        protect_list(path, self.list_file)
        super().write(path, format, overwrite)

    def _evidence_rows(self) -> Iterator[Sequence[str | float]]:
        yield ["Row", "Column", "Name", "Entity", "Label", "Used", "Confidence", "Knowledge base", "Evidence"]
        for column in self.columns:
            for link in column.rows:
                start: list[str | float] = [link.row, column.header, link.key]
                if link.entity:
                    yield [
                        *start,
                        link.entity,
                        link.label or "",
                        "yes",
                        link.confidence,
                        link.kb or "",
                        "; ".join(link.evidence),
                    ]
                for other in link.runners_up:
                    yield [*start, other.entity, other.label, "no", other.confidence, other.kb]

    def output(self) -> Output:
        columns = []
        for column in self.columns:
            start = "" if column is self.columns[0] else f"{self.table.column_name(column.column - 1)} "
            cells = zip(*(_output_cells(link, self.has_several_kbs) for link in column.rows), strict=True)
            columns += [NewColumn(start + name, own) for name, own in zip(OUTPUT_COLUMNS, cells, strict=True)]
        return Output(self.table, columns, self._evidence_rows())
