"""Proposing properties, and fetching their values: the knowledge base's facts, and the corpus's columns."""

import re
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field

from tablext_es.client import Tablext
from tablext_es.extend.result import Cell, Column
from tablext_es.kb.entity import Entity, FactValue
from tablext_es.kb.lookup import Entities, of_types
from tablext_es.service.reconcile.ids import public_ids, resolve
from tablext_es.service.reconcile.matching import Json
from tablext_es.tables.headers import spaced
from tablext_es.values.text import fold
from tablext_es.values.units import header_measure

FROM_CORPUS = "corpus:"
LIMIT_SETTING = {
    "name": "limit",
    "label": "Limit",
    "type": "number",
    "default": 0,
    "help_text": "The most values for one cell, or 0 for all. Each further value adds a row to your table.",
}
_ONLY_CORPUS = "kb:*"
_SAMPLE_SIZE = 40
_WIDE_SAMPLE_SIZE = 500
# OpenRefine reads an int as 32 bits, and shows a float with few digits; all else goes as text.
_SMALL_INTEGER = re.compile(r"0|-?[1-9]\d{0,8}")
_SHORT_DECIMAL = re.compile(r"(?=.{3,7}$)-?(?:0|[1-9]\d*)\.\d*[1-9]")


class Settings(BaseModel):
    limit: float | str | None = None

    @property
    def most_values(self) -> int | None:
        """OpenRefine sends the form's text."""
        digits = re.match(r"\d{1,9}", str(self.limit))
        return int(digits[0]) or None if digits else None


class WantedProperty(BaseModel):
    id: str
    settings: Settings = Settings()


class ExtensionQuery(BaseModel):
    ids: list[str]
    properties: list[WantedProperty] = Field(max_length=100)


def _popular(entities: Entities, type_name: str, count: int) -> list[Entity]:
    return entities.best([of_types([type_name] if type_name else [])], count)[0]


def _facts(sample: Sequence[Entity]) -> list[Json]:
    counts = Counter(name for entity in sample for name in entity.facts)
    return [
        {"id": name, "name": spaced(name), "description": "A fact of the knowledge base"}
        for name, _ in counts.most_common()
    ]


def _from_corpus(name: str, description: str) -> Json:
    return {"id": FROM_CORPUS + name, "name": f"{name} (corpus)", "description": description}


def propose(tablext: Tablext, type_name: str, limit: int) -> list[Json]:
    """What is known about the best-known entities of a type."""
    sample = tablext.with_entities(lambda entities: _popular(entities, type_name, _SAMPLE_SIZE))
    columns = tablext.extend_entities(sample, exclude=_ONLY_CORPUS).columns if sample else []
    facts, ranked = _facts(sample), [_from_corpus(column.name, column.reason) for column in columns]
    return [*facts[: max(limit - len(ranked), (limit + 1) // 2)], *ranked][:limit]


def suggest(tablext: Tablext, text: str) -> list[Json]:
    def sample(entities: Entities) -> list[Entity]:
        types = [name for kb in entities.kbs for name in list(kb.type_counts)[:_SAMPLE_SIZE]]
        by_type = entities.best([of_types([name]) for name in types], 10)
        return [*_popular(entities, "", _WIDE_SAMPLE_SIZE), *(entity for found in by_type for entity in found)]

    found = [
        fact for fact in _facts(tablext.with_entities(sample)) if fold(text) in fold(f"{fact['id']} {fact['name']}")
    ]
    if fold(text) and all(fact["id"] != text.strip() for fact in found) and " " not in text.strip():
        found.append({"id": text.strip(), "name": text.strip(), "description": "A fact of this name, if there is one"})
    return found[:20] + [_from_corpus(text.strip(), "Looked for under this and like headers")] * bool(fold(text))


def _literal(text: str) -> Json:
    if _SMALL_INTEGER.fullmatch(text):
        return {"int": int(text)}
    return {"float": float(text)} if _SHORT_DECIMAL.fullmatch(text) else {"str": text}


def _fact_cells(ids: Sequence[str], names: set[str], entities: Entities) -> tuple[dict[str, Entity], dict[str, Json]]:
    found = resolve(entities, ids)
    values = (value for entity in found.values() for name in names for value in entity.facts.get(name, ()))
    referred = entities.with_ids({value["id"] for value in values if isinstance(value, dict)})
    targets = {
        (e.kb, e.id): public for e, public in public_ids(entities, [e for es in referred.values() for e in es]).items()
    }

    def cell(entity: Entity, value: FactValue) -> Json:
        if isinstance(value, str):
            return _literal(value)
        target = targets.get((entity.kb, value["id"]))
        return {"id": target, "name": value["label"]} if target else {"str": value["label"]}

    return found, {
        public: {name: [cell(entity, value) for value in entity.facts.get(name, ())] for name in names}
        for public, entity in found.items()
    }


def _corpus_cell(column: Column, cell: Cell) -> list[Json]:
    # OpenRefine asks in batches, and each may find another unit. So the unit is in the header, or in each cell.
    if column.unit and (column.name != column.asked or not any(header_measure(column.asked)[1:])):
        return [
            {"str": f"{value.parsed:.15g} {column.unit}"} for value in cell.values if isinstance(value.parsed, float)
        ]
    return [_literal(f"{v.parsed:.15g}") if isinstance(v.parsed, float) else {"str": v.text} for v in cell.values]


def extend(tablext: Tablext, query: ExtensionQuery) -> Json:
    wanted = [own.id for own in query.properties]
    asked = [name.removeprefix(FROM_CORPUS) for name in wanted if name.startswith(FROM_CORPUS)]
    found, cells = tablext.with_entities(lambda entities: _fact_cells(query.ids, set(wanted), entities))
    if asked and found:
        for column in tablext.extend_entities(list(found.values()), add=asked, exclude=_ONLY_CORPUS).columns:
            for public, cell in zip(found, column.cells, strict=True):
                cells[public][FROM_CORPUS + column.asked] = _corpus_cell(column, cell)
    rows = {
        public: {own.id: cells.get(public, {}).get(own.id, [])[: own.settings.most_values] for own in query.properties}
        for public in query.ids
    }
    meta = [{"id": name, "name": name.removeprefix(FROM_CORPUS) if ":" in name else spaced(name)} for name in wanted]
    return {"meta": meta, "rows": rows}
