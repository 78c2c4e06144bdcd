"""Other spellings of the query's names that the corpus uses: typos, spaces, and companies' legal forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tablext_es.corpus.reader import Corpus, CorpusTable
from tablext_es.extend.auto.lexicon import Lexicon, Sense
from tablext_es.kb.names import USUAL_LEGAL_FORMS, legal_forms, without_legal_form
from tablext_es.values.spelling import is_typo
from tablext_es.values.text import sort_words

_CERTAINTY = 0.75
_VARIANT_CERTAINTY = 0.85
_MOST_WITH_FORMS = 1_000


def _bare(key: str) -> str:
    return without_legal_form(key).replace(" ", "")


def find_variants(lexicon: Lexicon, tables: Sequence[CorpusTable]) -> Iterator[tuple[str, Sense]]:
    """Names that differ only by spaces or by a company's legal form, and that no table lists side by side."""
    own = {_bare(key): key for key in sorted(lexicon.keys) if not any(map(str.isdigit, key))}
    for table in tables:
        for name in table.key_names:
            if name in lexicon.senses or not (key := own.get(_bare(name))) or key in table.key_names:
                continue
            if legal_forms(name) & legal_forms(key) or not (legal_forms(name) and legal_forms(key)):
                yield from ((name, sense._replace(certainty=_VARIANT_CERTAINTY)) for sense in lexicon.get(key))


def with_legal_forms(corpus: Corpus, lexicon: Lexicon) -> Iterator[tuple[str, Sense]]:
    """The same where no table is known to be about these names, because all of them are written the other way."""
    keys = sorted(lexicon.keys)[:_MOST_WITH_FORMS]
    forms = {
        key: [without_legal_form(key)]
        if legal_forms(key)
        else [sort_words(f"{key} {form}") for form in USUAL_LEGAL_FORMS]
        for key in keys
    }
    used = corpus.names_in_use({name for own in forms.values() for name in own})
    found = {key: [name for name in own if name in used and name not in lexicon.keys] for key, own in forms.items()}
    for key, names in found.items() if 3 * sum(map(bool, found.values())) > len(keys) else ():
        if len(names) == 1:
            yield from ((names[0], sense._replace(certainty=_VARIANT_CERTAINTY)) for sense in lexicon.get(key))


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
