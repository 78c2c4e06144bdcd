"""The hard rules on names: the differences that keep a likely record from being used unread."""

from collections.abc import Mapping, Sequence

from tablext_es.match.field_rules import FieldComparison
from tablext_es.match.pairs import Record, Row
from tablext_es.values.conflicts import Conflict, name_conflicts
from tablext_es.values.names import Name
from tablext_es.values.words import Likeness, may_abbreviate, word_likeness

_USUALLY_DROPPED_FROM = 0.3  # of the other rows' matches with that word
_USUALLY_WORDED_OTHERWISE_FROM = 0.5  # of the other rows' matches, as where two shops describe the same models
_USUALLY_MISSPELT_FROM = 0.1  # of the other rows' matches; far fewer things have an unlisted twin a letter away
_FEW_WORDS = 2
_WORD_DIFFERS = "a word of one name is not in the other"
_LETTER_DIFFERS = "a word is a letter off, and may be another word"
# These conflicts are often a habit of writing, so one field that agrees outweighs them.
_WEAK_CONFLICTS = frozenset({Conflict.ORDER})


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
