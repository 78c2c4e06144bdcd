"""Section 3.2: columns by key, by functional dependency, and as sets by NPMI."""

from collections import defaultdict
from dataclasses import replace

from tablext_es.extend.model import Basis, Candidate, Claim, Found, Job, Match, Rejection
from tablext_es.extend.thesis.dependencies import Pairs, is_approximate_dependency, is_proven_dependency
from tablext_es.extend.thesis.group import cluster
from tablext_es.extend.thesis.statistics import count_pairs, mean, npmi
from tablext_es.values.readings import Reading
from tablext_es.values.text import cell_values, fold

MINIMUM_NPMI = 0.1


def _candidates(match: Match, basis: Basis) -> list[Candidate]:
    candidates = []
    for column, profile in enumerate(match.table.profiles):
        claims: dict[int, list[Claim]] = defaultdict(list)
        for row in match.rows if column != match.column else ():
            for value in cell_values(row.cells[column]):
                if token := fold(value):
                    claims[row.subject].append(Claim(Reading(value, token), row.number, 1.0))
        if claims:
            candidates.append(Candidate(match, column, basis, "single", profile.type, dict(claims)))
    return candidates


def select_by_key(job: Job, found: Found) -> list[Candidate]:
    return [candidate for match in found.matches if match.is_keyed for candidate in _candidates(match, Basis.KEY)]


def _pairs(candidate: Candidate) -> Pairs:
    pairs = ((fold(row[candidate.match.column]), fold(row[candidate.column])) for row in candidate.match.all_rows)
    return [pair for pair in pairs if all(pair)]


def _dependent(job: Job, candidates: list[Candidate]) -> set[Candidate]:
    pairs = {candidate: _pairs(candidate) for candidate in candidates}
    plausible = [candidate for candidate in candidates if is_approximate_dependency(pairs[candidate])]
    if job.options.fd == "error-threshold":
        return set(plausible)
    proven = {candidate for candidate in plausible if is_proven_dependency(pairs[candidate])}
    if job.options.fd == "violation-detectability":
        return proven
    for members in cluster(plausible):  # column grouping: pool the evidence of a provisional group
        if is_proven_dependency([pair for member in members for pair in pairs[member]]):
            proven.update(members)
    return proven


def _correlated(job: Job, found: Found, candidates: list[Candidate]) -> set[Candidate]:
    pairs = {
        candidate: {(found.names[s], claim.reading.token) for s, claims in candidate.claims.items() for claim in claims}
        for candidate in candidates
    }
    every_pair = set().union(*pairs.values())
    together = count_pairs(job.corpus, every_pair)
    alone = job.corpus.tables_holding({value for pair in every_pair for value in pair})
    total = job.corpus.table_count
    return {
        candidate
        for candidate in candidates
        if mean([npmi(together[a, b], alone[a], alone[b], total) for a, b in pairs[candidate]]) > MINIMUM_NPMI
    }


def select(job: Job, found: Found) -> list[Candidate]:
    others = [c for match in found.matches if not match.is_keyed for c in _candidates(match, Basis.DEPENDENCY)]
    dependent = _dependent(job, others)
    correlated = _correlated(job, found, [c for c in others if c not in dependent and c.type == "text"])
    job.rejected.extend(
        Rejection(c.header, c.match.table.id, "it neither depends on the names nor occurs with them often enough")
        for c in others
        if c not in dependent and c not in correlated
    )
    return [
        *select_by_key(job, found),
        *(c for c in others if c in dependent),
        *(replace(c, basis=Basis.LISTING, kind="set") for c in others if c in correlated),
    ]
