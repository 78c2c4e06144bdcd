"""Reconciliation queries. No answer depends on the rest of its batch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from tablext_es.formats.decoding import cell_text
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities, with_facts
from tablext_es.match.identifiers import looks_like_id
from tablext_es.match.matcher import match_each_alone
from tablext_es.match.model import ContextColumn, Mention, MentionColumn, Scored, Verdict
from tablext_es.runtime.errors import UnusableStoreError
from tablext_es.service.reconcile.ids import public_ids, resolve
from tablext_es.tables.headers import spaced
from tablext_es.tables.profile import ColumnProfile
from tablext_es.values.text import fold, name_key

Json = dict[str, Any]

_DEFAULT_LIMIT = 5
_MOST_BY_FACTS = 25
_DESCRIPTION_CHARACTERS = 200


class Reference(BaseModel):
    id: str
    name: str = ""


PropertyValue = str | bool | int | float | Reference


class Property(BaseModel):
    pid: str
    v: PropertyValue | list[PropertyValue] | None


class ReconQuery(BaseModel):
    query: str = ""
    type: str | list[str] | None = None
    limit: float | None = Field(None, ge=0, le=1e9)
    properties: list[Property] = Field([], max_length=100)

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(filter(None, self.type if isinstance(self.type, list) else [self.type]))

    @property
    def facts(self) -> list[tuple[str, str]]:
        pairs = (
            (own.pid, value) for own in self.properties for value in (own.v if isinstance(own.v, list) else [own.v])
        )
        texts = ((pid, v.name or v.id if isinstance(v, Reference) else cell_text(v)) for pid, v in pairs)
        return [(pid, text) for pid, text in texts if text.strip()][:100]


def named_type(name: str) -> Json:
    return {"id": name, "name": name}


def described(entity: Entity, public_id: str) -> Json:
    return {"id": public_id, "name": entity.label, "description": entity.summary[:_DESCRIPTION_CHARACTERS]}


def _by_facts(entities: Entities, facts: Sequence[tuple[str, str]]) -> Verdict:
    """A query without a name: the entities that have all of its properties."""
    found = entities.best([with_facts(facts)], _MOST_BY_FACTS)[0] if facts else []
    scored = [Scored(entity, 1 / len(found)) for entity in found]
    return Verdict("linked" if len(found) == 1 else "review", scored) if found else Verdict()


def _verdicts(entities: Entities, pids: Sequence[str], queries: Sequence[ReconQuery]) -> list[Verdict]:
    mentions = [Mention(query.query, tuple(text for _, text in query.facts)) for query in queries]
    named = [mention for mention in dict.fromkeys(mentions) if fold(mention.name)]
    context = [ContextColumn(position, spaced(pid), ColumnProfile("text")) for position, pid in enumerate(pids)]
    by_name = dict(zip(named, match_each_alone(entities, MentionColumn("", named, context)), strict=True))
    by_id = resolve(entities, {mention.name for mention in named if looks_like_id(mention.name)})
    for mention in named:
        is_a_name = any(name_key(mention.name) in other.names for other, _ in by_name[mention].candidates)
        if (entity := by_id.get(mention.name)) and (not is_a_name or "_" in mention.name):
            by_name[mention] = Verdict("linked", [Scored(entity, 1.0)])
    return [by_name.get(m) or _by_facts(entities, query.facts) for m, query in zip(mentions, queries, strict=True)]


def reconcile(queries: Mapping[str, ReconQuery], entities: Entities) -> Json:
    alike: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    for name, query in queries.items():
        alike[query.types, tuple(pid for pid, _ in query.facts)].append(name)
    verdicts = dict.fromkeys(queries, Verdict())
    for (types, pids), names in alike.items():
        try:
            within = Entities(entities.engine, entities.kbs, types)
        except UnusableStoreError:  # no entity has the type
            continue
        verdicts.update(zip(names, _verdicts(within, pids, [queries[name] for name in names]), strict=True))
    shown = {name: v.candidates[: int(queries[name].limit or _DEFAULT_LIMIT)] for name, v in verdicts.items()}
    ids = public_ids(entities, [entity for candidates in shown.values() for entity, _ in candidates])

    def candidate(scored: Scored, is_match: bool) -> Json:
        entity, score = scored.entity, round(100 * scored.confidence, 1)
        types = list(map(named_type, entity.types))
        return {**described(entity, ids[entity]), "score": score, "match": is_match, "type": types}

    return {
        name: {"result": [candidate(c, not rank and verdicts[name].status == "linked") for rank, c in enumerate(own)]}
        for name, own in shown.items()
    }
