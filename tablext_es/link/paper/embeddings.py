"""Section 3.2: weighted PageRank on the disambiguation graph."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tablext_es.kb.embeddings import DIMENSIONS, unit_vectors
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.paper.pagerank import pagerank
from tablext_es.match.model import MentionColumn, Scored, Verdict
from tablext_es.runtime.chunks import chunks
from tablext_es.values.text import name_key

_CANDIDATES_A_MENTION = 8
_ROWS_A_GRAPH = 25  # the graph is quadratic
_CONTEXT_COLUMNS = 6


def disambiguate(
    candidates: Mapping[str, Sequence[Entity]], vectors: Mapping[Entity, NDArray[np.float32]]
) -> dict[str, list[Scored]]:
    """Each mention's candidates by PageRank, as shares of that mention's total."""
    nodes = [(mention, entity) for mention, own in candidates.items() for entity in own]
    if not nodes:
        return {}
    matrix = np.array([vectors.get(entity, np.zeros(DIMENSIONS, np.float32)) for _, entity in nodes])
    mentions = np.repeat(np.arange(len(candidates)), [len(own) for own in candidates.values()])
    weights = np.where(mentions[:, None] == mentions, 0, np.maximum(matrix @ matrix.T, 0)).astype(np.float32)
    scores = pagerank(weights, np.ones(len(nodes), np.float32))
    shares = (scores / np.bincount(mentions, scores)[mentions]).round(6).tolist()
    ranked: dict[str, list[Scored]] = {}
    for (mention, entity), share in sorted(zip(nodes, shares, strict=True), key=lambda pair: -pair[1]):
        ranked.setdefault(mention, []).append(Scored(entity, share))
    return ranked


def link_embeddings(entities: Entities, column: MentionColumn) -> list[Verdict]:
    texts = [i for i, other in enumerate(column.context) if other.profile.type == "text"][:_CONTEXT_COLUMNS]
    rows = [[name_key(mention.name), *(name_key(mention.context[i]) for i in texts)] for mention in column.mentions]
    surface_forms = entities.named({term for row in rows for term in row})
    candidates = {term: found[:_CANDIDATES_A_MENTION] for term, found in surface_forms.items()}
    vectors = unit_vectors(entities, {entity for found in candidates.values() for entity in found})
    verdicts = []
    for block in chunks(rows, _ROWS_A_GRAPH):
        ranked = disambiguate({term: candidates[term] for row in block for term in row if term in candidates}, vectors)
        evidence = ["the candidate closest to those of the other cells"]
        verdicts += [Verdict("review", ranked[row[0]], evidence) if row[0] in ranked else Verdict() for row in block]
    return verdicts
