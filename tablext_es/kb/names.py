"""The terms under which an entity is found. Cells are looked up by the same rules."""

import re
from functools import lru_cache
from urllib.parse import unquote

from tablext_es.values.names import SHORTEST_ACRONYM, bare_key, in_latin_letters, read_name
from tablext_es.values.text import (
    CACHE_SIZE,
    DIGIT,
    content_words,
    fold,
    fold_clean,
    name_key,
    sort_words,
    split_qualifier,
)

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MOST_CODES = 12
_LONGEST_CODE = 40
_MOST_CHUNKS_OF_A_CODE = 3  # as in a telephone number
_MOST_GRAMS = 80
_ACRONYM_LENGTHS = range(SHORTEST_ACRONYM, 7)
_LAST_STEP = re.compile(r"(?:.*/resource/|.*[/#])(?=.)")


def short_name(identifier: str) -> str:
    """The last step of an IRI; any other id stays as it is."""
    return unquote(_LAST_STEP.sub("", identifier, count=1)) if "://" in identifier else identifier


def label_from_id(identifier: str) -> str:
    return short_name(identifier).replace("_", " ")


def short_label_key(label: str) -> str:
    """'Springfield, Illinois' and 'Springfield (album)' are both called Springfield."""
    name = split_qualifier(label)[0]
    return sort_words(fold_clean(name.partition(", ")[0])) if ", " in name else name_key(label)


def name_terms(label: str, aliases: list[str]) -> list[str]:
    terms = [name_key(label), sort_words(fold(label)), short_label_key(label), bare_key(label), *map(name_key, aliases)]
    return list(filter(None, dict.fromkeys(terms)))


def acronym_words(name: str) -> list[str]:
    """The word that a long name is known by, if it has one."""
    initials = read_name(name).initials
    return [initials] if len(initials) in _ACRONYM_LENGTHS and initials.isalpha() else []


def name_grams(name: str) -> list[str]:
    """Three letters at a time, across words, so that neither a slip nor a missing space hides a name."""
    letters = f"_{_NOT_ALPHANUMERIC.sub('', in_latin_letters(name))}_"
    grams = (letters[start : start + 3] for start in range(len(letters) - 2))
    return list(dict.fromkeys(grams))[:_MOST_GRAMS]


@lru_cache(maxsize=CACHE_SIZE)
def value_words(value: str) -> frozenset[str]:
    """The words of a cell or a fact. A code or a date is also one word, whatever parts it."""
    words = content_words(value)
    if not DIGIT.search(value):
        return words
    chunks = value.lower().split()
    if len(chunks) <= _MOST_CHUNKS_OF_A_CODE:
        chunks.append("".join(chunks))
    codes = [_NOT_ALPHANUMERIC.sub("", chunk) for chunk in chunks if DIGIT.search(chunk)]
    return words.union(code for code in codes[:_MOST_CODES] if 0 < len(code) <= _LONGEST_CODE)


def fact_term(property_name: str, value: str) -> str:
    return f"{property_name[:100]}={name_key(value)}"
