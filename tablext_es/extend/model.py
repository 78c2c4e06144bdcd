"""What the steps of the pipeline hand to each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from tablext_es.corpus.reader import Corpus, CorpusTable
from tablext_es.extend.options import ExtendOptions
from tablext_es.formats.sources import source_id
from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions.reading import EditedFile, Reference
from tablext_es.link.result import scoped_id
from tablext_es.match.model import Scored
from tablext_es.tables.profile import ValueType
from tablext_es.tables.table import Table
from tablext_es.values.readings import Reading
from tablext_es.values.units import Unit, header_measure

Kind = Literal["single", "set"]


class Wanted(NamedTuple):
    """An attribute that was asked for by name, or a column of the user's to fill."""

    name: str
    position: int | None = None

    def named_with(self, unit: str) -> str:
        stated = header_measure(self.name)
        if not unit or ((stated.unit or stated.scale > 1) and stated[1:] == header_measure(f"value ({unit})")[1:]):
            return self.name
        return f"{stated.name} ({unit})"


class Rejection(NamedTuple):
    """Why a source's column, or a whole source, was not offered."""

    name: str
    table: str
    reason: str


@dataclass(frozen=True)
class Job:
    """One pass through the pipeline. Steps add to `notes` and `rejected`."""

    table: Table
    key_columns: Sequence[int]
    options: ExtendOptions
    corpus: Corpus
    entities: Entities | None = None
    wanted: Wanted | None = None
    links: dict[int, Scored] = field(default_factory=dict)  # by row, once they are known
    linked_file: EditedFile | None = None  # what the table's own links say, where `link -o` wrote it
    notes: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)

    @property
    def key_header(self) -> str:
        return self.table.headers[self.key_columns[0]]

    @cached_property
    def key_cells(self) -> Sequence[str]:
        return self.table.names_in(self.key_columns[0])

    @cached_property
    def rejected_links(self) -> dict[int, Reference]:
        """By row, the entity that tablext proposed and the user did not take."""
        rows = self.linked_file.rows if self.linked_file else ()
        return {
            position: row.proposed
            for position, row in enumerate(rows)
            if row.proposed and (row.entity is None or row.entity.id != row.proposed.id)
        }

    @property
    def identities(self) -> dict[int, str]:
        """By row, something that differs between rows of one name that are known to be different things."""
        rejected = {row: f"not {reference.text}" for row, reference in self.rejected_links.items()}
        return rejected | {row: scoped_id(link.entity.kb, link.entity.id) for row, link in self.links.items()}

    @cached_property
    def _own_file(self) -> str:
        return source_id(self.table.id)

    def may_use(self, table_id: str, content: str) -> bool:
        """The user's own table is never evidence, under any name."""
        if table_id == self._own_file or content == self.table.content:
            return False
        if table_id in self.options.excluded:
            self.rejected.append(Rejection("", table_id, "it was excluded"))
            return False
        return True


class JoinedRow(NamedTuple):
    subject: int
    number: int
    cells: list[str]
    certainty: float = 1.0  # that the row is about the subject


@dataclass(frozen=True, eq=False)
class Match:
    """A corpus table, the column of it that stands for the query, and its rows about the query's subjects."""

    table: CorpusTable
    column: int
    distinct: int
    rows: list[JoinedRow] = field(repr=False)
    fit: float  # how surely the table is about the same things, from 0 to 1
    is_keyed: bool  # whether the other columns describe the matched one
    context: frozenset[int] = frozenset()  # columns that the query has too
    all_rows: Sequence[list[str]] = field(default=(), repr=False)  # for steps that test the whole table


@dataclass(frozen=True)
class Found:
    """A subject is one thing that the query asks about; several rows may share it."""

    names: list[str]  # of each subject, folded
    subject_of_row: list[int | None]
    matches: list[Match]


class Claim(NamedTuple):
    reading: Reading
    row: int
    certainty: float


class Basis(Enum):
    """Why a column is taken to describe the query's subjects."""

    KEY = "keyed by these names"
    FACT = "a fact in the knowledge base"
    ONE_TO_ONE = "one row for each of these names"
    DEPENDENCY = "the same value wherever a name repeats"
    LISTING = "listed under these names"
    UNPROVEN = "agrees with other sources"


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column of one source, with what it says about each subject."""

    match: Match
    column: int
    basis: Basis
    kind: Kind
    type: ValueType
    claims: Mapping[int, list[Claim]] = field(repr=False)
    unit: Unit | None = None
    scale: float = 1.0
    weight: float = 1.0
    likeness: float = 1.0  # to the attribute that was asked for

    @property
    def header(self) -> str:
        return self.match.table.headers[self.column]


@dataclass(frozen=True, eq=False)
class Group:
    """Candidates that state one attribute. The first leads: it gives the unit."""

    members: list[Candidate]
    kind: Kind
    disputed: float = 0.0  # the share of columns with its header that contradict it
    unit: str = ""  # to write it in, where a recipe says so
    keeps_name: bool = False  # because it is not quite what was asked for, or is for one year
