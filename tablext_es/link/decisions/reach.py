"""Finding the rows that a decision reaches: those with its name, and its values in the telling columns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.link.decisions.model import Precedent, Row, Ruling
from tablext_es.link.decisions.telling import deciding_columns, fact_values, serial_columns, transaction_columns
from tablext_es.values.agreement import are_same_value
from tablext_es.values.text import fold

Values = tuple[str, ...]  # of one row in some columns, folded
Describing = Mapping[str, Collection[str]]  # the facts that each column corresponds to

_DIFFERING = "your decisions for this name differ, and nothing shows which holds here"
_UNSURE = "you decided this name for a row that may be a namesake"


class Fit(IntEnum):
    """How a row fits a decision for its name."""

    OTHER = 0  # it is a namesake
    UNSURE = 1  # a blank on either side hides whether it is
    COMPATIBLE = 2
    SAME = 3


class _Columns(NamedTuple):
    """The columns that may tell namesakes apart."""

    describing: Describing  # these always do
    other: Collection[str]  # these do where the outcomes of a name depend on them
    serial: Collection[str]  # and these only where nothing else explains differing decisions in one file


def _values(row: Row, columns: Iterable[str]) -> Values:
    return tuple(fold(row.cells.get(column, "")) for column in columns)


def _grouped(precedents: Iterable[Precedent], columns: Sequence[str]) -> list[list[Precedent]]:
    groups: dict[Values, list[Precedent]] = defaultdict(list)
    for precedent in precedents:
        groups[_values(precedent.row, columns)].append(precedent)
    return list(groups.values())


def _of_latest_file(precedents: Sequence[Precedent]) -> list[Precedent]:
    latest = max(precedent.file for precedent in precedents)
    return [precedent for precedent in precedents if precedent.file == latest]


def _telling_columns(precedents: Sequence[Precedent], columns: _Columns) -> list[str]:
    """For the rows of one name."""
    telling = set(columns.describing)
    for alike in _grouped(precedents, list(columns.describing)):
        decided = [precedent for precedent in alike if precedent.is_decided]
        files = {precedent.file for precedent in decided}
        # Beside a decision, a row that the user left alone shows where it ends. In another file it shows nothing.
        shown = [precedent for precedent in alike if precedent.file in files]
        deciding = deciding_columns(columns.other, shown)
        if decided and not deciding:
            deciding = deciding_columns(columns.serial, _of_latest_file(decided))
        telling |= deciding
    return sorted(telling)


class _NameDecisions:
    """All that the edited files say about one name."""

    def __init__(self, precedents: Sequence[Precedent], columns: _Columns, namesakes: Collection[Entity]) -> None:
        self._describing = columns.describing
        self._namesakes = namesakes
        self._telling = _telling_columns(precedents, columns)
        decided = [precedent for precedent in precedents if precedent.is_decided]
        self._groups = [_of_latest_file(group) for group in _grouped(decided, self._telling)]
        self._group_by_values = {_values(group[0].row, self._telling): group for group in self._groups}
        self._rulings: dict[Values, Ruling | None] = {}

    def _fit_in_column(self, column: str, row: Row, decision: Precedent) -> Fit:
        cell, decided_cell = row.cells.get(column, ""), decision.row.cells.get(column, "")
        if fold(cell) == fold(decided_cell) or are_same_value(cell, decided_cell):
            return Fit.SAME
        entity = decision.outcome if isinstance(decision.outcome, Entity) else None
        is_fact = column in self._describing
        if not fold(cell):
            return Fit.UNSURE if entity in self._namesakes or not is_fact else Fit.COMPATIBLE
        stated = fact_values(entity, self._describing[column]) if entity and is_fact else []
        if any(are_same_value(cell, value) for value in stated):
            return Fit.COMPATIBLE
        if fold(decided_cell):
            return Fit.OTHER
        if stated or entity in self._namesakes:
            return Fit.UNSURE
        # A row may have been rejected only because this cell was blank.
        was_left_blank = entity is None and column in decision.row.cells
        return Fit.UNSURE if was_left_blank or not is_fact else Fit.COMPATIBLE

    def _fit(self, row: Row, decision: Precedent) -> Fit:
        return min((self._fit_in_column(column, row, decision) for column in self._telling), default=Fit.SAME)

    def _best_fitting(self, row: Row) -> tuple[Fit, list[Precedent]]:
        if group := self._group_by_values.get(_values(row, self._telling)):
            return Fit.SAME, group
        by_fit: dict[Fit, list[Precedent]] = defaultdict(list)
        for group in self._groups:
            for decision in {precedent.outcome: precedent for precedent in group}.values():
                by_fit[self._fit(row, decision)].append(decision)
        best = max(by_fit)
        return best, by_fit[best]

    def _rule(self, row: Row) -> Ruling | None:
        fit, decisions = self._best_fitting(row)
        if fit is Fit.OTHER:
            return None
        if fit is Fit.SAME:
            decisions = _of_latest_file(decisions)
        outcome = decisions[-1].outcome
        if any(decision.outcome != outcome for decision in decisions):
            return Ruling(outcome, _DIFFERING)
        return Ruling(outcome, _UNSURE if fit is Fit.UNSURE else "")

    def ruling(self, row: Row) -> Ruling | None:
        values = _values(row, self._telling)
        if values not in self._rulings:
            self._rulings[values] = self._rule(row)
        return self._rulings[values]

    @property
    def in_force(self) -> list[Precedent]:
        """The decisions that no later file has replaced."""
        return [decision for group in self._groups for decision in group]


def _is_of_this_table(decided: Row, columns: set[str], describing: Describing) -> bool:
    """The user may have added a column of remarks to the result."""
    added = decided.cells.keys() - columns
    if added and not columns:
        return False
    return columns <= decided.cells.keys() and added.isdisjoint(describing)


def _own_decisions(rows: Sequence[Row], decisions: Iterable[Precedent], describing: Describing) -> dict[int, Ruling]:
    """For the very rows that were decided. Rows that are equal in every cell go by their order."""
    by_row: dict[tuple[str, Values], list[Precedent]] = defaultdict(list)
    columns = list(rows[0].cells)
    for decision in decisions:
        if _is_of_this_table(decision.row, set(columns), describing):
            by_row[decision.row.name, _values(decision.row, columns)].append(decision)
    identities = [(row.name, _values(row, columns)) for row in rows]
    counts, seen = Counter(identities), Counter[tuple[str, Values]]()
    found = {}
    for number, identity in enumerate(identities):
        own = by_row.get(identity, [])
        if len(own) == counts[identity]:  # else it is unknown which is which
            found[number] = Ruling(own[seen[identity]].outcome)
        seen[identity] += 1
    return found


def find_rulings(
    rows: Sequence[Row], precedents: Sequence[Precedent], describing: Describing, namesakes: Collection[Entity] = ()
) -> dict[int, Ruling]:
    """By position, for the rows that a decision reaches. `namesakes` are entities whose label another has too."""
    other = {column for precedent in precedents for column in precedent.row.cells} - set(describing)
    other -= transaction_columns(other, precedents)
    serial = serial_columns(other, precedents)
    columns = _Columns(describing, other - serial, serial)
    by_name: dict[str, list[Precedent]] = defaultdict(list)
    for precedent in precedents:
        by_name[precedent.row.name].append(precedent)
    names = {
        name: _NameDecisions(own, columns, namesakes)
        for name, own in by_name.items()
        if any(precedent.is_decided for precedent in own)
    }
    rulings = {}
    for number, row in enumerate(rows):
        # Rows without a name have nothing in common, so such a decision stays with its own row.
        if row.name and row.name in names and (ruling := names[row.name].ruling(row)):
            rulings[number] = ruling
    in_force = [decision for own in names.values() for decision in own.in_force]
    return rulings | _own_decisions(rows, in_force, describing)
