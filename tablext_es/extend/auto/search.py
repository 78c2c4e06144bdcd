"""Finding the sources: by the names as they are, then by their other spellings, aliases and codes."""

from collections.abc import Collection, Sequence

from tablext_es.corpus.reader import ColumnHit, CorpusTable
from tablext_es.extend.auto.aliases import code_systems, find_aliases
from tablext_es.extend.auto.editions import name_editions
from tablext_es.extend.auto.joining import join
from tablext_es.extend.auto.lexicon import Lexicon
from tablext_es.extend.auto.respelling import find_respellings, with_legal_forms
from tablext_es.extend.auto.sources import (
    LEAST_FIT,
    MOST_ANCHORS,
    Kinship,
    Listing,
    best_hits,
    merge_copies,
    read_listings,
)
from tablext_es.extend.model import Found, Job, Rejection
from tablext_es.tables.headers import words_to_find
from tablext_es.values.text import name_key

MAX_TABLES = 80
_MAX_TABLES_FOR_ONE_COLUMN = 150
_FOLLOW_UPS = 2


class _Search:
    def __init__(self, job: Job, lexicon: Lexicon) -> None:
        self._job, self._lexicon = job, lexicon
        self._beside = words_to_find(job.wanted.name) if job.wanted else set()
        self._limit = job.options.max_tables or (_MAX_TABLES_FOR_ONE_COLUMN if self._beside else MAX_TABLES)
        self._listings: dict[str, Listing] = {}
        self.was_cut = False

    @property
    def listings(self) -> list[Listing]:
        return list(self._listings.values())

    def _read(self, hits: Sequence[ColumnHit]) -> None:
        new = {hit.version: hit for hit in reversed(hits) if hit.version not in self._listings}
        for listing in read_listings(self._job, self._lexicon, list(new.values())[::-1]):
            self._listings[listing.hit.version] = listing

    def _unlisted(self) -> set[str]:
        """The terms of the names that no table read so far has."""
        terms = {name_key(row.cells[listing.hit.column]) for listing in self.listings for row in listing.rows}
        listed = {sense.name for term in terms for sense in self._lexicon.get(term)}
        return {term for term, senses in self._lexicon.senses.items() if any(s.name not in listed for s in senses)}

    def run(self) -> None:
        terms: Collection[str] = self._lexicon.senses.keys()
        self._listings = {}
        hits, self.was_cut = best_hits(self._job, self._lexicon, terms, self._limit, self._beside)
        self._read(hits)
        is_cut = self.was_cut or len(hits) >= self._limit
        for _ in range(_FOLLOW_UPS):
            if is_cut and (unlisted := self._unlisted()):
                hits, is_cut = best_hits(self._job, self._lexicon, unlisted, max(1, self._limit // 3), self._beside)
                self._read(hits)
        if self._beside:  # the attribute may stand under a header that only its values give away
            self._read(best_hits(self._job, self._lexicon, terms, min(self._limit, MAX_TABLES // 4))[0])

    def add_coded(self, listings: Sequence[Listing]) -> list[Listing]:
        """Tables that have codes in the place of the query's names."""
        coded: dict[str, Listing] = {}
        for system in code_systems(self._job.corpus, self._lexicon, listings):
            terms = {term for term, _ in system.senses} - self._lexicon.keys
            hits = best_hits(self._job, self._lexicon, terms, MAX_TABLES // 8, self._beside)[0]
            hits = [hit for hit in hits if hit.is_key and hit.version not in self._listings]
            tables = self._job.corpus.tables([hit.version for hit in hits])
            if hits := [hit for hit in hits if hit.version in tables and system.is_used_by(tables[hit.version])]:
                self._lexicon.add(system.senses)
                coded |= {found.hit.version: found for found in read_listings(self._job, self._lexicon, hits)}
        return list(coded.values())


def _fitting(job: Job, lexicon: Lexicon, listings: list[Listing]) -> tuple[list[Listing], Kinship]:
    kinship = Kinship(job, lexicon, listings)
    for listing in listings:
        listing.fit = kinship.fit(listing)
    return [listing for listing in listings if listing.fit >= LEAST_FIT], kinship


def _keyed_tables(listings: Sequence[Listing]) -> list[CorpusTable]:
    return [listing.table for listing in listings if listing.hit.is_key][:MOST_ANCHORS]


def _search_corpus(job: Job, lexicon: Lexicon) -> list[Listing]:
    finder = _Search(job, lexicon)
    finder.run()
    listings, kinship = _fitting(job, lexicon, finder.listings)
    if not lexicon.is_numeric:
        known = sum(map(len, lexicon.senses.values()))
        lexicon.add(find_aliases(lexicon, listings))
        lexicon.add(find_respellings(job.corpus, lexicon, kinship.anchors or _keyed_tables(listings)))
        lexicon.add(() if kinship.anchors else with_legal_forms(job.corpus, lexicon))
        if sum(map(len, lexicon.senses.values())) > known:
            finder.run()
            listings, _ = _fitting(job, lexicon, finder.listings)
        listings += [] if finder.was_cut else finder.add_coded(listings)
    reason = "it shares few names, and seems to be about another kind of thing"
    for listing in finder.listings:
        if listing.fit < LEAST_FIT:
            job.rejected.extend(Rejection(header, listing.table.id, reason) for header in listing.table.headers)
    if finder.was_cut:
        job.notes.append(
            f"More tables hold these names; the {len(finder.listings):,} that share the most were read. "
            "--max-tables reads more."
        )
    used = {pattern for listing in listings for pattern in job.options.preferred.matching(listing.table.id)}
    job.notes.extend(
        f"--prefer {pattern} matches no source for these names. Check the path, and index it."
        for pattern in job.options.prefer
        if pattern not in used and not pattern.startswith("kb:")
    )
    first = job.table.header_as_name(job.key_columns[0])
    listed = [first in listing.table.key_names and name_key(listing.hit.header) != first for listing in listings]
    if first and 3 * sum(listed) > len(listed):
        job.notes.append(job.table.header_hint(job.key_columns[0]))
    merge_copies(listings)
    name_editions(job, listings)
    return listings


def search(job: Job) -> Found:
    lexicon = Lexicon(job)
    if job.entities is None:
        return join(job, lexicon, _search_corpus(job, lexicon), job.identities)
    from tablext_es.extend.auto import knowledge

    if not job.links:
        job.links.update(knowledge.link_rows(job, job.entities))
    lexicon.add(knowledge.entity_names(job.entities, lexicon, job.links))
    found = join(job, lexicon, _search_corpus(job, lexicon), job.identities)
    facts = knowledge.fact_matches(job, found.subject_of_row)
    found.matches.extend(match for match in facts if job.may_use(match.table.id, match.table.content))
    return found
