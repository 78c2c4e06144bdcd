"""Entity ids as OpenRefine holds them: the entity's own, with its knowledge base only where two share an id."""

from collections.abc import Collection

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities

_SCOPE_MARK = "::"


def public_ids(entities: Entities, found: Collection[Entity]) -> dict[Entity, str]:
    holders = entities.with_ids({entity.id for entity in found}) if len(entities.kbs) > 1 else {}
    return {e: f"{e.kb}{_SCOPE_MARK}{e.id}" if len(holders.get(e.id, ())) > 1 else e.id for e in found}


def resolve(entities: Entities, ids: Collection[str]) -> dict[str, Entity]:
    """An id that is unknown, or that two knowledge bases use, is left out."""
    scoped = {public: public.partition(_SCOPE_MARK) for public in ids}
    holders = entities.with_ids({*ids, *(own for _, mark, own in scoped.values() if mark)})
    found = {
        public: holders.get(public) or [entity for entity in holders.get(own, ()) if entity.kb == kb]
        for public, (kb, _, own) in scoped.items()
    }
    return {public: own[0] for public, own in found.items() if len(own) == 1}
