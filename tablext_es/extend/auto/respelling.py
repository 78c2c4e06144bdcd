"""The query's names as the corpus spells them. This finds the candidates, and `match` decides."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from rapidfuzz import fuzz, process

from tablext_es.corpus.reader import Corpus, CorpusTable
from tablext_es.extend.auto.lexicon import Lexicon, Name, Sense
from tablext_es.values.legal_forms import USUAL_LEGAL_FORMS
from tablext_es.values.names import bare_key, read_name
from tablext_es.values.text import name_key, sort_words

_CANDIDATES = 4
_LEAST_SIMILARITY = 80  # of 100; it spares the matcher, and its import, where nothing is near
_MOST_HOLDERS = 30  # of a word, for it to lead to them; and of those with the same ends
_LEAST_CONFIDENCE = 0.7
_MOST_CERTAINTY_OF_OTHER_LETTERS = 0.75  # low enough that one source's value is marked as doubtful
_MOST_CERTAINTY = 0.85  # a value that rests on another spelling gives way to one that does not
_MOST_WITH_FORMS = 1_000
_LEAST_SHARE_WITH_FORMS = 1 / 3
_SOURCES_OF_A_REAL_NAME = 2


class _Unclaimed:
    """A table's names that are none of the query's, by their words and by their first and last letters."""

    def __init__(self, keys: Collection[str]) -> None:
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_ends: dict[str, list[str]] = defaultdict(list)
        for key in sorted(keys):
            self._by_ends[key[0] + key[-1]].append(key)
            for word in key.split():
                self._by_word[word].append(key)

    def like(self, key: str) -> list[str]:
        holders = (self._by_word.get(word, ()) for word in key.split())
        nearby = {other for own in holders if len(own) <= _MOST_HOLDERS for other in own}
        # In a long table thousands have these ends, and the plain ratio is far quicker than the one below.
        same_ends = self._by_ends.get(key[0] + key[-1], ())
        nearest = process.extract(key, same_ends, scorer=fuzz.ratio, limit=_MOST_HOLDERS)
        nearby.update(other for other, _, _ in nearest)
        found = process.extract(
            key, sorted(nearby), scorer=fuzz.token_set_ratio, limit=_CANDIDATES, score_cutoff=_LEAST_SIMILARITY
        )
        return [other for other, _, _ in found]


def _candidate_keys(lexicon: Lexicon, table: CorpusTable) -> dict[int, list[str]]:
    """For each of the query's names that the table lacks."""
    listed = {sense.name for key in table.key_names for sense in lexicon.get(key)}
    missing = [number for number in range(len(lexicon.names)) if number not in listed]
    if not missing:
        return {}
    unclaimed = _Unclaimed([key for key in table.key_names if key not in lexicon.senses])
    return {number: keys for number in missing if (keys := unclaimed.like(lexicon.names[number].key))}


def _choices(corpus: Corpus, lexicon: Lexicon, tables: Sequence[CorpusTable]) -> list[tuple[int, tuple[str, ...]]]:
    """Each name with its candidates in one table, as that table writes them."""
    by_table = {table.version: found for table in tables if (found := _candidate_keys(lexicon, table))}
    wanted = {key for found in by_table.values() for keys in found.values() for key in keys}
    rows = corpus.rows(by_table.keys(), wanted)
    choices = set()
    for table in tables:
        cells = {name_key(cell): cell for row in rows.get(table.version, ()) for cell in [row.cells[table.key or 0]]}
        for number, keys in by_table.get(table.version, {}).items():
            if spellings := tuple(cells[key] for key in keys if key in cells):
                choices.add((number, spellings))
    return sorted(choices)


def _is_name_of_its_own(name: Name, spelling: str, counts: dict[str, int]) -> bool:
    """Two spellings that several sources use are two names, however like: Iceland and Ireland."""
    is_slip = len(read_name(spelling).words) == len(read_name(name.text).words)
    return is_slip and min(counts[name.key], counts[name_key(spelling)]) >= _SOURCES_OF_A_REAL_NAME


def _most_certainty(name: Name, spelling: str) -> float:
    has_same_letters = read_name(name.text).letters == read_name(spelling).letters
    return _MOST_CERTAINTY if has_same_letters else _MOST_CERTAINTY_OF_OTHER_LETTERS


def find_respellings(corpus: Corpus, lexicon: Lexicon, tables: Sequence[CorpusTable]) -> Iterator[tuple[str, Sense]]:
    """`tables` are surely about the query's kind of thing."""
    choices = _choices(corpus, lexicon, tables)
    if not choices:
        return
    from tablext_es.match.name_lists import NameList, match_names  # numpy is slow to import

    listed = NameList({key for table in tables for key in table.key_names})
    verdicts = match_names([(lexicon.names[number].text, cells) for number, cells in choices], listed)
    linked = [
        (number, verdict.candidates[0])
        for (number, _), verdict in zip(choices, verdicts, strict=True)
        if verdict.entity and not verdict.breaks_a_rule and verdict.candidates[0].confidence >= _LEAST_CONFIDENCE
    ]
    keys = {key for number, best in linked for key in (lexicon.names[number].key, name_key(best.entity.label))}
    counts = corpus.column_counts("names", keys)
    side_by_side = [set(table.key_names) for table in tables] if linked else []
    meanings: dict[str, dict[int, float]] = defaultdict(dict)
    for number, (entity, confidence) in linked:
        name, key = lexicon.names[number], name_key(entity.label)
        is_kept_apart = any(name.key in names and key in names for names in side_by_side)
        if not is_kept_apart and not _is_name_of_its_own(name, entity.label, counts):
            meanings[key].setdefault(number, min(confidence, _most_certainty(name, entity.label)))
    for key, confidences in meanings.items():
        for number, confidence in confidences.items():
            yield key, Sense(number, confidence)


def _with_other_forms(name: Name) -> list[str]:
    bare = bare_key(name.text)
    if bare != name.key:
        return [bare]
    return [sort_words(f"{name.key} {form}") for form in USUAL_LEGAL_FORMS]


def with_legal_forms(corpus: Corpus, lexicon: Lexicon) -> Iterator[tuple[str, Sense]]:
    """Where no table is known to be about these names, because it writes all of them with, or without, a legal form."""
    spellings = list(map(_with_other_forms, lexicon.names[:_MOST_WITH_FORMS]))
    in_use = corpus.names_in_use({key for keys in spellings for key in keys}) - lexicon.keys
    found = [[key for key in keys if key in in_use] for keys in spellings]
    if sum(map(bool, found)) > _LEAST_SHARE_WITH_FORMS * len(found):
        for number, keys in enumerate(found):
            if len(keys) == 1:
                yield keys[0], Sense(number, _MOST_CERTAINTY)
