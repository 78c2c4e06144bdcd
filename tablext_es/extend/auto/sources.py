"""Choosing the tables to read, and judging whether each is about the query's kind of thing."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from tablext_es.corpus.reader import ColumnHit, CorpusRow, CorpusTable
from tablext_es.corpus.search import best_of_each_table
from tablext_es.extend.auto.lexicon import Lexicon
from tablext_es.extend.model import Job
from tablext_es.tables.headers import header_similarity, is_attribute_name, read_header
from tablext_es.tables.profile import spread
from tablext_es.values.text import fold, name_key

LEAST_FIT = 0.5
MOST_ANCHORS = 8


@dataclass(eq=False)
class Listing:
    """A table that lists some of the query's names."""

    hit: ColumnHit
    table: CorpusTable
    rows: list[CorpusRow]  # that hold one of the names, in any column
    fit: float = 1.0


def best_hits(
    job: Job, lexicon: Lexicon, terms: Collection[str], limit: int, beside: Collection[str] = ()
) -> tuple[list[ColumnHit], bool]:
    """Also says whether the limit left tables out."""
    asked = limit * (40 if job.options.prefer or job.options.exclude else 2)
    columns = job.corpus.overlapping_columns(lexicon.field, terms, asked, beside)
    hits = [hit for hit in best_of_each_table(columns) if job.may_use(hit.table, hit.content)]
    if not beside and hits and len(terms) > 3:
        # Beside a table that has most of the names, one with a stray name or two adds only noise.
        floor = max(2, hits[0].shared // 10) if len(columns) == asked else 2
        hits = [
            h for h in hits if h.shared >= floor or (h.is_key and header_similarity(job.key_header, h.header) > 0.7)
        ]
    hits.sort(key=lambda hit: (hit.table not in job.options.preferred, -hit.shared * (2 if hit.is_key else 1)))
    # Copies add no vote, so they give way to other tables where not all can be read.
    first = {hit.content: hit for hit in reversed(hits)}
    hits.sort(key=lambda hit: first[hit.content] is not hit and hit.table not in job.options.preferred)
    return hits[:limit], len(hits) > limit or (len(columns) == asked and columns[-1].shared > 1)


def _by_own_names(lexicon: Lexicon, listing: Listing) -> Listing:
    """A table found by the names behind the query's codes is joined on the codes, so that its names are offered."""
    if len(lexicon.senses) == len(lexicon.keys):
        return listing
    sample, hit = spread(listing.rows, 20), listing.hit
    own = [
        sum(name_key(cell) in lexicon.keys for cell in cells)
        for cells in zip(*(row.cells for row in sample), strict=True)
    ]
    if not own or 2 * own[hit.column] >= max(own) or max(own) < len(sample):
        return listing
    column = own.index(max(own))
    return replace(listing, hit=hit._replace(column=column, header=listing.table.headers[column]))


def read_listings(job: Job, lexicon: Lexicon, hits: Sequence[ColumnHit]) -> list[Listing]:
    tables = job.corpus.tables([hit.version for hit in hits])
    rows = job.corpus.rows(tables.keys(), lexicon.senses.keys())
    folded = {name.folded for name in lexicon.names}
    return [
        _by_own_names(lexicon, Listing(hit, *tables[hit.version].read_for(hit.column, folded, rows[hit.version])))
        for hit in hits
        if hit.version in tables  # else a writer has just removed it, and the query will be run again
    ]


def _overlap_evidence(hit: ColumnHit, query_size: int) -> float:
    if hit.shared >= query_size:
        return 1.0 if query_size > 2 else 0.7
    share = hit.shared / min(query_size, hit.distinct)
    return min(1.0, (hit.shared - 1) / 3 + 0.35 * (share > 0.6)) * min(1.0, share / 0.3)


class Kinship:
    """What the tables that share the most names say about the query's kind of thing."""

    def __init__(self, job: Job, lexicon: Lexicon, listings: Sequence[Listing]) -> None:
        self._lexicon, self._size = lexicon, len(lexicon.keys)
        best = sorted(listings, key=lambda listing: -listing.hit.shared)
        best = [listing for listing in best if _overlap_evidence(listing.hit, self._size) >= 0.65]
        self.anchors = [listing.table for listing in best if listing.hit.is_key][:MOST_ANCHORS]
        self._names = set[str]().union(*(table.key_names for table in self.anchors))
        self._header, self._wanted = job.key_header, job.wanted
        # Countries are all in one list, so a table outside it is suspect. Films are scattered over many.
        self._scattered = 1 - min(1.0, 1.5 * best[0].hit.shared / self._size) if best else 1.0
        if read_header(job.key_header).is_generic and best and best[0].hit.shared > 1:
            headers = Counter(b.hit.header for b in best[:MOST_ANCHORS] if not read_header(b.hit.header).is_generic)
            self._header = headers.most_common(1)[0][0] if headers else job.key_header

    def _kin_share(self, listing: Listing) -> float:
        """How many of the table's other names the anchors know."""
        if not listing.hit.is_key or listing.table in self.anchors:
            return 0.0
        names = listing.table.key_names[:200]
        return max(0, len(self._names.intersection(names)) - len(self._lexicon.keys.intersection(names))) / max(
            3, len(names) - listing.hit.shared
        )

    def _is_other_kind(self, header: str) -> bool:
        return all(is_attribute_name(h) and not read_header(h).is_generic for h in (header, self._header))

    def fit(self, listing: Listing) -> float:
        hit = listing.hit
        overlap, same_header = _overlap_evidence(hit, self._size), header_similarity(self._header, hit.header)
        if self._lexicon.is_numeric:  # small numbers and years match anything
            is_long = all(len(key) > 4 for key in self._lexicon.keys)
            # An "ID" is an "Employee ID" only in a table that speaks of employees.
            topic = fold(" ".join([listing.table.id.rpartition("/")[2], listing.table.title, *listing.table.headers]))
            is_same = same_header >= 0.75 or (
                same_header >= 0.5 and all(w in topic for w in read_header(self._header).core)
            )
            return max(overlap, 0.6) if is_same and self._header else overlap * is_long
        if overlap == 1:
            return 1.0
        terms = {term for row in listing.rows if (term := name_key(row.cells[hit.column])) in self._lexicon.senses}
        is_telling = any(len(term) > 11 or " " in term for term in terms)
        by_header = same_header * (0.3 if read_header(hit.header).is_generic else 0.75)
        kin = min(0.9, self._kin_share(listing) / 0.4)
        has_wanted = self._wanted and any(
            header_similarity(self._wanted.name, h) >= 0.75 for h in listing.table.headers
        )
        doubt = (1 - overlap) * (1 - kin) * (1 - by_header) * (1 - 0.6 * is_telling)
        fit = 1 - doubt * (1 - 0.6 * self._scattered * bool(has_wanted))
        return fit * 0.6 if not same_header and kin < 0.5 and self._is_other_kind(hit.header) else fit


def merge_copies(listings: Sequence[Listing]) -> None:
    """A lightly edited copy gets its original's content mark, so that the two vote once."""
    originals: dict[tuple[str, ...], list[tuple[Listing, set[tuple[str, ...]]]]] = {}
    for listing in listings:
        if len(listing.table.headers) < 3 or len(listing.rows) < 5:
            continue  # independent tables this small agree entirely by being right
        rows = {tuple(row.cells) for row in listing.rows}
        alike = originals.setdefault(tuple(map(str.lower, listing.table.headers)), [])
        original = next((other for other, own in alike if len(rows & own) >= 0.9 * max(len(rows), len(own))), None)
        if original:
            listing.table = replace(listing.table, content=original.table.content)
        else:
            alike.append((listing, rows))
