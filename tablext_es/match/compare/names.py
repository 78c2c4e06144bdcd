"""The two names as wholes: equal in some form, alike in their letters, or in conflict."""

from collections.abc import Callable, Sequence
from operator import attrgetter, is_not
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, JaroWinkler

from tablext_es.match.arrays import Features, Numbers, floats, ints
from tablext_es.match.pairs import Pairs, Record
from tablext_es.values.conflicts import Conflict, name_conflicts, share_a_code
from tablext_es.values.names import SHORTEST_ACRONYM, Name

_MOST_EDITS = 4  # beyond which the count says no more than the similarity
_folded = attrgetter("folded")
_unspaced = attrgetter("letters")
_unspaced_head = attrgetter("head_letters")
_sorted_words = attrgetter("sorted_words")


def similarities(
    own: Sequence[Name], theirs: Sequence[Name], form: Callable[[Name], str] = _folded, scorer: Any = fuzz.ratio
) -> Numbers:
    scores: Numbers = process.cpdist(list(map(form, own)), list(map(form, theirs)), scorer=scorer)
    return scores.astype(np.float64)


def _letters(own: Sequence[Name], theirs: Sequence[Name]) -> Features:
    return {
        "similarity": similarities(own, theirs),
        "unspaced_similarity": similarities(own, theirs, _unspaced),
        "head_similarity": similarities(own, theirs, _unspaced_head),
        "sorted_similarity": similarities(own, theirs, _sorted_words),
        "subset_similarity": similarities(own, theirs, _sorted_words, fuzz.token_set_ratio),
        "beginning_similarity": similarities(own, theirs, _unspaced, JaroWinkler.similarity),
        "edits": np.minimum(similarities(own, theirs, _unspaced, OSA.distance), _MOST_EDITS),
    }


def _is_listed_under(record: Record, terms: Sequence[str]) -> bool:
    return any(term in record.entity.names for term in terms)


def _is_acronym(first: Name, second: Name) -> bool:
    short, long = sorted((first, second), key=lambda name: len(name.words))
    return len(long.initials) >= SHORTEST_ACRONYM and short.letters == long.initials


def _equalities(pairs: Pairs) -> Features:
    both = list(zip(pairs.rows, pairs.records, strict=True))
    with_labels = list(zip(pairs.row_names, pairs.labels, strict=True))
    return {
        "same_label": floats(own.folded == label.folded for own, label in with_labels),
        "same_letter_case": floats(own.text == label.text for own, label in with_labels),
        "same_key": floats(row.name.key in record.entity.names for row, record in both),
        "same_term": floats(_is_listed_under(record, row.terms) for row, record in both),
        "part_is_name": floats(_is_listed_under(record, row.part_terms) for row, record in both),
        "is_alias": floats(map(is_not, pairs.names, pairs.labels, strict=True)),
        "is_acronym": floats(map(_is_acronym, pairs.row_names, pairs.names, strict=True)),
        "label_similarity": similarities(pairs.row_names, pairs.labels, _sorted_words),
    }


def _marks(own: Sequence[Name], theirs: Sequence[Name]) -> Features:
    both = list(zip(own, theirs, strict=True))
    conflicts = [name_conflicts(first, second) for first, second in both]
    features = {f"{kind.name.lower()}_conflict": np.zeros(len(both)) for kind in Conflict}
    for pair, found in enumerate(conflicts):
        for kind in found:
            features[f"{kind.name.lower()}_conflict"][pair] = 1
    have_codes = floats(bool(first.codes and second.codes) for first, second in both)
    shares_code = floats(share_a_code(first, second) for first, second in both)
    return {
        **features,
        "conflicts": ints(map(len, conflicts)),
        "shares_code": shares_code,
        "codes_differ": have_codes - shares_code,
        "shared_numbers": ints(len(first.numbers & second.numbers) for first, second in both),
        "own_numbers": ints(len(first.numbers - second.numbers) for first, second in both),
        "their_numbers": ints(len(second.numbers - first.numbers) for first, second in both),
    }


def _shapes(pairs: Pairs) -> Features:
    own = pairs.row_names
    return {
        "own_words": ints(len(name.words) for name in own),
        "own_letters": ints(len(name.key) for name in own),
        "own_is_number": floats(name.key.isdigit() for name in own),
        "own_is_qualified": floats(bool(name.qualifier) for name in own),
        "own_has_comma": floats(bool(name.after_comma) for name in own),
        "their_words": ints(len(name.words) for name in pairs.names),
        "label_is_qualified": floats(bool(name.qualifier) for name in pairs.labels),
        "label_has_comma": floats(bool(name.after_comma) for name in pairs.labels),
    }


def compare_names(pairs: Pairs) -> Features:
    own, theirs = pairs.row_names, pairs.names
    return {**_letters(own, theirs), **_equalities(pairs), **_marks(own, theirs), **_shapes(pairs)}
