"""How two words of names can stand for each other: a slip, another spelling, a short form, a nickname."""

import re
from enum import IntEnum
from functools import cache, lru_cache

from rapidfuzz.distance import OSA, LCSseq

from tablext_es.values.text import CACHE_SIZE

# Letters that transliterations and old spellings use for one sound: Moeller and Möller, Yusuf and Youssouf.
_SAME_SOUNDS = {
    "ae": "a", "oe": "o", "ue": "u", "ou": "u", "oo": "u", "ee": "i", "y": "i", "j": "i", "ph": "f", "ck": "k",
    "kh": "h", "x": "ks", "th": "t", "c": "k", "q": "k", "z": "s", "w": "v",
}  # fmt: skip
_SOUND = re.compile("|".join(_SAME_SOUNDS))
_REPEATED_LETTER = re.compile(r"(.)\1+")
_VOWELS = frozenset("aeiou")
_SHORTEST_WITH_A_SLIP = 4  # one letter more or less makes another word of a shorter one
_SHORTEST_WITH_A_PLAIN_SLIP = 6
_SHORTEST_WITH_TWO_SLIPS = 8
_LONGEST_CONTRACTION = 5  # "assoc" is a beginning, "blvd" a contraction
_LONGEST_CODE = 3  # of a state or a country
_GENDER_ENDINGS = frozenset({"", "a", "e", "o", "ia", "io", "ie", "ina", "ine", "le", "la", "ne", "na"})


class Likeness(IntEnum):
    """The higher, the safer it is to take one word for the other."""

    NONE = 0
    INITIAL = 1
    NICKNAME = 2
    SHORTENED = 3
    NEAR = 4  # a letter off, which may be a slip or another word: nitrite and nitrate
    SLIP = 5  # a letter added, lost or swapped inside a long word
    SPELLING = 6
    SAME = 7


@cache
def _full_names() -> dict[str, set[str]]:
    """For each given name and nickname, the given names that it stands for."""
    from nicknames import name_triplets  # takes 40 ms, and exact names never come here

    full_names: dict[str, set[str]] = {}
    for name, _, nickname in name_triplets():
        full_names.setdefault(name, set()).add(name)
        full_names.setdefault(nickname, set()).add(name)
    return full_names


def is_given_name(word: str) -> bool:
    return word in _full_names()


def _are_nicknames(first: str, second: str) -> bool:
    full_names = _full_names()
    return first in full_names.get(second, ()) or second in full_names.get(first, ())


@lru_cache(maxsize=CACHE_SIZE)
def sound_of(word: str) -> str:
    sounds = _SOUND.sub(lambda found: _SAME_SOUNDS[found[0]], word)
    return _REPEATED_LETTER.sub(r"\1", sounds)


def _is_near(short: str, long: str) -> bool:
    if len(long) < _SHORTEST_WITH_A_SLIP:
        return False
    allowed = 2 if len(short) >= _SHORTEST_WITH_TWO_SLIPS else 1
    return OSA.distance(short, long, score_cutoff=allowed) <= allowed


def _is_plain_slip(short: str, long: str) -> bool:
    """Of two words that are near."""
    if len(long) < _SHORTEST_WITH_A_PLAIN_SLIP or short[0] != long[0] or short[-1] != long[-1]:
        return False
    is_swap = sorted(short) == sorted(long)
    return OSA.distance(short, long) == 1 and (len(short) < len(long) or is_swap)


def _keeps_letters_of(short: str, long: str) -> bool:
    return short[0] == long[0] and LCSseq.similarity(short, long) == len(short)


def _is_shortened(short: str, long: str) -> bool:
    """By its beginning (Ave, Comm), or by its consonants and its last letter (Rd, Svc, Ste)."""
    if long.startswith(short):
        return True
    if len(short) > _LONGEST_CONTRACTION or not _keeps_letters_of(short, long):
        return False
    return short[-1] == long[-1] or _VOWELS.isdisjoint(short[1:])


@lru_cache(maxsize=CACHE_SIZE)
def word_likeness(first: str, second: str) -> Likeness:
    """Both are folded. Words with digits are equal or not."""
    if first == second:
        return Likeness.SAME
    if not (first.isalpha() and second.isalpha()):
        return Likeness.NONE
    short, long = sorted((first, second), key=len)
    if len(short) == 1:
        return Likeness.INITIAL if long[0] == short else Likeness.NONE
    if len(set(long)) <= 2 and set(short) == set(long):  # AA and AAA, XL and XXL
        return Likeness.NONE
    if len(short) > 2 and sound_of(short) in (sound_of(long), sound_of(long.removesuffix("s"))):
        return Likeness.SPELLING
    if _are_nicknames(short, long):
        return Likeness.NICKNAME
    if _is_near(short, long):
        return Likeness.SLIP if _is_plain_slip(short, long) else Likeness.NEAR
    return Likeness.SHORTENED if _is_shortened(short, long) else Likeness.NONE


def are_other_given_names(first: str, second: str) -> bool:
    """Daniel and Daniela, Mario and Maria, Mark and Mary: what twins are called."""
    likeness = word_likeness(first, second)
    if likeness in (Likeness.SAME, Likeness.SPELLING, Likeness.INITIAL) or not (first + second).isalpha():
        return False
    if likeness == Likeness.NICKNAME:
        return False
    if is_given_name(first) and is_given_name(second):
        return _full_names()[first].isdisjoint(_full_names()[second])
    stem = min(first, second, key=len).rstrip("aeo")
    if len(stem) < 3 or not (first.startswith(stem) and second.startswith(stem)):
        return False
    return {first.removeprefix(stem), second.removeprefix(stem)} <= _GENDER_ENDINGS


def may_abbreviate(first: str, second: str) -> bool:
    """TX and Texas, UK and United Kingdom. Both are name keys, whose words are in no telling order."""
    short, long = sorted((first, second), key=len)
    if not (1 < len(short) <= _LONGEST_CODE < len(long) and short.isalpha()):
        return False
    if " " in long:
        return set(short[:2]) <= {word[0] for word in long.split()}
    return _keeps_letters_of(short, long)
