"""Columns that hold the entities' own ids. An id is equal or not, and needs no model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.kb.names import short_name
from tablext_es.match.model import Mention, MentionColumn, Scored, Verdict
from tablext_es.match.pairs import Row
from tablext_es.tables.headers import header_similarity, read_header
from tablext_es.tables.profile import spread
from tablext_es.values.text import clean, fold, name_key

_GROUPED_DIGITS = re.compile(r"\d[\d -]{8,}\d")  # an ISBN, say. In a short id, 1-23 is not 12-3
_SAMPLE_SIZE = 12
_SAME_HEADER = 0.9
_WORDS_FOR_ANY_ID = frozenset({"id", "no", "nr", "num", "number", "code", "key", "ref", "row", "record"})
_FEWEST_THAT_REFUTE = 3  # ids that belong to other names, before the header is disbelieved
_SIMILAR_NAME = 70  # of 100
_LEAST_SHARE_OF_ID_KEYS = 0.25  # no column of names holds that many ids by chance


class StatedId(NamedTuple):
    """What a row's id column says."""

    text: str
    holders: Sequence[Entity]  # several where knowledge bases share it; none for an id that the list lacks


def _spellings(cell: str) -> list[str]:
    """As it stands, as the last step of an IRI, and a long number without its hyphens."""
    text = cell.strip()
    spellings = [text, short_name(text)]
    if _GROUPED_DIGITS.fullmatch(text):
        spellings.append("".join(filter(str.isdigit, text)))
    return spellings


def _look_up(entities: Entities, cells: Sequence[str]) -> list[list[Entity]]:
    spellings = list(map(_spellings, cells))
    found = entities.with_ids({spelling for own in spellings for spelling in own if spelling})
    return [next(filter(None, map(found.get, own)), []) for own in spellings]


def bears_name(entity: Entity, name: str) -> bool:
    return any(fuzz.token_set_ratio(name_key(name), term) >= _SIMILAR_NAME for term in entity.names)


def looks_like_id(cell: str) -> bool:
    """Where ids are names, as in DBpedia, "Mercury" is still only a name."""
    return len(cell.split()) == 1 and not cell.strip().isalpha()


def _look_like_ids(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return 2 * sum(map(looks_like_id, filled)) > len(filled)


def _is_more_than_its_name(cell: str, entity: Entity) -> bool:
    if cell.strip() == entity.label:
        return False
    return "_" in cell or "://" in cell or fold(cell) != fold(entity.label)


def _keys_are_ids(entities: Entities, column: MentionColumn) -> bool:
    cells = list(spread([mention.name for mention in column.mentions if mention.name], _SAMPLE_SIZE))
    if not (_look_like_ids(cells) or all(map(str.isupper, cells))):
        return False
    found = zip(cells, _look_up(entities, cells), strict=True)
    ids = sum(len(holders) == 1 and _is_more_than_its_name(cell, holders[0]) for cell, holders in found)
    return ids > _LEAST_SHARE_OF_ID_KEYS * len(cells)


def match_id_keys(entities: Entities, column: MentionColumn) -> dict[Mention, Verdict]:
    """Verdicts for a key column that holds ids in the place of names."""
    if not _keys_are_ids(entities, column):
        return {}
    verdicts = {}
    found = _look_up(entities, [mention.name for mention in column.mentions])
    for mention, holders in zip(column.mentions, found, strict=True):
        if len(holders) == 1:
            verdicts[mention] = Verdict("linked", [Scored(holders[0], 1.0)], [f"{mention.name} is its id"])
        elif looks_like_id(mention.name):  # a similar id is another thing
            reason = "several knowledge bases have this id" if holders else "no entity has this id"
            verdicts[mention] = Verdict(evidence=[reason])
    return verdicts


def _is_headed_like_the_ids(entities: Entities, header: str) -> bool:
    """'Staff no' in both tables is one series of numbers. 'ID' in both may be two."""
    if set(read_header(header).words) <= _WORDS_FOR_ANY_ID:
        return False
    return any(header_similarity(header, own) >= _SAME_HEADER for kb in entities.kbs for own in kb.id_headers)


def find_id_column(entities: Entities, column: MentionColumn) -> int | None:
    """Its position in the context. Row numbers are ids of something too, so names must bear it out."""
    samples = {}
    for position in range(len(column.context)):
        filled = [mention for mention in column.mentions if mention.name and mention.context[position].strip()]
        sample = spread(filled, _SAMPLE_SIZE)
        if _look_like_ids([mention.context[position] for mention in sample]):
            samples[position] = sample
    cells = [mention.context[position] for position, sample in samples.items() for mention in sample]
    holders_of = dict(zip(cells, _look_up(entities, cells), strict=True))
    for position, sample in samples.items():
        known = [(mention, holders) for mention in sample if (holders := holders_of[mention.context[position]])]
        borne_out = sum(any(bears_name(entity, mention.name) for entity in holders) for mention, holders in known)
        is_headed_so = _is_headed_like_the_ids(entities, column.context[position].header)
        if 2 * borne_out > len(known) or (is_headed_so and len(known) - borne_out < _FEWEST_THAT_REFUTE):
            return position
    return None


def match_ids(entities: Entities, rows: Sequence[Row], position: int | None) -> dict[Row, StatedId]:
    if position is None:
        return {}
    cells = {row: cell for row in rows if (cell := clean(row.mention.context[position]))}
    found = _look_up(entities, list(cells.values()))
    return {row: StatedId(cell, holders) for (row, cell), holders in zip(cells.items(), found, strict=True)}
