"""The few hard rules: what keeps a likely record from being used unread, whatever the model says.

The model forgives these, because its examples are full of slips and stale facts. In a list of customers they mean
another customer.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tablext_es.match.cells import Cell, Kind
from tablext_es.match.column_pairs import ColumnPair
from tablext_es.match.pairs import Record, Row
from tablext_es.tables.headers import read_header
from tablext_es.values.agreement import SMALL_COUNT, Agreement
from tablext_es.values.conflicts import Conflict, name_conflicts
from tablext_es.values.names import Name
from tablext_es.values.readings import Reading
from tablext_es.values.units import PACK_DIMENSIONS
from tablext_es.values.words import Likeness, may_abbreviate, word_likeness

# Two columns that agree less often than this say different things, such as the dates of two different orders.
_SAME_MEANING_FROM = 0.3
_SAME_EDITION_FROM = 0.7  # years and sizes that mean something else agree far more often than days do
_RELIABLE_FROM = 0.6
_USUALLY_DROPPED_FROM = 0.3  # of the other rows' matches with that word
_USUALLY_WORDED_OTHERWISE_FROM = 0.5  # of the other rows' matches, as where two shops describe the same models
_USUALLY_MISSPELT_FROM = 0.1  # of the other rows' matches; far fewer things have an unlisted twin a letter away
_FEW_WORDS = 2
_WORD_DIFFERS = "a word of one name is not in the other"
_LETTER_DIFFERS = "a word is a letter off, and may be another word"
# People keep their identity when these change, and share them with their household.
_CONTACT_DETAILS = frozenset(
    {"zip", "zipcode", "postcode", "postal", "plz", "phone", "telephone", "tel", "mobile", "fax", "email", "mail"}
)
# These conflicts are often a habit of writing, so one field that agrees outweighs them.
_WEAK_CONFLICTS = frozenset({Conflict.ORDER})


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


def _unexplained_remark(row: Row, record: Record) -> list[str]:
    """'Columbus (Georgia)' for a record that knows only of Ohio."""
    remark = [word for word in row.name.qualifier if word.isalpha()]
    if not remark or not record.entity.facts or record.entity.types:
        return []
    if any(word == known or may_abbreviate(word, known) for word in remark for known in record.words):
        return []
    return [f"nothing known of it fits {' '.join(remark)!r}"]


def _unexplained_words(side: str, features: Mapping[str, float]) -> float:
    """Of one name: those that have no partner, stand in no field, and that the table's matches do not usually lack."""
    is_usual = features.get(f"{side}_likely_least_drop_rate", 0.0) >= _USUALLY_DROPPED_FROM
    return 0 if is_usual else features[f"{side}_unexplained"]


def _may_be_a_twin(row: Row, name: Name) -> bool:
    """Kayden and Jayden Clarke share a birthday and an address. A letter off in the surname is a slip."""
    given, other_given = ((own.after_comma or own.words or ("",))[0] for own in (row.name, name))
    return word_likeness(given, other_given) == Likeness.NEAR


def word_objections(
    row: Row, record: Record, name: Name, features: Mapping[str, float], fields: Sequence[FieldComparison]
) -> list[str]:
    """In a list, one word is all that tells Pro from Pro Max, or salted from unsalted. Few fields can outweigh it."""
    agreeing = [field for field in fields if field.agrees]
    if record.entity.popularity or features["edits"] == 0 or any(field.is_own_identifier for field in agreeing):
        return []
    if features["is_acronym"] and not agreeing:
        return ["initials may stand for another name"]
    own, theirs = _unexplained_words("own", features), _unexplained_words("their", features)
    if own == theirs == 1:  # two of a range: front and rear, AC and DC, two branches at one address
        return [_WORD_DIFFERS]
    is_slip = bool(agreeing) and features.get("share_with_slips", 0.0) >= _USUALLY_MISSPELT_FROM
    if any(field.is_particular for field in agreeing):
        return [_LETTER_DIFFERS] if _may_be_a_twin(row, name) and not is_slip else []
    if not own or not theirs:  # what one side adds after a comma is a remark
        own, theirs = max(own - len(row.name.after_comma), 0), max(theirs - len(name.after_comma), 0)
    is_habit = features.get("share_worded_otherwise", 0.0) >= _USUALLY_WORDED_OTHERWISE_FROM
    is_described_otherwise = features["shares_code"] and (is_habit or own + theirs > _FEW_WORDS)
    if own + theirs and not is_described_otherwise:
        return [_WORD_DIFFERS]
    return [_LETTER_DIFFERS] if features["near_words"] and not is_slip else []


def name_objections(row: Row, record: Record, name: Name, fields: Sequence[FieldComparison]) -> list[str]:
    conflicts = name_conflicts(row.name, name)
    if any(field.agrees for field in fields):
        return [conflict.value for conflict in conflicts if conflict not in _WEAK_CONFLICTS]
    return [conflict.value for conflict in conflicts] or _unexplained_remark(row, record)
