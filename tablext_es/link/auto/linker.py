"""look up -> score alone -> look further -> score together -> decide."""

from dataclasses import replace

from tablext_es.kb.lookup import Entities
from tablext_es.link.auto.candidates import CandidateMaker, Row
from tablext_es.link.auto.coherence import TableView
from tablext_es.link.auto.doubts import doubts
from tablext_es.link.auto.evidence import explain
from tablext_es.link.auto.renamed import add_renamed
from tablext_es.link.auto.retrieval import add_named, add_patterned, add_similar
from tablext_es.link.auto.scoring import Weights, fitted_weights, score, smallness
from tablext_es.link.identifiers import match_ids
from tablext_es.link.model import LinkStatus, MentionColumn, Scored, Verdict

LINKED_FROM = 0.83
REVIEW_FROM = 0.4
_SETTLED_FROM = 0.97
_MOST_IN_DOUBT = 0.7
_LOOK_FURTHER_BELOW = 0.5
_SHOWN_FROM, _HOPELESS_BELOW, _HOPELESS_ALONE_BELOW = 0.002, 0.004, 0.001


def _unsure(maker: CandidateMaker, below: float) -> list[Row]:
    return [row for row in maker.rows if row.confidence < below]


def _drop_hopeless(rows: list[Row], below: float) -> None:
    """Another round cannot save them, and would spend its time on them."""
    for row in rows:
        row.candidates = [candidate for candidate in row.candidates if candidate.probability > below]


def weigh_together(entities: Entities, column: MentionColumn, weights: Weights) -> tuple[CandidateMaker, TableView]:
    maker, bonus = CandidateMaker(column), smallness(entities.size)
    add_named(entities, maker)
    score(maker.rows, weights.alone, bonus)
    _drop_hopeless(maker.rows, _HOPELESS_ALONE_BELOW)
    view = TableView(maker.rows, entities.type_share)
    score(maker.rows, weights.together, bonus, view)
    if unsure := _unsure(maker, _LOOK_FURTHER_BELOW):
        _drop_hopeless(unsure, _HOPELESS_BELOW)
        add_similar(entities, maker, unsure)
        score(unsure, weights.together, bonus, view)
    _drop_hopeless(maker.rows, _HOPELESS_BELOW)
    view = TableView(maker.rows, entities.type_share)
    add_patterned(entities, maker, view.usual_label_words())
    unsettled = [row for row in maker.rows if row.confidence < _SETTLED_FROM or not row.candidates[-1].rivalry]
    score(unsettled, weights.together, bonus, view)
    if unsure := _unsure(maker, LINKED_FROM):
        view = TableView(maker.rows, entities.type_share)
        score(unsure, weights.together, bonus, view)
    return maker, view


def weigh_alone(entities: Entities, column: MentionColumn, weights: Weights) -> CandidateMaker:
    # With no other rows to speak for it, a little-known namesake cannot win.
    maker, bonus = CandidateMaker(column, most_namesakes=6), smallness(entities.size)
    add_named(entities, maker)
    score(maker.rows, weights.alone, bonus)
    add_similar(entities, maker, unsure := _unsure(maker, _LOOK_FURTHER_BELOW))
    score(unsure, weights.alone, bonus)
    return maker


def decide(row: Row, column: MentionColumn, view: TableView | None) -> Verdict:
    scored = [Scored(c.traits.entity, c.probability) for c in row.candidates if c.probability >= _SHOWN_FROM]
    # Namesakes that nothing tells apart share the probability; one of them is still likely, so a person should look.
    is_among_namesakes = sum(c.probability for c in row.candidates if c.name.similarity == 1) >= 0.95
    if not scored or (row.confidence < REVIEW_FROM and not is_among_namesakes):
        return Verdict("none", scored, ["no candidate is likely" if scored else "no entity has a name like it"])
    if against := doubts(row, column.context, view):
        scored[0] = scored[0]._replace(confidence=min(row.confidence, _MOST_IN_DOUBT))
    status: LinkStatus = "linked" if scored[0].confidence >= LINKED_FROM else "review"
    return Verdict(status, scored, list(dict.fromkeys([*explain(row, view), *against])), row.candidates[0].agreements)


def link_auto(entities: Entities, column: MentionColumn, weights: Weights | None = None) -> list[Verdict]:
    by_id = match_ids(entities, column)
    rest = replace(column, mentions=[mention for number, mention in enumerate(column.mentions) if number not in by_id])
    maker, view = weigh_together(entities, rest, weights or fitted_weights())
    add_renamed(entities, rest, maker, view, _unsure(maker, REVIEW_FROM))
    by_name = (decide(row, rest, view) for row in maker.rows)
    return [by_id.get(number) or next(by_name) for number in range(len(column.mentions))]


def link_independently(entities: Entities, column: MentionColumn) -> list[Verdict]:
    """No row's verdict depends on another row."""
    return [decide(row, column, None) for row in weigh_alone(entities, column, fitted_weights()).rows]
