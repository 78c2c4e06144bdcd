"""Why a record was chosen, in words that a person can check."""

from collections.abc import Mapping, Sequence

from tablext_es.match.cells import Kind
from tablext_es.match.field_rules import FieldComparison
from tablext_es.match.pairs import Record, Row
from tablext_es.values.agreement import Agreement
from tablext_es.values.names import Name

NAME_DIFFERS = "the name differs"
NO_NAME = "the row has no name"
_LONGEST_QUOTE = 60
_MOST_WORDS_QUOTED = 3
_SIMILAR_FROM = 70  # of 100
_MOST_WORDS = 0.5  # of a name, by their rarity
_WORD_KINDS = {
    "spelling_words": "another spelling",
    "slip_words": "a slip",
    "near_words": "a letter or two",
    "shortened_words": "a shortened word",
    "nickname_words": "a nickname",
    "initial_words": "an initial",
    "pieces": "spaces or an acronym",
}


def describe_name(row: Row, record: Record, name: Name, features: Mapping[str, float]) -> str:
    """`name` is the record's label or alias that was compared."""
    which = "its label" if name is record.name else f"its other name {name.text[:_LONGEST_QUOTE]!r}"
    if row.name.folded == name.folded and not features["conflicts"]:
        return f"the name is {which}"
    if features["is_acronym"]:
        is_shortened = len(row.name.words) < len(name.words)
        return f"the name is the initials of {which}" if is_shortened else f"{which} is the initials of the name"
    is_all_matched = not features["own_unmatched"] and not features["their_unmatched"]
    if is_all_matched and not features["conflicts"]:
        if features["edits"] == 0:
            return f"the name is {which}, apart from how it is written"
        kinds = [kind for feature, kind in _WORD_KINDS.items() if features[feature]]
        return f"the name is {which}, apart from {' and '.join(kinds) or 'how it is written'}"
    if features["part_is_name"]:
        return "part of the cell is its name"
    shares_words = max(features["own_share_matched"], features["their_share_matched"]) >= _MOST_WORDS
    if shares_words or features["same_term"] or features["shares_code"] or features["similarity"] >= _SIMILAR_FROM:
        return f"the name is like {which}"
    return NAME_DIFFERS


def describe_field(field: FieldComparison) -> str:
    stated = f"{field.pair.property} = {field.value.text[:_LONGEST_QUOTE]}"
    own = field.cell.reading.text[:_LONGEST_QUOTE]
    if field.agreement == Agreement.SAME:
        return f"{stated} agrees"
    if field.agrees:
        return f"{stated} is close to {own}"
    if field.agreement == Agreement.ROUGH and field.cell.kind == Kind.TEXT:
        return f"{stated} is only partly like {own}"
    return f"{stated} differs from {own}"


def describe_fields(row: Row, record: Record, fields: Sequence[FieldComparison]) -> list[str]:
    """Those that counted most come first."""
    lines = [describe_field(field) for field in sorted(fields, key=lambda field: -abs(field.bits))]
    shared = sorted(row.context_words.difference(row.name.words) & record.topic_words)
    if shared and not any(field.agrees for field in fields):
        lines.append(f"its label, type or description has {', '.join(shared[:_MOST_WORDS_QUOTED])}")
    return lines


def describe_type(record: Record, usual_types: Sequence[str]) -> list[str]:
    """`usual_types` are those of most other rows' entities, the most specific first."""
    types = record.entity.types
    if not types or not usual_types:
        return []
    shared = [name for name in usual_types if name in types]
    return [f"type {shared[0]}, like the other rows" if shared else f"type {types[0]}, unlike the other rows"]
