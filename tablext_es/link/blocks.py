"""A long column is linked in blocks, on all cores."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tablext_es.kb.lookup import Entities
from tablext_es.link.model import Linker
from tablext_es.link.result import Link, RunnerUp
from tablext_es.link.summary import Summary
from tablext_es.match.model import MentionColumn, Verdict
from tablext_es.runtime.workers import map_in_order

_BLOCK_SIZE = 6_000  # rows that are weighed together; it bounds the memory
_RUNNERS_UP = 3
_DESCRIPTION_CHARACTERS = 140


class LinkedBlock(NamedTuple):
    """All that a worker sends back: whole entities would take long to pickle."""

    links: list[Link]  # one for each mention, as yet without a row
    summary: Summary


def blocks(column: MentionColumn) -> list[MentionColumn]:
    count = math.ceil(len(column.mentions) / _BLOCK_SIZE)
    size = math.ceil(len(column.mentions) / count) if count else 0
    return [replace(column, mentions=column.mentions[n * size : (n + 1) * size]) for n in range(count)]


def _as_link(verdict: Verdict) -> Link:
    entity = verdict.entity
    others = [
        RunnerUp(other.id, other.label, other.kb, round(confidence, 3), other.summary[:_DESCRIPTION_CHARACTERS])
        for other, confidence in verdict.candidates[bool(entity) :][:_RUNNERS_UP]
    ]
    if entity is None:
        return Link(0, "", evidence=verdict.evidence, runners_up=others)
    confidence, about = round(verdict.candidates[0].confidence, 3), entity.summary[:_DESCRIPTION_CHARACTERS]
    return Link(0, "", verdict.status, entity.id, entity.label, entity.kb, confidence, about, verdict.evidence, others)


def _link_block(linker: Linker, entities: Entities, block: MentionColumn) -> LinkedBlock:
    verdicts = linker(entities, block)
    entities.forget()
    summary = Summary()
    for verdict in verdicts:
        summary.add(verdict)
    return LinkedBlock(list(map(_as_link, verdicts)), summary)


def link_blocks(linker: Linker, entities: Entities, column: MentionColumn) -> Iterator[LinkedBlock]:
    """In the column's order."""
    link_block = partial(_link_block, linker, entities)
    if entities.engine.is_traced:  # a worker's requests would go unseen
        return map(link_block, blocks(column))
    return map_in_order(link_block, blocks(column), worth_it_from=2)
