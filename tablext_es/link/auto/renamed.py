"""Rows whose name is not found, but whose other cell belongs to one entity alone: Burma, by its capital."""

from collections.abc import Sequence

from tablext_es.kb.lookup import Entities, with_fact
from tablext_es.kb.names import fact_term
from tablext_es.link.auto.candidates import CandidateMaker, Row
from tablext_es.link.auto.coherence import TableView
from tablext_es.link.auto.names import name_fit
from tablext_es.link.model import MentionColumn
from tablext_es.tables.profile import spread
from tablext_es.values.text import name_key

_SURE = 0.8
_SAMPLE_SIZE = 10
_MOST_CONFIDENCE = 0.7  # a guess from one fact is always for review


def add_renamed(
    entities: Entities, column: MentionColumn, maker: CandidateMaker, view: TableView, lost: Sequence[Row]
) -> None:
    sure = [row for row in maker.rows if row.confidence >= _SURE]
    taken = {row.candidates[0].traits.entity for row in sure}
    for position, name in view.properties.items():
        cells = [key for row in maker.rows if (key := name_key(row.mention.context[position]))]
        if column.context[position].profile.type != "text" or len(set(cells)) < 0.95 * len(cells):
            continue
        proof = spread([row for row in sure if (position, name) in row.candidates[0].agreements], _SAMPLE_SIZE)
        asking = [row for row in lost if name_key(row.mention.context[position])]
        if len(proof) < 2 or not asking or view.reliability(position, name) < 0.6:
            continue
        queries = [with_fact(fact_term(name, row.mention.context[position])) for row in (*proof, *asking)]
        holders = entities.best(queries, 2)
        # The property identifies an entity only if it does so for the rows that are already known.
        identified = sum(len(found) == 1 for found in holders[: len(proof)])
        if identified < 0.8 * len(proof):
            continue
        for row, found in zip(asking, holders[len(proof) :], strict=True):
            if len(found) == 1 and found[0] not in taken:
                candidate = maker.candidate(row, found[0], name_fit(row.name, found[0]))
                candidate.probability = min(_MOST_CONFIDENCE, identified / (len(proof) + 1))
                others = [other for other in row.candidates if other.traits.entity is not found[0]]
                for other in others:
                    other.probability *= 1 - candidate.probability
                row.candidates = [candidate, *others]
                taken.add(found[0])
