"""The terms under which an entity is found. Cells are looked up by the same rules."""

import re
from urllib.parse import unquote

from tablext_es.values.text import fold, fold_clean, name_key, sort_words, split_qualifier

_LEGAL_FORMS = frozenset({
    "inc", "incorporated", "corp", "corporation", "co", "company", "ltd", "limited", "llc", "llp", "plc", "gmbh", "ag",
    "sa", "nv", "bv", "pty", "group", "holdings",
})  # fmt: skip
USUAL_LEGAL_FORMS = ("inc", "corp", "corporation", "ltd", "limited", "llc", "plc", "gmbh", "ag", "sa", "nv", "bv")
_SAME_FORM = {"incorporated": "inc", "corp": "inc", "corporation": "inc", "limited": "ltd"}
_VAGUE_FORMS = frozenset({"co", "company", "group", "holdings"})
_LAST_STEP = re.compile(r"(?:.*/resource/|.*[/#])(?=.)")


def short_name(identifier: str) -> str:
    """The last step of an IRI; any other id stays as it is."""
    return unquote(_LAST_STEP.sub("", identifier, count=1)) if "://" in identifier else identifier


def label_from_id(identifier: str) -> str:
    return short_name(identifier).replace("_", " ")


def legal_forms(key: str) -> set[str]:
    return {_SAME_FORM.get(word, word) for word in _LEGAL_FORMS.intersection(key.split()) - _VAGUE_FORMS}


def without_legal_form(key: str) -> str:
    words = key.split()
    return key if _LEGAL_FORMS.isdisjoint(words) else " ".join(w for w in words if w not in _LEGAL_FORMS) or key


def short_label_key(label: str) -> str:
    """'Springfield, Illinois' and 'Springfield (album)' are both called Springfield."""
    name = split_qualifier(label)[0]
    return sort_words(fold_clean(name.partition(", ")[0])) if ", " in name else name_key(label)


def name_terms(label: str, aliases: list[str]) -> list[str]:
    key = name_key(label)
    terms = [key, sort_words(fold(label)), short_label_key(label), without_legal_form(key), *map(name_key, aliases)]
    return list(filter(None, dict.fromkeys(terms)))


def fact_term(property_name: str, value: str) -> str:
    return f"{property_name[:100]}={name_key(value)}"
