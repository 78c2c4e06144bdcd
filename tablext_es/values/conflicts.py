"""What makes two like names the names of different things: a size, a sign, a direction, an initial, a 'Jr.'"""

from enum import StrEnum
from itertools import pairwise

from tablext_es.values.names import Name
from tablext_es.values.words import are_other_given_names, may_abbreviate, word_likeness

_UNITS_OF_SIZE = frozenset({
    "mcg", "mg", "g", "kg", "oz", "lb", "ml", "cl", "dl", "l", "mm", "cm", "m", "km", "ft", "kb", "mb", "gb", "tb", "w",
    "kw", "v", "mah",
})  # fmt: skip
_MOST_WORDS_OF_A_PERSON = 4
_MOST_WORDS_IN_A_FIXED_ORDER = 3
# A qualifier with one of these names a part of the thing, or more than it.
_LIMITING_WORDS = frozenset({"excluding", "excl", "except", "without", "including", "incl", "only", "part", "rest"})


class Conflict(StrEnum):
    """Each value is a line of evidence."""

    NUMBER = "a number in the name differs"
    SIGN = "a sign in the name differs"
    DIRECTION = "a direction in the name differs"
    GENERATION = "Jr. or Sr. differs"
    SALUTATION = "Mr or Ms differs"
    INITIAL = "an initial differs"
    GIVEN_NAME = "the given name differs"
    LEGAL_FORM = "the legal form differs"
    QUALIFIER = "what stands in brackets differs"
    ORDER = "the words of the name are in another order"


def share_a_code(first: Name, second: Name) -> bool:
    """One model number may add a colour or a series to the other."""
    return any(own in other or other in own for own in first.codes for other in second.codes)


def _amounts(name: Name) -> set[tuple[str, str]]:
    """Each number with the word after it."""
    return {pair for pair in pairwise((*name.words, *name.qualifier)) if pair[0][0].isdigit() and pair[1].isalpha()}


def _amounts_differ(first: Name, second: Name) -> bool:
    """10 mg and 20 mg, or 10 mg and 10 ml."""
    for number, word in _amounts(first) - _amounts(second):
        for other_number, other_word in _amounts(second) - _amounts(first):
            if word == other_word and number not in second.numbers and other_number not in first.numbers:
                return True
            if number == other_number and _UNITS_OF_SIZE.issuperset((word, other_word)):
                return True
    return False


def _without_numbers(name: Name) -> set[str]:
    units = {word for _, word in _amounts(name) if word in _UNITS_OF_SIZE}
    return {word for word in name.words if word.isalpha()} - units


def _small_numbers(name: Name) -> list[str]:
    """In their order. A year may stand anywhere."""
    return [word for word in name.words if word.isdigit() and len(word) < len("2024")]


def _numbers_differ(first: Name, second: Name) -> bool:
    if _amounts_differ(first, second):
        return True
    if share_a_code(first, second):
        return False
    if first.numbers == second.numbers:  # flat 2 of house 14 is not flat 14 of house 2
        own, theirs = _small_numbers(first), _small_numbers(second)
        return own != theirs and set(own) == set(theirs)
    if first.numbers <= {*second.numbers, *second.qualifier} and second.numbers <= {*first.numbers, *first.qualifier}:
        return False
    if first.numbers - second.numbers and second.numbers - first.numbers:
        return True
    # A number on one side alone is a detail in a long description, but all that tells Rocky II from Rocky.
    return _without_numbers(first) == _without_numbers(second)


def _directions_differ(first: Name, second: Name, own: list[str], theirs: list[str]) -> bool:
    """On one side alone, it tells North Korea from Korea, but is one detail of many in a longer name."""
    return bool(first.directions and second.directions) or len(own) + len(theirs) <= 2


def _are_other_initials(words: list[str], others: list[str]) -> bool:
    if not all(len(word) == 1 and word.isascii() and word.isalpha() for word in words):
        return False
    is_joined_up = len(words) > 1 and any("".join(words) in other for other in others)
    return not is_joined_up and not any(other[0] in words for other in others)


def _given_names_differ(first: Name, second: Name, own: list[str], theirs: list[str]) -> bool:
    if not own or not theirs:
        return False
    if not all(1 < len(name.words) <= _MOST_WORDS_OF_A_PERSON for name in (first, second)):
        return False
    given, other_given = ((name.after_comma or name.words)[0] for name in (first, second))
    return given in own and other_given in theirs and are_other_given_names(given, other_given)


def _qualifiers_differ(first: Name, second: Name) -> bool:
    own, theirs = set(first.qualifier), set(second.qualifier)
    if _LIMITING_WORDS.isdisjoint(own) != _LIMITING_WORDS.isdisjoint(theirs):
        return True
    own_alone = own - theirs - set(second.words)
    theirs_alone = theirs - own - set(first.words)
    if not own_alone or not theirs_alone or may_abbreviate(" ".join(first.qualifier), " ".join(second.qualifier)):
        return False
    return not any(word_likeness(word, other) for word in own_alone for other in theirs_alone)


def _is_turned_round(first: Name, second: Name) -> bool:
    """'Thomas Martin' may be 'Martin Thomas', or another person. 'Martin, Thomas' says which."""
    if first.words == second.words or first.after_comma or second.after_comma:
        return False
    is_short = len(first.words) <= _MOST_WORDS_IN_A_FIXED_ORDER and not first.numbers
    return (is_short or " to " in first.folded) and sorted(first.words) == sorted(second.words)


def name_conflicts(first: Name, second: Name) -> list[Conflict]:
    own = [word for word in first.words if word not in second.words]
    theirs = [word for word in second.words if word not in first.words]
    conflicts = []
    if (first.has_marks or second.has_marks) and _numbers_differ(first, second):
        conflicts.append(Conflict.NUMBER)
    if first.signs != second.signs:
        conflicts.append(Conflict.SIGN)
    if first.directions != second.directions and _directions_differ(first, second, own, theirs):
        conflicts.append(Conflict.DIRECTION)
    if first.generation != second.generation:
        conflicts.append(Conflict.GENERATION)
    if first.salutation and second.salutation and first.salutation != second.salutation:
        conflicts.append(Conflict.SALUTATION)
    if own and theirs and (_are_other_initials(own, theirs) or _are_other_initials(theirs, own)):
        conflicts.append(Conflict.INITIAL)
    if _given_names_differ(first, second, own, theirs):
        conflicts.append(Conflict.GIVEN_NAME)
    if first.legal_forms and second.legal_forms and first.legal_forms.isdisjoint(second.legal_forms):
        conflicts.append(Conflict.LEGAL_FORM)
    if (first.qualifier or second.qualifier) and _qualifiers_differ(first, second):
        conflicts.append(Conflict.QUALIFIER)
    if not own and not theirs and _is_turned_round(first, second):
        conflicts.append(Conflict.ORDER)
    return conflicts
