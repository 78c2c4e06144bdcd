"""Plain typos, told apart from different names that happen to be close."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tablext_es.corpus.reader import Corpus, CorpusTable
from tablext_es.extend.auto.lexicon import Lexicon, Sense
from tablext_es.kb.names import without_legal_form

_CERTAINTY = 0.75
_VARIANT_CERTAINTY = 0.85
_SHORTEST_WORD = 6
_SOUND_ALIKE = ("aeiouy", "ck", "cs", "sz", "mn", "vw")


def is_typo(first: str, second: str) -> bool:
    """One slip inside one long word. Gambia and Zambia, Iceland and Ireland, Austria and Austrian are not."""
    words, others = first.split(), second.split()
    differing = [pair for pair in zip(words, others, strict=False) if pair[0] != pair[1]]
    if len(words) != len(others) or len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    if len(long) < _SHORTEST_WORD or not (short + long).isalpha() or OSA.distance(short, long) != 1:
        return False
    if short[0] != long[0] or short[-1] != long[-1] or set(long) <= set("ivxlcm"):
        return False
    swapped = [{a, b} for a, b in zip(short, long, strict=False) if a != b]
    return len(short) < len(long) or len(swapped) == 2 or any(swapped[0] <= set(alike) for alike in _SOUND_ALIKE)


def _bare(key: str) -> str:
    return without_legal_form(key).replace(" ", "")


def find_variants(lexicon: Lexicon, tables: Sequence[CorpusTable]) -> Iterator[tuple[str, Sense]]:
    """Names that differ only by spaces or by a company's legal form, and that no table lists side by side."""
    own = {_bare(key): key for key in sorted(lexicon.keys) if not any(map(str.isdigit, key))}
    for table in tables:
        for name in table.key_names:
            if name not in lexicon.senses and (key := own.get(_bare(name))) and key not in table.key_names:
                yield from ((name, sense._replace(certainty=_VARIANT_CERTAINTY)) for sense in lexicon.get(key))


def find_typos(corpus: Corpus, lexicon: Lexicon, tables: Sequence[CorpusTable]) -> Iterator[tuple[str, Sense]]:
    """`tables` are surely about the query's kind of thing."""
    listed = [set(table.key_names) for table in tables]
    missing = [key for key in lexicon.keys if not all(key in names for names in listed)]
    by_ends: dict[str, list[str]] = {key[0] + key[-1]: [] for key in missing}
    for name in set[str]().union(*listed) - lexicon.keys if missing else ():
        if (ends := name[0] + name[-1]) in by_ends:
            by_ends[ends].append(name)
    close: dict[str, list[str]] = defaultdict(list)
    for key in missing:
        for other, _, _ in process.extract(key, by_ends[key[0] + key[-1]], scorer=OSA.distance, score_cutoff=1):
            if is_typo(key, other) and not any(key in names and other in names for names in listed):
                close[key].append(other)
    pairs = sorted((key, others[0]) for key, others in close.items() if len(others) == 1)
    counts = corpus.column_counts("names", {name for pair in pairs for name in pair})
    for key, other in pairs:
        # A spelling that several sources use is a name in its own right.
        if not counts.get(key) or (counts.get(other, 0) == 1 and counts[key] > 2):
            yield from ((other, sense._replace(certainty=_CERTAINTY)) for sense in lexicon.get(key))
