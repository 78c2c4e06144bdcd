"""The whole row against the whole record, whichever column a word stands in."""

import numpy as np

from tablext_es.kb.names import value_words
from tablext_es.match.arrays import Features, floats, group_sum, ints, share
from tablext_es.match.bags import Vocabulary, cosine, inverse_frequencies, trigram_bags
from tablext_es.match.pairs import Pairs, Record, Row
from tablext_es.tables.headers import read_header
from tablext_es.tables.thesaurus import related_words
from tablext_es.values.names import Name
from tablext_es.values.text import fold

_UNKNOWN = -1  # for a comparison that lacks a side
_MOST_YEARS_APART = 5
_SHORTEST_CODE = 5
_RECORD_CHARACTERS = 300


def _years_apart(own: frozenset[int], theirs: frozenset[int]) -> int:
    if not own or not theirs:
        return _UNKNOWN
    return min(_MOST_YEARS_APART, *(abs(year - other) for year in own for other in theirs))


def _label_years(record: Record) -> frozenset[int]:
    return frozenset(int(word) for word in record.name.qualifier if len(word) == 4 and word.isdigit())


def _remarks(name: Name) -> tuple[str, ...]:
    return name.qualifier + name.after_comma


def _is_abbreviated_in(record: Record, row: Row) -> bool:
    """'Fayetteville, North Carolina' beside NC."""
    place = record.name.after_comma
    return len(place) > 1 and "".join(word[0] for word in place) in row.context_words


def _standing(pairs: Pairs, header: str) -> Features:
    meaning = read_header(header)
    header_words = frozenset() if meaning.is_generic else meaning.core | related_words(meaning.core)
    entities = [record.entity for record in pairs.records]
    return {
        "popularity": np.log1p(floats(entity.popularity for entity in entities)),
        "fact_count": ints(len(entity.facts) for entity in entities),
        "has_type": floats(bool(entity.types) for entity in entities),
        "header_fits": floats(not header_words.isdisjoint(record.topic_words) for record in pairs.records),
    }


def compare_records(pairs: Pairs, header: str) -> Features:
    size = len(pairs)
    vocabulary = Vocabulary[str]()
    context = vocabulary.bags(pairs.rows, lambda row: row.context_words.difference(row.name.head))
    row_words = vocabulary.bags(pairs.rows, lambda row: row.context_words.union(row.name.words))
    record_words = vocabulary.bags(pairs.records, lambda record: record.words)
    topic_words = vocabulary.bags(pairs.records, lambda record: record.topic_words)
    own_remarks = vocabulary.bags(pairs.row_names, _remarks)
    their_remarks = vocabulary.bags(pairs.records, lambda record: _remarks(record.name))
    codes = vocabulary.bags(pairs.row_names, lambda name: name.codes)
    is_code = floats(len(word) >= _SHORTEST_CODE and not word.isalpha() for word in vocabulary.terms)
    shared = context.shared(record_words)
    shared_words = np.bincount(shared.pair, minlength=size)
    both = list(zip(pairs.rows, pairs.records, strict=True))
    is_abbreviated = floats(_is_abbreviated_in(record, row) for row, record in both)
    their_remarks_found = share(their_remarks.count_shared(row_words), their_remarks.sizes, _UNKNOWN)
    return {
        "context_words": context.sizes,
        "context_words_found": shared_words,
        "context_share_found": share(shared_words, context.sizes, _UNKNOWN),
        "context_words_in_topic": context.count_shared(topic_words),
        "context_codes_found": group_sum(is_code[shared.term], shared.pair, size),
        "name_codes_found": share(codes.count_shared(record_words), codes.sizes, _UNKNOWN),
        "own_remarks_found": share(own_remarks.count_shared(record_words), own_remarks.sizes, _UNKNOWN),
        "their_remarks_found": np.where(is_abbreviated > 0, 1.0, their_remarks_found),
        "years_apart": ints(_years_apart(row.years, record.years) if row.years else _UNKNOWN for row, record in both),
        "label_years_apart": ints(_years_apart(row.years, _label_years(record)) for row, record in both),
        **_standing(pairs, header),
    }


def _row_text(row: Row) -> str:
    return " ".join([row.name.folded, *map(fold, row.other_cells)])[:_RECORD_CHARACTERS]


def _record_text(record: Record) -> str:
    facts = (fold(text) for _, text in record.entity.statements())
    return " ".join([record.name.folded, *facts])[:_RECORD_CHARACTERS]


def compare_by_rarity(pairs: Pairs) -> Features:
    """Cosines in which a word or a trigram counts by how rare it is in these two tables."""
    vocabulary = Vocabulary[str]()
    row_words = vocabulary.bags(pairs.rows, lambda row: row.context_words | value_words(row.mention.name))
    record_words = vocabulary.bags(pairs.records, lambda record: record.fact_words | value_words(record.entity.label))
    word_rarity = inverse_frequencies(row_words, record_words)
    shared = row_words.shared(record_words)
    name_grams = trigram_bags([name.folded for name in pairs.row_names], [name.folded for name in pairs.names])
    row_texts = {row: _row_text(row) for row in set(pairs.rows)}
    record_texts = {record: _record_text(record) for record in set(pairs.records)}
    record_grams = trigram_bags([row_texts[row] for row in pairs.rows], [record_texts[r] for r in pairs.records])
    shared_rarity = group_sum(word_rarity[shared.term], shared.pair, len(pairs))
    return {
        "name_cosine": cosine(*name_grams, inverse_frequencies(*name_grams)),
        "record_cosine": cosine(*record_grams, inverse_frequencies(*record_grams)),
        "word_cosine": cosine(row_words, record_words, word_rarity),
        "row_share_found": share(shared_rarity, row_words.total(word_rarity)),
        "record_share_found": share(shared_rarity, record_words.total(word_rarity)),
    }
