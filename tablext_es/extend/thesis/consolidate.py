"""Section 3.4: cluster each subject's values by edit distance, and keep the commonest of each cluster."""

from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tablext_es.extend.columns import build_column, commonest_header
from tablext_es.extend.model import Found, Group, Job
from tablext_es.extend.result import Cell, Column, Evidence, Value

VALUE_DISTANCE = 0.3


def _canonical_values(stated: dict[str, list[Evidence]], group: Group) -> list[Value]:
    def support(evidence: list[Evidence]) -> float:
        return sum(group.members[piece.source].weight for piece in evidence)

    clusters: dict[str, list[Evidence]] = {}
    for token in sorted(stated, key=lambda token: -support(stated[token])):
        near = process.extractOne(
            token, list(clusters), scorer=Levenshtein.normalized_distance, score_cutoff=VALUE_DISTANCE
        )
        clusters.setdefault(near[0] if near else token, []).extend(stated[token])
    total = sum(map(support, clusters.values()))
    ranked = sorted(clusters.values(), key=lambda evidence: -support(evidence))
    return [Value(e[0].stated, 1.0 if group.kind == "set" else round(support(e) / total, 3), e) for e in ranked]


def consolidate(job: Job, found: Found, group: Group) -> Column:
    stated: dict[int, dict[str, list[Evidence]]] = defaultdict(lambda: defaultdict(list))
    for position, member in enumerate(group.members):
        for subject, claims in member.claims.items():
            for claim in claims:
                stated[subject][claim.reading.token].append(Evidence(position, claim.row, claim.reading.text))
    cells = {}
    for subject, by_token in stated.items():
        values = _canonical_values(by_token, group)
        cells[subject] = Cell(values) if group.kind == "set" else Cell(values[:1], values[1:])
    return build_column(found, group, cells, commonest_header(group))
