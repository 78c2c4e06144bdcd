"""A column of ids is matched directly."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.kb.names import short_name
from tablext_es.link.model import MentionColumn, Scored, Verdict
from tablext_es.tables.profile import spread
from tablext_es.values.text import fold, name_key

_SAMPLE_SIZE = 12
_SIMILAR_NAME = 70


def _look_up(entities: Entities, cells: Sequence[str]) -> list[Entity | None]:
    """An id that two knowledge bases use settles nothing."""
    spellings = [(cell.strip(), short_name(cell.strip())) for cell in cells]
    found = entities.with_ids({spelling for both in spellings for spelling in both if spelling})
    holders = (found.get(whole) or found.get(short, []) for whole, short in spellings)
    return [held[0] if len(held) == 1 else None for held in holders]


def _bears_name(entity: Entity, name: str) -> bool:
    return any(fuzz.token_set_ratio(name_key(name), term) >= _SIMILAR_NAME for term in entity.names)


def _find_id_column(entities: Entities, column: MentionColumn) -> int | None:
    """0 for the key column, else 1 more than a position in the context."""
    sample = spread(column.mentions, _SAMPLE_SIZE)
    columns = list(zip(*((mention.name, *mention.context) for mention in sample), strict=True))
    # Where ids are names, as in DBpedia, "Mercury" is still only a name.
    tried = [
        i
        for i, cells in enumerate(columns)
        if 2 * sum(not c.isalpha() and " " not in c.strip() != "" for c in cells) > len(cells)
        or (i == 0 and all(map(str.isupper, cells)))
    ]
    found = iter(_look_up(entities, [cell for i in tried for cell in columns[i]]))
    for i in tried:
        rows = [
            (mention, cell, entity) for mention, cell, entity in zip(sample, columns[i], found, strict=False) if entity
        ]
        if i == 0:
            hits = sum(
                cell.strip() != entity.label and ("_" in cell or "://" in cell or fold(cell) != fold(entity.label))
                for _, cell, entity in rows
            )
        else:  # row numbers are ids of something too, so the names must bear it out
            hits = sum(_bears_name(entity, mention.name) for mention, _, entity in rows)
        if hits > (len(sample) / 4 if i == 0 else len(sample) / 2):
            return i
    return None


def match_ids(entities: Entities, column: MentionColumn) -> dict[int, Verdict]:
    """Verdicts for the mentions whose id is known, by their position."""
    if (position := _find_id_column(entities, column)) is None:
        return {}
    cells = [(mention.name, *mention.context)[position] for mention in column.mentions]
    verdicts = {}
    for number, (mention, entity) in enumerate(zip(column.mentions, _look_up(entities, cells), strict=True)):
        if entity and (position == 0 or _bears_name(entity, mention.name)):
            verdicts[number] = Verdict("linked", [Scored(entity, 1.0)], [f"{cells[number]} is its id"])
        elif entity:
            verdicts[number] = Verdict(
                "review", [Scored(entity, 0.6)], [f"{cells[number]} is its id", "the name differs"]
            )
        elif position == 0 and " " not in mention.name.strip() and not mention.name.isalpha():
            verdicts[number] = Verdict(evidence=["no entity has this id"])  # a similar id is another thing
    return verdicts
