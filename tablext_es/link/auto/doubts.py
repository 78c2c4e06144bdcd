"""What keeps a likely candidate from being used unread. The fitted weights forgive these, because the facts of
a public knowledge base are often stale; in a list of customers they mean another customer."""

from collections.abc import Sequence

from tablext_es.kb.entity import value_text
from tablext_es.kb.names import legal_forms
from tablext_es.link.auto.candidates import Candidate, Row
from tablext_es.link.auto.coherence import TableView
from tablext_es.link.model import ContextColumn
from tablext_es.tables.headers import header_similarity
from tablext_es.values.spelling import is_turned_round, may_abbreviate
from tablext_es.values.text import clean, fold, name_key

_RELIABLE_FROM = 0.6
LONGEST_QUOTE = 60


def describe_difference(row: Row, position: int, name: str) -> str:
    stated = value_text(row.candidates[0].traits.entity.facts[name][0])[:LONGEST_QUOTE]
    return f"{name} = {stated} differs from {clean(row.mention.context[position])[:LONGEST_QUOTE]}"


def _contradictions(row: Row, columns: Sequence[ContextColumn], view: TableView | None) -> dict[int, str]:
    """Text cells that have nothing in common with the fact that their column stands for."""
    candidate, found = row.candidates[0], {}
    agreeing = {position for position, _ in candidate.agreements}
    for position, cell in row.values.cells:
        if position in agreeing or not cell.words or not cell.words.isdisjoint(candidate.traits.facts.words):
            continue
        expressed, key = view.properties.get(position) if view else None, name_key(row.mention.context[position])
        for name, _ in candidate.traits.facts.texts:
            is_reliable = view and name == expressed and view.reliability(position, name) >= _RELIABLE_FROM
            if is_reliable or header_similarity(columns[position].header, name) >= 0.75:
                if not any(may_abbreviate(key, name_key(value_text(v))) for v in candidate.traits.entity.facts[name]):
                    found[position] = name
                break
    return found


def _about_name(row: Row, candidate: Candidate) -> str | None:
    label = candidate.traits.entity.label
    if candidate.name.same_label or candidate.name.alias:
        return None
    own, theirs = legal_forms(row.name.key), legal_forms(fold(label))
    if own and theirs and own.isdisjoint(theirs):
        return "the legal form differs"
    if is_turned_round(row.name.text, label):
        return "the words of the name are the other way round"
    unexplained = [word for word in row.values.qualifier if word.isalpha()]
    traits = candidate.traits
    if unexplained and (traits.qualifier or traits.facts.texts) and not candidate.row.qualifier_in_row:
        known = (*traits.words, *traits.facts.words)
        if not any(word == other or may_abbreviate(word, other) for word in unexplained for other in known):
            return f"nothing known of it fits {' '.join(sorted(unexplained))!r}"
    return None


def doubts(row: Row, columns: Sequence[ContextColumn], view: TableView | None) -> list[str]:
    candidate, differing = row.candidates[0], _contradictions(row, columns, view)
    agreeing = len({position for position, _ in candidate.agreements})
    found = [describe_difference(row, *pair) for pair in differing.items()] if len(differing) > agreeing else []
    return [*found, about_name] if not agreeing and (about_name := _about_name(row, candidate)) else found
