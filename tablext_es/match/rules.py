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
from tablext_es.values.agreement import Agreement
from tablext_es.values.conflicts import Conflict, name_conflicts
from tablext_es.values.names import Name
from tablext_es.values.readings import Reading
from tablext_es.values.words import may_abbreviate

# Two columns that agree less often than this say different things, such as the dates of two different orders.
_SAME_MEANING_FROM = 0.3
_SAME_YEARS_FROM = 0.7  # years of different events agree far more often than days do
_RELIABLE_FROM = 0.6
_USUALLY_DROPPED_FROM = 0.3  # of the other rows' matches with that word
_USUALLY_WORDED_OTHERWISE_FROM = 0.5  # of the other rows' matches, as where two shops describe the same models
_FEW_WORDS = 2
# People keep their identity when these change.
_CONTACT_DETAILS = frozenset(
    {"zip", "zipcode", "postcode", "postal", "plz", "phone", "telephone", "tel", "mobile", "fax"}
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
    def differs(self) -> bool:
        return self.agreement == Agreement.DIFFERENT


def _settles_identity(field: FieldComparison) -> bool:
    if field.reliability < _SAME_MEANING_FROM:
        return False
    if field.cell.kind == Kind.DATE:
        is_year_alone = min(len(field.cell.reading.token), len(field.value.token)) == len("2024")
        return not is_year_alone or field.reliability >= _SAME_YEARS_FROM
    is_contact = not _CONTACT_DETAILS.isdisjoint(read_header(field.pair.property).words)
    return field.cell.kind == Kind.IDENTIFIER and field.is_unique and not is_contact


def contradictions(record: Record, fields: Sequence[FieldComparison]) -> list[FieldComparison]:
    """A date or a unique identifier that differs; or more reliable fields that differ than fields that agree."""
    differing = [field for field in fields if field.differs]
    if decisive := [field for field in differing if _settles_identity(field)]:
        return decisive
    if record.entity.popularity:  # a well-known thing has far more stale or translated facts than unlisted namesakes
        return []
    reliable = [field for field in differing if field.cell.kind != Kind.MEASURE and field.reliability >= _RELIABLE_FROM]
    return reliable if len(reliable) > sum(field.agrees for field in fields) else []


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


def is_borne_out(fields: Sequence[FieldComparison]) -> bool:
    """Whether the fields say who it is, whatever the name says."""
    agreeing = [field.cell.kind for field in fields if field.agrees]
    return len(agreeing) > 1 or Kind.IDENTIFIER in agreeing or Kind.DATE in agreeing


def word_objections(
    row: Row, record: Record, name: Name, features: Mapping[str, float], fields: Sequence[FieldComparison]
) -> list[str]:
    """In a list, one word is all that tells Pro from Pro Max, or salted from unsalted. Only fields can outweigh it."""
    if is_borne_out(fields) or record.entity.popularity or features["edits"] == 0:
        return []
    is_unsupported = not any(field.agrees for field in fields)
    if features["is_acronym"] and is_unsupported:
        return ["initials may stand for another name"]
    own, theirs = _unexplained_words("own", features), _unexplained_words("their", features)
    if not own or not theirs:  # what one side adds after a comma is a remark
        own, theirs = max(own - len(row.name.after_comma), 0), max(theirs - len(name.after_comma), 0)
    is_habit = features.get("share_worded_otherwise", 0.0) >= _USUALLY_WORDED_OTHERWISE_FROM
    is_described_otherwise = features["shares_code"] and (is_habit or own + theirs > _FEW_WORDS)
    if own + theirs and not is_described_otherwise:
        return ["a word of one name is not in the other"]
    if features["near_words"] and is_unsupported:
        return ["a word is a letter off, and may be another word"]
    return []


def name_objections(row: Row, record: Record, name: Name, fields: Sequence[FieldComparison]) -> list[str]:
    conflicts = name_conflicts(row.name, name)
    if any(field.agrees for field in fields):
        return [conflict.value for conflict in conflicts if conflict not in _WEAK_CONFLICTS]
    return [conflict.value for conflict in conflicts] or _unexplained_remark(row, record)
