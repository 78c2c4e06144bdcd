"""Section 3.2: weighted PageRank on the disambiguation graph."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tablext_es.kb.embeddings import DIMENSIONS, unit_vectors
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.paper.confidence import for_review, prior
from tablext_es.link.paper.pagerank import pagerank
from tablext_es.link.paper.search import Namesakes, namesakes
from tablext_es.match.model import MentionColumn, Scored, Verdict
from tablext_es.runtime.chunks import chunks
from tablext_es.values.text import fold

# The paper has one graph for a whole table. Its edges grow with the square of these three limits.
_CANDIDATES_A_MENTION = 8
_ROWS_A_GRAPH = 25
_CONTEXT_COLUMNS = 6

_VARIANT_WEIGHT = 0.1  # a name seldom means an entity that is called so only when its label is cut short
# The paper gives no value. At the usual 0.85, a close-knit group of obscure namesakes, such as the national teams
# of a list of countries, keeps the walk to itself.
_DAMPING = 0.7
_DIGITS = 6  # beyond these, scores differ by the order of addition alone

Priors = dict[Entity, float]  # a mention's candidates, the likeliest first; they sum to 1
Vectors = Mapping[Entity, NDArray[np.float32]]


def _priors(found: Namesakes) -> Priors:
    weights = {entity: prior(entity) for entity in found.exact}
    weights |= {entity: _VARIANT_WEIGHT * prior(entity) for entity in found.variants}
    likeliest = sorted(weights, key=lambda entity: -weights[entity])[:_CANDIDATES_A_MENTION]
    total = sum(weights[entity] for entity in likeliest)
    return {entity: weights[entity] / total for entity in likeliest}


def _cosines(vertices: Sequence[Entity], vectors: Vectors) -> NDArray[np.float32]:
    """Negative ones count as 0, since an edge's weight becomes a probability."""
    unknown = np.zeros(DIMENSIONS, np.float32)
    matrix = np.array([vectors.get(entity, unknown) for entity in vertices])
    return np.asarray(np.maximum(matrix @ matrix.T, 0), np.float32)


def _ranked(scores: Mapping[Entity, float]) -> list[Scored]:
    total = sum(scores.values())
    shares = [Scored(entity, round(score / total, _DIGITS)) for entity, score in scores.items()]
    return sorted(shares, key=lambda scored: -scored.confidence)


def disambiguate(candidates: Mapping[str, Priors], vectors: Vectors) -> dict[str, list[Scored]]:
    """Each mention's candidates by PageRank, as shares of that mention's total."""
    vertices = list(dict.fromkeys(entity for priors in candidates.values() for entity in priors))
    if not vertices:
        return {}
    numbers = {entity: number for number, entity in enumerate(vertices)}
    weights = _cosines(vertices, vectors)
    # The paper does not say where PageRank jumps to. Here each mention gets as many jumps, shared by popularity.
    # Even jumps would give most to the names with most namesakes, and favour whichever kind those are.
    jumps = np.zeros(len(vertices), np.float32)
    for priors in candidates.values():
        own = [numbers[entity] for entity in priors]
        weights[np.ix_(own, own)] = 0  # no edge joins two candidates for one mention
        jumps[own] += list(priors.values())
    scores = pagerank(weights, jumps, _DAMPING).tolist()
    return {
        mention: _ranked({entity: scores[numbers[entity]] for entity in priors})
        for mention, priors in candidates.items()
    }


def _text_rows(column: MentionColumn) -> list[list[str]]:
    """Each row's name, and then its other text cells."""
    texts = [position for position, other in enumerate(column.context) if other.profile.type == "text"]
    return [[name, *(context[position] for position in texts[:_CONTEXT_COLUMNS])] for name, context in column.mentions]


def link_embeddings(entities: Entities, column: MentionColumn) -> list[Verdict]:
    rows = _text_rows(column)
    surface_forms = namesakes(entities, {cell for row in rows for cell in row if fold(cell)})
    candidates = {cell: _priors(found) for cell, found in surface_forms.items() if found.entities}
    vectors = unit_vectors(entities, {entity for priors in candidates.values() for entity in priors})

    graphs = math.ceil(len(rows) / _ROWS_A_GRAPH)
    rows_a_graph = math.ceil(len(rows) / max(1, graphs))  # even, so that no last row is left without company
    evidence = ["the candidate that is best known and closest to those of the other cells"]
    verdicts = []
    for block in chunks(rows, rows_a_graph):
        in_block = {cell: candidates[cell] for row in block for cell in row if cell in candidates}
        ranked = disambiguate(in_block, vectors)
        for name, *_ in block:
            verdicts.append(for_review(ranked.get(name, ()), evidence))
    return verdicts
