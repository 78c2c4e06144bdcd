"""The hard rules on fields: what keeps a likely record from being used unread, whatever the model says.

The model forgives these, because its examples are full of slips and stale facts. In a list of customers they mean
another customer.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tablext_es.match.cells import Cell, Kind
from tablext_es.match.column_pairs import ColumnPair
from tablext_es.match.pairs import Record
from tablext_es.tables.headers import read_header
from tablext_es.values.agreement import SMALL_COUNT, Agreement
from tablext_es.values.readings import Reading
from tablext_es.values.units import PACK_DIMENSIONS

# Two columns that agree less often than this say different things, such as the dates of two different orders.
_SAME_MEANING_FROM = 0.3
_SAME_EDITION_FROM = 0.7  # years and sizes that mean something else agree far more often than days do
_RELIABLE_FROM = 0.6
# People keep their identity when these change, and share them with their household.
_CONTACT_DETAILS = frozenset(
    {"zip", "zipcode", "postcode", "postal", "plz", "phone", "telephone", "tel", "mobile", "fax", "email", "mail"}
)


class FieldComparison(NamedTuple):
    pair: ColumnPair
    cell: Cell
    value: Reading
    agreement: Agreement
    bits_by_level: Sequence[float]
    reliability: float  # how often this column agrees for the other rows
    is_unique: bool  # whether each record has a value of its own

    @property
    def bits(self) -> float:
        return self.bits_by_level[self.agreement]

    @property
    def agrees(self) -> bool:
        return self.agreement >= Agreement.PARTIAL

    @property
    def is_year(self) -> bool:
        return self.cell.kind == Kind.DATE and min(len(self.cell.reading.token), len(self.value.token)) == len("2024")

    @property
    def is_size(self) -> bool:
        """A weight, a volume, or a small count such as an edition. A price is none."""
        reading = self.cell.reading
        if reading.unit:
            return reading.unit.dimension in PACK_DIMENSIONS
        return reading.amount is not None and reading.amount < SMALL_COUNT and reading.step == 1

    @property
    def is_own_identifier(self) -> bool:
        """One that no other thing has, and that stays with this one."""
        is_contact = not _CONTACT_DETAILS.isdisjoint(read_header(self.pair.property).words)
        return self.cell.kind == Kind.IDENTIFIER and self.is_unique and not is_contact

    @property
    def is_particular(self) -> bool:
        """An identifier or a day. A maker, a town, a size or a year is shared by a whole range of things."""
        return self.cell.kind == Kind.IDENTIFIER or (self.cell.kind == Kind.DATE and not self.is_year)


def _is_another_things(field: FieldComparison, is_well_known: bool) -> bool:
    """Whether this field alone shows that the record is not the row's."""
    if field.is_year or (field.is_size and not is_well_known):
        # Sources often put a well-known event a year apart. In a list, the next year is another vintage.
        is_other = field.agreement == Agreement.DIFFERENT if is_well_known else not field.agrees
        return is_other and field.reliability >= _SAME_EDITION_FROM
    is_decisive = field.cell.kind == Kind.DATE or field.is_own_identifier
    return is_decisive and field.agreement == Agreement.DIFFERENT and field.reliability >= _SAME_MEANING_FROM


def contradictions(record: Record, fields: Sequence[FieldComparison]) -> list[FieldComparison]:
    """A date, a size or a unique identifier that differs; or more reliable fields that differ than that agree."""
    is_well_known = bool(record.entity.popularity)
    if decisive := [field for field in fields if _is_another_things(field, is_well_known)]:
        return decisive
    if is_well_known:  # it has far more stale or translated facts than unlisted namesakes
        return []
    telling = [field for field in fields if field.cell.kind != Kind.MEASURE]
    differing = [field for field in telling if field.agreement == Agreement.DIFFERENT]
    reliable = [field for field in differing if field.reliability >= _RELIABLE_FROM]
    agreeing = [field for field in telling if field.agrees and not field.is_year]
    return reliable if len(reliable) > len(agreeing) else []


def single_out(record: Record, fields: Sequence[FieldComparison]) -> bool:
    """Whether the fields alone point to this record."""
    agreeing = [field for field in fields if field.agrees]
    are_enough = len(agreeing) > 1 or any(field.is_particular for field in agreeing)
    return are_enough and not contradictions(record, fields)
