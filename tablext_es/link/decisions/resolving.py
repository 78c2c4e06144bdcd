"""From the ids in an edited file to entities. An id that could mean two is never guessed."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions.reading import EditedFile, Reference, as_number
from tablext_es.link.result import scoped_id
from tablext_es.tables.profile import spread
from tablext_es.values.text import fold

_LONGEST_PADDED_ID = 18  # digits; barcodes have up to 18
_SIMILAR_LABEL = 75  # of 100; a new legal form or a corrected typo stays above it
_SAMPLE_SIZE = 200


class Unresolved(NamedTuple):
    reason: str


def _padded_ids(reference: Reference) -> list[str]:
    """The ids from which a spreadsheet would have made this one."""
    number = as_number(reference.id)
    if number is None or not reference.id.startswith(number):
        return []
    return [number.zfill(length) for length in range(len(number), _LONGEST_PADDED_ID + 1)]


def _has_label(entity: Entity, label: str) -> bool:
    return fold(entity.label) == fold(label)


def _has_similar_label(entity: Entity, label: str) -> bool:
    if _has_label(entity, label) or as_number(entity.label) == label:
        return True
    names = [entity.label, *entity.aliases]
    return any(fuzz.token_set_ratio(fold(name), fold(label)) >= _SIMILAR_LABEL for name in names)


class Resolver:
    """Looks up all of `references` at once. `proposals` are other ids of the same file, with their labels."""

    def __init__(
        self,
        entities: Entities,
        references: Collection[Reference],
        proposals: Collection[Reference] = (),
        has_lost_zeros: bool = False,
    ) -> None:
        self._kb_names = {kb.name for kb in entities.kbs}
        self._has_lost_zeros = has_lost_zeros
        ids = {spelling for reference in (*references, *proposals) for spelling in (reference.text, reference.id)}
        self._by_id = dict(entities.with_ids(ids))
        in_doubt = [own for own in references if own.id not in self._by_id or (has_lost_zeros and not own.label)]
        self._by_id |= entities.with_ids({padded for own in in_doubt for padded in _padded_ids(own)})
        self._foreign_kbs = self._find_foreign_kbs(proposals)

    @classmethod
    def of_file(cls, entities: Entities, file: EditedFile, references: Collection[Reference]) -> Resolver:
        labelled = dict.fromkeys(row.entity for row in file.rows if row.entity and row.entity.label)
        return cls(entities, references, spread(list(labelled), _SAMPLE_SIZE), file.has_lost_zeros)

    def _find_foreign_kbs(self, proposals: Iterable[Reference]) -> set[str]:
        """Those in which the file's ids mostly stand for other names: it was not linked to them."""
        balance = Counter[str]()
        for proposal in proposals:
            for entity in self._by_id.get(proposal.id, ()):
                if proposal.kb == entity.kb or proposal.kb not in self._kb_names:
                    balance[entity.kb] += 1 if _has_similar_label(entity, proposal.label) else -1
        return {kb for kb, agreement in balance.items() if agreement < 0}

    def _with_ids(self, ids: Iterable[str], kb: str) -> list[Entity]:
        return [entity for own in ids for entity in self._by_id.get(own, ()) if kb in ("", entity.kb)]

    def _holders(self, reference: Reference) -> list[Entity]:
        if reference.kb and reference.text in self._by_id:  # the mark is part of the id
            return self._by_id[reference.text]
        exact = self._with_ids([reference.id], reference.kb)
        may_be_shortened = self._has_lost_zeros and not (reference.label or reference.kb)
        if exact and not may_be_shortened:
            return exact
        return self._with_ids(_padded_ids(reference), reference.kb) or exact

    def resolve(self, reference: Reference) -> Entity | Unresolved:
        holders = self._holders(reference)
        if not holders:
            return Unresolved(f"{reference.text!r} is not in the knowledge base")
        if len(holders) > 1 and reference.label:
            holders = [entity for entity in holders if _has_label(entity, reference.label)] or holders
        if len(holders) > 1:
            choices = " or ".join(f"{scoped_id(entity.kb, entity.id)} ({entity.label})" for entity in holders)
            return Unresolved(f"{reference.text!r} could be {choices}")
        (entity,) = holders
        if reference.label and not _has_similar_label(entity, reference.label):
            return Unresolved(f"{reference.text!r} was {reference.label!r}, and is {entity.label!r} here")
        if not (reference.label or reference.kb) and entity.kb in self._foreign_kbs:
            return Unresolved(f"{reference.text!r} is from a file whose ids are not those of {entity.kb!r}")
        return entity
