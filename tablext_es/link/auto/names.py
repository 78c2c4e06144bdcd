"""A cell's name, the variants under which it is looked up, and how well an entity's names fit it."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from tablext_es.kb.entity import Entity
from tablext_es.kb.names import short_label_key, without_legal_form
from tablext_es.tables.headers import read_header
from tablext_es.values.text import CACHE_SIZE, cell_values, fold, fold_clean, name_key, sort_words, split_qualifier

_BREAK = re.compile(r", |; | [-–—/] |: |\n|/| aka | or |\"")
_TRAILING_DATES = re.compile(
    r"[ ,]+(?:c\. ?)?\d{3,4}(?: ?[-–] ?\d{0,4})?$|^\d{1,3}[.)] +|^(?:dr|mr|mrs|sir|prof|st|rev|gen)\.? +", re.IGNORECASE
)
_NUMBERING = re.compile(r"\b(?:\d+|[ivx]{1,4})(?:st|nd|rd|th)?\b")
_ROMAN = {
    name: str(number) for number, name in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"], 1)
}


def numbering(key: str) -> frozenset[str]:
    """The numbers in a name, which tell Rocky II from Rocky III."""
    return frozenset(_ROMAN.get(number, number) for number in _NUMBERING.findall(key))


class Name(NamedTuple):
    text: str  # cleaned, without its qualifier
    folded: str  # with its qualifier
    key: str
    words: frozenset[str]
    numbers: frozenset[str]
    whole_terms: tuple[str, ...]  # other forms of all of the name
    partial_terms: tuple[str, ...]

    @property
    def terms(self) -> tuple[str, ...]:
        return self.key, *self.whole_terms, *self.partial_terms


@lru_cache(maxsize=CACHE_SIZE)
def read_name(cell: str, header: str) -> Name:
    values = cell_values(cell) or ("",)
    text, qualifier = split_qualifier(values[0])
    key, folded = name_key(cell), fold(values[0])
    whole = [
        sort_words(folded),
        without_legal_form(key),
        key.replace(" ", "") if key == folded else "",
        key.removeprefix("a "),
        *(name_key(text.replace("\ufffd", vowel)) for vowel in ("aeiou" if "\ufffd" in text else "")),  # a lost accent
    ]
    if not (meaning := read_header(header)).is_generic and len(meaning.core) == 1 and key.count(" ") < 2:
        whole.append(sort_words(f"{key} {next(iter(meaning.core))}"))  # "Superior" under "Lake"
    parts = [_TRAILING_DATES.sub("", text), *values[1:3], qualifier if " " in qualifier else ""]
    parts += [*[*filter(str.strip, _BREAK.split(text))][:2], cell.strip().partition("\n")[0]]
    partial = (name_key(part) for part in parts if part != text and len(part) > 2 and not part.strip().isdigit())
    whole_terms = tuple(term for term in dict.fromkeys(whole) if term and term != key)
    partial_terms = tuple(term for term in dict.fromkeys(partial) if term and term != key and term not in whole_terms)
    return Name(text, folded, key, frozenset(key.split()), numbering(key), whole_terms, partial_terms)


class NameFit(NamedTuple):
    same_label: float
    label_variant: float  # the label apart from word order and brackets
    short_label: float  # the label without its qualifier
    alias: float
    other_form: float
    part_of_cell: float
    similarity: float
    cell_words_found: float
    label_words_found: float
    other_numbers: float
    respelled: float  # the same apart from spaces and a slip or two
    lacks_words: float  # all of the label is in the cell, which says more
    adds_words: float


@lru_cache(maxsize=CACHE_SIZE)
def _spaceless(name: str) -> str:
    return fold_clean(split_qualifier(name)[0]).replace(" ", "")


def name_fit(name: Name, entity: Entity) -> NameFit:
    key, folded, terms = entity.names[0] if entity.names else "", fold(entity.label), entity.names
    short = short_label_key(entity.label)
    is_same = folded == name.folded
    is_variant = not is_same and sort_words(folded) in (name.key, *name.whole_terms[:1])
    is_short = not (is_same or is_variant) and name.key in (key, short)
    is_named = is_same or is_variant or is_short
    is_alias = not is_named and name.key in terms
    if is_named or is_alias:
        label_found = _share(short.split(), name.words) if is_alias else 1
        return NameFit(is_same, is_variant, is_short, is_alias, 0, 0, 1, 1, label_found, 0, 0, 0, 0)
    is_other = any(term in terms for term in name.whole_terms)
    is_part = not is_other and any(term in terms for term in name.partial_terms)
    cell, label = _spaceless(name.text), _spaceless(entity.label)
    similarity = max(fuzz.ratio(cell, label), *(fuzz.ratio(name.key, term) for term in (short, *terms[:8])))
    cell_found = _share(name.words, frozenset(folded.split()).union(key.split()))
    label_found = _share(short.split(), name.words.union(name.folded.split()))
    numbers = numbering(folded)
    other_numbers = not name.numbers <= numbers or any(len(number) < 4 for number in numbering(short) - name.numbers)
    slips = OSA.distance(cell, label, score_cutoff=2)
    is_respelled = not other_numbers and slips <= min(2, len(cell) // 5) + name.text.count("\ufffd")
    return NameFit(
        0, 0, 0, 0, is_other, is_part, (similarity / 100) ** 3, cell_found, label_found, other_numbers,
        is_respelled * (1.0 if not slips or "\ufffd" in name.text else 0.6),
        label_found == 1 and not (is_other or is_part or is_respelled),
        cell_found == 1 and not (is_other or is_respelled),
    )  # fmt: skip


def _share(words: frozenset[str] | list[str], among: frozenset[str]) -> float:
    return len(among.intersection(words)) / len(words) if words else 0.0
