"""What a header means: its words, its years, and how close it is to another."""

import re
from functools import lru_cache
from typing import NamedTuple

from tablext_es.tables.thesaurus import related, related_words
from tablext_es.values.dates import YEAR
from tablext_es.values.text import CACHE_SIZE, fold, fold_clean, split_qualifier
from tablext_es.values.units import header_measure

_SYNONYMS_FROM = 0.75
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_FILLER = frozenset({"the", "of", "and", "or", "in", "by", "for", "at", "to", "s", "est", "as"})
# These say what form a value has, not which attribute it is.
_WEAK = frozenset({"name", "total", "number", "value", "current", "official", "main", "primary", "approx", "estimate"})
# These turn an attribute into a different one.
_DERIVED = frozenset({
    "density", "growth", "change", "rank", "per", "capita", "rate", "ratio", "percent", "percentage", "share",
    "former", "previou", "old", "max", "min", "average", "male", "female", "code", "id", "index", "difference",
    "email", "phone", "fax", "url",
})  # fmt: skip
_MODIFIERS = frozenset({"first", "last", "full", "short", "new", "other", "local", "original", "home"})
_GENERIC = frozenset({"", "name", "title", "value", "total", "item", "label", "data", "info", "other", "column"})


class Header(NamedTuple):
    words: tuple[str, ...]  # singular, without filler, units or years
    core: frozenset[str]  # the same without weak words and brackets
    years: frozenset[str]

    @property
    def phrase(self) -> str:
        return " ".join(self.words)

    @property
    def is_generic(self) -> bool:
        return self.phrase in _GENERIC


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def _stem(word: str) -> str:
    """'Manager' and 'managed', but not 'employer' and 'employee'."""
    return word[:-2] if len(word) > 5 and word.endswith(("ed", "er", "or")) else word


def spaced(name: str) -> str:
    """'populationTotal' as 'population total'."""
    first, *rest = _CAMEL_HUMP.split(name) if " " not in name else [name]
    return " ".join([first, *(part[0].lower() + part[1:] for part in rest)])


def _words(text: str) -> tuple[str, ...]:
    words = fold_clean(_CAMEL_HUMP.sub(" ", YEAR.sub(" ", text))).split()
    return tuple(dict.fromkeys(map(_singular, [word for word in words if word not in _FILLER] or words)))


@lru_cache(maxsize=CACHE_SIZE)
def read_header(header: str) -> Header:
    name = header_measure(header).name
    words = _words(name)
    outside = frozenset(_words(split_qualifier(name)[0])) | _DERIVED.intersection(words)
    return Header(words, outside - _WEAK or outside, frozenset(YEAR.findall(header)))


def is_telling(header: str) -> bool:
    """Whether a reader can tell what stands under it: not 'Name', 'B2' or a blank."""
    meaning = read_header(header)
    is_cryptic = (
        len(meaning.phrase) < 3 and meaning.phrase.isascii() and not (meaning.phrase.isalpha() and meaning.phrase[1:])
    )
    return bool(meaning.years) or not (meaning.is_generic or is_cryptic)


def is_attribute_name(text: str) -> bool:
    """Whether this is a word that people commonly put in a header."""
    header = read_header(text)
    return header.is_generic or bool(related_words(header.core))


@lru_cache(maxsize=CACHE_SIZE)
def search_words(header: str) -> tuple[str, ...]:
    """Its words, and two or three of them run together, as in 'birthplace'."""
    words = read_header(header).words
    joined = ("".join(words), "".join(reversed(words))) if 1 < len(words) < 4 else ()
    return (*words, *joined, *read_header(header).years) or tuple(fold(header).split())


def words_to_find(header: str) -> set[str]:
    """A table with a header of this meaning has one of these among its search words."""
    meaning = read_header(header)
    own = set(search_words(header)) - (set(meaning.words) - meaning.core)
    return (own - meaning.years or own) | related_words(meaning.core)


@lru_cache(maxsize=CACHE_SIZE)
def header_similarity(first: str, second: str) -> float:
    """1 for the same attribute, about 0.7 for a synonym, about 0.5 for a narrower or wider one, else 0."""
    one, other = read_header(first), read_header(second)
    if one.years and other.years and one.years != other.years:
        return 0.0
    if not one.words or not other.words:
        return float(one.words == other.words and bool(one.years) and one.years == other.years)
    if set(one.words) == set(other.words) or "".join(one.words) in search_words(second)[len(other.words) :]:
        return 1.0
    if "".join(other.words) in search_words(first)[len(one.words) :]:
        return 1.0
    if one.core == other.core:
        return 0.9
    if closeness := related(one.core, other.core):
        return closeness
    if len(one.core) == len(other.core) and {*map(_stem, one.core)} == {*map(_stem, other.core)}:
        return 0.75
    short, long = sorted((one.core, other.core), key=len)
    if short <= _MODIFIERS or (long - short) & _DERIVED:
        return 0.0
    if short < long:
        return 0.6 if len(long) - len(short) == 1 else 0.45
    return 0.4 * (len(long) == 2 and any(related(short, frozenset([word])) >= 0.75 for word in long))


def are_synonyms(first: str, second: str) -> bool:
    """Whether two headers name one attribute, such as City and Town."""
    return header_similarity(first, second) >= _SYNONYMS_FROM
