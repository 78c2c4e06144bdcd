"""Other names that the corpus itself shows: a column of codes or aliases beside a column of names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tablext_es.corpus.reader import Corpus, CorpusRow, CorpusTable
from tablext_es.extend.auto.closeness import are_alike
from tablext_es.extend.auto.lexicon import Lexicon, Sense
from tablext_es.extend.auto.sources import Listing
from tablext_es.tables.headers import read_header
from tablext_es.values.text import name_key

_CERTAINTY = 0.9
_CODE_WORDS = frozenset({
    "code", "id", "iso", "iso2", "iso3", "abbreviation", "abbr", "abbrev", "acronym", "alpha", "symbol", "ticker",
    "sku", "isbn", "iata", "icao", "ioc", "fifa", "fip", "1", "2", "3", "3166", "letter",
})  # fmt: skip
_ALIAS_WORDS = frozenset({
    "alia", "aka", "also", "known", "other", "alternative", "alternate", "former", "previou", "short", "long", "full",
    "official", "local", "native", "formal", "common", "english", "name",
})  # fmt: skip
_MOST_CODE_ROWS = 5_000
_MOST_CODE_COLUMNS = 3


def _only(words: frozenset[str], table: CorpusTable, column: int) -> bool:
    """'Country code' is a code of the table's countries; 'Currency code' is not."""
    own = set(read_header(table.headers[column]).words)
    rest = own - set(read_header(table.headers[table.key]).core if table.key is not None else ())
    return bool(rest) and rest <= words


def is_code_column(table: CorpusTable, column: int) -> bool:
    return _only(_CODE_WORDS, table, column)


def is_alias_column(table: CorpusTable, column: int) -> bool:
    if column == table.key or table.profiles[column].type != "text":
        return False
    return is_code_column(table, column) or (
        _only(_ALIAS_WORDS, table, column) and read_header(table.headers[column]).words != ("name",)
    )


def _unambiguous(lexicon: Lexicon, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Sense]]:
    """Each pair is a term of the query's and another name for it. A code that stands for two names is no alias."""
    meanings: dict[str, set[str]] = defaultdict(set)
    for own, other in pairs:
        if own in lexicon.keys and other:
            meanings[other].add(own)
    for other, owns in sorted(meanings.items()):
        for own in sorted(owns) if len(owns) == 1 or len(other) > 3 else ():
            yield from ((other, sense._replace(certainty=_CERTAINTY)) for sense in lexicon.get(own) if not sense.beside)


def _pairs(table: CorpusTable, rows: list[CorpusRow], column: int) -> list[tuple[str, str]]:
    """Each alias with its name, unless the column gives one alias to several names."""
    pairs = {(name_key(cells[column]), name_key(cells[table.key or 0])) for _, cells in rows}
    pairs = {pair for pair in pairs if pair[0]}
    return sorted(pairs) if len(dict(pairs)) >= 0.95 * len(pairs) else []


def _one_system(columns: list[dict[str, str]]) -> Iterator[tuple[str, str]]:
    """Code systems clash: AU is Australia in one and Austria in another. The fullest one is the query's."""
    columns = sorted(columns, key=len, reverse=True)
    if not columns:
        return
    best, clashing, pairs = columns[0], set[str](), []
    for column in columns:
        shared = column.keys() & best.keys()
        differing = {code for code in shared if not are_alike(column[code], best[code])}
        is_same_system = 4 * len(differing) <= len(shared)
        clashing |= differing if not is_same_system and len(column) > 0.9 * len(best) else set()
        pairs += [(code, name) for code, name in column.items() if is_same_system or len(code) > 3]
    yield from ((code, name) for code, name in pairs if len(code) > 3 or code not in clashing)


def find_aliases(lexicon: Lexicon, listings: Iterable[Listing]) -> Iterator[tuple[str, Sense]]:
    """The names of the query's codes and aliases, and the spelled-out aliases of its names."""
    columns: list[dict[str, str]] = []
    spelled_out: list[tuple[str, str]] = []
    for table, matched, rows in ((listing.table, listing.hit.column, listing.rows) for listing in listings):
        if table.key is None or not (matched == table.key or is_alias_column(table, matched)):
            continue
        for column in (i for i in range(len(table.headers)) if is_alias_column(table, i)):
            own = _pairs(table, rows, column)
            columns.append({alias: name for alias, name in own if alias in lexicon.keys})
            if not is_code_column(table, column):
                spelled_out += [(name, alias) for alias, name in own if alias not in lexicon.keys]
    return _unambiguous(lexicon, [*_one_system(columns), *spelled_out])


class CodeSystem(NamedTuple):
    codes: set[str]  # all of them
    senses: list[tuple[str, Sense]]  # those of the query's names

    def is_used_by(self, table: CorpusTable) -> bool:
        """CA is Canada only in a table whose other codes are countries' too."""
        return 0 < 0.8 * len(table.key_names) <= len(self.codes.intersection(table.key_names))


def code_systems(corpus: Corpus, lexicon: Lexicon, listings: Iterable[Listing]) -> list[CodeSystem]:
    places = [
        (listing.table, column)
        for listing in listings
        if listing.hit.is_key and listing.table.row_count <= _MOST_CODE_ROWS
        for column in range(len(listing.table.headers))
        if is_alias_column(listing.table, column) and is_code_column(listing.table, column)
    ][:_MOST_CODE_COLUMNS]
    rows = corpus.rows({table.version for table, _ in places})
    systems = [_pairs(table, rows[table.version], column) for table, column in places]
    return [
        CodeSystem({code for code, _ in pairs}, list(_unambiguous(lexicon, ((name, code) for code, name in pairs))))
        for pairs in systems
    ]
