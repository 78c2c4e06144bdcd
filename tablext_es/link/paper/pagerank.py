"""Weighted PageRank, for InfoGather's indirect matches and the embeddings method's disambiguation graph."""

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
ITERATIONS = 50


def pagerank(weights: NDArray[np.float32], seeds: NDArray[np.float32], damping: float = DAMPING) -> NDArray[np.float64]:
    """`weights[i, j]` is the edge from i to j. A jump, or a node without edges, leads to the seeds."""
    outgoing = weights.sum(axis=1, keepdims=True, dtype=np.float64)
    steps = weights / np.where(outgoing > 0, outgoing, 1)
    scores = start = seeds / seeds.sum(dtype=np.float64)
    for _ in range(ITERATIONS):
        moved = damping * (scores @ steps)
        scores = moved + (1 - moved.sum()) * start
    return np.asarray(scores, np.float64)
