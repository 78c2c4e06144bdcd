"""Section 3.3: single-link clustering of column pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tablext_es.extend.model import Candidate, Found, Group, Job
from tablext_es.values.text import fold

MERGE_DISTANCE = 0.5


def overlap_similarities(sets: Sequence[set[object]]) -> NDArray[np.float32]:
    """Equation 3.8 for every two sets."""
    holders: dict[object, list[int]] = defaultdict(list)
    for position, items in enumerate(sets):
        for item in items:
            holders[item].append(position)
    shared = np.zeros((len(sets), len(sets)), np.float32)
    for positions in holders.values():
        if len(positions) > 1:
            shared[np.ix_(positions, positions)] += 1
    sizes = np.array([max(1, len(items)) for items in sets], np.float32)
    return np.divide(shared, np.minimum.outer(sizes, sizes))


def distances(candidates: Sequence[Candidate]) -> NDArray[np.float32]:
    """Equation 3.7. Where a header is missing, only the tuples count."""
    headers = [fold(candidate.header) for candidate in candidates]
    by_header = process.cdist(headers, headers, scorer=Levenshtein.normalized_distance, dtype=np.float32)
    tuples: list[set[object]] = [
        {(subject, claim.reading.token) for subject, claims in c.claims.items() for claim in claims} for c in candidates
    ]
    by_tuples = 1 - overlap_similarities(tuples)
    lacks_header = np.array([not header for header in headers])
    by_header = np.where(lacks_header[:, None] | lacks_header, by_tuples, by_header)
    harmonic = 2 * by_header * by_tuples / np.maximum(by_header + by_tuples, 1e-9)
    types = np.array([candidate.type for candidate in candidates])
    return np.where(types[:, None] != types, 1, np.where(types == "text", harmonic, by_header)).astype(np.float32)


def components(count: int, edges: Iterable[Sequence[int]]) -> list[list[int]]:
    """Single link under a fixed threshold is the connected components of the edges below it."""
    parents = list(range(count))

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for first, second in edges:
        parents[root(second)] = root(first)
    members: dict[int, list[int]] = defaultdict(list)
    for node in range(count):
        members[root(node)].append(node)
    return list(members.values())


def cluster(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    if not candidates:
        return []
    edges = np.argwhere(np.triu(distances(candidates) <= MERGE_DISTANCE, 1)).tolist()
    return [[candidates[position] for position in part] for part in components(len(candidates), edges)]


def group(job: Job, found: Found, candidates: list[Candidate]) -> list[Group]:
    return [
        Group(members, "set" if 2 * sum(member.kind == "set" for member in members) > len(members) else "single")
        for members in cluster(candidates)
    ]
