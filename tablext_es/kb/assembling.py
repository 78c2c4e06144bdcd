"""The part of a load that workers do: staged parts to whole entities, with labels, types and popularity."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tablext_es.engine.base import Encoder
from tablext_es.kb.entity import FactValue, entity_document
from tablext_es.kb.names import label_from_id, short_name
from tablext_es.kb.readers.measures import measure_text
from tablext_es.kb.readers.parts import Part, add_label

_OPAQUE = re.compile(r"[QP]\d+")  # Wikidata's classes and properties are known by their labels
_ABSTRACT_CHARACTERS = 400
_MOST_REDIRECT_HOPS = 5
_IN_LIST = "IN (SELECT value FROM json_each(?))"


class Range(NamedTuple):
    staging: Path
    after: str
    last: str
    batch: int
    encoder: Encoder
    has_record_terms: bool


class Assembled(NamedTuple):
    last: str
    parts: int
    documents: list[bytes]
    types: Counter[str]


def _merge(parts: list[Part]) -> Part:
    whole = parts[0]
    for part in parts[1:]:
        for name, value in part.items():
            if name == "facts":
                for prop, values in value.items():
                    known = whole.setdefault("facts", {}).setdefault(prop, [])
                    known += values
            elif name == "label":
                add_label(whole, value, part.get("label_rank", 0))
            elif isinstance(value, list):
                whole.setdefault(name, []).extend(value)
            elif name != "label_rank":
                whole.setdefault(name, value)
    return whole


def _stated(entity: Part) -> Iterator[Any]:
    for values in entity.get("facts", {}).values():
        yield from values
    for statements in entity.get("history", {}).values():
        yield from (statement["value"] for statement in statements)


class _Resolver:
    def __init__(self, database: sqlite3.Connection, entities: list[Part]) -> None:
        self._database = database
        self.name_of, self._parents = cache(self._name_of), cache(self._read_parents)
        ids = [entity["id"] for entity in entities]
        referred = {
            value.get("id") or value["unit"] for entity in entities for value in _stated(entity) if type(value) is dict
        }
        self._targets = self._follow_redirects(referred)
        self._sources = self._redirects_to(ids)
        sources = [source for found in self._sources.values() for source in found]
        self._labels = self._read_labels([*referred, *self._targets.values(), *sources])
        uncounted = [entity["id"] for entity in entities if "popularity" not in entity]
        self._mentions = dict(
            self._select(f"SELECT id, sum(count) FROM mentions WHERE id {_IN_LIST} GROUP BY id", uncounted + sources)
        )

    def _select(self, query: str, ids: Iterable[str]) -> list[Any]:
        return self._database.execute(query, [orjson.dumps(list(ids)).decode()]).fetchall()

    def _read_labels(self, ids: Iterable[str]) -> dict[str, str]:
        query = f"SELECT label_rank, rowid, id, label FROM parts WHERE id {_IN_LIST} AND label IS NOT NULL"
        worst_first = sorted(self._select(query, ids), reverse=True)
        return {identifier: label for _, _, identifier, label in worst_first}

    def _follow_redirects(self, ids: Collection[str]) -> dict[str, str]:
        targets: dict[str, str] = {}
        query = f"SELECT source, target FROM redirects WHERE source {_IN_LIST}"
        for _ in range(_MOST_REDIRECT_HOPS):
            if not (hops := dict(self._select(query, ids))):
                break
            targets = {source: hops.get(target, target) for source, target in targets.items()} or hops
            ids = set(targets.values())
        return targets

    def _redirects_to(self, ids: list[str]) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = defaultdict(list)
        final = {identifier: identifier for identifier in ids}
        for _ in range(_MOST_REDIRECT_HOPS):
            hops = self._select(f"SELECT source, target FROM redirects WHERE target {_IN_LIST}", final) if final else []
            final = {source: final[target] for source, target in hops}
            for source, target in final.items():
                sources[target].append(source)
        return sources

    def _name_of(self, identifier: str) -> str:
        name = short_name(identifier)
        return self._read_labels([identifier]).get(identifier, name) if _OPAQUE.fullmatch(name) else name

    def _read_parents(self, type_id: str) -> list[str]:
        return [row[0] for row in self._database.execute("SELECT parent FROM superclasses WHERE class = ?", [type_id])]

    def _types(self, stated: list[str]) -> list[str]:
        closure, seen = list(stated), set(stated)
        for type_id in closure:  # grows as it goes
            parents = [parent for parent in self._parents(type_id) if parent not in seen]
            closure += parents
            seen.update(parents)
        inherited = {parent for type_id in closure for parent in self._parents(type_id)}
        return list(dict.fromkeys(map(self.name_of, sorted(closure, key=inherited.__contains__))))

    def _label(self, identifier: str) -> str:
        return self._labels.get(identifier) or label_from_id(identifier)

    def _values(self, values: list[Any]) -> list[FactValue]:
        resolved: dict[object, FactValue] = {}
        for value in values:
            if type(value) is str:
                resolved[value] = value
            elif "id" in value:
                target = self._targets.get(value["id"], value["id"])
                label = self._labels.get(target) or str(value.get("label") or label_from_id(target))
                resolved[target, 1] = {"id": target, "label": label}
            else:
                text = measure_text(value["amount"], self._label(value["unit"]))
                resolved[text] = text
        return list(resolved.values())

    def _history(self, dated: dict[str, list[Part]]) -> dict[str, list[Part]]:
        return {
            self.name_of(name): [{**own, "value": self._values([own["value"]])[0]} for own in statements]
            for name, statements in dated.items()
        }

    def complete(self, entity: Part) -> Part:
        identifier, names = entity["id"], entity.get("names", [])
        label = entity.get("label") or (names[0] if names else label_from_id(identifier))
        redirects = self._sources.get(identifier, [])
        aliases = dict.fromkeys([*entity.get("aliases", ()), *names, *map(self._label, redirects)])
        facts: dict[str, list[Any]] = {}
        for name, values in entity.get("facts", {}).items():
            facts.setdefault(self.name_of(name), []).extend(values)
        in_degree = sum(self._mentions.get(name, 0) for name in (identifier, *redirects))
        return {
            "id": identifier,
            "label": label,
            "aliases": [alias for alias in aliases if alias != label],
            "types": self._types(entity["types"]) if "types" in entity else [],
            "description": entity.get("description") or entity.get("abstract", "")[:_ABSTRACT_CHARACTERS],
            "popularity": entity.get("popularity", in_degree),
            "facts": {name: self._values(values) for name, values in facts.items() if values},
            "history": self._history(entity.get("history", {})),
        }


def assemble(task: Range) -> Assembled:
    with closing(sqlite3.connect(f"{task.staging.as_uri()}?mode=ro", uri=True)) as database:
        query = "SELECT id, rowid, body FROM parts WHERE id > ? AND id <= ?"
        rows = sorted(database.execute(query, [task.after, task.last]))
        merged = (_merge([orjson.loads(row[2]) for row in group]) for _, group in groupby(rows, key=lambda row: row[0]))
        entities = [entity for entity in merged if entity.get("is_entity", True)]
        records = list(map(_Resolver(database, entities).complete, entities))
    documents = (entity_document(record, task.batch, task.has_record_terms) for record in records)
    types = Counter(name for record in records for name in record["types"])
    return Assembled(task.last, len(rows), task.encoder("entities", documents), types)
