"""Slips and abbreviations, told apart from different names that happen to be close."""

from rapidfuzz.distance import OSA, LCSseq

from tablext_es.values.text import fold, name_key

_SHORTEST_WORD = 6
_SOUND_ALIKE = ("aeiouy", "ck", "cs", "sz", "mn", "vw")


def is_typo(first: str, second: str) -> bool:
    """One slip inside one long word. Gambia and Zambia, Iceland and Ireland, Daniel and Daniela are not."""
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


def may_abbreviate(first: str, second: str) -> bool:
    """TX and Texas, UK and United Kingdom. Both are name keys, whose words are in no telling order."""
    short, long = sorted((first, second), key=len)
    if not (1 < len(short) < 4 and len(long) > 3 and short.isalpha()):
        return False
    if " " in long:
        return set(short[:2]) <= {word[0] for word in long.split()}
    return short[0] == long[0] and LCSseq.similarity(short, long) == len(short)


def is_turned_round(first: str, second: str) -> bool:
    """'Thomas Martin' may be 'Martin Thomas', or another person. 'Martin, Thomas' says which."""
    if "," in first or "," in second or name_key(first).count(" ") != 1:
        return False
    return fold(first).split() == fold(second).split()[::-1] != fold(second).split()
