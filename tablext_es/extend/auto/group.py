"""Merging the columns that state one attribute: by their values where they overlap, else by their headers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tablext_es.extend.auto.agreement import Agreement, are_comparable, compare, converted
from tablext_es.extend.model import Basis, Candidate, Claim, Found, Group, Job
from tablext_es.tables.headers import header_similarity, read_header, search_words, words_to_find
from tablext_es.values.readings import Reading

_PROBES = 12
_MOST_RIVALS = 12


def _probe(reading: Reading) -> str:
    """Equal for most pairs of near values, whatever their scale."""
    if reading.amount is None:
        return reading.token[:4] if reading.token[:4].isdigit() else reading.token
    return f"{reading.amount / reading.factor:.1e}"[:4]


class _Cluster:
    def __init__(self, number: int, leader: Candidate) -> None:
        self.number, self.leader = number, leader
        self.members: list[Candidate] = []
        self.claims: dict[int, list[Claim]] = {}
        self.headers: set[str] = set()
        self.tables: set[str] = set()
        self.years: frozenset[str] = frozenset()
        self.contradicted = 0

    def similarity(self, header: str) -> float:
        return max((header_similarity(header, own) for own in self.headers), default=0.0)


def _stand_side_by_side(candidate: Candidate, cluster: _Cluster) -> bool:
    """A table that has both 'Capital' and 'Largest city' shows that they are two attributes."""

    def has_other(member: Candidate, headers: Iterable[str]) -> bool:
        others = (own for i, own in enumerate(member.match.table.headers) if i != member.column)
        return any(header_similarity(own, header) == 1 for own in others for header in headers)

    return has_other(candidate, cluster.headers) or any(has_other(m, [candidate.header]) for m in cluster.members[:8])


def _list_the_same_kind(candidate: Candidate, cluster: _Cluster) -> bool:
    """Two lists of films make one column, whatever their headers and however few films they share."""
    names = set(candidate.match.table.key_names)
    others = (member.match.table.key_names for member in cluster.members[:8])
    return any(len(names.intersection(own)) >= max(2, 0.05 * min(len(names), len(own))) for own in others)


def _belongs(job: Job, candidate: Candidate, cluster: _Cluster, agreement: Agreement, similarity: float) -> bool:
    shared, alike, same, variety, ratio = agreement
    is_number = candidate.type == "number"
    if candidate.match.table.id in cluster.tables:  # only as the same amounts in another unit
        return (
            is_number
            and same >= 0.9
            and variety >= min(3, shared) > 0
            and (candidate.unit != cluster.leader.unit or ratio != 1)
        )
    if candidate.basis is cluster.leader.basis is Basis.LISTING and _list_the_same_kind(candidate, cluster):
        return True
    if candidate.basis is Basis.UNPROVEN and not job.wanted:
        return same >= 0.8 and variety >= 3
    if similarity >= 0.75:
        preferred = job.options.preferred
        if candidate.match.table.id in preferred or cluster.leader.match.table.id in preferred:
            return bool(candidate.unit) == bool(cluster.leader.unit) or alike > 0
        if shared > 2 or alike:
            return alike >= 0.5 or (not is_number and alike >= 0.3)
        # Without a shared value to check it on, an unstated unit is not assumed.
        return not is_number or (bool(candidate.unit) == bool(cluster.leader.unit) and not shared and similarity >= 0.9)
    if similarity or not cluster.headers or read_header(candidate.header).is_generic:
        return (
            (same if is_number else alike) >= 0.65 and variety >= min(3, len(candidate.claims) // 2 + 1) and variety > 1
        )
    adds_nothing = candidate.claims.keys() <= cluster.claims.keys()
    is_proven = same >= 0.85 and variety >= (3 if adds_nothing else 5)
    return is_proven and not _stand_side_by_side(candidate, cluster)


class _Clusters:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.all: list[_Cluster] = []
        self._listings: list[_Cluster] = []
        self._by_value: dict[tuple[int, str], list[_Cluster]] = defaultdict(list)
        self._by_word: dict[str, list[_Cluster]] = defaultdict(list)

    def _rivals(self, candidate: Candidate) -> Iterator[_Cluster]:
        """The clusters with some of its values or a word of its header, so that not all pairs are compared."""
        probes = [(subject, _probe(own[0].reading)) for subject, own in islice(candidate.claims.items(), _PROBES)]
        hits = Counter(chain.from_iterable(self._by_value.get(probe, ()) for probe in probes))
        by_value = [cluster for cluster, count in hits.most_common(_MOST_RIVALS // 2) if count > 1 + len(probes) // 8]
        by_word = {c for word in words_to_find(candidate.header) for c in self._by_word.get(word, ())[:_MOST_RIVALS]}
        listings = self._listings[:_MOST_RIVALS] if candidate.basis is Basis.LISTING else []
        return iter(sorted(by_word.union(by_value, listings), key=lambda cluster: cluster.number))

    def _best(self, candidate: Candidate) -> tuple[_Cluster, float] | None:
        best, best_score, years = None, -1.0, read_header(candidate.header).years
        is_generic = read_header(candidate.header).is_generic
        for cluster in self._rivals(candidate):
            if not are_comparable(candidate, cluster.leader) or (years and cluster.years and years != cluster.years):
                continue
            if candidate.kind != cluster.leader.kind and Basis.LISTING in (candidate.basis, cluster.leader.basis):
                similarity = min(0.5, cluster.similarity(candidate.header))
            else:
                similarity = 0.0 if is_generic else cluster.similarity(candidate.header)
            agreement = compare(candidate, cluster.claims, cluster.leader.unit)
            if _belongs(self._job, candidate, cluster, agreement, similarity):
                if (score := similarity + agreement.same * min(1, agreement.shared / 3)) > best_score:
                    best, best_score = (cluster, agreement.ratio), score
            elif similarity >= 0.9 and agreement.shared > 1 and agreement.alike < 0.5:
                cluster.contradicted += candidate.match.table.id not in cluster.tables
        return best

    def place(self, candidate: Candidate) -> None:
        if best := self._best(candidate):
            cluster = best[0]
            candidate = converted(candidate, best[1], cluster.leader.unit)
        else:
            cluster = _Cluster(len(self.all), candidate)
            self.all.append(cluster)
            self._listings += [cluster] * (candidate.basis is Basis.LISTING)
        cluster.members.append(candidate)
        cluster.tables.add(candidate.match.table.id)
        cluster.years = cluster.years or read_header(candidate.header).years
        if candidate.header not in cluster.headers and not read_header(candidate.header).is_generic:
            cluster.headers.add(candidate.header)
            for word in search_words(candidate.header):
                self._by_word[word].append(cluster)
        for subject in [subject for subject in candidate.claims if subject not in cluster.claims]:
            own = cluster.claims[subject] = candidate.claims[subject]
            self._by_value[subject, _probe(own[0].reading)].append(cluster)


def _as_group(cluster: _Cluster) -> Group:
    sources = len({member.match.table.content for member in cluster.members})
    proven = [member for member in cluster.members if member.basis is not Basis.UNPROVEN] or cluster.members
    is_set = 2 * sum(len(m.claims) for m in proven if m.kind == "set") > sum(len(m.claims) for m in proven)
    return Group(
        cluster.members, "set" if is_set else "single", cluster.contradicted / (cluster.contradicted + sources)
    )


def group(job: Job, found: Found, candidates: list[Candidate]) -> list[Group]:
    """A column with a stated unit leads, so that those without one can take it over."""
    clusters = _Clusters(job)
    for candidate in sorted(candidates, key=lambda c: (c.basis is Basis.UNPROVEN, c.unit is None, -len(c.claims))):
        clusters.place(candidate)
    return list(map(_as_group, clusters.all))
