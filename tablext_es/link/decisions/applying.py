"""Putting the user's decisions in the place of tablext's answers."""

from collections.abc import Mapping, Sequence

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions.model import Precedent, Row, Ruling
from tablext_es.link.decisions.precedents import comparable_rows, read_precedents
from tablext_es.link.decisions.reach import find_rulings
from tablext_es.link.decisions.reading import Reference
from tablext_es.link.decisions.resolving import Resolver, Unresolved
from tablext_es.link.decisions.telling import LinkedRow, describing_columns
from tablext_es.link.result import DECIDED, Link, proposal_text
from tablext_es.runtime.errors import InputError
from tablext_es.tables.profile import spread
from tablext_es.tables.table import Table
from tablext_es.values.text import name_key

_SAMPLE_SIZE = 100  # rows that show which columns describe the entities
_GUESS_CONFIDENCE = 0.5  # it is this entity or a namesake
_MOST_ROWS_NAMED = 3


def _with_entity(link: Link, entity: Entity, confidence: float) -> Link:
    return link._replace(entity=entity.id, label=entity.label, kb=entity.kb, confidence=confidence)


def _overruled(link: Link, entity: Entity | None) -> Link:
    decided = Link(link.row, link.key, evidence=["your decision"])
    if entity:
        decided = _with_entity(decided, entity, 1.0)._replace(status="linked")
    proposal = proposal_text(link.entity, link.status)
    if proposal == proposal_text(decided.entity, decided.status):
        proposal = DECIDED  # agreeing with tablext must still read as a decision next time
    return decided._replace(overruled=proposal)


def _for_review(link: Link, reason: str) -> Link:
    return link._replace(status="review", evidence=[reason, *link.evidence])


def _ruled(link: Link, ruling: Ruling) -> Link:
    outcome = ruling.outcome
    if isinstance(outcome, Unresolved):
        return _for_review(link, f"your decision does not hold: {outcome.reason}")
    if not ruling.doubt:
        return _overruled(link, outcome)
    if link.entity is None and outcome is None:
        return link
    if link.entity is None and outcome:
        return _with_entity(link, outcome, _GUESS_CONFIDENCE)._replace(status="review", evidence=[ruling.doubt])
    return _for_review(link, ruling.doubt)


def _linked_rows(entities: Entities, rows: Sequence[Row], links: Sequence[Link]) -> list[LinkedRow]:
    """A sample of the table's rows, each with the entity that tablext found for it."""
    sample = spread([(row, link) for row, link in zip(rows, links, strict=True) if link.entity], _SAMPLE_SIZE)
    by_id = entities.with_ids({link.entity or "" for _, link in sample})
    return [(row, entity) for row, link in sample for entity in by_id[link.entity or ""] if entity.kb == link.kb]


def _precedent_rows(precedents: Sequence[Precedent]) -> Sequence[LinkedRow]:
    linked = [(own.row, own.outcome) for own in precedents if isinstance(own.outcome, Entity)]
    return spread(linked, _SAMPLE_SIZE)


def _with_namesakes(entities: Entities, precedents: Sequence[Precedent]) -> set[Entity]:
    decided = {own.outcome for own in precedents if own.is_decided and isinstance(own.outcome, Entity)}
    bearers = entities.named({name_key(entity.label) for entity in decided})
    return {entity for entity in decided if len(bearers.get(name_key(entity.label), ())) > 1}


def _describe_unresolved(links: Sequence[Link], rulings: Mapping[int, Ruling]) -> list[str]:
    first_rows: dict[str, int] = {}
    for number, ruling in sorted(rulings.items()):
        if isinstance(ruling.outcome, Unresolved):
            first_rows.setdefault(ruling.outcome.reason, links[number].row)
    notes = [f"Row {row} is for review, as your decision does not hold: {why}." for why, row in first_rows.items()]
    if len(notes) > _MOST_ROWS_NAMED:
        notes[_MOST_ROWS_NAMED:] = [f"Of your other decisions, {len(notes) - _MOST_ROWS_NAMED:,} cannot hold either."]
    return notes


def apply_decisions(
    entities: Entities, table: Table, positions: Sequence[int], links: list[Link], files: Sequence[Table], start: str
) -> tuple[list[Link], list[str]]:
    """The links of the names in these columns after the decisions in `files`, and notes on those that do not hold."""
    rows = comparable_rows(table, positions)
    headers = [table.column_name(position) for position in positions]
    names = {row.name for row in rows}
    precedents = []
    for number, file in enumerate(files):
        precedents += read_precedents(entities, file, number, headers, names, start)
    if not any(precedent.is_decided for precedent in precedents):
        return links, []
    columns = {*rows[0].cells, *(column for precedent in precedents for column in precedent.row.cells)}
    describing = describing_columns(columns, [*_linked_rows(entities, rows, links), *_precedent_rows(precedents)])
    rulings = find_rulings(rows, precedents, describing, _with_namesakes(entities, precedents))
    decided = list(links)
    for number, ruling in rulings.items():
        decided[number] = _ruled(links[number], ruling)
    return decided, _describe_unresolved(links, rulings)


def decide_rows(entities: Entities, links: list[Link], decided: Mapping[int, str | None]) -> list[Link]:
    """The same for decisions by row number. The caller is there to be asked, so a bad id is an error."""
    by_row = {link.row: link for link in links}
    references = {}
    for row, text in decided.items():
        if row not in by_row:
            raise InputError(f"Row {row} cannot be {text!r}. Give a data row's number, and an entity's id or None.")
        if text:
            link = by_row[row]
            references[row] = Reference(link.scoped_id if text == link.entity else text)
    resolver = Resolver(entities, references.values())
    for row in decided:
        entity = resolver.resolve(references[row]) if row in references else None
        if isinstance(entity, Unresolved):
            raise InputError(f"Row {row} cannot be decided: {entity.reason}. Give one entity's id, or None.")
        by_row[row] = _overruled(by_row[row], entity)
    return [by_row[link.row] for link in links]
