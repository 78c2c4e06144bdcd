"""The legal form in a company's name: Ltd, GmbH, s.r.o., Pvt. Ltd., OOO."""

import re
from collections.abc import Sequence
from functools import cache

from tablext_es.values.text import fold_clean

# The rest of the two-letter forms are more often a word, a state or a country: at, ok, KY, UK.
_TWO_LETTER_FORMS = frozenset({"ab", "ag", "as", "bv", "co", "kg", "kk", "lp", "nv", "ou", "oy", "sa", "se", "sl"})
_JAPANESE_FORMS = ("株式会社", "有限会社", "合同会社")
_CHINESE_FORMS = ("有限公司", "股份有限公司", "有限责任公司")
_MORE_FORMS = ("pty", "pvt", "mbh", "group", *_JAPANESE_FORMS, *_CHINESE_FORMS)
# Russia, Ukraine, Lithuania, France and Japan also put these in front.
_OPENING_FORMS = frozenset({"ooo", "oao", "zao", "tov", "uab", "sarl", "eurl", *_JAPANESE_FORMS})
# These say that it is a company, but not of which kind.
_VAGUE_FORMS = frozenset({"co", "company", "andcompany", "group"})
_SHORT_SPELLINGS = {"incorporated": "inc", "corp": "inc", "corporation": "inc", "limited": "ltd", "private": "pvt"}
_MOST_WORDS = 6  # "s a de c v"; each Chinese character is a word
_ENDS_IN_AMOUNT = re.compile(r"\d$")

# Tried on a bare name where no table shows which form its companies have.
USUAL_LEGAL_FORMS = ("inc", "corp", "corporation", "ltd", "limited", "llc", "plc", "gmbh", "ag", "sa", "nv", "bv")


@cache
def _known_forms() -> frozenset[str]:
    """Without dots or spaces, as people put those where they like."""
    from cleanco.termdata import terms_by_country, terms_by_type

    listed = [term for terms in (*terms_by_country.values(), *terms_by_type.values()) for term in terms]
    spellings = {fold_clean(term).replace(" ", "") for term in listed}
    return frozenset(form for form in spellings if len(form) > 2).union(_TWO_LETTER_FORMS, _MORE_FORMS)


def _length_of_last_form(words: Sequence[str]) -> int:
    """In words; 0 for none. The first word is always the name's."""
    known = _known_forms()
    for length in range(min(_MOST_WORDS, len(words) - 1), 0, -1):
        if "".join(words[-length:]) in known:
            return length
    return 0


def split_closing_form(words: Sequence[str]) -> tuple[Sequence[str], frozenset[str]]:
    forms: set[str] = set()
    while length := _length_of_last_form(words):
        ending = words[-length:]
        if ending[-1] == "kg" and _ENDS_IN_AMOUNT.search(words[-length - 1]):  # a weight
            break
        parts = ["".join(ending)]
        if all(part in _known_forms() for part in ending):  # "Pty Ltd" is a kind of "Ltd"
            parts = list(ending)
        forms.update(_SHORT_SPELLINGS.get(part, part) for part in parts)
        words = words[:-length]
    return words, frozenset(forms - _VAGUE_FORMS)


def split_legal_form(words: Sequence[str]) -> tuple[Sequence[str], frozenset[str]]:
    """A name's folded words without its legal form, and what that form says about the kind of company."""
    words, forms = split_closing_form(words)
    for length in (1, len(_JAPANESE_FORMS[0])):
        opening = "".join(words[:length])
        if opening in _OPENING_FORMS and len(words) > length:
            return words[length:], forms | {opening}
    return words, forms
