"""A name taken apart: its words, its qualifier, and the numbers, signs and titles that are part of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from tablext_es.values.legal_forms import split_closing_form, split_legal_form
from tablext_es.values.sizes import with_usual_units
from tablext_es.values.text import (
    CACHE_SIZE,
    DIGIT,
    JOINING_WORDS,
    STOP_WORDS,
    cell_values,
    fold,
    fold_clean,
    name_key,
    sort_words,
    split_qualifier,
)

_DOT_BETWEEN_INITIALS = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
# A Chinese character is a word by itself. In Latin letters, many names would be one.
_HAN = "\u3400-\u9fff"
_TO_TRANSLITERATE = re.compile(f"[^\x00-\x7f{_HAN}]+")
_WORD = re.compile(rf"[a-z\d]+(?:(?<=\d)\.\d[a-z\d]*)*|[{_HAN}]")
_AMOUNT_WITH_UNIT = re.compile(r"(\d+(?:\.\d+)?)([a-z]{0,4})")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th"})
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z\d]")
SHORTEST_ACRONYM = 3  # two letters stand for too much
_SHORTEST_CODE = 4
_MOST_WORDS = 30
# A+, S21+, C#, AA- at the end, and the sign of a number. A hyphen elsewhere only joins or parts words.
_SIGN = re.compile(r"(?<=\w)\++(?!\w)|(?<=\b[a-z])#|(?<=[a-z\d])-$|(?<![^ (])[-+](?=\d+[.,]\d)")
_LIFE_DATES = re.compile(r"[ ,]+((?:c\. ?)?\d{3,4} ?[-–] ?\d{4})$")
_LIST_POSITION_OR_TITLE = re.compile(r"^\d{1,3}[.)] +|^(?:dr|mr|mrs|ms|sir|prof|rev|gen)\.? +(?=\S+ )", re.IGNORECASE)
_RUN_OF_A_LETTER = re.compile(r"([a-z])\1+")
_MOST_RUNS = 3
_BREAK = re.compile(r", |; | [-–—/] |: |\n|/| aka | or |\"")
_TRAILING_NUMBER = re.compile(r"[ ,]+(?:c\. ?|#)?\d{3,}(?: ?[-–] ?\d{0,4})?$")

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv", "xvi")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SPELLED_NUMBERS = {
    word: str(number) for words in (_ROMAN, _CARDINALS, _ORDINALS) for number, word in enumerate(words, 1)
}
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_COMPASS = {
    "n": "north", "s": "south", "e": "east", "w": "west",
    "ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest",
}  # fmt: skip
_HANDS = {"lh": "left", "rh": "right"}
_DIRECTIONS = {
    **{direction + ending: direction for direction in _COMPASS.values() for ending in ("", "ern")},
    **{direction: direction for direction in ("upper", "lower", "left", "right", "central")},
}
_SALUTATIONS = {"mr": "mr", "mrs": "ms", "ms": "ms", "miss": "ms"}
_TRADE_MARKS = frozenset({"tm", "r"})
_NOTHING = frozenset[str]()


@dataclass(frozen=True, eq=False)
class Name:
    text: str  # cleaned, without its qualifier
    folded: str  # with its qualifier
    key: str
    words: tuple[str, ...]  # in Latin letters, without joining words or a legal form; numbers in plain digits
    qualifier: tuple[str, ...]  # the words in brackets
    after_comma: tuple[str, ...]  # the last of `words`: a place, a title, or a given name
    legal_forms: frozenset[str]
    numbers: frozenset[str]
    codes: frozenset[str]  # model numbers, without their hyphens
    directions: frozenset[str]
    signs: str
    generation: str
    salutation: str  # "mr", or "ms" for any of a woman's

    @property
    def head(self) -> tuple[str, ...]:
        """The words before a comma."""
        return self.words[: len(self.words) - len(self.after_comma)]

    @cached_property
    def all_words(self) -> frozenset[str]:
        return frozenset(self.words + self.qualifier)

    @cached_property
    def letters(self) -> str:
        """The words run together."""
        return "".join(self.words)

    @cached_property
    def head_letters(self) -> str:
        return "".join(self.head)

    @cached_property
    def sorted_words(self) -> str:
        return " ".join(sorted(self.words))

    @cached_property
    def main_words(self) -> tuple[str, ...]:
        """Those that an acronym has a letter for."""
        return tuple(word for word in self.words if len(word) == 1 or word not in STOP_WORDS)

    @cached_property
    def initials(self) -> str:
        return "".join(word[0] for word in self.main_words)

    @property
    def has_marks(self) -> bool:
        return bool(self.numbers or self.directions or self.signs or self.generation)


def in_latin_letters(text: str) -> str:
    """Lower case, and with its punctuation."""
    if not text.isascii():
        from anyascii import anyascii

        text = text.replace("\ufffd", "").replace("®", "").replace("™", "")
        text = _TO_TRANSLITERATE.sub(lambda letters: anyascii(letters[0]), text)
    return text.lower().replace("'", "").replace("`", "")


def _plain_number(digits: str) -> str:
    whole, _, decimals = digits.partition(".")
    whole = whole.lstrip("0") or "0"
    decimals = decimals.rstrip("0")
    return f"{whole}.{decimals}" if decimals else whole


def _split_amounts(words: Sequence[str]) -> list[str]:
    """'2.50l' as '2.5' and 'l'."""
    split = []
    for word in words:
        amount = _AMOUNT_WITH_UNIT.fullmatch(word)
        if not amount:
            split.append(word)
            continue
        digits, unit = amount.groups()
        split.append(_plain_number(digits))
        if unit and unit not in _ORDINAL_ENDINGS:
            split.append(unit)
    return split


def _words(latin: str) -> list[str]:
    if "." in latin:
        latin = _DOT_BETWEEN_INITIALS.sub("", latin)
    if not DIGIT.search(latin):
        return _WORD.findall(latin)
    latin = _DECIMAL_COMMA.sub(".", _THOUSANDS_COMMA.sub("", latin))
    return with_usual_units(_split_amounts(_WORD.findall(latin)))


def _in_plain_form(words: Sequence[str], latin: str) -> list[str]:
    """One spelling for II and 2, for Jnr and Jr., and in an address for N and North."""
    is_address = bool(words) and words[0].isdigit() and len(words) > 2
    plain = []
    for position, word in enumerate(words):
        if word in JOINING_WORDS:
            continue
        if word in _SPELLED_NUMBERS:
            is_initial = len(word) == 1 and (position == 0 or f" {word}." in latin)
            is_times = word == "x" and bool(DIGIT.search(latin))
            word = word if is_initial or is_times else _SPELLED_NUMBERS[word]
        elif word in _COMPASS and is_address and f"{words[0]}{word}" not in latin:  # 12E is a house
            word = _COMPASS[word]
        elif word in _HANDS:
            word = _HANDS[word]
        elif position and position == len(words) - 1:
            word = _GENERATIONS.get(word, word)
        plain.append(word)
    return plain


def _codes(latin: str) -> frozenset[str]:
    chunks = (_NOT_ALPHANUMERIC.sub("", chunk) for chunk in latin.split() if DIGIT.search(chunk))
    long_enough = (chunk for chunk in chunks if len(chunk) >= _SHORTEST_CODE)
    # Four digits are a year, and a few before a short word are a size.
    return frozenset(chunk for chunk in long_enough if len(chunk) > 5 or not _AMOUNT_WITH_UNIT.fullmatch(chunk))


def _qualifier(remark: str) -> list[str]:
    latin = in_latin_letters(remark)
    return [word for word in _in_plain_form(_words(latin), latin) if word not in _TRADE_MARKS]


def _directions(head: Sequence[str], *remarks: Sequence[str]) -> frozenset[str]:
    """'Korea, South' has one. 'Raleigh, North Carolina' has none, as that is the name of another place."""
    words = [*head, *(remark[0] for remark in remarks if len(remark) == 1)]
    return frozenset(_DIRECTIONS[word] for word in words if word in _DIRECTIONS) or _NOTHING


def signs_in(text: str) -> str:
    return "".join(_SIGN.findall(text.lower()))


def _split_remarks(value: str) -> tuple[str, str]:
    text, qualifier = split_qualifier(value)
    text = _LIST_POSITION_OR_TITLE.sub("", text) or text
    if text[-1:].isdigit() and (dates := _LIFE_DATES.search(text)):
        return text[: dates.start()], f"{qualifier} {dates[1]}"
    return text, qualifier


@lru_cache(maxsize=CACHE_SIZE)
def read_name(cell: str) -> Name:
    value = (cell_values(cell) or ("",))[0]
    text, remark = _split_remarks(value)
    latin = in_latin_letters(text)
    before_comma, _, behind_comma = latin.partition(", ")
    head, legal_forms = split_legal_form(_words(before_comma))
    after_comma: list[str] = []
    if behind_comma:
        both, later_forms = split_closing_form([*head, *_words(behind_comma)])
        after_comma = _in_plain_form(both[len(head) :], latin)
        legal_forms |= later_forms
    head_words = _in_plain_form(head, latin) or head
    words = [*head_words, *after_comma][:_MOST_WORDS]
    qualifier = _qualifier(remark) if remark else []
    return Name(
        text=text,
        folded=fold(value),
        key=name_key(cell),
        words=tuple(words),
        qualifier=tuple(qualifier),
        after_comma=tuple(after_comma[: len(words) - 1]),
        legal_forms=legal_forms,
        numbers=frozenset(_NUMBER.findall(" ".join(words))) or _NOTHING,
        codes=_codes(latin) or _NOTHING,
        directions=_directions(head_words, after_comma, qualifier),
        signs=signs_in(latin),
        generation=next((word for word in words[1:] if word in ("jr", "sr")), ""),
        salutation=_SALUTATIONS.get(value.partition(" ")[0].rstrip(".").lower(), ""),
    )


def bare_key(cell: str) -> str:
    """The name key without a legal form."""
    values = cell_values(cell)
    words = fold_clean(split_qualifier(values[0])[0]).split() if values else []
    bare, _ = split_legal_form(words)
    return name_key(cell) if len(bare) == len(words) else sort_words(" ".join(bare))


def whole_terms(cell: str) -> list[str]:
    """The keys under which all of this name may be listed, its own first."""
    name = read_name(cell)
    terms = [
        name.key,
        sort_words(name.folded),
        name_key(name.text),
        bare_key(cell),
        sort_words(" ".join(name.words)),
        name.key.removeprefix("a "),
    ]
    if name.folded.count(" ") == 1 or name.key == name.folded:
        terms.append(name.folded.replace(" ", ""))
    if "\ufffd" in name.text:  # a letter with an accent was lost
        terms += [name_key(name.text.replace("\ufffd", vowel)) for vowel in "aeiou"]
    return list(filter(None, dict.fromkeys(terms)))


def undoubled_terms(cell: str) -> list[str]:
    """The keys that the name has if a key was held down too long, once or twice."""
    text = fold_clean(read_name(cell).text)
    runs = list(_RUN_OF_A_LETTER.finditer(text))
    if not 0 < len(runs) <= _MOST_RUNS:
        return []
    terms = []
    for lengths in product((1, 2), repeat=len(runs)):
        spelling = text
        for run, length in zip(reversed(runs), lengths, strict=True):
            spelling = spelling[: run.start() + length] + spelling[run.end() :]
        terms.append(sort_words(spelling))
    return terms


def name_parts(cell: str) -> list[str]:
    """The pieces of a cell that may be a name by themselves: 'Oslo' of 'Oslo, Norway', or its second line."""
    values = cell_values(cell) or ("",)
    text, qualifier = split_qualifier(values[0])
    pieces = [piece for piece in _BREAK.split(text) if piece.strip()]
    parts = [_TRAILING_NUMBER.sub("", text), *values[1:3], *pieces[:2], cell.strip().partition("\n")[0]]
    if " " in qualifier:
        parts.append(qualifier)
    key = name_key(cell)
    named = (part for part in dict.fromkeys(parts) if len(part) > 2 and not part.strip().isdigit())
    return [part for part in named if name_key(part) not in ("", key)]
