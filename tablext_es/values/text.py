"""The one place where text is cleaned and normalised, so both engines index the same terms."""

import html
import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

CACHE_SIZE = 1 << 16
DIGIT = re.compile(r"\d")
_LONGEST_TERM = 200

_MAY_NEED_REPAIR = re.compile(r"[&\[{*]|[^ -~]")
_HTML_ENTITY = re.compile(r"&#?\w+;")
_FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z]|(?:note|nb|n) ?\d+|citation needed|edit)\]|[†‡]|(?<=[^*]{2})\*+\s*$")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\u00ad]")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．％－", "0123456789.%-")
_LEFTOVER_MARKUP = re.compile(r"</?(?:a|b|br|em|i|span|strong|sup|u)\b[^<>]*>|\x1b\[[\d;]*m")
_QUALIFIER = re.compile(r"(?<=\S)\s*[(\[]([^()\[\]]*)[)\]]|(?<=[^\W\d]{3})[¹²³⁴⁵⁶⁷⁸⁹⁰]+$")
_LOOSE_SYMBOL = re.compile(r"(?<![a-z\d+])\+|(?<![a-z])#|[+#](?=\w)")
_INITIALS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")
# "NA" is Namibia's code, and "Nan" and "Null" are names, so case matters here.
_MISSING = frozenset({
    "NULL", "null", "NaN", "n/a", "N/A", "n.a.", "-", "--", "---", "–", "—", "?", "*", "...",
    "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!",  # a spreadsheet's errors
})  # fmt: skip
_PLACEHOLDERS = frozenset({"", "unknown", "not known", "n k", "n a", "not available", "not applicable", "tba", "tbd"})
JOINING_WORDS = frozenset({"the", "and", "of"})
STOP_WORDS = JOINING_WORDS | {
    "a", "also", "an", "are", "as", "at", "born", "by", "de", "for", "from", "has", "he", "her", "his", "in", "is",
    "it", "its", "known", "on", "or", "s", "she", "that", "to", "was", "were", "which", "who", "with",
}  # fmt: skip
_MOST_CONTENT_WORDS = 40
_ABBREVIATIONS = {
    "st": "saint",
    "mt": "mount",
    "ft": "fort",
    "rep": "republic",
    "dem": "democratic",
    "intl": "international",
}
_LETTERS_WITHOUT_DECOMPOSITION = {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "æ": "ae", "œ": "oe", "þ": "th", "ı": "i"}


class _FoldedCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", chr(code)).casefold() if chr(code) not in "´™®" else ""
        self[code] = folded = "".join(map(_fold_character, letters))
        return folded


def _fold_character(character: str) -> str:
    if "\u0300" <= character <= "\u036f" or character in "'’‘ʻʼ`":
        return ""
    # Marks outside the Latin accents are vowels in Indic and Thai scripts, so they stay.
    if unicodedata.category(character)[0] in "LNM" or character in "+#":
        return _LETTERS_WITHOUT_DECOMPOSITION.get(character, character)
    return " "


_FOLDED = _FoldedCharacters()


def _repair(cell: str) -> str:
    from ftfy import fix_encoding  # slow to import, and plain ASCII never comes here

    cell = _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    cell = fix_encoding(cell)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", cell).translate(_FULL_WIDTH))


@lru_cache(maxsize=CACHE_SIZE)
def cell_values(cell: str) -> tuple[str, ...]:
    """What a cell states, without markup or footnote marks: nothing, one value, or those of a `{a|b}` list."""
    if not _MAY_NEED_REPAIR.search(cell):
        value = " ".join(cell.split())
        return (value,) if value and value not in _MISSING else ()
    cell = _repair(cell).strip()
    parts = cell[1:-1].split("|") if cell.startswith("{") and cell.endswith("}") and "|" in cell else [cell]
    values = (" ".join(_FOOTNOTE.sub("", part).split()) for part in parts)
    return tuple(value for value in values if value and value not in _MISSING)


def clean(cell: str) -> str:
    return ", ".join(cell_values(cell))


def fold_prose(text: str) -> str:
    """Lower case, without accents or punctuation. C++ and C# keep their signs."""
    folded = (_LEFTOVER_MARKUP.sub(" ", text) if "<" in text or "\x1b" in text else text).translate(_FOLDED)
    if "+" in folded or "#" in folded:
        folded = _LOOSE_SYMBOL.sub(" ", folded)
    return " ".join(folded.split())


def fold_clean(text: str) -> str:
    """The same, as one term."""
    folded = fold_prose(text)
    if len(folded) > _LONGEST_TERM:  # engines refuse very long terms
        return f"{folded[: _LONGEST_TERM - 17]} {digest(folded.encode())}"
    return folded


@lru_cache(maxsize=CACHE_SIZE)
def fold(cell: str) -> str:
    """The form in which two cells count as exactly equal."""
    return fold_clean(clean(cell))


@lru_cache(maxsize=CACHE_SIZE)
def content_words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split()[:_MOST_CONTENT_WORDS]) - STOP_WORDS


def is_placeholder(value: str) -> bool:
    """Whether a value only says that nothing is known."""
    return fold(value) in _PLACEHOLDERS


def split_qualifier(name: str) -> tuple[str, str]:
    """'Georgia (U.S. state)' is the name 'Georgia' with the qualifier 'U.S. state'."""
    if name.isascii() and "(" not in name and "[" not in name:
        return name, ""
    return _QUALIFIER.sub("", name), " ".join(_QUALIFIER.findall(name)).strip()


def sort_words(folded: str) -> str:
    """A folded name without regard to word order, joining words, or dots between initials."""
    if " " not in folded:
        return folded
    words = [_ABBREVIATIONS.get(w, w) for w in _INITIALS.sub("", folded).split() if w not in JOINING_WORDS]
    if sum(word.isdigit() for word in words) > 1 or "to" in words:  # 12-34 is not 34-12, nor "A to B" "B to A"
        return " ".join(words)
    return " ".join(sorted(words)) or folded


@lru_cache(maxsize=CACHE_SIZE)
def name_key(cell: str) -> str:
    """The form that variants of one name share: 'Korea, South [2]' and 'South Korea (ROK)'."""
    values = cell_values(cell)
    if not values:
        return ""
    name = split_qualifier(values[0])[0]
    if "@" in name and " " not in name:  # every character of an address counts
        return name.casefold()[:_LONGEST_TERM]
    return sort_words(fold(cell) if name == cell else fold_clean(name))


def new_digest(data: bytes = b"") -> blake2b:
    return blake2b(data, digest_size=8)


def digest(data: bytes) -> str:
    return new_digest(data).hexdigest()
