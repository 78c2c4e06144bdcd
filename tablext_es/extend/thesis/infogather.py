"""InfoGather (sections 2.1 and 4.2): direct matches, and indirect ones by personalised PageRank.

The original learns the similarity of two key-attribute pairs. Here it is one minus the grouping distance,
times the overlap of the two tables' keys.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from tablext_es.extend.model import Candidate, Found, Group, Job
from tablext_es.extend.result import Column
from tablext_es.extend.thesis.group import MERGE_DISTANCE, cluster, distances, overlap_similarities
from tablext_es.extend.thesis.search import MINIMUM_OVERLAP
from tablext_es.extend.thesis.select import select_by_key
from tablext_es.link.paper.pagerank import pagerank
from tablext_es.values.text import fold


def select(job: Job, found: Found) -> list[Candidate]:
    """Each key-attribute pair that a direct match reaches, weighted by its score."""
    pairs = select_by_key(job, found)
    seeds = np.array([pair.match.fit if pair.match.fit > MINIMUM_OVERLAP else 0 for pair in pairs], np.float32)
    if not seeds.any():
        return []
    positions = {match: position for position, match in enumerate(found.matches)}
    tables = [positions[pair.match] for pair in pairs]
    by_keys = overlap_similarities([set(match.table.key_names) for match in found.matches])[np.ix_(tables, tables)]
    distance = distances(pairs)
    similarity = np.where(distance <= MERGE_DISTANCE, (1 - distance) * by_keys, 0).astype(np.float32)
    np.fill_diagonal(similarity, 0)
    scores = pagerank(similarity, seeds).round(6).tolist()
    return [replace(pair, weight=score) for pair, score in zip(pairs, scores, strict=True) if score > 0]


def discover_attributes(job: Job, found: Found, candidates: list[Candidate]) -> list[Group]:
    """Headers of clustered pairs are one attribute, which is then filled from every pair under those names."""
    attribute_of: dict[str, int] = {}
    for number, members in enumerate(sorted(cluster(candidates), key=lambda part: -sum(m.weight for m in part))):
        for member in members:
            attribute_of.setdefault(fold(member.header), number)
    attributes: dict[int, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if header := fold(candidate.header):
            attributes[attribute_of[header]].append(candidate)
    return [Group(members, "single") for members in attributes.values()]


def rank(job: Job, found: Found, groups: list[Group], columns: list[Column]) -> list[float]:
    return [sum(member.weight for member in group.members) for group in groups]
