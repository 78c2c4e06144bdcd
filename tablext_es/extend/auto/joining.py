"""Deciding which of the query's rows each source row is about. Qualifiers and other columns tell namesakes apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tablext_es.corpus.reader import CorpusRow
from tablext_es.extend.auto.aliases import is_alias_column
from tablext_es.extend.auto.closeness import are_alike
from tablext_es.extend.auto.lexicon import Lexicon, Sense
from tablext_es.extend.auto.sources import Listing
from tablext_es.extend.model import Found, Job, JoinedRow, Match
from tablext_es.tables.headers import are_synonyms, read_header
from tablext_es.tables.profile import names_a_role, spread
from tablext_es.values.conflicts import Conflict, name_conflicts
from tablext_es.values.dates import YEAR
from tablext_es.values.names import read_name
from tablext_es.values.readings import read_date, read_text
from tablext_es.values.text import CACHE_SIZE, name_key
from tablext_es.values.words import may_abbreviate

UNCLEAR = 0.4  # a row that may be about a namesake yields alternatives, not values
_PLAUSIBLE = 0.75  # yields values that are marked doubtful
_MOSTLY_AGREEING = 0.8  # yields values, which give way to those of a row that agrees in all
_SAMPLE_SIZE = 40

Claimed = dict[int, list[tuple[CorpusRow, Sense]]]  # for each name


class Subject(NamedTuple):
    number: int
    context: dict[int, str]  # by the query's column
    row: int


@lru_cache(maxsize=CACHE_SIZE)
def context_token(cell: str) -> str:
    """Of a cell that may tell namesakes apart."""
    reading = read_date(cell, None) or read_text(cell)
    return reading.token if reading else ""


def _states(cell: str, qualifier: frozenset[str]) -> bool:
    return name_key(cell) in (" ".join(sorted(qualifier)), *qualifier)


def _by_qualifier(own: frozenset[str], listing: Listing, cells: list[str]) -> float:
    """For qualifiers that are not in conflict."""
    theirs = frozenset(read_name(cells[listing.hit.column]).qualifier)
    if theirs == own:
        return 1.0
    if theirs and own:
        return 0.9
    if own and any(_states(cell, own) for cell in cells):
        return 0.95  # "Ivy (1947 film)" beside 1947
    dated = [cell for cell, profile in zip(cells, listing.table.profiles, strict=True) if profile.type == "date"]
    years = {int(year) for cell in dated for year in YEAR.findall(cell)}
    own_years = [int(word) for word in own if YEAR.fullmatch(word)]
    return UNCLEAR if own_years and years and years.isdisjoint(range(own_years[0] - 1, own_years[0] + 2)) else 0.8


def _certainty(lexicon: Lexicon, sense: Sense, listing: Listing, cells: list[str]) -> float:
    """That a row which holds one of a name's terms is about that name."""
    name, cell = lexicon.names[sense.name], cells[listing.hit.column]
    if cell == name.text:
        return sense.certainty
    own, theirs = read_name(name.text), read_name(cell)
    if theirs.key != name.key:
        is_other_company = bool(own.legal_forms) and Conflict.LEGAL_FORM in name_conflicts(own, theirs)
        return 0.0 if is_other_company else sense.certainty
    conflicts = name_conflicts(own, theirs)
    if conflicts:
        return _PLAUSIBLE if conflicts == [Conflict.ORDER] else 0.0
    if not own.qualifier and not theirs.qualifier:
        return sense.certainty
    certainty = _by_qualifier(frozenset(own.qualifier), listing, cells)
    namesakes = [lexicon.names[other.name] for other in lexicon.get(name.key)]
    qualifiers = {read_name(other.text).qualifier for other in namesakes if other.key == name.key} - {()}
    return min(certainty, UNCLEAR) if certainty < 1 and len(qualifiers) > 1 else certainty


def claim_rows(lexicon: Lexicon, listing: Listing) -> Claimed:
    """For each name, the rows that match it best: its own spelling before a variant or an alias."""
    claimed: Claimed = defaultdict(list)
    for row in listing.rows:
        for sense in lexicon.get(name_key(row.cells[listing.hit.column])):
            if sense.beside and sense.beside not in map(name_key, row.cells):
                continue
            certainty = _certainty(lexicon, sense, listing, row.cells)
            if certainty >= UNCLEAR:
                claimed[sense.name].append((row, sense._replace(certainty=certainty)))
    for number, rows in claimed.items():
        if len(rows) > 1 and not any(sense.rows for _, sense in rows):
            best = max(sense.certainty for _, sense in rows)
            claimed[number] = [pair for pair in rows if pair[1].certainty == best]
    return claimed


def _agree(own: str, theirs: str) -> bool:
    return own == theirs or are_alike(own, theirs) or may_abbreviate(own, theirs)


def _context_pairs(job: Job, lexicon: Lexicon, listing: Listing, claimed: Claimed) -> dict[int, int]:
    """For each of the query's other columns, the source's column that says the same."""
    table, pairs = job.table, {}
    for own, profile in enumerate(table.profiles):
        is_key = own in job.key_columns
        if own == job.key_columns[0] or (profile.type == "number" and not is_key):
            continue
        if job.wanted and job.wanted.position == own:
            continue
        known = [
            (tokens, rows)
            for number, rows in spread(list(claimed.items()), _SAMPLE_SIZE)
            if (tokens := {context_token(table.rows[r][own]) for r in lexicon.names[number].rows[:50]} - {""})
        ]
        best = 0.0
        for column, theirs in enumerate(listing.table.profiles if known else ()):
            if column == listing.hit.column or (theirs.type != profile.type and not is_key):
                continue
            stated = [(tokens, {context_token(row.cells[column]) for row, _ in rows}) for tokens, rows in known]
            agreeing = sum(not tokens.isdisjoint(others) for tokens, others in stated)
            is_named = are_synonyms(table.headers[own], listing.table.headers[column])
            if is_named:
                agreeing = max(
                    agreeing,
                    sum(any(may_abbreviate(a, b) for a in tokens for b in others) for tokens, others in stated),
                )
                is_context = agreeing >= 0.5 * len(known) or (is_key and agreeing > 0) or len(known) < 3
            else:
                is_context = agreeing >= max(2, (0.5 if is_key else 0.7) * len(known))
            if is_context and (score := agreeing + 0.5 * is_named) > best:
                best, pairs[own] = score, column
    return pairs


class Subjects:
    """Rows with one name are one subject, unless a column that sources can be checked against tells them apart."""

    def __init__(self, job: Job, lexicon: Lexicon, columns: Sequence[int], split_by: dict[int, str]) -> None:
        self.of_row: list[int | None] = [None] * len(job.table.rows)
        self.of_name: list[list[Subject]] = []
        self.names: list[str] = []
        for name in lexicon.names:
            own: dict[tuple[str, ...], Subject] = {}
            for row in name.rows:
                tokens = [context_token(job.table.rows[row][i]) for i in columns]
                if (identity := (*tokens, split_by.get(row, ""))) not in own:
                    own[identity] = Subject(len(self.names), dict(zip(columns, tokens, strict=True)), row)
                    self.names.append(name.folded)
                self.of_row[row] = own[identity].number
            self.of_name.append(list(own.values()))
        # In a table of countries by year, a repeated name is one thing; Springfield in two states is two.
        self.telling = set()
        for column in columns:
            values = [{subject.context[column] for subject in own} - {""} for own in self.of_name]
            uses = Counter(value for own in values for value in own)
            if 2 * sum(len(own) > 1 for own in values) <= len(values) or uses.total() < 2 * len(uses):
                self.telling.add(column)
        self.ambiguous = {
            number
            for number, own in enumerate(self.of_name)
            if len(own) > 1 and any(len({s.context[column] for s in own} - {""}) > 1 for column in self.telling)
        }

    def note_namesakes(self, job: Job, claimed: Claimed, pairs: dict[int, int]) -> None:
        """A source with Portland in two states shows that a source without states cannot be trusted on it."""
        for own, theirs in pairs.items():
            if own in self.telling and job.table.profiles[own].type == "text":
                several = [
                    n for n, rows in claimed.items() if len({name_key(row.cells[theirs]) for row, _ in rows}) > 1
                ]
                self.ambiguous.update(several if 2 * len(several) <= len(claimed) or own in job.key_columns else ())


def _by_context(job: Job, subject: Subject, row: CorpusRow, pairs: dict[int, int]) -> float | None:
    """None where the row has nothing to compare."""
    agrees = {
        own: _agree(subject.context[own], token)
        for own, theirs in pairs.items()
        if subject.context[own] and (token := context_token(row.cells[theirs]))
    }
    if not agrees:
        return None
    differing = [own for own in agrees if not agrees[own]]
    if not differing:
        return 1.0
    if any(own in job.key_columns for own in differing):
        return 0.0
    return _MOSTLY_AGREEING if 2 * len(differing) < len(agrees) else UNCLEAR


def _joined_rows(job: Job, subjects: Subjects, claimed: Claimed, pairs: dict[int, int]) -> list[JoinedRow]:
    joined, first = [], next(iter(pairs), 0)
    for number, rows in claimed.items():
        unchecked = UNCLEAR if number in subjects.ambiguous else 1.0
        by_token: dict[str, list[tuple[CorpusRow, Sense]]] = defaultdict(list)
        for pair in rows if pairs and len(rows) > _SAMPLE_SIZE else ():
            by_token[context_token(pair[0].cells[pairs[first]])].append(pair)  # spares comparing all with all
        for subject in subjects.of_name[number]:
            scored = []
            for row, sense in by_token.get(subject.context[first], ()) if by_token else rows:
                if sense.rows is None or subject.row in sense.rows:
                    context = _by_context(job, subject, row, pairs) if pairs else None
                    if context is None:
                        context = 1.0 if sense.rows or sense.beside else unchecked
                    scored.append(JoinedRow(subject.number, row.number, row.cells, sense.certainty * context))
            best = max((row.certainty for row in scored), default=0.0)
            joined += [row for row in scored if row.certainty == best > 0.2]
    return joined


def _is_keyed(job: Job, lexicon: Lexicon, listing: Listing, pairs: dict[int, int]) -> bool:
    hit, table = listing.hit, listing.table
    if hit.is_key or table.key is None or table.key in pairs.values():
        return True
    if pairs and hit.column < table.key and hit.distinct > table.row_count / 2:
        return True  # city and state together name the rows, though neither does alone
    if hit.distinct < 0.9 * table.row_count:
        return False
    if lexicon.is_numeric or hit.column == 0 or is_alias_column(table, hit.column):
        return True
    # The order of a table's columns is chance, so a column that is headed like the user's key is a key anywhere.
    is_headed_alike = read_header(hit.header).words == read_header(job.key_header).words != ()
    return is_headed_alike and hit.distinct == table.row_count and not names_a_role(hit.header)


def join(job: Job, lexicon: Lexicon, listings: Sequence[Listing], entity_of_row: dict[int, str]) -> Found:
    claims = [claim_rows(lexicon, listing) for listing in listings]
    pairs = [_context_pairs(job, lexicon, *both) for both in zip(listings, claims, strict=True)]
    columns = sorted({*job.key_columns[1:], *(own for found in pairs for own in found)})
    subjects = Subjects(job, lexicon, columns, entity_of_row)
    for claimed, own_pairs in zip(claims, pairs, strict=True):
        subjects.note_namesakes(job, claimed, own_pairs)
    matches = []
    for listing, claimed, own_pairs in zip(listings, claims, pairs, strict=True):
        if rows := _joined_rows(job, subjects, claimed, own_pairs):
            hit, is_keyed = listing.hit, _is_keyed(job, lexicon, listing, own_pairs)
            context = frozenset(own_pairs.values())
            matches.append(Match(listing.table, hit.column, hit.distinct, rows, listing.fit, is_keyed, context))
    return Found(subjects.names, subjects.of_row, matches)
